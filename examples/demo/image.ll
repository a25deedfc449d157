; ModuleID = 'image.c'
source_filename = "image.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@.str = private unnamed_addr constant [5 x i8] c"blur\00", align 1
@.str.1 = private unnamed_addr constant [8 x i8] c"sharpen\00", align 1

; Function Attrs: nounwind uwtable
define dso_local void @blur(ptr noundef %out, ptr noundef %in) #0 !dbg !9 {
entry:
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %y = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !12
  store ptr %in, ptr %in.addr, align 8, !tbaa !12
  call void @log_step(ptr noundef @.str), !dbg !16
  call void @llvm.lifetime.start.p0(i64 4, ptr %y) #4, !dbg !17
  store i32 1, ptr %y, align 4, !dbg !18, !tbaa !19
  br label %for.cond, !dbg !17

for.cond:                                         ; preds = %for.inc7, %entry
  %0 = load i32, ptr %y, align 4, !dbg !21, !tbaa !19
  %cmp = icmp slt i32 %0, 511, !dbg !22
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !23

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %y) #4, !dbg !23
  br label %for.end9

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(i64 4, ptr %x) #4, !dbg !24
  store i32 1, ptr %x, align 4, !dbg !25, !tbaa !19
  br label %for.cond1, !dbg !24

for.cond1:                                        ; preds = %for.inc, %for.body
  %1 = load i32, ptr %x, align 4, !dbg !26, !tbaa !19
  %cmp2 = icmp slt i32 %1, 511, !dbg !27
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !28

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %x) #4, !dbg !28
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %2 = load ptr, ptr %in.addr, align 8, !dbg !29, !tbaa !12
  %3 = load i32, ptr %y, align 4, !dbg !30, !tbaa !19
  %4 = load i32, ptr %x, align 4, !dbg !31, !tbaa !19
  %call = call float @smooth(ptr noundef %2, i32 noundef %3, i32 noundef %4), !dbg !32
  %5 = load ptr, ptr %out.addr, align 8, !dbg !33, !tbaa !12
  %6 = load i32, ptr %y, align 4, !dbg !34, !tbaa !19
  %idxprom = sext i32 %6 to i64, !dbg !33
  %arrayidx = getelementptr inbounds [512 x float], ptr %5, i64 %idxprom, !dbg !33
  %7 = load i32, ptr %x, align 4, !dbg !35, !tbaa !19
  %idxprom5 = sext i32 %7 to i64, !dbg !33
  %arrayidx6 = getelementptr inbounds [512 x float], ptr %arrayidx, i64 0, i64 %idxprom5, !dbg !33
  store float %call, ptr %arrayidx6, align 4, !dbg !36, !tbaa !37
  br label %for.inc, !dbg !33

for.inc:                                          ; preds = %for.body4
  %8 = load i32, ptr %x, align 4, !dbg !39, !tbaa !19
  %inc = add nsw i32 %8, 1, !dbg !39
  store i32 %inc, ptr %x, align 4, !dbg !39, !tbaa !19
  br label %for.cond1, !dbg !28, !llvm.loop !40

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc7, !dbg !41

for.inc7:                                         ; preds = %for.end
  %9 = load i32, ptr %y, align 4, !dbg !43, !tbaa !19
  %inc8 = add nsw i32 %9, 1, !dbg !43
  store i32 %inc8, ptr %y, align 4, !dbg !43, !tbaa !19
  br label %for.cond, !dbg !23, !llvm.loop !44

for.end9:                                         ; preds = %for.cond.cleanup
  ret void, !dbg !45
}

declare !dbg !46 void @log_step(ptr noundef) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #2

