; byval is copied, allocas move to the entry, `tail` goes, `nounwind` is passed on, headers merge.
declare void @use(ptr)
declare i32 @personality(...)
define internal void @callee(ptr byval([4 x i32]) align 16 %copy) #0 personality ptr @personality {
  %local = alloca i64
  tail call void @use(ptr null)
  call void @use(ptr %copy)
  call void @use(ptr %local)
  ret void
}
define void @main(ptr %array, i1 %flag) #1 section "hot" {
  br i1 %flag, label %then, label %done
then:
  call void @callee(ptr byval([4 x i32]) align 16 %array) nounwind ; verdict Inlined
  br label %done
done:
  ret void
}
attributes #0 = { sspstrong null_pointer_is_valid "min-legal-vector-width"="256" "stack-probe-size"="512" }
attributes #1 = { ssp mustprogress "min-legal-vector-width"="0" "no-nans-fp-math"="true" }
; has 1 %1 = alloca [4 x i32], align 16
; has 1 call void @llvm.memcpy.p0.p0.i64(ptr %1, ptr %array, i64 16, i1 false)
; has 1 call void @use(ptr %1) nounwind
; has 0 tail
; has 1 %flag) #2 section "hot" personality ptr @personality {
; has 1 #2 = { null_pointer_is_valid sspstrong "stack-probe-size"="512" "min-legal-vector-width"="256" }
