; Locations say where they were inlined, and a promoted variable keeps its value in the debugger.
declare i1 @more(i32)
define internal void @without_lines() {
  call i1 @more(i32 7)
  ret void
}
define internal void @spin(i32 %n, ptr %out) !dbg !4 {
  %n.addr = alloca i32
    #dbg_declare(ptr %n.addr, !6, !DIExpression(), !7)
  store i32 %n, ptr %n.addr
  br label %loop
loop:
  %value = load i32, ptr %n.addr, !dbg !7
  store i32 %value, ptr %out, !DIAssignID !11
  %again = call i1 @more(i32 %value), !dbg !7
  br i1 %again, label %loop, label %done, !llvm.loop !8
done:
  ret void
}
define void @main(ptr %out) !dbg !5 {
  call void @spin(i32 3, ptr %out), !dbg !9   ; verdict Inlined
  call void @without_lines(), !dbg !10        ; verdict Inlined
  ret void
}
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C99, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "spin.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !DISubroutineType(types: !{})
!4 = distinct !DISubprogram(name: "spin", file: !1, line: 1, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!5 = distinct !DISubprogram(name: "main", file: !1, line: 5, type: !3, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "n", arg: 1, scope: !4, file: !1, line: 1)
!7 = !DILocation(line: 2, column: 3, scope: !4)
!8 = distinct !{!8, !7}
!9 = !DILocation(line: 6, column: 3, scope: !5)
!10 = !DILocation(line: 7, column: 3, scope: !5)
!11 = distinct !DIAssignID()
; has 1 !12 = distinct !DILocation(line: 6, column: 3, scope: !5)
; has 1 !13 = !DILocation(line: 2, column: 3, scope: !4, inlinedAt: !12)
; has 1 #dbg_value(i32 3, !6, !DIExpression(), !13)
; has 1 !DIAssignID !14
; has 1 !15 = distinct !{!15, !13}
; has 1 call i1 @more(i32 7), !dbg !10
