//! Sign extensions of `int` arithmetic, as if its counters had been declared wide.
//!
//! A front end computes `A[i * n + j]` in 32 bits and extends the result, which hides the stride
//! `n`. Where overflow is undefined, extending the operands gives the same value and shows it.

use super::{Attempt, Evolution};
use crate::passes::analysis::algebra::Sign;
use crate::passes::ir::{Flags, Opcode, Operand, Value};

/// How many instructions one extension may look into.
const MAX_INSTRUCTIONS: u32 = 48;

impl Evolution<'_, '_> {
    pub(super) fn sign_extension(&mut self, operand: Operand, bits: u32) -> Attempt {
        let mut allowance = if self.widens(operand, bits)? { MAX_INSTRUCTIONS } else { 0 };
        self.widen(operand, bits, &mut allowance)
    }

    /// Whether an extension of `operand` looks into it.
    pub(super) fn widens(&mut self, operand: Operand, bits: u32) -> Attempt<bool> {
        let narrow = self.input(operand)?;
        Ok(self.widens_counters && self.algebra.has_recurrence(narrow) && self.algebra.bits(narrow) < bits)
    }

    fn widen(&mut self, operand: Operand, bits: u32, allowance: &mut u32) -> Attempt {
        let narrow = self.input(operand)?;
        let Some(inst) = self.facts.inst(operand.value).filter(|_| *allowance > 0) else {
            return Ok(self.algebra.resize(narrow, bits, Sign::Signed));
        };
        *allowance -= 1;
        let is_exact = inst.flags.contains(Flags::NSW);
        // A sum such as `n + 2` stays whole, because it may be the size of a dimension.
        let varies = self.algebra.has_recurrence(narrow);
        let mut wide = |this: &mut Self, operand| this.widen(operand, bits, allowance);
        if inst.op == Opcode::Phi
            && let (Some(cycle), Some((_, step, id))) =
                (self.facts.cycle(inst), self.algebra.as_linear(narrow))
            && cycle.id == id
            && self.algebra.never_wraps(narrow, Sign::Signed)
        {
            let (start, step) = (wide(self, cycle.start)?, self.algebra.resize(step, bits, Sign::Signed));
            let recurrence = self.algebra.recurrence(start, step, id);
            self.algebra.assume_no_wrap(recurrence, Sign::Signed);
            return Ok(recurrence);
        }
        Ok(match (inst.op, &inst.operands[..]) {
            (Opcode::Add | Opcode::Sub, &[a, b]) if is_exact && varies => {
                let (a, b) = (wide(self, a)?, wide(self, b)?);
                if inst.op == Opcode::Add { self.algebra.sum(&[a, b]) } else { self.algebra.subtract(a, b) }
            }
            (Opcode::Mul, &[a, b]) if is_exact => {
                let factors = [wide(self, a)?, wide(self, b)?];
                self.algebra.product(&factors)
            }
            (Opcode::Shl, &[a, Operand { value: Value::Int(shift @ 0..64), .. }]) if is_exact => {
                let a = wide(self, a)?;
                self.algebra.scale(a, 1 << shift)
            }
            _ => self.algebra.resize(narrow, bits, Sign::Signed),
        })
    }
}
