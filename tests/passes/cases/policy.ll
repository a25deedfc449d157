; set inline.normal-size=[[0, 4]]
; set inline.hints=[main->hinted]
; set inline.max-frame=100
declare void @use(ptr)
define void @heavy(ptr %p) {
  call void @use(ptr %p)
  call void @use(ptr %p)
  call void @use(ptr %p)
  ret void
}
define void @hinted(ptr %p) {
  call void @heavy(ptr %p) alwaysinline
  ret void
}
define internal void @called_once(ptr %p) {
  call void @heavy(ptr %p) alwaysinline
  ret void
}
define void @heavy_if(i1 %flag, ptr %p) {
  br i1 %flag, label %yes, label %no
yes:
  call void @heavy(ptr %p) alwaysinline
  br label %no
no:
  ret void
}
define void @roomy() {
  %buffer = alloca [101 x i8]
  call void @use(ptr %buffer)
  ret void
}
define void @small(ptr %p) optsize {
  call void @heavy(ptr %p)
  ret void
}
define i1 @never() { ret i1 false }
define ptr @choice() { ret ptr @never }

define void @main(ptr %p) {
  call void @heavy(ptr %p)                   ; verdict TooHeavy
  call void @heavy(ptr %p) cold              ; verdict Cold
  call void @hinted(ptr %p)                  ; verdict Inlined
  call void @called_once(ptr %p)             ; verdict Inlined
  call void @heavy_if(i1 true, ptr %p)       ; verdict TooHeavy
  call void @heavy_if(i1 false, ptr %p)      ; verdict Inlined
  call void @roomy()                         ; verdict FrameTooLarge
  %test = call ptr @choice()                 ; verdict Inlined
  %flag = call i1 %test()
  br i1 %flag, label %dead, label %done
dead:
  call void %p()                             ; verdict RemovedAsDead
  br label %done
done:
  ret void
}
; log heavy --> main : IGNORED (TooHeavy: weight 2.00 > 0.95)
; log use --> heavy -->hinted -->main : IGNORED (NoDefinition)
; log never --> main : INLINED (weight 0.25, limit 0.95)
; count inline.OptimisedForSize 1
; count inline.FunctionRemoved 1
; has 0 @called_once
