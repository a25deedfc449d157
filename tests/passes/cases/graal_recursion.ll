; A function is inlined into itself once, from a copy of its body as it was.
; set inline.preset=graal
declare void @step()
define void @main() {
  call void @step()   ; verdict NoDefinition
  call void @main()   ; verdict Inlined
  ret void
}
; log main --> main -->main : IGNORED (Recursive)
; has 2 call void @step()
