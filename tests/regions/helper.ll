; ModuleID = 'helper.c'
source_filename = "helper.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @fade(i32 noundef %height, i32 noundef %width, ptr noundef %image, ptr noundef %target, float noundef %share) #0 !dbg !8 {
entry:
  %height.addr = alloca i32, align 4
  %width.addr = alloca i32, align 4
  %image.addr = alloca ptr, align 8
  %target.addr = alloca ptr, align 8
  %share.addr = alloca float, align 4
  %y = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x = alloca i32, align 4
  store i32 %height, ptr %height.addr, align 4
  store i32 %width, ptr %width.addr, align 4
  store ptr %image, ptr %image.addr, align 8
  store ptr %target, ptr %target.addr, align 8
  store float %share, ptr %share.addr, align 4
  call void @llvm.lifetime.start.p0(i64 4, ptr %y) #3, !dbg !11
  store i32 0, ptr %y, align 4, !dbg !12
  br label %for.cond, !dbg !11

for.cond:                                         ; preds = %for.inc12, %entry
  %0 = load i32, ptr %y, align 4, !dbg !13
  %1 = load i32, ptr %height.addr, align 4, !dbg !14
  %cmp = icmp slt i32 %0, %1, !dbg !15
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !16

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %y) #3, !dbg !16
  br label %for.end14

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(i64 4, ptr %x) #3, !dbg !17
  store i32 0, ptr %x, align 4, !dbg !18
  br label %for.cond1, !dbg !17

for.cond1:                                        ; preds = %for.inc, %for.body
  %2 = load i32, ptr %x, align 4, !dbg !19
  %3 = load i32, ptr %width.addr, align 4, !dbg !20
  %cmp2 = icmp slt i32 %2, %3, !dbg !21
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !22

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %x) #3, !dbg !22
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %4 = load ptr, ptr %image.addr, align 8, !dbg !23
  %5 = load i32, ptr %y, align 4, !dbg !24
  %6 = load i32, ptr %x, align 4, !dbg !25
  %7 = load i32, ptr %width.addr, align 4, !dbg !26
  %call = call i32 @at(i32 noundef %5, i32 noundef %6, i32 noundef %7), !dbg !27
  %idxprom = sext i32 %call to i64, !dbg !23
  %arrayidx = getelementptr inbounds float, ptr %4, i64 %idxprom, !dbg !23
  %8 = load float, ptr %arrayidx, align 4, !dbg !23
  %9 = load ptr, ptr %target.addr, align 8, !dbg !28
  %10 = load i32, ptr %y, align 4, !dbg !29
  %11 = load i32, ptr %x, align 4, !dbg !30
  %12 = load i32, ptr %width.addr, align 4, !dbg !31
  %call5 = call i32 @at(i32 noundef %10, i32 noundef %11, i32 noundef %12), !dbg !32
  %idxprom6 = sext i32 %call5 to i64, !dbg !28
  %arrayidx7 = getelementptr inbounds float, ptr %9, i64 %idxprom6, !dbg !28
  %13 = load float, ptr %arrayidx7, align 4, !dbg !28
  %14 = load float, ptr %share.addr, align 4, !dbg !33
  %call8 = call float @blend(float noundef %8, float noundef %13, float noundef %14), !dbg !34
  %15 = load ptr, ptr %image.addr, align 8, !dbg !35
  %16 = load i32, ptr %y, align 4, !dbg !36
  %17 = load i32, ptr %x, align 4, !dbg !37
  %18 = load i32, ptr %width.addr, align 4, !dbg !38
  %call9 = call i32 @at(i32 noundef %16, i32 noundef %17, i32 noundef %18), !dbg !39
  %idxprom10 = sext i32 %call9 to i64, !dbg !35
  %arrayidx11 = getelementptr inbounds float, ptr %15, i64 %idxprom10, !dbg !35
  store float %call8, ptr %arrayidx11, align 4, !dbg !40
  br label %for.inc, !dbg !35

for.inc:                                          ; preds = %for.body4
  %19 = load i32, ptr %x, align 4, !dbg !41
  %inc = add nsw i32 %19, 1, !dbg !41
  store i32 %inc, ptr %x, align 4, !dbg !41
  br label %for.cond1, !dbg !22, !llvm.loop !42

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc12, !dbg !43

for.inc12:                                        ; preds = %for.end
  %20 = load i32, ptr %y, align 4, !dbg !45
  %inc13 = add nsw i32 %20, 1, !dbg !45
  store i32 %inc13, ptr %y, align 4, !dbg !45
  br label %for.cond, !dbg !16, !llvm.loop !46

for.end14:                                        ; preds = %for.cond.cleanup
  ret void, !dbg !47
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: nounwind uwtable
define internal float @blend(float noundef %a, float noundef %b, float noundef %share) #0 !dbg !48 {
entry:
  %a.addr = alloca float, align 4
  %b.addr = alloca float, align 4
  %share.addr = alloca float, align 4
  store float %a, ptr %a.addr, align 4
  store float %b, ptr %b.addr, align 4
  store float %share, ptr %share.addr, align 4
  %0 = load float, ptr %a.addr, align 4, !dbg !49
  %1 = load float, ptr %b.addr, align 4, !dbg !50
  %2 = load float, ptr %a.addr, align 4, !dbg !51
  %sub = fsub float %1, %2, !dbg !52
  %3 = load float, ptr %share.addr, align 4, !dbg !53
  %4 = call float @llvm.fmuladd.f32(float %sub, float %3, float %0), !dbg !54
  ret float %4, !dbg !55
}

