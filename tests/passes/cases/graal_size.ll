; The incoming callee counts, and what is left in the queue gets the reason that stopped it.
; set inline.preset=graal
; set inline.desired-size=7
define void @stores(ptr %p) {
  store i32 1, ptr %p
  store i32 2, ptr %p
  ret void
}
define void @main(ptr %p) {
  call void @stores(ptr %p)   ; verdict Inlined
  call void @stores(ptr %p)   ; verdict CallerTooLarge
  call void @stores(ptr %p)   ; verdict CallerTooLarge
  ret void
}
