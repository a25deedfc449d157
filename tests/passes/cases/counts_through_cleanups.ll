; As clang writes a profile: each weight is one too high, and the switch after a cleanup has none.
declare void @work()
declare i1 @more()
define void @main() !prof !0 {
  br label %loop
loop:
  %again = call i1 @more()
  br i1 %again, label %body, label %cleanup, !prof !1
body:
  call void @work()
  br label %cleanup
cleanup:
  %next = phi i32 [ 0, %body ], [ 2, %loop ]
  switch i32 %next, label %done [ i32 0, label %loop ]
done:
  ret void
}
!0 = !{!"function_entry_count", i64 2}
!1 = !{!"branch_weights", i32 5001, i32 3}
!2 = !{!"ProfileFormat", !"InstrProf"}
; log work --5000--> main (2) : IGNORED (NoDefinition)