; Function Attrs: nounwind uwtable
define internal float @smooth(ptr noundef %in, i32 noundef %y, i32 noundef %x) #0 !dbg !47 {
entry:
  %in.addr = alloca ptr, align 8
  %y.addr = alloca i32, align 4
  %x.addr = alloca i32, align 4
  %row = alloca float, align 4
  %column = alloca float, align 4
  %corners = alloca float, align 4
  store ptr %in, ptr %in.addr, align 8, !tbaa !12
  store i32 %y, ptr %y.addr, align 4, !tbaa !19
  store i32 %x, ptr %x.addr, align 4, !tbaa !19
  call void @llvm.lifetime.start.p0(i64 4, ptr %row) #4, !dbg !48
  %0 = load ptr, ptr %in.addr, align 8, !dbg !49, !tbaa !12
  %1 = load i32, ptr %y.addr, align 4, !dbg !50, !tbaa !19
  %idxprom = sext i32 %1 to i64, !dbg !49
  %arrayidx = getelementptr inbounds [512 x float], ptr %0, i64 %idxprom, !dbg !49
  %2 = load i32, ptr %x.addr, align 4, !dbg !51, !tbaa !19
  %sub = sub nsw i32 %2, 1, !dbg !52
  %idxprom1 = sext i32 %sub to i64, !dbg !49
  %arrayidx2 = getelementptr inbounds [512 x float], ptr %arrayidx, i64 0, i64 %idxprom1, !dbg !49
  %3 = load float, ptr %arrayidx2, align 4, !dbg !49, !tbaa !37
  %4 = load ptr, ptr %in.addr, align 8, !dbg !53, !tbaa !12
  %5 = load i32, ptr %y.addr, align 4, !dbg !54, !tbaa !19
  %idxprom3 = sext i32 %5 to i64, !dbg !53
  %arrayidx4 = getelementptr inbounds [512 x float], ptr %4, i64 %idxprom3, !dbg !53
  %6 = load i32, ptr %x.addr, align 4, !dbg !55, !tbaa !19
  %add = add nsw i32 %6, 1, !dbg !56
  %idxprom5 = sext i32 %add to i64, !dbg !53
  %arrayidx6 = getelementptr inbounds [512 x float], ptr %arrayidx4, i64 0, i64 %idxprom5, !dbg !53
  %7 = load float, ptr %arrayidx6, align 4, !dbg !53, !tbaa !37
  %add7 = fadd float %3, %7, !dbg !57
  store float %add7, ptr %row, align 4, !dbg !58, !tbaa !37
  call void @llvm.lifetime.start.p0(i64 4, ptr %column) #4, !dbg !48
  %8 = load ptr, ptr %in.addr, align 8, !dbg !59, !tbaa !12
  %9 = load i32, ptr %y.addr, align 4, !dbg !60, !tbaa !19
  %sub8 = sub nsw i32 %9, 1, !dbg !61
  %idxprom9 = sext i32 %sub8 to i64, !dbg !59
  %arrayidx10 = getelementptr inbounds [512 x float], ptr %8, i64 %idxprom9, !dbg !59
  %10 = load i32, ptr %x.addr, align 4, !dbg !62, !tbaa !19
  %idxprom11 = sext i32 %10 to i64, !dbg !59
  %arrayidx12 = getelementptr inbounds [512 x float], ptr %arrayidx10, i64 0, i64 %idxprom11, !dbg !59
  %11 = load float, ptr %arrayidx12, align 4, !dbg !59, !tbaa !37
  %12 = load ptr, ptr %in.addr, align 8, !dbg !63, !tbaa !12
  %13 = load i32, ptr %y.addr, align 4, !dbg !64, !tbaa !19
  %add13 = add nsw i32 %13, 1, !dbg !65
  %idxprom14 = sext i32 %add13 to i64, !dbg !63
  %arrayidx15 = getelementptr inbounds [512 x float], ptr %12, i64 %idxprom14, !dbg !63
  %14 = load i32, ptr %x.addr, align 4, !dbg !66, !tbaa !19
  %idxprom16 = sext i32 %14 to i64, !dbg !63
  %arrayidx17 = getelementptr inbounds [512 x float], ptr %arrayidx15, i64 0, i64 %idxprom16, !dbg !63
  %15 = load float, ptr %arrayidx17, align 4, !dbg !63, !tbaa !37
  %add18 = fadd float %11, %15, !dbg !67
  store float %add18, ptr %column, align 4, !dbg !68, !tbaa !37
  call void @llvm.lifetime.start.p0(i64 4, ptr %corners) #4, !dbg !69
  %16 = load ptr, ptr %in.addr, align 8, !dbg !70, !tbaa !12
  %17 = load i32, ptr %y.addr, align 4, !dbg !71, !tbaa !19
  %sub19 = sub nsw i32 %17, 1, !dbg !72
  %idxprom20 = sext i32 %sub19 to i64, !dbg !70
  %arrayidx21 = getelementptr inbounds [512 x float], ptr %16, i64 %idxprom20, !dbg !70
  %18 = load i32, ptr %x.addr, align 4, !dbg !73, !tbaa !19
  %sub22 = sub nsw i32 %18, 1, !dbg !74
  %idxprom23 = sext i32 %sub22 to i64, !dbg !70
  %arrayidx24 = getelementptr inbounds [512 x float], ptr %arrayidx21, i64 0, i64 %idxprom23, !dbg !70
  %19 = load float, ptr %arrayidx24, align 4, !dbg !70, !tbaa !37
  %20 = load ptr, ptr %in.addr, align 8, !dbg !75, !tbaa !12
  %21 = load i32, ptr %y.addr, align 4, !dbg !76, !tbaa !19
  %sub25 = sub nsw i32 %21, 1, !dbg !77
  %idxprom26 = sext i32 %sub25 to i64, !dbg !75
  %arrayidx27 = getelementptr inbounds [512 x float], ptr %20, i64 %idxprom26, !dbg !75
  %22 = load i32, ptr %x.addr, align 4, !dbg !78, !tbaa !19
  %add28 = add nsw i32 %22, 1, !dbg !79
  %idxprom29 = sext i32 %add28 to i64, !dbg !75
  %arrayidx30 = getelementptr inbounds [512 x float], ptr %arrayidx27, i64 0, i64 %idxprom29, !dbg !75
  %23 = load float, ptr %arrayidx30, align 4, !dbg !75, !tbaa !37
  %add31 = fadd float %19, %23, !dbg !80
  %24 = load ptr, ptr %in.addr, align 8, !dbg !81, !tbaa !12
  %25 = load i32, ptr %y.addr, align 4, !dbg !82, !tbaa !19
  %add32 = add nsw i32 %25, 1, !dbg !83
  %idxprom33 = sext i32 %add32 to i64, !dbg !81
  %arrayidx34 = getelementptr inbounds [512 x float], ptr %24, i64 %idxprom33, !dbg !81
  %26 = load i32, ptr %x.addr, align 4, !dbg !84, !tbaa !19
  %sub35 = sub nsw i32 %26, 1, !dbg !85
  %idxprom36 = sext i32 %sub35 to i64, !dbg !81
  %arrayidx37 = getelementptr inbounds [512 x float], ptr %arrayidx34, i64 0, i64 %idxprom36, !dbg !81
  %27 = load float, ptr %arrayidx37, align 4, !dbg !81, !tbaa !37
  %add38 = fadd float %add31, %27, !dbg !86
  %28 = load ptr, ptr %in.addr, align 8, !dbg !87, !tbaa !12
  %29 = load i32, ptr %y.addr, align 4, !dbg !88, !tbaa !19
  %add39 = add nsw i32 %29, 1, !dbg !89
  %idxprom40 = sext i32 %add39 to i64, !dbg !87
  %arrayidx41 = getelementptr inbounds [512 x float], ptr %28, i64 %idxprom40, !dbg !87
  %30 = load i32, ptr %x.addr, align 4, !dbg !90, !tbaa !19
  %add42 = add nsw i32 %30, 1, !dbg !91
  %idxprom43 = sext i32 %add42 to i64, !dbg !87
  %arrayidx44 = getelementptr inbounds [512 x float], ptr %arrayidx41, i64 0, i64 %idxprom43, !dbg !87
  %31 = load float, ptr %arrayidx44, align 4, !dbg !87, !tbaa !37
  %add45 = fadd float %add38, %31, !dbg !92
  store float %add45, ptr %corners, align 4, !dbg !93, !tbaa !37
  %32 = load ptr, ptr %in.addr, align 8, !dbg !94, !tbaa !12
  %33 = load i32, ptr %y.addr, align 4, !dbg !95, !tbaa !19
  %idxprom46 = sext i32 %33 to i64, !dbg !94
  %arrayidx47 = getelementptr inbounds [512 x float], ptr %32, i64 %idxprom46, !dbg !94
  %34 = load i32, ptr %x.addr, align 4, !dbg !96, !tbaa !19
  %idxprom48 = sext i32 %34 to i64, !dbg !94
  %arrayidx49 = getelementptr inbounds [512 x float], ptr %arrayidx47, i64 0, i64 %idxprom48, !dbg !94
  %35 = load float, ptr %arrayidx49, align 4, !dbg !94, !tbaa !37
  %36 = load float, ptr %row, align 4, !dbg !97, !tbaa !37
  %37 = load float, ptr %column, align 4, !dbg !98, !tbaa !37
  %add50 = fadd float %36, %37, !dbg !99
  %mul51 = fmul float 2.000000e+00, %add50, !dbg !100
  %38 = call float @llvm.fmuladd.f32(float 4.000000e+00, float %35, float %mul51), !dbg !101
  %39 = load float, ptr %corners, align 4, !dbg !102, !tbaa !37
  %add52 = fadd float %38, %39, !dbg !103
  %div = fdiv float %add52, 1.600000e+01, !dbg !104
  call void @llvm.lifetime.end.p0(i64 4, ptr %corners) #4, !dbg !105
  call void @llvm.lifetime.end.p0(i64 4, ptr %column) #4, !dbg !105
  call void @llvm.lifetime.end.p0(i64 4, ptr %row) #4, !dbg !105
  ret float %div, !dbg !106
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #2

