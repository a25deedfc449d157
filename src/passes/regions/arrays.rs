//! The accesses that are not affine as byte offsets. They pass if all accesses to their array are
//! affine as subscripts of one multi-dimensional shape.

use std::ops::ControlFlow;

use super::check::Check;
use super::fault::{Cause, Fault};
use super::kinds::Rejection;
use super::model::{Access, Array};
use crate::passes::analysis::algebra::{Algebra, Expr, Extremum, Form, Operands, Sign};
use crate::passes::ir::{Opcode, Value};

impl Check<'_, '_, '_> {
    pub(super) fn check_deferred_accesses(&mut self) -> ControlFlow<()> {
        for base in std::mem::take(&mut self.model.arrays.untested) {
            let mut array = self.model.arrays.by_base.remove(&base).unwrap_or_default();
            self.check_array(&mut array)?;
            self.model
                .arrays
                .by_base
                .insert(base, Array { tested: array.accesses.len(), is_queued: false, ..array });
        }
        ControlFlow::Continue(())
    }

    fn check_array(&mut self, array: &mut Array) -> ControlFlow<()> {
        if self.options.non_affine_accesses {
            return ControlFlow::Continue(());
        }
        for (access, _) in &array.accesses[array.tested..] {
            array.strides.extend(self.strides(access.offset, array.strides.is_empty()));
        }
        let algebra = &mut self.survey.evolution.algebra;
        let element = algebra.constant(array.element.into(), algebra.bits(array.accesses[0].0.offset));
        self.facts.budget.spend(array.strides.len());
        let dimensions = algebra.dimensions(array.strides.iter().copied().collect(), element);
        if dimensions != array.dimensions {
            (array.dimensions, array.tested) = (dimensions, 0);
        }
        let misfit = array.dimensions.iter().find_map(|&size| self.check_size(size).err());
        // An access that was affine before is the less likely culprit.
        let mut accesses: Vec<_> = array.accesses[array.tested..].iter().collect();
        accesses.sort_by_key(|(_, flaw)| flaw.is_none());
        for &(access, flaw) in accesses {
            let cause = match misfit {
                Some(cause) => flaw.map(|_| cause),
                None => self.check_subscripts(access, &array.dimensions, flaw).err(),
            };
            let fault = |cause| -> Fault { access.fault(Rejection::NonAffineAccess).because(cause) };
            self.note(cause.map(fault).map_or(Ok(()), Err))?;
        }
        ControlFlow::Continue(())
    }

    /// The terms of `offset` that may be products of the array's sizes.
    fn strides(&mut self, offset: Expr, is_first: bool) -> Vec<Expr> {
        let (facts, region) = (self.facts, self.region);
        let algebra = &mut self.survey.evolution.algebra;
        let mut strides = Vec::new();
        unclamp(algebra, offset, &mut strides);
        if !strides.is_empty() {
            return strides;
        }
        let is_size = |form| match form {
            Form::Unknown(value, _) => facts.inst(value).is_none_or(|inst| inst.op != Opcode::Call),
            _ => false,
        };
        let is_fixed = |form| match form {
            Form::Unknown(_, Some(home)) => !region.contains(&facts.dominators, home),
            form => matches!(form, Form::Unknown(..) | Form::Constant(_)),
        };
        let terms = if algebra.form(offset) == Form::Sum { algebra.operands(offset) } else { &[] };
        for term in Operands::from_slice(terms) {
            match algebra.form(term) {
                Form::Recurrence(_) => algebra.collect_strides(term, is_size, &mut strides),
                // What multiplies a signed division, say, which scalar evolution does not look into.
                Form::Product => {
                    let factors = algebra.operands(term).iter().copied();
                    let fixed: Operands = factors.filter(|&factor| is_fixed(algebra.form(factor))).collect();
                    strides.extend((!fixed.is_empty()).then(|| algebra.product(&fixed)));
                }
                _ => {}
            }
        }
        if is_first && strides.is_empty() {
            algebra.collect_strides(offset, is_size, &mut strides);
        }
        strides
    }

    /// A size must be known before the region runs.
    fn check_size(&mut self, size: Expr) -> Result<(), Cause> {
        self.affine(Some(size), None).map_err(|cause| match cause {
            Cause::AfterLoop(_) => Cause::Product,
            other => other,
        })?;
        let (algebra, mut outcome) = (&self.survey.evolution.algebra, Ok(()));
        algebra.walk(size, &mut |part| {
            if let Form::Unknown(value @ Value::Inst(id), _) = algebra.form(part)
                && self.defines(value)
            {
                outcome = Err(Cause::Varies(id));
            }
            true
        });
        outcome
    }

    fn check_subscripts(
        &mut self,
        access: Access,
        dimensions: &[Expr],
        flaw: Option<Cause>,
    ) -> Result<(), Cause> {
        let algebra = &mut self.survey.evolution.algebra;
        let offset = unclamp(algebra, access.offset, &mut Vec::new());
        let subscripts = algebra.subscripts(offset, dimensions).ok_or(flaw.unwrap_or(Cause::Misaligned))?;
        let scope = self.facts.loops.innermost(self.facts.body[access.inst].block);
        subscripts.into_iter().try_for_each(|subscript| self.affine(Some(subscript), scope))
    }
}

/// Replaces each `max(0, size)`, as Fortran compilers write an extent, by `size`, and lists those.
fn unclamp(algebra: &mut Algebra, offset: Expr, sizes: &mut Vec<Expr>) -> Expr {
    algebra.rewrite(offset, &mut |algebra, part| match (algebra.form(part), algebra.operands(part)) {
        (Form::Extremum(Extremum::Max(Sign::Signed)), &[zero, size]) if algebra.is(zero, 0) => {
            let size = unclamp(algebra, size, sizes);
            sizes.push(size);
            Some(size)
        }
        (Form::Extremum(Extremum::Max(Sign::Signed)), _) => Some(part),
        _ => None,
    })
}
