; A numbered block keeps its address when the numbers around it change.
@table = global [2 x ptr] [ptr blockaddress(@main, %4), ptr blockaddress(@main, %5)]
define i32 @main(ptr %0) {
  %2 = alloca ptr
  store ptr %0, ptr %2
  %3 = load ptr, ptr %2
  indirectbr ptr %3, [label %4]
4:
  ret i32 1
5:
  ret i32 2
}
; has 1 [ptr blockaddress(@main, %address.of.4), ptr blockaddress(@main, %address.of.5)]
; has 1 indirectbr ptr %0, [label %address.of.4]
; has 1 address.of.5:
