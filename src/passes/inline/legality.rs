//! Whether a call can be inlined without changing what the program does. In doubt it cannot.

use rustc_hash::FxHashSet;

use super::compatibility;
use super::kinds::Inline;
use crate::passes::cleanup::is_optnone;
use crate::passes::ir::{
    Body, Flags, Function, Inst, Linkage, Module, Opcode, ParamFlags, Type, TypeId, Value,
};
use crate::passes::transform::is_static_alloca;

const FRAME_INTRINSICS: [&str; 11] = [
    "llvm.frameaddress",
    "llvm.returnaddress",
    "llvm.addressofreturnaddress",
    "llvm.sponentry",
    "llvm.stackaddress",
    "llvm.swift.async.context.addr",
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

/// In these conventions a call marked `tail` is sure to be one, and programs rely on that to loop.
const TAIL_CONVENTIONS: [&str; 7] = ["tailcc", "swifttailcc", "ghccc", "cc10", "cc 10", "cc11", "cc 11"];

/// Why a call is not weighed.
#[derive(Clone, Copy, Debug)]
pub(super) struct Refusal<'a> {
    pub(super) kind: Inline,
    /// The attribute at fault.
    pub(super) attribute: Option<&'a str>,
}

impl From<Inline> for Refusal<'_> {
    fn from(kind: Inline) -> Self {
        Self { kind, attribute: None }
    }
}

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
                    contents.passes_vectors |= types.any(|ty| holds_vector(module, ty));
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

/// A struct or an array is passed in the registers of its parts.
fn holds_vector(module: &Module, ty: TypeId) -> bool {
    let (mut next, mut parts, mut seen) = (Some(ty), Vec::new(), FxHashSet::default());
    while let Some(ty) = next {
        match module.types.resolve(ty) {
            Type::Vector { .. } => return true,
            Type::Array(_, element) if seen.insert(ty) => parts.push(*element),
            Type::Struct { fields, .. } if seen.insert(ty) => parts.extend(fields),
            _ => {}
        }
        next = parts.pop();
    }
    false
}

fn must_be_tail_call(module: &Module, call: &Inst) -> bool {
    call.flags.contains(Flags::MUSTTAIL)
        || call.flags.contains(Flags::TAIL)
            && TAIL_CONVENTIONS.contains(&module.attributes(call.attributes).convention)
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
        _ if must_be_tail_call(module, inst) => Inline::MustTail,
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
pub(super) fn check<'a>(
    module: &Module,
    (caller, body): (&Function<'a>, &Body),
    call: &Inst,
    (callee, contents): (&Function<'a>, &Contents),
) -> Result<(), Refusal<'a>> {
    let refuse = |condition: bool, kind| if condition { Err(Refusal::from(kind)) } else { Ok(()) };
    let site = module.attributes(call.attributes);
    let theirs = &callee.attributes;
    refuse(!signatures_agree(module, call, callee), Inline::SignatureMismatch)?;
    refuse(site.convention != theirs.convention, Inline::ConventionMismatch)?;
    let is_replaceable = theirs.has("loader-replaceable") || theirs.has("hybrid_patchable");
    refuse(callee.linkage == Linkage::Interposable || is_replaceable, Inline::Interposable)?;
    // These two come with noinline, and say more.
    refuse(is_optnone(caller) || is_optnone(callee), Inline::OptNone)?;
    refuse(theirs.has("naked") || caller.attributes.has("naked"), Inline::Naked)?;
    refuse(site.has("noinline") || theirs.has("noinline") && !site.has("alwaysinline"), Inline::NoInline)?;
    // A callee's variables would move into the coroutine's frame, which that callee may destroy.
    refuse(
        theirs.has("presplitcoroutine") || caller.attributes.has("presplitcoroutine"),
        Inline::UnsplitCoroutine,
    )?;
    refuse(must_be_tail_call(module, call), Inline::MustTail)?;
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
    let conflict =
        compatibility::conflict(module.architecture, &caller.attributes, theirs, contents.passes_vectors);
    if let Some((kind, attribute)) = conflict {
        return Err(Refusal { kind, attribute: Some(attribute) });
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
