//! Whether an expression is affine in a region's loop counters and parameters.

use super::check::Check;
use super::fault::Cause;
use crate::passes::analysis::LoopId;
use crate::passes::analysis::algebra::{Expr, Extremum, Form, Sign};
use crate::passes::ir::{Opcode, Value};

/// Expressions are shallower than this. It bounds chains of signed divisions, which hide others.
const MAX_DEPTH: u32 = 128;

/// How an affine expression behaves while the region runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Variance {
    Constant,
    Parameter,
    Counter,
}

/// Where in the region an expression is used, and how deep in a larger one.
#[derive(Clone, Copy)]
struct Use {
    scope: Option<LoopId>,
    depth: u32,
}

impl Check<'_, '_, '_> {
    /// Tests an expression that is used in the loop `scope`. `None` is a value that has none.
    pub(super) fn affine(&mut self, expr: Option<Expr>, scope: Option<LoopId>) -> Result<(), Cause> {
        self.classify(expr.ok_or(Cause::NotScalar)?, Use { scope, depth: 0 }).map(drop)
    }

    fn classify(&mut self, expr: Expr, at: Use) -> Result<Variance, Cause> {
        if at.depth == MAX_DEPTH || self.facts.budget.spend(1).is_none() {
            return Err(Cause::TooLarge);
        }
        let variance = self.classify_form(expr, Use { depth: at.depth + 1, ..at });
        variance
            .map_err(|cause| if self.survey.evolution.is_abandoned(expr) { Cause::TooLarge } else { cause })
    }

    fn classify_form(&mut self, expr: Expr, at: Use) -> Result<Variance, Cause> {
        let form = self.survey.evolution.algebra.form(expr);
        if let Form::Unknown(value, _) = form {
            return self.classify_unknown(value, at);
        }
        let (mut highest, mut last, mut variables) = (Variance::Constant, Variance::Constant, 0);
        for index in 0..self.survey.evolution.algebra.operands(expr).len() {
            last = self.classify(self.survey.evolution.algebra.operands(expr)[index], at)?;
            highest = highest.max(last);
            variables += u32::from(last != Variance::Constant);
        }
        let (algebra, loops) = (&self.survey.evolution.algebra, &self.facts.loops);
        match form {
            Form::Product if highest == Variance::Counter && variables > 1 => Err(Cause::Product),
            Form::Quotient if algebra.as_constant(algebra.operands(expr)[1]).is_some_and(|by| by != 0) => {
                Ok(highest)
            }
            Form::Quotient
            | Form::Extremum(Extremum::Min(Sign::Unsigned) | Extremum::Max(Sign::Unsigned)) => {
                if highest == Variance::Counter { Err(Cause::Unsigned) } else { Ok(Variance::Parameter) }
            }
            Form::Recurrence(_) if algebra.as_linear(expr).is_none() => Err(Cause::Product),
            Form::Recurrence(id) if !self.holds_loop(id) => Ok(Variance::Parameter),
            Form::Recurrence(id) if !at.scope.is_some_and(|scope| loops.encloses(id, scope)) => {
                Err(Cause::AfterLoop(loops.header(id)))
            }
            Form::Recurrence(_) if last != Variance::Constant => Err(Cause::Product),
            Form::Recurrence(_) => Ok(Variance::Counter),
            _ => Ok(highest),
        }
    }

    fn classify_unknown(&mut self, value: Value, at: Use) -> Result<Variance, Cause> {
        let Value::Inst(id) = value else {
            return match value {
                _ if value.is_undefined() => Err(Cause::Undefined),
                Value::Null => Ok(Variance::Constant),
                _ => Ok(Variance::Parameter),
            };
        };
        let inst = &self.facts.body[id];
        let inner = match inst.op {
            Opcode::IntToPtr => self.survey.evolution.at(inst.operands[0], at.scope),
            _ => self.dividend(value),
        };
        match inner {
            Some(inner) => self.classify(inner, at),
            None if self.contains(inst.block) => Err(Cause::Varies(id)),
            None => Ok(Variance::Parameter),
        }
    }

    /// The dividend of a signed division or remainder by a constant. Scalar evolution leaves these
    /// unknown, and a polyhedral model can express them.
    pub(super) fn dividend(&mut self, value: Value) -> Option<Expr> {
        let division =
            self.facts.inst(value).filter(|inst| matches!(inst.op, Opcode::SDiv | Opcode::SRem))?;
        let evolution = &mut self.survey.evolution;
        let divisor = evolution.of(division.operands[1])?;
        evolution.algebra.as_constant(divisor).filter(|&divisor| divisor != 0)?;
        evolution.of(division.operands[0])
    }
}
