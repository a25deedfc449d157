; A copy takes its share of the callee's counts, and a call that never ran is cold.
define void @dispatch(ptr %target) !prof !0 {
  call void %target(), !prof !1
  call void %target()
  ret void
}
define void @main(ptr %target, i1 %flag) !prof !2 {
  br i1 %flag, label %often, label %never, !prof !3
often:
  call void @dispatch(ptr %target)   ; verdict Inlined
  ret void
never:
  call void @dispatch(ptr null)      ; verdict Cold
  ret void
}
!0 = !{!"function_entry_count", i64 100}
!1 = !{!"VP", i32 0, i64 100, i64 -4242, i64 90}
!2 = !{!"function_entry_count", i64 30}
!3 = !{!"branch_weights", i32 30, i32 0}
; has 1 !{!"VP", i32 0, i64 30, i64 -4242, i64 27}
; has 1 !{!"VP", i32 0, i64 70, i64 -4242, i64 63}
; has 1 !{!"function_entry_count", i64 70}
; log dispatch (70) --0--> main (30) : IGNORED (Cold)
; log (indirect) --30--> dispatch (70) -->main : IGNORED (IndirectCall)
