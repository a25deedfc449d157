//! Whether a call can be inlined without changing what the program does. In doubt it cannot.

use super::Inline;
use crate::ir::{Attributes, Body, Flags, Function, Inst, Linkage, Module, Opcode, ParamFlags};
use crate::ir::{Type, TypeId, Value};
use crate::passes::cleanup::is_optnone;
use crate::transform::is_static_alloca;

const FRAME_INTRINSICS: [&str; 9] = [
    "llvm.frameaddress",
    "llvm.returnaddress",
    "llvm.addressofreturnaddress",
    "llvm.sponentry",
    "llvm.localescape",
    "llvm.localaddress",
    "llvm.eh.",
    "llvm.stackprotector",
    "llvm.gcroot",
];
/// These must be followed by their function's own return, or stand in its entry block.
const BOUND_INTRINSICS: [&str; 4] = [
    "llvm.experimental.deoptimize",
    "llvm.experimental.guard",
    "llvm.icall.branch.funnel",
    "llvm.call.preallocated",
];

/// What a callee's body means for any call of it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Contents {
    obstacle: Option<Inline>,
    /// The type of its landing pads, if it has any.
    exception: Option<TypeId>,
    /// Whether it makes a call whose registers depend on the target features.
    passes_vectors: bool,
}

impl Contents {
    pub(super) fn of(module: &Module, body: &Body) -> Self {
        let mut contents = Self::default();
        for (_, inst) in body.placed() {
            contents.obstacle = contents.obstacle.or_else(|| obstacle(module, inst));
            match inst.op {
                Opcode::LandingPad => contents.exception = Some(inst.ty),
                Opcode::Call | Opcode::Invoke if !module.callee(inst).is_some_and(Function::is_intrinsic) => {
                    let mut types = inst.args().iter().map(|arg| arg.ty).chain([inst.ty]);
                    contents.passes_vectors |=
                        types.any(|ty| matches!(module.types.get(ty), Type::Vector { .. }));
                }
                _ => {}
            }
        }
        if body.blocks.iter().any(|block| block.address.is_some()) {
            contents.obstacle.get_or_insert(Inline::BlockAddress);
        }
        contents
    }
}

fn obstacle(module: &Module, inst: &Inst) -> Option<Inline> {
    let has = |key| module.call_attribute(inst, key).is_some();
    let calls = |prefixes: &[&str]| {
        module.callee(inst).is_some_and(|f| prefixes.iter().any(|p| f.name.starts_with(p)))
    };
    Some(match inst.op {
        _ if inst.flags.contains(Flags::INLINE_NODE) => Inline::Unrecognised,
        _ if inst.flags.contains(Flags::BOUND_TO_CALL) => Inline::SpecialArgument,
        Opcode::Alloca if !is_static_alloca(inst) => Inline::DynamicAlloca,
        Opcode::IndirectBr => Inline::IndirectBranch,
        Opcode::CallBr => Inline::CallBranch,
        op if op.is_funclet() => Inline::Funclet,
        op if !op.is_call() => return None,
        _ if inst.flags.contains(Flags::MUSTTAIL) => Inline::MustTail,
        _ if has("returns_twice") => Inline::ReturnsTwice,
        _ if has("noduplicate") => Inline::NoDuplicate,
        // That intrinsic is convergent only so that nothing moves it.
        _ if has("convergent") && !calls(&["llvm.is.constant."]) && !is_inline_asm(module, inst) => {
            Inline::Convergent
        }
        _ if !calls(&["llvm."]) => return None,
        _ if calls(&["llvm.va_start"]) => Inline::VaStart,
        _ if calls(&FRAME_INTRINSICS) && !calls(&["llvm.eh.typeid.for"]) => Inline::FrameIntrinsic,
        _ if calls(&BOUND_INTRINSICS) => Inline::Unrecognised,
        _ => return None,
    })
}

pub(super) fn is_inline_asm(module: &Module, call: &Inst) -> bool {
    matches!(call.operand(0), Value::Constant(id) if module.constant(id).is_inline_asm())
}