; Function Attrs: nounwind uwtable
define internal i32 @at(i32 noundef %row, i32 noundef %column, i32 noundef %width) #0 !dbg !56 {
entry:
  %row.addr = alloca i32, align 4
  %column.addr = alloca i32, align 4
  %width.addr = alloca i32, align 4
  store i32 %row, ptr %row.addr, align 4
  store i32 %column, ptr %column.addr, align 4
  store i32 %width, ptr %width.addr, align 4
  %0 = load i32, ptr %row.addr, align 4, !dbg !57
  %1 = load i32, ptr %width.addr, align 4, !dbg !58
  %mul = mul nsw i32 %0, %1, !dbg !59
  %2 = load i32, ptr %column.addr, align 4, !dbg !60
  %add = add nsw i32 %mul, %2, !dbg !61
  ret i32 %add, !dbg !62
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "helper.c", directory: ".", checksumkind: CSK_MD5, checksum: "c64b39e25f7a395ce8803749683092c1")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = distinct !DISubprogram(name: "fade", scope: !1, file: !1, line: 7, type: !9, scopeLine: 7, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!9 = !DISubroutineType(types: !10)
!10 = !{}
!11 = !DILocation(line: 8, column: 8, scope: !8)
!12 = !DILocation(line: 8, column: 12, scope: !8)
!13 = !DILocation(line: 8, column: 19, scope: !8)
!14 = !DILocation(line: 8, column: 23, scope: !8)
!15 = !DILocation(line: 8, column: 21, scope: !8)
!16 = !DILocation(line: 8, column: 3, scope: !8)
!17 = !DILocation(line: 9, column: 10, scope: !8)
!18 = !DILocation(line: 9, column: 14, scope: !8)
!19 = !DILocation(line: 9, column: 21, scope: !8)
!20 = !DILocation(line: 9, column: 25, scope: !8)
!21 = !DILocation(line: 9, column: 23, scope: !8)
!22 = !DILocation(line: 9, column: 5, scope: !8)
!23 = !DILocation(line: 10, column: 38, scope: !8)
!24 = !DILocation(line: 10, column: 47, scope: !8)
!25 = !DILocation(line: 10, column: 50, scope: !8)
!26 = !DILocation(line: 10, column: 53, scope: !8)
!27 = !DILocation(line: 10, column: 44, scope: !8)
!28 = !DILocation(line: 10, column: 62, scope: !8)
!29 = !DILocation(line: 10, column: 72, scope: !8)
!30 = !DILocation(line: 10, column: 75, scope: !8)
!31 = !DILocation(line: 10, column: 78, scope: !8)
!32 = !DILocation(line: 10, column: 69, scope: !8)
!33 = !DILocation(line: 10, column: 87, scope: !8)
!34 = !DILocation(line: 10, column: 32, scope: !8)
!35 = !DILocation(line: 10, column: 7, scope: !8)
!36 = !DILocation(line: 10, column: 16, scope: !8)
!37 = !DILocation(line: 10, column: 19, scope: !8)
!38 = !DILocation(line: 10, column: 22, scope: !8)
!39 = !DILocation(line: 10, column: 13, scope: !8)
!40 = !DILocation(line: 10, column: 30, scope: !8)
!41 = !DILocation(line: 9, column: 33, scope: !8)
!42 = distinct !{!42, !22, !43, !44}
!43 = !DILocation(line: 10, column: 92, scope: !8)
!44 = !{!"llvm.loop.mustprogress"}
!45 = !DILocation(line: 8, column: 32, scope: !8)
!46 = distinct !{!46, !16, !43, !44}
!47 = !DILocation(line: 11, column: 1, scope: !8)
!48 = distinct !DISubprogram(name: "blend", scope: !1, file: !1, line: 5, type: !9, scopeLine: 5, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!49 = !DILocation(line: 5, column: 60, scope: !48)
!50 = !DILocation(line: 5, column: 65, scope: !48)
!51 = !DILocation(line: 5, column: 69, scope: !48)
!52 = !DILocation(line: 5, column: 67, scope: !48)
!53 = !DILocation(line: 5, column: 74, scope: !48)
!54 = !DILocation(line: 5, column: 62, scope: !48)
!55 = !DILocation(line: 5, column: 53, scope: !48)
!56 = distinct !DISubprogram(name: "at", scope: !1, file: !1, line: 3, type: !9, scopeLine: 3, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!57 = !DILocation(line: 3, column: 56, scope: !56)
!58 = !DILocation(line: 3, column: 62, scope: !56)
!59 = !DILocation(line: 3, column: 60, scope: !56)
!60 = !DILocation(line: 3, column: 70, scope: !56)
!61 = !DILocation(line: 3, column: 68, scope: !56)
!62 = !DILocation(line: 3, column: 49, scope: !56)