; Function Attrs: nounwind uwtable
define dso_local void @sharpen(ptr noundef %out, ptr noundef %in) #0 !dbg !107 {
entry:
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %y = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !12
  store ptr %in, ptr %in.addr, align 8, !tbaa !12
  call void @log_step(ptr noundef @.str.1), !dbg !108
  call void @llvm.lifetime.start.p0(i64 4, ptr %y) #4, !dbg !109
  store i32 1, ptr %y, align 4, !dbg !110, !tbaa !19
  br label %for.cond, !dbg !109

for.cond:                                         ; preds = %for.inc12, %entry
  %0 = load i32, ptr %y, align 4, !dbg !111, !tbaa !19
  %cmp = icmp slt i32 %0, 511, !dbg !112
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !113

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %y) #4, !dbg !113
  br label %for.end14

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(i64 4, ptr %x) #4, !dbg !114
  store i32 1, ptr %x, align 4, !dbg !115, !tbaa !19
  br label %for.cond1, !dbg !114

for.cond1:                                        ; preds = %for.inc, %for.body
  %1 = load i32, ptr %x, align 4, !dbg !116, !tbaa !19
  %cmp2 = icmp slt i32 %1, 511, !dbg !117
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !118

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %x) #4, !dbg !118
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %2 = load ptr, ptr %in.addr, align 8, !dbg !119, !tbaa !12
  %3 = load i32, ptr %y, align 4, !dbg !120, !tbaa !19
  %4 = load i32, ptr %x, align 4, !dbg !121, !tbaa !19
  %call = call float @smooth(ptr noundef %2, i32 noundef %3, i32 noundef %4), !dbg !122
  %5 = load ptr, ptr %in.addr, align 8, !dbg !123, !tbaa !12
  %6 = load i32, ptr %y, align 4, !dbg !124, !tbaa !19
  %idxprom = sext i32 %6 to i64, !dbg !123
  %arrayidx = getelementptr inbounds [512 x float], ptr %5, i64 %idxprom, !dbg !123
  %7 = load i32, ptr %x, align 4, !dbg !125, !tbaa !19
  %idxprom5 = sext i32 %7 to i64, !dbg !123
  %arrayidx6 = getelementptr inbounds [512 x float], ptr %arrayidx, i64 0, i64 %idxprom5, !dbg !123
  %8 = load float, ptr %arrayidx6, align 4, !dbg !123, !tbaa !37
  %call7 = call float @mix(float noundef %call, float noundef %8, float noundef 2.000000e+00), !dbg !126
  %9 = load ptr, ptr %out.addr, align 8, !dbg !127, !tbaa !12
  %10 = load i32, ptr %y, align 4, !dbg !128, !tbaa !19
  %idxprom8 = sext i32 %10 to i64, !dbg !127
  %arrayidx9 = getelementptr inbounds [512 x float], ptr %9, i64 %idxprom8, !dbg !127
  %11 = load i32, ptr %x, align 4, !dbg !129, !tbaa !19
  %idxprom10 = sext i32 %11 to i64, !dbg !127
  %arrayidx11 = getelementptr inbounds [512 x float], ptr %arrayidx9, i64 0, i64 %idxprom10, !dbg !127
  store float %call7, ptr %arrayidx11, align 4, !dbg !130, !tbaa !37
  br label %for.inc, !dbg !127

