//! What is wrong with a region, kept as references into the IR until someone wants it in words.

use super::kinds::Rejection;
use crate::passes::ir::{BlockId, InstId, Operand, Value};

#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub(super) kind: Rejection,
    pub(super) inst: InstId,
    /// The value at fault, where that is not the instruction's own address, condition or result.
    pub(super) culprit: Option<Operand>,
    pub(super) cause: Option<Cause>,
    /// Whether it only says more about a `LoopBound` that is reported with it.
    pub(super) is_detail: bool,
}

/// The finer reason behind a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// It depends on a value that the region loads or computes opaquely.
    Varies(InstId),
    Undefined,
    NotScalar,
    /// A counter is multiplied by something that is no constant.
    Product,
    /// A counter is an operand of a division by a variable, or of an unsigned minimum or maximum.
    Unsigned,
    /// It depends on a counter after its loop, with this header, has ended.
    AfterLoop(BlockId),
    /// It depends on the counter of a loop, with this header, that is not affine itself.
    InOpaqueLoop(BlockId),
    /// It falls between the elements of the shape that the array's other accesses have.
    Misaligned,
    TooLarge,
    /// These two pointers may overlap.
    Overlap(Value, Value),
    NoLoop,
    NoLoadsOrStores,
    TooFewLoops,
}

impl Fault {
    pub(super) fn new(kind: Rejection, inst: InstId) -> Self {
        Self { kind, inst, culprit: None, cause: None, is_detail: false }
    }

    /// Whether `inst` only stands for the region.
    pub(super) fn is_of_whole_region(&self) -> bool {
        matches!(self.kind, Rejection::Unprofitable | Rejection::Entry | Rejection::BudgetSpent)
    }

    pub(super) fn about(self, culprit: Operand) -> Self {
        Self { culprit: Some(culprit), ..self }
    }

    /// What could not be analysed is not known to be at fault, and has a kind of its own.
    pub(super) fn because(self, cause: Cause) -> Self {
        let kind = if cause == Cause::TooLarge { Rejection::ExpressionTooLarge } else { self.kind };
        Self { kind, cause: Some(cause), ..self }
    }
}
