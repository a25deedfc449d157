; passes cleanup
; Each function has a load that must stay, since the store or call before it may write there.
target datalayout = "e-p3:16:16"
declare void @fill(ptr)
declare void @fill_pair({ ptr, ptr })
declare void @write_pair({ ptr, ptr }) memory(argmem: write)
declare void @anything()
declare void @llvm.masked.scatter.v2i32.v2p0(<2 x i32>, <2 x ptr>, i32, <2 x i1>)

define i32 @stored_in_a_vector(ptr %rows) {
  %cells = alloca [2 x i32]
  %both = getelementptr i32, ptr %cells, <2 x i64> <i64 0, i64 1>
  store <2 x ptr> %both, ptr %rows
  store i32 1, ptr %cells
  call void @fill(ptr %rows)
  %stays = load i32, ptr %cells
  ret i32 %stays
}
define i32 @scattered_through_a_vector(<2 x i64> %indices) {
  %cells = alloca [2 x i32]
  %both = getelementptr i32, ptr %cells, <2 x i64> %indices
  store i32 1, ptr %cells
  call void @llvm.masked.scatter.v2i32.v2p0(<2 x i32> zeroinitializer, <2 x ptr> %both, i32 4, <2 x i1> <i1 true, i1 true>)
  %stays = load i32, ptr %cells
  ret i32 %stays
}
define i32 @cast_to_a_vector(ptr %rows) {
  %cell = alloca i32
  %one = bitcast ptr %cell to <1 x ptr>
  store <1 x ptr> %one, ptr %rows
  store i32 1, ptr %cell
  call void @fill(ptr %rows)
  %stays = load i32, ptr %cell
  ret i32 %stays
}
define i32 @passed_in_an_aggregate() {
  %cell = alloca i32
  %pair = insertvalue { ptr, ptr } zeroinitializer, ptr %cell, 1
  store i32 1, ptr %cell
  call void @fill_pair({ ptr, ptr } %pair)
  %stays = load i32, ptr %cell
  ret i32 %stays
}
define i32 @written_through_an_aggregate(ptr %cell) {
  %pair = insertvalue { ptr, ptr } zeroinitializer, ptr %cell, 1
  store i32 1, ptr %cell
  call void @write_pair({ ptr, ptr } %pair)
  %stays = load i32, ptr %cell
  ret i32 %stays
}
define i32 @null_of_another_space(ptr addrspace(256) %other) {
  store i32 1, ptr addrspace(256) null
  store i32 2, ptr addrspace(256) %other
  %stays = load i32, ptr addrspace(256) null
  ret i32 %stays
}
define i32 @nulls_of_two_spaces() {
  store i32 1, ptr addrspace(256) null
  %stays = load i32, ptr addrspace(257) null
  ret i32 %stays
}
define i32 @indexed_from_null_of_another_space(i64 %index) {
  %cell = getelementptr i32, ptr addrspace(256) null, i64 %index
  store i32 1, ptr addrspace(256) %cell
  call void @anything()
  %stays = load i32, ptr addrspace(256) %cell
  ret i32 %stays
}
define i32 @null_cast_from_another_space(ptr %other) {
  store i32 1, ptr addrspacecast (ptr addrspace(1) null to ptr)
  store i32 2, ptr %other
  %stays = load i32, ptr addrspacecast (ptr addrspace(1) null to ptr)
  ret i32 %stays
}
define i32 @valid_null(ptr %other) null_pointer_is_valid {
  store i32 1, ptr null
  store i32 2, ptr %other
  %stays = load i32, ptr null
  ret i32 %stays
}
define i32 @narrow_pointer_wraps(ptr addrspace(3) %cell) {
  %half = getelementptr i8, ptr addrspace(3) %cell, i16 32767
  %nearly = getelementptr i8, ptr addrspace(3) %half, i16 32767
  %same = getelementptr i8, ptr addrspace(3) %nearly, i16 2
  store i32 1, ptr addrspace(3) %cell
  store i32 2, ptr addrspace(3) %same
  %stays = load i32, ptr addrspace(3) %cell
  ret i32 %stays
}
; has 11 ret i32 %stays