for.inc:                                          ; preds = %for.body4
  %12 = load i32, ptr %x, align 4, !dbg !131, !tbaa !19
  %inc = add nsw i32 %12, 1, !dbg !131
  store i32 %inc, ptr %x, align 4, !dbg !131, !tbaa !19
  br label %for.cond1, !dbg !118, !llvm.loop !132

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc12, !dbg !133

for.inc12:                                        ; preds = %for.end
  %13 = load i32, ptr %y, align 4, !dbg !134, !tbaa !19
  %inc13 = add nsw i32 %13, 1, !dbg !134
  store i32 %inc13, ptr %y, align 4, !dbg !134, !tbaa !19
  br label %for.cond, !dbg !113, !llvm.loop !135

for.end14:                                        ; preds = %for.cond.cleanup
  ret void, !dbg !136
}

; Function Attrs: nounwind uwtable
define internal float @mix(float noundef %a, float noundef %b, float noundef %share) #0 !dbg !137 {
entry:
  %a.addr = alloca float, align 4
  %b.addr = alloca float, align 4
  %share.addr = alloca float, align 4
  store float %a, ptr %a.addr, align 4, !tbaa !37
  store float %b, ptr %b.addr, align 4, !tbaa !37
  store float %share, ptr %share.addr, align 4, !tbaa !37
  %0 = load float, ptr %a.addr, align 4, !dbg !138, !tbaa !37
  %1 = load float, ptr %b.addr, align 4, !dbg !139, !tbaa !37
  %2 = load float, ptr %a.addr, align 4, !dbg !140, !tbaa !37
  %sub = fsub float %1, %2, !dbg !141
  %3 = load float, ptr %share.addr, align 4, !dbg !142, !tbaa !37
  %4 = call float @llvm.fmuladd.f32(float %sub, float %3, float %0), !dbg !143
  ret float %4, !dbg !144
}

; Function Attrs: nounwind uwtable
define dso_local void @warp(ptr noundef %out, ptr noundef %in) #0 !dbg !145 {
entry:
  %out.addr = alloca ptr, align 8
  %in.addr = alloca ptr, align 8
  %y = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x = alloca i32, align 4
  store ptr %out, ptr %out.addr, align 8, !tbaa !12
  store ptr %in, ptr %in.addr, align 8, !tbaa !12
  call void @llvm.lifetime.start.p0(i64 4, ptr %y) #4, !dbg !146
  store i32 0, ptr %y, align 4, !dbg !147, !tbaa !19
  br label %for.cond, !dbg !146

for.cond:                                         ; preds = %for.inc11, %entry
  %0 = load i32, ptr %y, align 4, !dbg !148, !tbaa !19
  %cmp = icmp slt i32 %0, 512, !dbg !149
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !150

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %y) #4, !dbg !150
  br label %for.end13

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(i64 4, ptr %x) #4, !dbg !151
  store i32 0, ptr %x, align 4, !dbg !152, !tbaa !19
  br label %for.cond1, !dbg !151

