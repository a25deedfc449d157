//! What a call may do, by its attributes and by the name of its callee.

use crate::passes::ir::{Flags, Inst, Module, Opcode, Type, Value};

/// The C library's functions whose only effect is to set `errno`. Each also ends in `f` and in `l`.
#[rustfmt::skip]
const MATHEMATICS: &[&str] = &[
    "sqrt", "cbrt", "hypot", "pow", "exp", "exp2", "expm1", "log", "log2", "log10", "log1p", "fmod", "erf",
    "erfc", "sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh",
];

/// The memory that a call may write.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Writes {
    /// What its pointer arguments lead to.
    pub(crate) arguments: bool,
    pub(crate) errno: bool,
    /// Whatever else the callee can reach.
    pub(crate) anything: bool,
}

impl Writes {
    pub(crate) fn of(module: &Module, call: &Inst) -> Self {
        let everything = Self { arguments: true, errno: true, anything: true };
        let effects = match module.call_attribute(call, "memory") {
            _ if intrinsic_family(module, call) == Some("assume") => return Self::default(),
            _ if call.flags.contains(Flags::BUNDLES) => return everything,
            Some("none") => return Self::default(),
            _ if only_sets_errno(module, call) => return Self { errno: true, ..Self::default() },
            Some(effects) => effects,
            None => return everything,
        };
        let written = effects.split(',').filter(|effect| effect.contains("write"));
        written.fold(Self::default(), |writes, effect| match effect.split(':').next().map(str::trim) {
            Some("inaccessiblemem") => writes,
            Some("argmem") => Self { arguments: true, ..writes },
            Some("errnomem") => Self { errno: true, ..writes },
            _ => everything,
        })
    }
}

/// The `memcpy` of a call of `llvm.memcpy.p0.p0.i64`.
pub(crate) fn intrinsic_family<'m>(module: &'m Module, call: &Inst) -> Option<&'m str> {
    module.callee(call)?.name.strip_prefix("llvm.")?.split('.').next()
}

/// Whether this calls one of the C library's mathematical functions.
pub(crate) fn only_sets_errno(module: &Module, call: &Inst) -> bool {
    let Some(callee) = module.callee(call).filter(|callee| !callee.is_definition()) else { return false };
    let is_known = |name| MATHEMATICS.contains(&name);
    (is_known(&*callee.name) || callee.name.strip_suffix(['f', 'l']).is_some_and(is_known))
        // A program may have a `log` of its own.
        && matches!(module.types.get(call.ty), Type::Float(..))
        && matches!(call.args().len(), 1 | 2)
        && call.args().iter().all(|argument| argument.ty == call.ty)
        && ["nobuiltin", "no-builtins", "strictfp"]
            .iter()
            .all(|key| module.call_attribute(call, key).is_none())
}

/// Whether what follows `inst` in its block is sure to run after it.
pub(crate) fn always_continues(module: &Module, inst: &Inst) -> bool {
    if !inst.op.is_call() {
        return !inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC);
    }
    let has = |key| module.call_attribute(inst, key).is_some();
    has("willreturn") && has("nounwind") || only_sets_errno(module, inst)
}

/// A `memcpy`, `memmove` or `memset` that is neither volatile nor atomic.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub(crate) target: Value,
    /// A pointer, or the byte of a `memset`.
    pub(crate) source: Value,
    pub(crate) is_fill: bool,
    /// If it is a constant.
    pub(crate) length: Option<u64>,
}

impl Transfer {
    pub(crate) fn of(module: &Module, call: &Inst) -> Option<Self> {
        let name = module.callee(call).filter(|_| call.op == Opcode::Call)?.name.strip_prefix("llvm.mem")?;
        let is_fill = name.starts_with("set.p0.i");
        let [target, source, length, is_volatile] = call.args() else { return None };
        let length = if let Value::Int(bytes @ 0..) = length.value { Some(bytes as u64) } else { None };
        let is_plain = is_fill || name.starts_with("cpy.p0.p0.") || name.starts_with("move.p0.p0.");
        (is_plain && is_volatile.value == Value::Int(0) && !call.flags.contains(Flags::BUNDLES))
            .then_some(Self { target: target.value, source: source.value, is_fill, length })
    }
}
