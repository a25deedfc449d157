; Only hinted calls start, the caller's own calls are at level 0, and none goes past the last level.
; set inline.preset=graal
; set inline.hinted-only=true
; set inline.hints=main->first
; set inline.max-level=1
define void @third() { ret void }
define void @second() {
  call void @third()
  ret void
}
define void @first() {
  call void @second()
  ret void
}
define void @main() {
  call void @first()    ; verdict Inlined
  call void @third()    ; verdict NotHinted
  ret void
}
; count inline.Inlined 2
; log third --> second -->first -->main : IGNORED (TooDeep)