for.cond1:                                        ; preds = %for.inc, %for.body
  %1 = load i32, ptr %x, align 4, !dbg !153, !tbaa !19
  %cmp2 = icmp slt i32 %1, 512, !dbg !154
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !155

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %x) #4, !dbg !155
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %2 = load ptr, ptr %in.addr, align 8, !dbg !156, !tbaa !12
  %3 = load i32, ptr %y, align 4, !dbg !157, !tbaa !19
  %idxprom = sext i32 %3 to i64, !dbg !156
  %arrayidx = getelementptr inbounds [512 x float], ptr %2, i64 %idxprom, !dbg !156
  %4 = load i32, ptr %x, align 4, !dbg !158, !tbaa !19
  %5 = load i32, ptr %y, align 4, !dbg !159, !tbaa !19
  %mul = mul nsw i32 %4, %5, !dbg !160
  %div = sdiv i32 %mul, 512, !dbg !161
  %idxprom5 = sext i32 %div to i64, !dbg !156
  %arrayidx6 = getelementptr inbounds [512 x float], ptr %arrayidx, i64 0, i64 %idxprom5, !dbg !156
  %6 = load float, ptr %arrayidx6, align 4, !dbg !156, !tbaa !37
  %7 = load ptr, ptr %out.addr, align 8, !dbg !162, !tbaa !12
  %8 = load i32, ptr %y, align 4, !dbg !163, !tbaa !19
  %idxprom7 = sext i32 %8 to i64, !dbg !162
  %arrayidx8 = getelementptr inbounds [512 x float], ptr %7, i64 %idxprom7, !dbg !162
  %9 = load i32, ptr %x, align 4, !dbg !164, !tbaa !19
  %idxprom9 = sext i32 %9 to i64, !dbg !162
  %arrayidx10 = getelementptr inbounds [512 x float], ptr %arrayidx8, i64 0, i64 %idxprom9, !dbg !162
  store float %6, ptr %arrayidx10, align 4, !dbg !165, !tbaa !37
  br label %for.inc, !dbg !162

for.inc:                                          ; preds = %for.body4
  %10 = load i32, ptr %x, align 4, !dbg !166, !tbaa !19
  %inc = add nsw i32 %10, 1, !dbg !166
  store i32 %inc, ptr %x, align 4, !dbg !166, !tbaa !19
  br label %for.cond1, !dbg !155, !llvm.loop !167

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc11, !dbg !168

for.inc11:                                        ; preds = %for.end
  %11 = load i32, ptr %y, align 4, !dbg !169, !tbaa !19
  %inc12 = add nsw i32 %11, 1, !dbg !169
  store i32 %inc12, ptr %y, align 4, !dbg !169, !tbaa !19
  br label %for.cond, !dbg !150, !llvm.loop !170

for.end13:                                        ; preds = %for.cond.cleanup
  ret void, !dbg !171
}

; Function Attrs: nounwind uwtable
define dso_local void @map(ptr noundef %image, ptr noundef %filter) #0 !dbg !172 {
entry:
  %image.addr = alloca ptr, align 8
  %filter.addr = alloca ptr, align 8
  %y = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %x = alloca i32, align 4
  store ptr %image, ptr %image.addr, align 8, !tbaa !12
  store ptr %filter, ptr %filter.addr, align 8, !tbaa !12
  call void @llvm.lifetime.start.p0(i64 4, ptr %y) #4, !dbg !173
  store i32 0, ptr %y, align 4, !dbg !174, !tbaa !19
  br label %for.cond, !dbg !173

for.cond:                                         ; preds = %for.inc11, %entry
  %0 = load i32, ptr %y, align 4, !dbg !175, !tbaa !19
  %cmp = icmp slt i32 %0, 512, !dbg !176
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !177

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %y) #4, !dbg !177
  br label %for.end13

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(i64 4, ptr %x) #4, !dbg !178
  store i32 0, ptr %x, align 4, !dbg !179, !tbaa !19
  br label %for.cond1, !dbg !178

for.cond1:                                        ; preds = %for.inc, %for.body
  %1 = load i32, ptr %x, align 4, !dbg !180, !tbaa !19
  %cmp2 = icmp slt i32 %1, 512, !dbg !181
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !182

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %x) #4, !dbg !182
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %2 = load ptr, ptr %filter.addr, align 8, !dbg !183, !tbaa !12
  %3 = load ptr, ptr %image.addr, align 8, !dbg !184, !tbaa !12
  %4 = load i32, ptr %y, align 4, !dbg !185, !tbaa !19
  %idxprom = sext i32 %4 to i64, !dbg !184
  %arrayidx = getelementptr inbounds [512 x float], ptr %3, i64 %idxprom, !dbg !184
  %5 = load i32, ptr %x, align 4, !dbg !186, !tbaa !19
  %idxprom5 = sext i32 %5 to i64, !dbg !184
  %arrayidx6 = getelementptr inbounds [512 x float], ptr %arrayidx, i64 0, i64 %idxprom5, !dbg !184
  %6 = load float, ptr %arrayidx6, align 4, !dbg !184, !tbaa !37
  %call = call float %2(float noundef %6), !dbg !183
  %7 = load ptr, ptr %image.addr, align 8, !dbg !187, !tbaa !12
  %8 = load i32, ptr %y, align 4, !dbg !188, !tbaa !19
  %idxprom7 = sext i32 %8 to i64, !dbg !187
  %arrayidx8 = getelementptr inbounds [512 x float], ptr %7, i64 %idxprom7, !dbg !187
  %9 = load i32, ptr %x, align 4, !dbg !189, !tbaa !19
  %idxprom9 = sext i32 %9 to i64, !dbg !187
  %arrayidx10 = getelementptr inbounds [512 x float], ptr %arrayidx8, i64 0, i64 %idxprom9, !dbg !187
  store float %call, ptr %arrayidx10, align 4, !dbg !190, !tbaa !37
  br label %for.inc, !dbg !187

