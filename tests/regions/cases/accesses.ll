; Base pointers, subscripts and element sizes.
;
; run process-unprofitable=true
;   @square NonAffineAccess loop => exit: the subscript of `A[i * i]` is not affine: a loop counter is multiplied by a variable that is not known as a dimension's size
;   @gather NonAffineAccess loop => exit: the subscript of `A[index[i]]` is not affine: `index[i]` is loaded inside the region
;   @masked_and_halved Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @larger_pointer NoBasePtr loop => exit: `(A > B ? A : B)[i]` has no single base pointer
;   @undefined_base UndefBasePtr loop => exit: the base pointer of `*undef` is undefined
;   @alternating VariantBasePtr loop => exit: the base pointer of `(i ? A : B)[i]` is not fixed: `i ? A : B` is computed inside the region
;   @from_integer IntToPtr loop => exit: the base pointer of `*i` is made from an integer
;   @two_sizes Accepted loop => exit: a SCoP of 1 loop, 1 deep
;
; run process-unprofitable=true non-affine-accesses=true differing-element-types=false
;   @square Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @gather Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @masked_and_halved Accepted loop => exit: a SCoP of 1 loop, 1 deep
;   @larger_pointer NoBasePtr loop => exit: `(A > B ? A : B)[i]` has no single base pointer
;   @undefined_base UndefBasePtr loop => exit: the base pointer of `*undef` is undefined
;   @alternating VariantBasePtr loop => exit: the base pointer of `(i ? A : B)[i]` is not fixed: `i ? A : B` is computed inside the region
;   @from_integer IntToPtr loop => exit: the base pointer of `*i` is made from an integer
;   @two_sizes DifferentElementSize loop => exit: `A[i]` has another size than earlier accesses to its array

define void @square(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %square = mul i64 %i, %i
  %p = getelementptr i32, ptr %A, i64 %square
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @gather(ptr %A, ptr %index, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %at = getelementptr i64, ptr %index, i64 %i
  %k = load i64, ptr %at
  %p = getelementptr i32, ptr %A, i64 %k
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @masked_and_halved(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %low = and i64 %i, 7
  %half = lshr i64 %i, 1
  %sum = add i64 %low, %half
  %p = getelementptr i32, ptr %A, i64 %sum
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @larger_pointer(ptr %A, ptr %B, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %above = icmp ugt ptr %A, %B
  %larger = select i1 %above, ptr %A, ptr %B
  %p = getelementptr i32, ptr %larger, i64 %i
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @undefined_base(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  store i32 0, ptr undef
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @alternating(ptr %A, ptr %B, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %odd = trunc i64 %i to i1
  %either = select i1 %odd, ptr %A, ptr %B
  %p = getelementptr i32, ptr %either, i64 %i
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @from_integer(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %p = inttoptr i64 %i to ptr
  store i8 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}

define void @two_sizes(ptr %A, i64 %n) {
entry:
  br label %loop

loop:
  %i = phi i64 [ 0, %entry ], [ %i.next, %loop ]
  %byte = load i8, ptr %A
  %p = getelementptr i32, ptr %A, i64 %i
  store i32 0, ptr %p
  %i.next = add nsw i64 %i, 1
  %i.more = icmp slt i64 %i.next, %n
  br i1 %i.more, label %loop, label %exit

exit:
  ret void
}
