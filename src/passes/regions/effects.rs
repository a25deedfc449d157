//! What a call does, as far as a region is concerned.

use crate::passes::analysis::Facts;
use crate::passes::ir::{Flags, Function, Inst, Linkage, Opcode};

/// The largest callee that is searched for effects.
const MAX_INSPECTED: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    /// It computes a value, or only informs the optimiser.
    None,
    /// It fills the memory at its first argument.
    Fill,
    /// It copies from its second argument to its first.
    Copy,
    /// It may touch any memory, or may not return.
    Opaque,
}

/// Intrinsics that are declared to touch memory only to keep them in place.
const MARKERS: &[&str] = &["lifetime", "invariant", "var", "ptr", "annotation", "donothing", "assume", "dbg"];

/// Intrinsics that touch no memory, even if their declaration does not say so.
#[rustfmt::skip]
const ARITHMETIC: &[&str] = &[
    "abs", "smin", "smax", "umin", "umax", "sadd", "uadd", "ssub", "usub", "smul", "umul", "fshl", "fshr",
    "bswap", "bitreverse", "ctpop", "ctlz", "cttz", "expect", "fma", "fmuladd", "fabs", "copysign", "sqrt",
    "pow", "powi", "exp", "exp2", "log", "log2", "log10", "sin", "cos", "floor", "ceil", "trunc", "rint",
    "nearbyint", "round", "minnum", "maxnum",
];

pub(super) fn of_call(facts: &Facts, call: &Inst) -> Effect {
    let attribute = |key| facts.module.call_attribute(call, key);
    let family = facts.intrinsic(call).and_then(|name| name.split('.').next()).unwrap_or_default();
    let is_plain =
        call.args().len() >= 3 && facts.intrinsic(call).is_some_and(|name| !name.contains("atomic"));
    match family {
        _ if attribute("noreturn").is_some() => Effect::Opaque,
        "memset" if is_plain => Effect::Fill,
        "memcpy" | "memmove" if is_plain => Effect::Copy,
        _ if MARKERS.contains(&family) || ARITHMETIC.contains(&family) => Effect::None,
        _ if call.flags.contains(Flags::BUNDLES) => Effect::Opaque,
        _ if attribute("memory") == Some("none") || attribute("readnone").is_some() => Effect::None,
        _ => Effect::Opaque,
    }
}

/// Whether the callee's body, as the passes have left it, touches no memory. An optimiser would infer that.
pub(super) fn only_computes(facts: &Facts, call: &Inst) -> bool {
    let callee = facts.module.callee(call).filter(|callee| callee.linkage != Linkage::Interposable);
    let is_harmless = |inst: &Inst| match inst.op {
        Opcode::Call => of_call(facts, inst) == Effect::None,
        op => op.is_pure() || matches!(op, Opcode::Br | Opcode::Switch | Opcode::Ret | Opcode::Debug),
    };
    let body = callee.and_then(Function::loaded_body).filter(|_| !call.flags.contains(Flags::BUNDLES));
    body.is_some_and(|body| body.insts.len() <= MAX_INSPECTED && body.insts.iter().all(is_harmless))
}

/// `errno` is a call in each C library: of `__errno_location`, `__error` or `_errno`.
pub(super) fn uses_errno(facts: &Facts) -> bool {
    let mut callees = facts.body.placed().filter_map(|(_, inst)| facts.module.callee(inst));
    callees.any(|callee| callee.name.contains("_errno") || callee.name == "__error")
}

pub(super) fn may_write(facts: &Facts, inst: &Inst) -> bool {
    match inst.op {
        Opcode::Store | Opcode::AtomicRmw | Opcode::CmpXchg | Opcode::VaArg => true,
        Opcode::Load => {
            inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) && !inst.flags.contains(Flags::UNORDERED)
        }
        op if op.is_call() => match facts.module.call_attribute(inst, "memory") {
            Some(effects) => effects.contains("write"),
            None => {
                ["readnone", "readonly"].iter().all(|key| facts.module.call_attribute(inst, key).is_none())
            }
        },
        _ => false,
    }
}