for.inc:                                          ; preds = %for.body4
  %10 = load i32, ptr %x, align 4, !dbg !191, !tbaa !19
  %inc = add nsw i32 %10, 1, !dbg !191
  store i32 %inc, ptr %x, align 4, !dbg !191, !tbaa !19
  br label %for.cond1, !dbg !182, !llvm.loop !192

for.end:                                          ; preds = %for.cond.cleanup3
  br label %for.inc11, !dbg !193

for.inc11:                                        ; preds = %for.end
  %11 = load i32, ptr %y, align 4, !dbg !194, !tbaa !19
  %inc12 = add nsw i32 %11, 1, !dbg !194
  store i32 %inc12, ptr %y, align 4, !dbg !194, !tbaa !19
  br label %for.cond, !dbg !177, !llvm.loop !195

for.end13:                                        ; preds = %for.cond.cleanup
  ret void, !dbg !196
}

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare float @llvm.fmuladd.f32(float, float, float) #3

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #1 = { "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64" "target-features"="+cmov,+cx8,+fxsr,+mmx,+sse,+sse2,+x87" "tune-cpu"="generic" }
attributes #2 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #3 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #4 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6, !7}
!llvm.ident = !{!8}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, producer: "Debian clang version 19.1.7 (3~deb12u1)", isOptimized: true, runtimeVersion: 0, emissionKind: LineTablesOnly, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "image.c", directory: ".", checksumkind: CSK_MD5, checksum: "0cab5212467dd35575ed40f06d2ba314")
!2 = !{i32 7, !"Dwarf Version", i32 5}
!3 = !{i32 2, !"Debug Info Version", i32 3}
!4 = !{i32 1, !"wchar_size", i32 4}
!5 = !{i32 8, !"PIC Level", i32 2}
!6 = !{i32 7, !"PIE Level", i32 2}
!7 = !{i32 7, !"uwtable", i32 2}
!8 = !{!"Debian clang version 19.1.7 (3~deb12u1)"}
!9 = distinct !DISubprogram(name: "blur", scope: !1, file: !1, line: 17, type: !10, scopeLine: 17, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!10 = !DISubroutineType(types: !11)
!11 = !{}
!12 = !{!13, !13, i64 0}
!13 = !{!"any pointer", !14, i64 0}
!14 = !{!"omnipotent char", !15, i64 0}
!15 = !{!"Simple C/C++ TBAA"}
!16 = !DILocation(line: 18, column: 3, scope: !9)
!17 = !DILocation(line: 19, column: 8, scope: !9)
!18 = !DILocation(line: 19, column: 12, scope: !9)
!19 = !{!20, !20, i64 0}
!20 = !{!"int", !14, i64 0}
!21 = !DILocation(line: 19, column: 19, scope: !9)
!22 = !DILocation(line: 19, column: 21, scope: !9)
!23 = !DILocation(line: 19, column: 3, scope: !9)
!24 = !DILocation(line: 20, column: 10, scope: !9)
!25 = !DILocation(line: 20, column: 14, scope: !9)
!26 = !DILocation(line: 20, column: 21, scope: !9)
!27 = !DILocation(line: 20, column: 23, scope: !9)
!28 = !DILocation(line: 20, column: 5, scope: !9)
!29 = !DILocation(line: 20, column: 59, scope: !9)
!30 = !DILocation(line: 20, column: 63, scope: !9)
!31 = !DILocation(line: 20, column: 66, scope: !9)
!32 = !DILocation(line: 20, column: 52, scope: !9)
!33 = !DILocation(line: 20, column: 40, scope: !9)
!34 = !DILocation(line: 20, column: 44, scope: !9)
!35 = !DILocation(line: 20, column: 47, scope: !9)
!36 = !DILocation(line: 20, column: 50, scope: !9)
!37 = !{!38, !38, i64 0}
!38 = !{!"float", !14, i64 0}
!39 = !DILocation(line: 20, column: 36, scope: !9)
!40 = distinct !{!40, !28, !41, !42}
!41 = !DILocation(line: 20, column: 67, scope: !9)
!42 = !{!"llvm.loop.mustprogress"}
!43 = !DILocation(line: 19, column: 34, scope: !9)
!44 = distinct !{!44, !23, !41, !42}
!45 = !DILocation(line: 21, column: 1, scope: !9)
!46 = !DISubprogram(name: "log_step", scope: !1, file: !1, line: 7, type: !10, flags: DIFlagPrototyped, spFlags: DISPFlagOptimized)
!47 = distinct !DISubprogram(name: "smooth", scope: !1, file: !1, line: 11, type: !10, scopeLine: 11, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!48 = !DILocation(line: 12, column: 3, scope: !47)
!49 = !DILocation(line: 12, column: 15, scope: !47)
!50 = !DILocation(line: 12, column: 18, scope: !47)
!51 = !DILocation(line: 12, column: 21, scope: !47)
!52 = !DILocation(line: 12, column: 23, scope: !47)
!53 = !DILocation(line: 12, column: 30, scope: !47)
!54 = !DILocation(line: 12, column: 33, scope: !47)
!55 = !DILocation(line: 12, column: 36, scope: !47)
!56 = !DILocation(line: 12, column: 38, scope: !47)
!57 = !DILocation(line: 12, column: 28, scope: !47)
!58 = !DILocation(line: 12, column: 9, scope: !47)
!59 = !DILocation(line: 12, column: 53, scope: !47)
!60 = !DILocation(line: 12, column: 56, scope: !47)
!61 = !DILocation(line: 12, column: 58, scope: !47)
!62 = !DILocation(line: 12, column: 63, scope: !47)
!63 = !DILocation(line: 12, column: 68, scope: !47)
!64 = !DILocation(line: 12, column: 71, scope: !47)
!65 = !DILocation(line: 12, column: 73, scope: !47)
!66 = !DILocation(line: 12, column: 78, scope: !47)
!67 = !DILocation(line: 12, column: 66, scope: !47)
!68 = !DILocation(line: 12, column: 44, scope: !47)
!69 = !DILocation(line: 13, column: 3, scope: !47)
!70 = !DILocation(line: 13, column: 19, scope: !47)
!71 = !DILocation(line: 13, column: 22, scope: !47)
!72 = !DILocation(line: 13, column: 24, scope: !47)
!73 = !DILocation(line: 13, column: 29, scope: !47)
!74 = !DILocation(line: 13, column: 31, scope: !47)
!75 = !DILocation(line: 13, column: 38, scope: !47)
!76 = !DILocation(line: 13, column: 41, scope: !47)
!77 = !DILocation(line: 13, column: 43, scope: !47)
!78 = !DILocation(line: 13, column: 48, scope: !47)
!79 = !DILocation(line: 13, column: 50, scope: !47)
!80 = !DILocation(line: 13, column: 36, scope: !47)
!81 = !DILocation(line: 13, column: 57, scope: !47)
!82 = !DILocation(line: 13, column: 60, scope: !47)
!83 = !DILocation(line: 13, column: 62, scope: !47)
!84 = !DILocation(line: 13, column: 67, scope: !47)
!85 = !DILocation(line: 13, column: 69, scope: !47)
!86 = !DILocation(line: 13, column: 55, scope: !47)
!87 = !DILocation(line: 13, column: 76, scope: !47)
!88 = !DILocation(line: 13, column: 79, scope: !47)
!89 = !DILocation(line: 13, column: 81, scope: !47)
!90 = !DILocation(line: 13, column: 86, scope: !47)
!91 = !DILocation(line: 13, column: 88, scope: !47)
!92 = !DILocation(line: 13, column: 74, scope: !47)
!93 = !DILocation(line: 13, column: 9, scope: !47)
!94 = !DILocation(line: 14, column: 15, scope: !47)
!95 = !DILocation(line: 14, column: 18, scope: !47)
!96 = !DILocation(line: 14, column: 21, scope: !47)
!97 = !DILocation(line: 14, column: 31, scope: !47)
!98 = !DILocation(line: 14, column: 37, scope: !47)
!99 = !DILocation(line: 14, column: 35, scope: !47)
!100 = !DILocation(line: 14, column: 28, scope: !47)
!101 = !DILocation(line: 14, column: 24, scope: !47)
!102 = !DILocation(line: 14, column: 47, scope: !47)
!103 = !DILocation(line: 14, column: 45, scope: !47)
!104 = !DILocation(line: 14, column: 56, scope: !47)
!105 = !DILocation(line: 15, column: 1, scope: !47)
!106 = !DILocation(line: 14, column: 3, scope: !47)
!107 = distinct !DISubprogram(name: "sharpen", scope: !1, file: !1, line: 23, type: !10, scopeLine: 23, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!108 = !DILocation(line: 24, column: 3, scope: !107)
!109 = !DILocation(line: 25, column: 8, scope: !107)
!110 = !DILocation(line: 25, column: 12, scope: !107)
!111 = !DILocation(line: 25, column: 19, scope: !107)
!112 = !DILocation(line: 25, column: 21, scope: !107)
!113 = !DILocation(line: 25, column: 3, scope: !107)
!114 = !DILocation(line: 26, column: 10, scope: !107)
!115 = !DILocation(line: 26, column: 14, scope: !107)
!116 = !DILocation(line: 26, column: 21, scope: !107)
!117 = !DILocation(line: 26, column: 23, scope: !107)
!118 = !DILocation(line: 26, column: 5, scope: !107)
!119 = !DILocation(line: 26, column: 63, scope: !107)
!120 = !DILocation(line: 26, column: 67, scope: !107)
!121 = !DILocation(line: 26, column: 70, scope: !107)
!122 = !DILocation(line: 26, column: 56, scope: !107)
!123 = !DILocation(line: 26, column: 74, scope: !107)
!124 = !DILocation(line: 26, column: 77, scope: !107)
!125 = !DILocation(line: 26, column: 80, scope: !107)
!126 = !DILocation(line: 26, column: 52, scope: !107)
!127 = !DILocation(line: 26, column: 40, scope: !107)
!128 = !DILocation(line: 26, column: 44, scope: !107)
!129 = !DILocation(line: 26, column: 47, scope: !107)
!130 = !DILocation(line: 26, column: 50, scope: !107)
!131 = !DILocation(line: 26, column: 36, scope: !107)
!132 = distinct !{!132, !118, !133, !42}
!133 = !DILocation(line: 26, column: 85, scope: !107)
!134 = !DILocation(line: 25, column: 34, scope: !107)
!135 = distinct !{!135, !113, !133, !42}
!136 = !DILocation(line: 27, column: 1, scope: !107)
!137 = distinct !DISubprogram(name: "mix", scope: !1, file: !1, line: 9, type: !10, scopeLine: 9, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagLocalToUnit | DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!138 = !DILocation(line: 9, column: 58, scope: !137)
!139 = !DILocation(line: 9, column: 63, scope: !137)
!140 = !DILocation(line: 9, column: 67, scope: !137)
!141 = !DILocation(line: 9, column: 65, scope: !137)
!142 = !DILocation(line: 9, column: 72, scope: !137)
!143 = !DILocation(line: 9, column: 60, scope: !137)
!144 = !DILocation(line: 9, column: 51, scope: !137)
!145 = distinct !DISubprogram(name: "warp", scope: !1, file: !1, line: 29, type: !10, scopeLine: 29, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!146 = !DILocation(line: 30, column: 8, scope: !145)
!147 = !DILocation(line: 30, column: 12, scope: !145)
!148 = !DILocation(line: 30, column: 19, scope: !145)
!149 = !DILocation(line: 30, column: 21, scope: !145)
!150 = !DILocation(line: 30, column: 3, scope: !145)
!151 = !DILocation(line: 31, column: 10, scope: !145)
!152 = !DILocation(line: 31, column: 14, scope: !145)
!153 = !DILocation(line: 31, column: 21, scope: !145)
!154 = !DILocation(line: 31, column: 23, scope: !145)
!155 = !DILocation(line: 31, column: 5, scope: !145)
!156 = !DILocation(line: 31, column: 48, scope: !145)
!157 = !DILocation(line: 31, column: 51, scope: !145)
!158 = !DILocation(line: 31, column: 54, scope: !145)
!159 = !DILocation(line: 31, column: 58, scope: !145)
!160 = !DILocation(line: 31, column: 56, scope: !145)
!161 = !DILocation(line: 31, column: 60, scope: !145)
!162 = !DILocation(line: 31, column: 36, scope: !145)
!163 = !DILocation(line: 31, column: 40, scope: !145)
!164 = !DILocation(line: 31, column: 43, scope: !145)
!165 = !DILocation(line: 31, column: 46, scope: !145)
!166 = !DILocation(line: 31, column: 32, scope: !145)
!167 = distinct !{!167, !155, !168, !42}
!168 = !DILocation(line: 31, column: 66, scope: !145)
!169 = !DILocation(line: 30, column: 30, scope: !145)
!170 = distinct !{!170, !150, !168, !42}
!171 = !DILocation(line: 32, column: 1, scope: !145)
!172 = distinct !DISubprogram(name: "map", scope: !1, file: !1, line: 34, type: !10, scopeLine: 34, flags: DIFlagPrototyped | DIFlagAllCallsDescribed, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!173 = !DILocation(line: 35, column: 8, scope: !172)
!174 = !DILocation(line: 35, column: 12, scope: !172)
!175 = !DILocation(line: 35, column: 19, scope: !172)
!176 = !DILocation(line: 35, column: 21, scope: !172)
!177 = !DILocation(line: 35, column: 3, scope: !172)
!178 = !DILocation(line: 36, column: 10, scope: !172)
!179 = !DILocation(line: 36, column: 14, scope: !172)
!180 = !DILocation(line: 36, column: 21, scope: !172)
!181 = !DILocation(line: 36, column: 23, scope: !172)
!182 = !DILocation(line: 36, column: 5, scope: !172)
!183 = !DILocation(line: 36, column: 50, scope: !172)
!184 = !DILocation(line: 36, column: 57, scope: !172)
!185 = !DILocation(line: 36, column: 63, scope: !172)
!186 = !DILocation(line: 36, column: 66, scope: !172)
!187 = !DILocation(line: 36, column: 36, scope: !172)
!188 = !DILocation(line: 36, column: 42, scope: !172)
!189 = !DILocation(line: 36, column: 45, scope: !172)
!190 = !DILocation(line: 36, column: 48, scope: !172)
!191 = !DILocation(line: 36, column: 32, scope: !172)
!192 = distinct !{!192, !182, !193, !42}
!193 = !DILocation(line: 36, column: 68, scope: !172)
!194 = !DILocation(line: 35, column: 30, scope: !172)
!195 = distinct !{!195, !177, !193, !42}
!196 = !DILocation(line: 37, column: 1, scope: !172)