/// The first reason against inlining `call`, which is in `body`, of a callee with these contents.
pub(super) fn check(
    module: &Module,
    (caller, body): (&Function, &Body),
    call: &Inst,
    (callee, contents): (&Function, &Contents),
) -> Result<(), Inline> {
    let refuse = |condition: bool, kind| if condition { Err(kind) } else { Ok(()) };
    let site = module.attributes(call.attributes);
    let theirs = &callee.attributes;
    refuse(!signatures_agree(module, call, callee), Inline::SignatureMismatch)?;
    refuse(site.convention != theirs.convention, Inline::ConventionMismatch)?;
    refuse(callee.linkage == Linkage::Interposable, Inline::Interposable)?;
    // These two come with noinline, and say more.
    refuse(is_optnone(caller) || is_optnone(callee), Inline::OptNone)?;
    refuse(theirs.has("naked") || caller.attributes.has("naked"), Inline::Naked)?;
    refuse(site.has("noinline") || theirs.has("noinline") && !site.has("alwaysinline"), Inline::NoInline)?;
    refuse(theirs.has("presplitcoroutine"), Inline::UnsplitCoroutine)?;
    refuse(call.flags.contains(Flags::MUSTTAIL), Inline::MustTail)?;
    refuse(theirs.has("returns_twice"), Inline::ReturnsTwice)?;
    contents.obstacle.map_or(Ok(()), Err)?;

    let pad =
        call.successors().nth(1).and_then(|pad| body.insts_of(pad).find(|(_, inst)| inst.op != Opcode::Phi));
    refuse(pad.is_some_and(|(_, pad)| pad.op != Opcode::LandingPad), Inline::Funclet)?;
    refuse(call.flags.contains(Flags::BUNDLES), Inline::OperandBundle)?;
    let mut flags =
        call.args().iter().map(|arg| arg.flags).chain(callee.params.iter().map(|param| param.flags));
    refuse(flags.any(|flags| flags.contains(ParamFlags::BOUND_TO_CALL)), Inline::SpecialArgument)?;
    let differ = caller.personality.zip(callee.personality).is_some_and(|(ours, theirs)| ours != theirs)
        || pad.zip(contents.exception).is_some_and(|((_, pad), exception)| pad.ty != exception);
    refuse(differ, Inline::DifferentPersonality)?;
    refuse(callee.gc.is_some() && callee.gc != caller.gc, Inline::DifferentCollector)?;
    if caller.attributes != *theirs {
        compatible(&caller.attributes, theirs, contents).map_or(Ok(()), Err)?;
    }
    let can_copy = |ty| module.has_plain_stack() && module.size_of(ty).is_some();
    let mut by_value = callee.params.iter().filter(|param| param.flags.contains(ParamFlags::BYVAL));
    let is_plain = by_value.all(|param| param.ty == TypeId::PTR && param.byval.is_some_and(can_copy));
    refuse(!is_plain || call.op == Opcode::CallBr || call.ty == TypeId::TOKEN, Inline::Unrecognised)
}

fn signatures_agree(module: &Module, call: &Inst, callee: &Function) -> bool {
    let (fixed, is_variadic) = match module.types.get(call.aux) {
        Type::Function { params, variadic, .. } => (params.len(), *variadic),
        _ => (call.args().len(), false),
    };
    let by_value = |flags: ParamFlags| flags.contains(ParamFlags::BYVAL);
    (call.ty, fixed, is_variadic) == (callee.result, callee.params.len(), callee.is_variadic)
        && call.args().len() >= fixed
        && callee
            .params
            .iter()
            .zip(call.args())
            .all(|(p, arg)| p.ty == arg.ty && by_value(p.flags) == by_value(arg.flags))
}

/// Why code compiled under the callee's attributes cannot be compiled under the caller's.
fn compatible(caller: &Attributes, callee: &Attributes, contents: &Contents) -> Option<Inline> {
    let differ = |family: fn(&str) -> bool| {
        caller.keys().chain(callee.keys()).any(|key| family(key) && caller.get(key) != callee.get(key))
    };
    if differ(|key| key.starts_with("sanitize_") || matches!(key, "safestack" | "shadowcallstack")) {
        Some(Inline::DifferentSanitizer)
    } else if differ(|key| key == "strictfp" || key.starts_with("denormal")) {
        Some(Inline::DifferentFloatMode)
    } else if !caller.has("no-builtins")
        && callee.keys().any(|key| key.starts_with("no-builtin") && !caller.has(key))
    {
        Some(Inline::DifferentBuiltins)
    } else if differ(|key| key.starts_with("aarch64_") || key == "use-soft-float")
        || differ(|key| matches!(key, "target-features" | "target-cpu"))
            && (contents.passes_vectors || !covers_target(caller, callee))
    {
        Some(Inline::TargetFeatures)
    } else {
        None
    }
}

fn covers_target<'a>(caller: &Attributes<'a>, callee: &Attributes<'a>) -> bool {
    let enabled = |attributes: &Attributes<'a>| {
        attributes
            .get("target-features")
            .unwrap_or_default()
            .split(',')
            .filter(|feature| feature.starts_with('+'))
    };
    let cpu = callee.get("target-cpu");
    (matches!(cpu, None | Some("generic" | "x86-64")) || cpu == caller.get("target-cpu"))
        && enabled(callee).all(|needed| enabled(caller).any(|feature| feature == needed))
}
