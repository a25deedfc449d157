; Calls, error blocks, and instructions that cannot be modelled.
;
; run process-unprofitable=true
;   @calls FuncCall loop => exit: the call `step()` cannot be modelled
;   @pure_call Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @fills Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @rare_call Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @rare_value ErrorBlockValue loop => exit: `fetch()` comes from a block that is assumed never to run
;   @rare_value Accepted loop => latch: a SCoP of 0 loops, 0 deep
;   @volatile NonSimpleMemoryAccess loop => exit: the access to `*A` is volatile or atomic
;   @allocates Alloca loop => exit: stack memory is allocated here
;   @atomic UnknownInst loop => exit: `atomicrmw` cannot be modelled
;
; run process-unprofitable=true error-blocks=false
;   @calls FuncCall loop => exit: the call `step()` cannot be modelled
;   @pure_call Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @fills Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @rare_call FuncCall loop => exit: the call `step()` cannot be modelled
;   @rare_call FuncCall loop => latch: the call `step()` cannot be modelled
;   @rare_value FuncCall loop => exit: the call `fetch()` cannot be modelled
;   @rare_value FuncCall loop => latch: the call `fetch()` cannot be modelled
;   @volatile NonSimpleMemoryAccess loop => exit: the access to `*A` is volatile or atomic
;   @allocates Alloca loop => exit: stack memory is allocated here
;   @atomic UnknownInst loop => exit: `atomicrmw` cannot be modelled

define void @calls(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  call void @step()
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @pure_call(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %root = call i32 @pure(i64 %i)
  %p = getelementptr i32, ptr %A, i64 %i
  store i32 %root, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @fills(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = getelementptr [8 x i8], ptr %A, i64 %i
  call void @llvm.memset.p0.i64(ptr %p, i8 0, i64 %i, i1 false)
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @rare_call(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %test = icmp eq i64 %i, 7
  br i1 %test, label %rare, label %latch

rare:
  call void @step()
  br label %latch

latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @rare_value(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %test = icmp eq i64 %i, 7
  br i1 %test, label %rare, label %latch

rare:
  %got = call i32 @fetch()
  br label %latch

latch:
  %value = phi i32 [ %got, %rare ], [ 0, %loop ]
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @volatile(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  store volatile i32 0, ptr %A
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @allocates(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %slot = alloca i32
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @atomic(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %old = atomicrmw add ptr %A, i32 1 seq_cst
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

declare void @step()
declare i32 @fetch()
declare i32 @pure(i64) memory(none)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
