//! Phis: recurrences at a loop's header, and choices between two paths elsewhere.

use super::{Attempt, Evolution, Stop};
use crate::passes::analysis::algebra::{Expr, Form, Operands};
use crate::passes::analysis::facts::Cycle;
use crate::passes::ir::{Inst, InstId, Opcode, Operand, Value};

impl Evolution<'_, '_> {
    pub(super) fn phi(&mut self, id: InstId) -> Attempt {
        let phi = &self.facts.body[id];
        self.facts.budget.spend(phi.operands.len());
        if let Some(value) = self.sole_value(id) {
            return self.input(Operand::new(value, phi.ty));
        }
        let Some(cycle) = self.facts.cycle(phi) else { return self.diamond(phi) };
        let stand_in = self.unknown(Value::Inst(id), phi.ty);
        if self.known[id.index()].is_none() {
            self.known[id.index()] = Some(stand_in);
            self.open_phis.push((id, self.provisional.len()));
        }
        let next = self.input(cycle.next)?;
        let Some(step) = self.step(next, stand_in, cycle) else { return self.lagging(next, cycle) };
        let start = self.input(cycle.start)?;
        let recurrence = self.algebra.recurrence(start, step, cycle.id);
        self.note_no_wrap(Value::Inst(id), cycle, recurrence);
        Ok(recurrence)
    }

    /// The one value that a phi can have, itself and undefined ones aside.
    fn sole_value(&self, id: InstId) -> Option<Value> {
        let phi = &self.facts.body[id];
        let values = phi.incoming().map(|(value, _)| value).filter(|&value| value != Value::Inst(id));
        let mut defined = values.filter(|value| !matches!(value, Value::Undef | Value::Poison));
        let first = defined.next()?;
        let is_before = |inst: &Inst| self.facts.dominators.strictly_dominates(inst.block, phi.block);
        (defined.all(|value| value == first) && self.facts.inst(first).is_none_or(is_before)).then_some(first)
    }

    /// What `next` adds to the phi, if that is invariant or itself a recurrence of the loop.
    fn step(&mut self, next: Expr, phi: Expr, cycle: Cycle) -> Option<Expr> {
        let (algebra, id) = (&mut self.algebra, cycle.id);
        if next == phi && self.facts.inst(cycle.next.value)?.op == Opcode::Add {
            return Some(algebra.constant(0, algebra.bits(phi)));
        }
        let mut terms = Operands::from_slice(algebra.operands(next));
        terms.remove(terms.iter().position(|&term| term == phi).filter(|_| algebra.form(next) == Form::Sum)?);
        let step = algebra.sum(&terms);
        (algebra.form(step) == Form::Recurrence(id) || algebra.is_invariant(step, id)).then_some(step)
    }

    /// A phi that follows another counter one iteration behind.
    fn lagging(&mut self, next: Expr, cycle: Cycle) -> Attempt {
        let algebra = &mut self.algebra;
        let is_counter = |part| algebra.as_linear(part).is_some_and(|(.., id)| id == cycle.id);
        let mut is_shiftable = true;
        algebra.walk(next, &mut |part| match algebra.form(part) {
            Form::Recurrence(_) | Form::Unknown(..) => {
                let is_fixed = !algebra.has_recurrence(part) && algebra.is_invariant(part, cycle.id);
                is_shiftable &= is_fixed || is_counter(part);
                false
            }
            _ => true,
        });
        if !is_shiftable {
            return Err(Stop::Opaque);
        }
        let before = algebra.rewrite(next, &mut |algebra, part| {
            algebra.as_linear(part).map(|(_, step, _)| algebra.subtract(part, step))
        });
        let first =
            algebra.rewrite(before, &mut |algebra, part| algebra.as_linear(part).map(|(start, ..)| start));
        if first == self.input(cycle.start)? { Ok(before) } else { Err(Stop::Opaque) }
    }

    /// A phi that joins the two arms of a branch is a choice by its condition.
    fn diamond(&mut self, phi: &Inst) -> Attempt {
        let (condition, arms) = self.facts.diamond(phi).ok_or(Stop::Opaque)?;
        let [if_true, if_false] = arms.map(|arm| Operand::new(arm, phi.ty));
        let chosen = self.choice(condition, if_true, if_false)?;
        if self.algebra.is_available(chosen, phi.block) { Ok(chosen) } else { Err(Stop::Opaque) }
    }
}
