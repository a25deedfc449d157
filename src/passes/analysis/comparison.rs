//! Comparisons of integers and pointers, in a form with few cases.

use super::algebra::Sign;
use crate::passes::ir::{Inst, Opcode, Operand, Predicate};

/// How a left operand stands to a right one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Equal,
    Unequal,
    Less(Sign),
    AtMost(Sign),
}

/// An `icmp`, turned so that it never says "greater".
#[derive(Clone, Copy)]
pub(crate) struct Comparison {
    pub(crate) relation: Relation,
    pub(crate) left: Operand,
    pub(crate) right: Operand,
}

impl Comparison {
    pub(crate) fn of(inst: &Inst) -> Option<Self> {
        use Predicate::*;
        let predicate = inst.predicate.filter(|_| inst.op == Opcode::ICmp)?;
        let sign = if matches!(predicate, Slt | Sle | Sgt | Sge) { Sign::Signed } else { Sign::Unsigned };
        let relation = match predicate {
            Eq => Relation::Equal,
            Ne => Relation::Unequal,
            Slt | Ult | Sgt | Ugt => Relation::Less(sign),
            Sle | Ule | Sge | Uge => Relation::AtMost(sign),
        };
        let left = usize::from(matches!(predicate, Sgt | Sge | Ugt | Uge));
        Some(Self { relation, left: inst.operands[left], right: inst.operands[1 - left] })
    }

    /// What is true when the `icmp` gives `result`.
    pub(crate) fn given(self, result: bool) -> Self {
        let relation = match self.relation {
            _ if result => return self,
            Relation::Equal => Relation::Unequal,
            Relation::Unequal => Relation::Equal,
            Relation::Less(sign) => Relation::AtMost(sign),
            Relation::AtMost(sign) => Relation::Less(sign),
        };
        Self { relation, left: self.right, right: self.left }
    }
}
