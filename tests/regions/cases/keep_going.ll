; All reasons of a region, and those that alone block one.
;
; run
;   @only_a_call FuncCall loop => exit: the call `step()` cannot be modelled
;   @call_and_volatile FuncCall loop => exit: the call `step()` cannot be modelled
;   @unprofitable_anyway FuncCall loop => exit: the call `step()` cannot be modelled
;   @catches InvalidTerminator loop => exit: control leaves through `step()`, which is no branch or switch
;
; run keep-going=true
;   @only_a_call FuncCall loop => exit: the call `step()` cannot be modelled
;   @only_a_call FuncCall alone blocks loop => exit
;   @call_and_volatile FuncCall loop => exit: the call `step()` cannot be modelled
;   @call_and_volatile NonSimpleMemoryAccess loop => exit: the access to `*A` is volatile or atomic
;   @unprofitable_anyway FuncCall loop => exit: the call `step()` cannot be modelled
;   @catches InvalidTerminator loop => exit: control leaves through `step()`, which is no branch or switch
;   @catches LandingPad loop => exit: an exception handler starts here

define void @only_a_call(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %p = getelementptr i32, ptr %A, i64 %i
  %p.old = load i32, ptr %p
  store i32 0, ptr %p
  call void @step()
  br label %rest

rest:
  store i32 1, ptr %A
  br label %latch

latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @call_and_volatile(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  %p = getelementptr i32, ptr %A, i64 %i
  %p.old = load i32, ptr %p
  store i32 0, ptr %p
  call void @step()
  br label %rest

rest:
  store i32 1, ptr %A
  store volatile i32 0, ptr %A
  br label %latch

latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @unprofitable_anyway(ptr %A, i64 %n) {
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

define void @catches(ptr %A, i64 %n) personality ptr @step {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %latch ]
  invoke void @step() to label %latch unwind label %handler

handler:
  %error = landingpad { ptr, i32 } catch ptr null
  br label %latch

latch:
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

declare void @step()
