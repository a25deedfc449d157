; Each copy gets alias scopes of its own.
declare void @llvm.experimental.noalias.scope.decl(metadata)
define internal void @move(ptr %to, ptr %from) {
  call void @llvm.experimental.noalias.scope.decl(metadata !0)
  %value = load i32, ptr %from, !alias.scope !0
  store i32 %value, ptr %to, !noalias !0
  ret void
}
define void @main(ptr %a, ptr %b) {
  call void @move(ptr %a, ptr %b)   ; verdict Inlined
  call void @move(ptr %b, ptr %a)   ; verdict Inlined
  ret void
}
!0 = !{!1}
!1 = distinct !{!1, !2, !"from"}
!2 = distinct !{!2, !"move"}
; has 1 ptr %b, !alias.scope !5
; has 1 ptr %a, !noalias !5
; has 1 ptr %a, !alias.scope !8
; has 1 decl(metadata !8)
; has 1 !7 = distinct !{!7, !6, !"from"}
; has 1 !6 = distinct !{!6, !"move"}
