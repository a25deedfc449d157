//! Shows that a counter does not wrap, which lets extensions sink into its recurrence.

use super::Evolution;
use crate::passes::analysis::algebra::{Expr, Range, Sign};
use crate::passes::analysis::comparison::{Comparison, Relation};
use crate::passes::analysis::facts::Cycle;
use crate::passes::ir::{Flags, Opcode, Value};

/// How many of a loop's exits are searched for a test of the counter.
const MAX_EXITS: usize = 4;

impl Evolution<'_, '_> {
    pub(super) fn note_no_wrap(&mut self, phi: Value, cycle: Cycle, recurrence: Expr) {
        let Some((_, step, _)) = self.algebra.as_linear(recurrence).filter(|&(.., id)| id == cycle.id) else {
            return;
        };
        let promises = self.promises(phi, cycle.next.value, step);
        let stepped = self.algebra.sum(&[recurrence, step]);
        for (flag, sign) in [(Flags::NSW, Sign::Signed), (Flags::NUW, Sign::Unsigned)] {
            if promises.contains(flag) {
                self.algebra.assume_no_wrap(recurrence, sign);
                self.algebra.assume_no_wrap(stepped, sign);
            }
        }
        let facts = self.facts;
        for &(from, to) in facts.exits(cycle.id).iter().take(MAX_EXITS) {
            let branch = facts.body.terminator(from);
            if branch.op == Opcode::Br
                && let Some(test) = facts.inst(branch.operand(0)).and_then(Comparison::of)
                && facts.latches(cycle.id).all(|latch| facts.dominators.dominates(from, latch))
            {
                let test = test.given(facts.cfg.successors(from)[0] != to);
                self.bound_by_test(test, phi, recurrence);
                self.bound_by_test(test, cycle.next.value, stepped);
            }
        }
    }

    /// What the instruction that steps a counter promises of it.
    fn promises(&self, phi: Value, next: Value, step: Expr) -> Flags {
        let inst =
            self.facts.inst(next).filter(|inst| inst.operands.iter().any(|operand| operand.value == phi));
        match inst.map(|inst| (inst.op, inst.flags)) {
            Some((Opcode::Add, flags)) => flags,
            Some((Opcode::Sub, flags)) if self.widens_counters => flags & Flags::NSW,
            Some((Opcode::GetElementPtr, flags))
                if flags.contains(Flags::INBOUNDS) && self.algebra.range(step).low >= 0 =>
            {
                Flags::NUW
            }
            _ => Flags::empty(),
        }
    }

    /// Draws on a test that holds in every iteration but the last, if it is one of `counter`.
    fn bound_by_test(&mut self, test: Comparison, counter: Value, recurrence: Expr) -> Option<()> {
        let algebra = &mut self.algebra;
        let (start, step, _) = algebra.as_linear(recurrence)?;
        let (step, is_left) = (algebra.as_constant(step)?, test.left.value == counter);
        let bound =
            if is_left { test.right } else { Some(test.left).filter(|_| test.right.value == counter)? };
        if let (Relation::Less(sign), true, 1) = (test.relation, is_left, step) {
            algebra.assume_no_wrap(recurrence, sign);
        }
        let (Value::Int(bound @ 0..), start @ 0..) = (bound.value, algebra.as_constant(start)?) else {
            return None;
        };
        let (bound, bits) = (i128::from(bound), algebra.bits(recurrence));
        let last = match test.relation {
            Relation::Unequal if (bound - start).checked_rem(step)? == 0 && (bound > start) == (step > 0) => {
                bound
            }
            Relation::Less(_) if is_left == (step > 0) => bound.checked_add(step - step.signum())?,
            Relation::AtMost(_) if is_left == (step > 0) => bound.checked_add(step)?,
            _ => return None,
        };
        let range = Range { low: start.min(last), high: start.max(last) };
        (range.low >= 0 && range.fits(bits, Sign::Signed)).then(|| {
            algebra.assume_no_wrap(recurrence, Sign::Signed);
            algebra.assume_range(recurrence, range);
        })
    }
}
