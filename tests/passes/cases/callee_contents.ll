; Callees that hold something which cannot be copied.
@label = global ptr blockaddress(@labelled, %there)
declare void @use(ptr)
declare void @nothing()
declare i32 @setjmp(ptr) returns_twice
declare void @once() noduplicate
declare void @barrier() convergent
declare void @llvm.va_start.p0(ptr)
declare ptr @llvm.frameaddress.p0(i32)

define void @variadic(...) {
  %list = alloca [24 x i8]
  call void @llvm.va_start.p0(ptr %list)
  ret void
}
define void @ignores_the_rest(...) { ret void }
define void @forwards() {
  musttail call void @nothing()
  ret void
}
define void @jumps_back() {
  call i32 @setjmp(ptr null)
  ret void
}
define void @sized(i32 %n) {
  %buffer = alloca i8, i32 %n
  call void @use(ptr %buffer)
  ret void
}
define void @computed(ptr %to) {
  indirectbr ptr %to, [label %done]
done:
  ret void
}
define void @labelled() {
  br label %there
there:
  ret void
}
define void @asm_goto() {
  callbr void asm "", "!i"() to label %done [label %other]
other:
  ret void
done:
  ret void
}
define void @frame() {
  %frame = call ptr @llvm.frameaddress.p0(i32 0)
  call void @use(ptr %frame)
  ret void
}
define void @unique() {
  call void @once()
  ret void
}
define void @waits() {
  call void @barrier()
  ret void
}
define void @odd_metadata() {
  call void @nothing(), !note !{i32 1}
  ret void
}

define void @main(i32 %n) {
  call void (...) @variadic(i32 1)            ; verdict VaStart
  call void (...) @ignores_the_rest(i32 1)    ; verdict Inlined
  call void @forwards()                       ; verdict MustTail
  call void @jumps_back()                     ; verdict ReturnsTwice
  call void @sized(i32 %n)                    ; verdict DynamicAlloca
  call void @computed(ptr null)               ; verdict IndirectBranch
  call void @labelled()                       ; verdict BlockAddress
  call void @asm_goto()                       ; verdict CallBranch
  call void @frame()                          ; verdict FrameIntrinsic
  call void @unique()                         ; verdict NoDuplicate
  call void @waits()                          ; verdict Convergent
  call void @odd_metadata()                   ; verdict Unrecognised
  ret void
}
