; The shape of the control flow.
;
; run process-unprofitable=true
;   @computed_goto InvalidTerminator loop => exit: control leaves through `indirectbr`, which is no branch or switch
;   @two_entries IrreducibleRegion fork => exit: this jump closes a cycle that has several entries
;   @into_abort UnreachableInExit loop => exit: the block after the region ends in `unreachable`
;   @from_computed_goto IndirectPredecessor loop => exit: this indirect jump enters the region
;   @guarded_at_entry Entry entry => exit: the region starts at the function's entry
;   @guarded_at_entry Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @endless LoopHasNoExit loop => again: this loop never ends
;   @early_exit LoopHasMultipleExits loop => exit: the test `i == 7` leaves the loop by a second exit
;   @shared_header FuncCall loop => exit: the call `step()` cannot be modelled
;   @shared_header LoopOnlySomeLatches loop => flush: this back edge is in the region, and the rest of its loop is not
;   @switch_latch SwitchLatch loop => exit: the switch on `i` repeats the loop
;   @switch_latch LoopBound loop => exit: the loop's test `i` is not affine

define void @computed_goto(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  indirectbr ptr %A, [label %latch]

latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @two_entries(ptr %A, i1 %odd, i64 %n) {
entry:
  br label %fork

fork:
  br i1 %odd, label %left, label %right

left:
  %small = icmp slt i64 %n, 5
  br i1 %small, label %right, label %exit

right:
  br label %left

exit:
  ret void
}

define void @into_abort(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr i32, ptr %A, i64 %i
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  unreachable
}

define void @from_computed_goto(ptr %A, i64 %n) {
entry:
  indirectbr ptr %A, [label %loop]

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr i32, ptr %A, i64 %i
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @guarded_at_entry(ptr %A, i64 %n) {
entry:
  %any = icmp sgt i64 %n, 0
  br i1 %any, label %loop, label %exit

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr i32, ptr %A, i64 %i
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @endless(ptr %A, i1 %flag) {
entry:
  br label %loop

again:
  br label %loop

loop:
  br i1 %flag, label %then, label %again

then:
  store i32 0, ptr %A
  br label %again
}

define void @early_exit(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %found = icmp eq i64 %i, 7
  br i1 %found, label %early, label %latch

early:
  store i32 1, ptr %A
  br label %exit

latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @shared_header(i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ], [ %next, %flush ]
  %next = add i64 %i, 1
  %room = icmp slt i64 %next, 8
  br i1 %room, label %loop, label %flush

flush:
  call void @step()
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %exit

exit:
  ret void
}

define void @switch_latch() {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %next, %loop ]
  %next = add i64 %i, 1
  switch i64 %i, label %loop [ i64 9, label %exit ]

exit:
  ret void
}

declare void @step()
