; passes promote,simplify
declare void @use(ptr)
@kept = global ptr @pinned
define internal void @pinned() { ret void }
define internal void @calls_only_itself() {
  call void @calls_only_itself()
  ret void
}
define i32 @main(i32 %n) {
  %plain = alloca i32
  %escapes = alloca i32
  %volatile = alloca i32
  %union = alloca i64
  %counted = alloca i32, i32 4
  store i32 6, ptr %plain
  call void @use(ptr %escapes)
  store volatile i32 0, ptr %volatile
  store i64 0, ptr %union
  %half = load i32, ptr %union
  %six = load i32, ptr %plain
  %large = icmp ugt i32 %six, 5
  br i1 %large, label %yes, label %no
yes:
  %undefined = sdiv i32 %six, 0
  ret i32 %undefined
no:
  ret i32 %n
}
; count promote.Promoted 1
; count promote.AddressUsed 1
; count promote.Volatile 1
; count promote.MixedTypes 1
; count promote.NotStatic 1
; count simplify.DeadFunction 1
; count simplify.FoldedBranch 1
; has 1 sdiv i32 6, 0
; has 0 br i1
; has 1 define internal void @pinned() { ret void }
