//! What it takes to run an instruction earlier than the program would, or where it would not.

use crate::passes::analysis::Budget;
use crate::passes::ir::{Attachments, Body, Flags, Inst, Module, Opcode, Value};

/// For the analyses behind one transform of one body. Once it is spent, what is left stays as it is.
pub(super) fn budget(body: &Body) -> Budget {
    Budget::new((1 << 16) + 128 * body.insts.len() as u64)
}

/// Whether it computes on integers and pointers, from nothing but its operands and flags.
pub(super) fn is_integer_operation(inst: &Inst) -> bool {
    use Opcode::*;
    let is_arithmetic = inst.op.is_binary() && !matches!(inst.op, FAdd | FSub | FMul | FDiv | FRem);
    let is_other = matches!(inst.op, GetElementPtr | ICmp | Select | Trunc | ZExt | SExt | PtrToInt);
    (is_arithmetic || is_other) && !inst.flags.contains(Flags::FAST_MATH)
}

/// Whether an integer operation is defined for any operands.
pub(super) fn cannot_trap(inst: &Inst) -> bool {
    let is_division = matches!(inst.op, Opcode::UDiv | Opcode::SDiv | Opcode::URem | Opcode::SRem);
    !is_division || matches!(inst.operand(1), Value::Int(1..))
}

/// Takes from a load the promises whose breach is undefined, given the alignment that is certain.
pub(super) fn make_harmless<'a>(module: &Module<'a>, load: &mut Inst<'a>, alignment: u64) {
    let kept = ["tbaa", "range", "nonnull", "align"].map(|kind| (kind, load.attachments.get(kind)));
    load.attachments = kept
        .into_iter()
        .fold(Attachments::default(), |all, (kind, node)| all.with(module.source, kind, node));
    if load.alignment().is_none_or(|promised| promised > alignment) {
        let template = load.template();
        let start = template.strip_suffix(load.suffix()).unwrap_or(&template);
        load.set_template(module.source.keep(format!("{start}, align {alignment}")));
    }
}

/// An alias scope holds only after its declaration, and an access group only in its loop.
pub(super) fn without_scopes<'a>(module: &Module<'a>, attachments: Attachments<'a>) -> Attachments<'a> {
    ["alias.scope", "noalias", "llvm.access.group"]
        .iter()
        .fold(attachments, |all, kind| all.with(module.source, kind, None))
}
