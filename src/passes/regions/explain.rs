//! A fault in one sentence, with the expression at fault written as in C.

use super::fault::{Cause, Fault};
use super::kinds::{Rejection, Verdict};
use super::spell::Speller;
use super::stray::Stray;
use crate::passes::analysis::Facts;
use crate::passes::ir::{Opcode, Operand, TypeId, Value};

/// The expression at fault, if there is one, and the sentence.
pub(super) fn explain(fault: &Fault, facts: &Facts, speller: &Speller) -> (Option<String>, String) {
    let (before, after) = wording(fault.kind);
    let expression = after.map(|_| expression(fault, facts, speller));
    let mut sentence = before.to_owned();
    if let Some((expression, after)) = expression.as_deref().zip(after) {
        sentence.extend(["`", expression, "`", after]);
    }
    if let Some(cause) = because(fault, facts, speller) {
        sentence.extend([": ", &cause]);
    }
    (expression, sentence)
}

/// The same for a loop that forms no region.
pub(super) fn explain_stray(stray: &Stray, facts: &Facts, speller: &Speller) -> (Option<String>, String) {
    let Some(exit) = stray.exit else { return (None, "this loop never ends".to_owned()) };
    let (branch, callee) =
        (&facts.body[exit], stray.call.and_then(|call| facts.module.callee(&facts.body[call])));
    let expression =
        if branch.op.is_call() { speller.operation(exit) } else { speller.value(branch.operands[0]) };
    let is_bounds_check =
        |name: &str| ["bounds_check", "slice_index", "out_of_range"].iter().any(|part| name.contains(part));
    let sentence = match stray.kind {
        Verdict::MayThrow => format!("the call `{expression}` may throw"),
        Verdict::FailingCheck if callee.is_some_and(|callee| is_bounds_check(&callee.name)) => {
            format!("the bounds check `{expression}` may end the loop")
        }
        Verdict::FailingCheck => {
            format!("the check `{expression}` may end the loop, in a call that does not return")
        }
        _ => format!("the test `{expression}` leaves the loop, and its exits do not meet in one block"),
    };
    (Some(expression), sentence)
}

/// What stands before the expression and after it. Some sentences have none.
fn wording(kind: Rejection) -> (&'static str, Option<&'static str>) {
    use Rejection::*;
    let (before, after) = match kind {
        IrreducibleRegion => return ("this jump closes a cycle that has several entries", None),
        UnreachableInExit => return ("the block after the region ends in `unreachable`", None),
        IndirectPredecessor => return ("this indirect jump enters the region", None),
        LoopHasNoExit => return ("this loop never ends", None),
        LoopOnlySomeLatches => {
            return ("this back edge is in the region, and the rest of its loop is not", None);
        }
        LandingPad => return ("an exception handler starts here", None),
        Alloca => return ("stack memory is allocated here", None),
        Entry => return ("the region starts at the function's entry", None),
        Unprofitable => return ("not worth optimising", None),
        BudgetSpent => return ("the budget for analysing this function is spent", None),
        InvalidTerminator => ("control leaves through ", ", which is no branch or switch"),
        UndefCond => ("a branch tests ", ""),
        InvalidCond => ("the condition ", " is not one comparison of integers"),
        UndefOperand => ("the condition ", " has an undefined operand"),
        NonAffBranch => ("the condition ", " is not affine"),
        NoBasePtr => ("", " has no single base pointer"),
        UndefBasePtr => ("the base pointer of ", " is undefined"),
        VariantBasePtr => ("the base pointer of ", " is not fixed"),
        NonAffineAccess => ("the subscript of ", " is not affine"),
        DifferentElementSize => ("", " has another size than earlier accesses to its array"),
        LoopBound => ("the loop's test ", " is not affine"),
        LoopHasMultipleExits => ("the test ", " leaves the loop by a second exit"),
        FuncCall => ("the call ", " cannot be modelled"),
        NonSimpleMemoryAccess => ("the access to ", " is volatile or atomic"),
        Alias => ("", " may alias, and no check before the region can tell"),
        IntToPtr => ("the base pointer of ", " is made from an integer"),
        UnknownInst => ("", " cannot be modelled"),
        PointerComparison => ("the condition ", " mixes pointers"),
        SwitchLatch => ("the switch on ", " repeats the loop"),
        ErrorBlockValue => ("", " comes from a block that is assumed never to run"),
        ExpressionTooLarge => ("", " is too large to analyse"),
    };
    (before, Some(after))
}

fn expression(fault: &Fault, facts: &Facts, speller: &Speller) -> String {
    let inst = &facts.body[fault.inst];
    let is_access = matches!(inst.op, Opcode::Load | Opcode::Store | Opcode::Call);
    match (fault.culprit, inst.op) {
        (Some(pointer), _) if is_access && fault.kind != Rejection::ErrorBlockValue => speller.place(pointer),
        (Some(value), _) => speller.value(value),
        (None, Opcode::Store) => speller.place(inst.operands[1]),
        (None, Opcode::Br | Opcode::Switch) => speller.value(inst.operands[0]),
        (None, op) if op.is_call() || op == Opcode::Load => speller.operation(fault.inst),
        (None, op) => <&str>::from(op).to_owned(),
    }
}

fn because(fault: &Fault, facts: &Facts, speller: &Speller) -> Option<String> {
    let pointer = |value| speller.value(Operand::new(value, TypeId::PTR));
    Some(match fault.cause? {
        Cause::Varies(id) => {
            let value = speller.value(Operand::new(Value::Inst(id), facts.body[id].ty));
            match facts.body[id].op {
                Opcode::Load => format!("`{value}` is loaded inside the region"),
                Opcode::Phi => format!("`{value}` is assigned inside the region, and not by a fixed step"),
                _ => format!("`{value}` is computed inside the region"),
            }
        }
        Cause::Undefined => "it depends on an undefined value".into(),
        Cause::NotScalar => "it is no integer or pointer".into(),
        Cause::Product if fault.kind == Rejection::NonAffineAccess => {
            "a loop counter is multiplied by a variable that is not known as a dimension's size".into()
        }
        Cause::Product => "a loop counter is multiplied or stepped by a variable".into(),
        Cause::Unsigned => {
            "a loop counter is in a division by a variable, or in an unsigned min or max".into()
        }
        Cause::AfterLoop(header) => {
            format!("the last value of a counter of the loop {} is not known", speller.block(header))
        }
        Cause::InOpaqueLoop(header) => {
            format!("it counts with the loop {}, which is not affine", speller.block(header))
        }
        Cause::Misaligned => "it does not fit the shape that other accesses give its array".into(),
        Cause::Overlap(a, b) => match [pointer(a), pointer(b)] {
            [a, b] if a == b => format!("two values of `{a}` may overlap"),
            [a, b] => format!("`{a}` and `{b}` may overlap"),
        },
        Cause::NoLoop => "it has no loop".into(),
        Cause::NoLoadsOrStores => "it does not both load and store".into(),
        Cause::TooFewLoops => "it has neither two long loops nor one with stores in several blocks".into(),
        Cause::TooLarge => return None,
    })
}
