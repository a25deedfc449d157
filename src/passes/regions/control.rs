//! The tests of loops and branches: every condition must be affine, or guard no loop.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::check::Check;
use super::fault::{Cause, Fault};
use super::kinds::Rejection;
use crate::passes::analysis::algebra::{Expr, Form};
use crate::passes::analysis::{LoopId, RegionId};
use crate::passes::ir::{BlockId, Inst, InstId, Opcode, Operand, Predicate, Value};

/// A terminator under test.
#[derive(Clone, Copy)]
struct Branch {
    id: InstId,
    block: BlockId,
    /// Whether it is tested as the bound of a loop.
    is_bound: bool,
}

impl Check<'_, '_, '_> {
    /// Tests a loop whose header is in the region.
    pub(super) fn check_loop(&mut self, id: LoopId) -> Result<(), Fault> {
        let (facts, exits) = (self.facts, self.facts.exits(id));
        let fault = |kind, block| Err(Fault::new(kind, facts.body.terminator_id(block)));
        if !self.holds_loop(id) {
            let latch = facts.latches(id).find(|&latch| self.contains(latch));
            return latch.map_or(Ok(()), |latch| fault(Rejection::LoopOnlySomeLatches, latch));
        }
        // The regular exit is the latch's, or else the first.
        let last = exits.last().filter(|&&(from, _)| facts.latches(id).next() == Some(from));
        let Some(&(_, exit)) = last.or(exits.first()) else {
            return fault(Rejection::LoopHasNoExit, facts.loops.header(id));
        };
        facts.budget.spend(exits.len());
        if let Some(&(from, _)) = exits.iter().find(|&&(_, to)| to != exit) {
            return fault(Rejection::LoopHasMultipleExits, from);
        }
        let controls = || exits.iter().map(|&(from, _)| from).chain(facts.latches(id).rev());
        let Err(detail) = controls().try_for_each(|block| self.check_terminator(block, true)) else {
            return Ok(());
        };
        self.model.faulty_bounds.extend(controls().filter(|_| self.options.keep_going));
        let is_tolerated = self.options.non_affine_loops && self.tolerate(self.region_around(id));
        match detail.kind {
            Rejection::LoopBound
            | Rejection::ExpressionTooLarge
            | Rejection::PointerComparison
            | Rejection::SwitchLatch
                if is_tolerated =>
            {
                Ok(())
            }
            Rejection::LoopBound | Rejection::ExpressionTooLarge => Err(detail),
            _ => {
                self.faults.push(Fault { is_detail: !is_tolerated, ..detail });
                if is_tolerated { Ok(()) } else { Err(Fault { kind: Rejection::LoopBound, ..detail }) }
            }
        }
    }

    pub(super) fn check_branch(&mut self, block: BlockId) -> Result<(), Fault> {
        if self.model.faulty_bounds.contains(&block) { Ok(()) } else { self.check_terminator(block, false) }
    }

    fn check_terminator(&mut self, block: BlockId, is_bound: bool) -> Result<(), Fault> {
        let id = self.facts.body.terminator_id(block);
        let (inst, branch) = (&self.facts.body[id], Branch { id, block, is_bound });
        match inst.op {
            Opcode::Br if inst.operands.len() == 1 => Ok(()),
            Opcode::Br | Opcode::Switch if inst.operand(0).is_undefined() => {
                Err(Fault::new(Rejection::UndefCond, id))
            }
            Opcode::Br => self.check_condition(branch, inst.operands[0]),
            Opcode::Switch => self.check_switch(branch, inst.operands[0]),
            _ => Err(Fault::new(Rejection::InvalidTerminator, id)),
        }
    }

    fn check_switch(&mut self, branch: Branch, selector: Operand) -> Result<(), Fault> {
        let (facts, scope) = (self.facts, self.facts.loops.innermost(branch.block));
        let fault = |kind| Fault::new(kind, branch.id);
        let is_latch = |id| facts.cfg.successors(branch.block).contains(&facts.loops.header(id));
        if branch.is_bound && scope.is_some_and(is_latch) {
            return Err(fault(Rejection::SwitchLatch));
        }
        let selector = self.survey.evolution.at(selector, scope);
        if let Some(overlap) = self.mixed_pointers(&[selector]) {
            return Err(fault(Rejection::PointerComparison).because(overlap));
        }
        match self.affine(selector, scope) {
            Err(cause) if !self.tolerate(self.survey.tree.smallest_around(branch.block)) => {
                Err(fault(Rejection::NonAffBranch).because(cause))
            }
            _ => Ok(()),
        }
    }

    /// Tests each operand of the `and`s and `or`s that make up a condition.
    fn check_condition(&mut self, branch: Branch, condition: Operand) -> Result<(), Fault> {
        let mut pending: SmallVec<[Operand; 4]> = smallvec![condition];
        let mut opened = FxHashSet::default();
        while let Some(part) = pending.pop().filter(|_| self.facts.budget.spend(1).is_some()) {
            let fault = match self.facts.inst(part.value) {
                None if matches!(part.value, Value::Int(_)) => continue,
                Some(inst) if matches!(inst.op, Opcode::And | Opcode::Or) => {
                    if opened.insert(part.value) {
                        pending.extend(inst.operands.iter().rev().copied());
                    }
                    continue;
                }
                Some(inst)
                    if inst.op == Opcode::Phi && matches!(self.regular_value(inst), Some(Value::Int(_))) =>
                {
                    continue;
                }
                Some(inst) if inst.op == Opcode::Load && !branch.is_bound && self.contains(inst.block) => {
                    continue;
                }
                // A flag that is fixed before the region is a parameter, and an optimiser would unswitch it.
                _ if self.options.canonicalizes() && self.is_flag(part.value) => continue,
                Some(inst) if inst.op == Opcode::ICmp => match self.check_comparison(branch, inst) {
                    Ok(()) => continue,
                    Err(fault) => fault,
                },
                _ => Fault::new(Rejection::InvalidCond, branch.id),
            };
            let is_fatal = branch.is_bound
                || matches!(fault.kind, Rejection::UndefOperand | Rejection::PointerComparison);
            if is_fatal || !self.tolerate(self.survey.tree.smallest_around(branch.block)) {
                return Err(fault.about(part));
            }
        }
        Ok(())
    }

    fn is_flag(&self, value: Value) -> bool {
        !value.is_constant()
            && !self.defines(value)
            && self.facts.inst(value).is_none_or(|inst| inst.op != Opcode::ICmp)
    }

    fn check_comparison(&mut self, branch: Branch, comparison: &Inst) -> Result<(), Fault> {
        let fault = |kind| Fault::new(kind, branch.id);
        if comparison.operands.iter().any(|operand| operand.value.is_undefined()) {
            return Err(fault(Rejection::UndefOperand));
        }
        let scope = self.facts.loops.innermost(branch.block);
        let [left, right] = [0, 1].map(|side| self.past_error_blocks(comparison.operands[side], scope));
        let overlap = match comparison.predicate {
            Some(Predicate::Eq | Predicate::Ne) => {
                self.mixed_pointers(&[left]).and_then(|_| self.mixed_pointers(&[right]))
            }
            _ => self.mixed_pointers(&[left, right]),
        };
        if let Some(overlap) = overlap {
            return Err(fault(Rejection::PointerComparison).because(overlap));
        }
        let kind = if branch.is_bound { Rejection::LoopBound } else { Rejection::NonAffBranch };
        [left, right]
            .into_iter()
            .try_for_each(|side| self.affine(side, scope))
            .map_err(|cause| fault(kind).because(cause))
    }

    /// The operand's expression, looking through a phi that only error blocks make ambiguous.
    fn past_error_blocks(&mut self, operand: Operand, scope: Option<LoopId>) -> Option<Expr> {
        let expr = self.survey.evolution.at(operand, scope)?;
        if let Form::Unknown(value, _) = self.survey.evolution.algebra.form(expr)
            && let Some(phi) = self.facts.inst(value).filter(|inst| inst.op == Opcode::Phi)
            && let Some(regular) = self.regular_value(phi)
        {
            return self.survey.evolution.of(Operand::new(regular, phi.ty));
        }
        Some(expr)
    }

    /// The value of a phi whose edges, but for one, come from error blocks.
    fn regular_value(&mut self, phi: &Inst) -> Option<Value> {
        self.facts.budget.spend(phi.operands.len());
        let mut regular = phi.incoming().filter(|&(_, from)| !self.is_error_block(from));
        let (value, _) = regular.next()?;
        regular.next().is_none().then_some(value)
    }

    /// Two pointers in these expressions that may overlap.
    fn mixed_pointers(&mut self, exprs: &[Option<Expr>]) -> Option<Cause> {
        let mut pending: SmallVec<[Expr; 4]> = exprs.iter().flatten().copied().collect();
        let mut pointers = SmallVec::<[Value; 4]>::new();
        while let Some(expr) = pending.pop().filter(|_| self.facts.budget.spend(1 + pointers.len()).is_some())
        {
            let algebra = &self.survey.evolution.algebra;
            match algebra.form(expr) {
                Form::Unknown(value, _) if !algebra.scalar(expr).is_pointer => {
                    // A container's size that is known before the region is a parameter, whatever it came from.
                    if self.defines(value) || !self.options.canonicalizes() {
                        pending.extend(self.dividend(value));
                    }
                }
                Form::Unknown(value, _) if !pointers.contains(&value) => pointers.push(value),
                _ => pending.extend_from_slice(algebra.operands(expr)),
            }
        }
        let mut pairs =
            pointers.iter().enumerate().flat_map(|(at, &b)| pointers[..at].iter().map(move |&a| (a, b)));
        pairs.find(|&(a, b)| self.survey.aliasing.may_alias(a, b)).map(|(a, b)| Cause::Overlap(a, b))
    }

    /// The smallest region that holds the whole loop.
    fn region_around(&self, id: LoopId) -> Option<RegionId> {
        let tree = self.survey.tree;
        let mut around =
            std::iter::successors(tree.smallest_around(self.facts.loops.header(id)), |&r| tree.parent(r));
        around.find(|&region| self.survey.holds_loop(tree.region(region), id))
    }

    /// Whether a part of the region may be taken as one statement, whose control flow is not modelled.
    fn tolerate(&mut self, part: Option<RegionId>) -> bool {
        let Some(id) = part.filter(|_| self.options.non_affine_branches) else { return false };
        let part = self.survey.tree.region(id);
        if !self.survey.has_loop(part) {
            return true;
        }
        if self.options.non_affine_loops && self.model.opaque_regions.insert(id) {
            let blocks = self.survey.walk(part).blocks;
            self.model.opaque_loops.extend(self.survey.loops_in(part, &blocks));
        }
        self.options.non_affine_loops
    }
}
