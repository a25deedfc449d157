; Calls that cannot be inlined because of how they are made.
@other_name = alias void (), ptr @plain
declare void @elsewhere()
declare i32 @__CxxFrameHandler3(...)
define void @plain() { ret void }
define fastcc void @fast() { ret void }
define void @takes_error(ptr swifterror %error) { ret void }

define void @main(ptr %pointer) personality ptr @__CxxFrameHandler3 {
  %error = alloca swifterror ptr
  call void %pointer()                             ; verdict IndirectCall
  call void @other_name()                          ; verdict ThroughAlias
  call void @elsewhere()                           ; verdict NoDefinition
  call void @plain(i32 1)                          ; verdict SignatureMismatch
  call void @fast()                                ; verdict ConventionMismatch
  call fastcc void @fast()                         ; verdict Inlined
  call void @plain() noinline                      ; verdict NoInline
  call void @plain() [ "deopt"(i32 1) ]            ; verdict OperandBundle
  call void @takes_error(ptr swifterror %error)    ; verdict SpecialArgument
  call void asm sideeffect "nop", ""()
  invoke void @plain() to label %done unwind label %pad ; verdict Funclet
pad:
  %cleanup = cleanuppad within none []
  cleanupret from %cleanup unwind to caller
done:
  ret void
}
; count inline.Considered 10
