//! Inequalities that hold in parts of a function, and proofs of others from them.
//!
//! A proof eliminates one atom after another, as in Fourier-Motzkin elimination, but depth first
//! and for a bounded number of steps.

use super::linear::{Atom, Linear};
use crate::passes::analysis::algebra::Range;
use crate::passes::analysis::budget::Budget;
use crate::passes::analysis::dominators::Dominators;
use crate::passes::ir::BlockId;

const MAX_DEPTH: u32 = 6;
const MAX_STEPS: u32 = 48;
/// How many of an atom's latest inequalities are tried.
const MAX_TRIED: usize = 8;

/// Blocks are visited in preorder of the dominator tree. What is learnt in one holds in those below it.
pub(super) struct System<'f> {
    dominators: &'f Dominators,
    budget: &'f Budget,
    pub(super) block: BlockId,
    atoms: Vec<Known>,
}

struct Known {
    range: Range,
    /// Forms that are not negative below a block.
    bounds: Vec<(BlockId, Linear)>,
    /// The atom is one of these two.
    cases: Option<(BlockId, [Linear; 2])>,
}

impl<'f> System<'f> {
    pub(super) fn new(dominators: &'f Dominators, budget: &'f Budget) -> Self {
        Self { dominators, budget, block: BlockId::ENTRY, atoms: Vec::new() }
    }

    pub(super) fn add_atom(&mut self, rank: u32, range: Range) -> Atom {
        self.atoms.push(Known { range, bounds: Vec::new(), cases: None });
        Atom { rank, index: self.atoms.len() as u32 - 1 }
    }

    /// Learns that `form` is not negative.
    pub(super) fn assume(&mut self, form: &Linear) {
        form.terms.iter().for_each(|&(atom, _)| self.define(atom, form.clone()));
    }

    /// The same, for proofs about `atom` alone. A value that is poison satisfies nothing, and so
    /// what defines it must say nothing of its operands.
    pub(super) fn define(&mut self, atom: Atom, form: Linear) {
        let bounds = &mut self.atoms[atom.index as usize].bounds;
        while bounds.pop_if(|(block, _)| !self.dominators.dominates(*block, self.block)).is_some() {}
        bounds.push((self.block, form));
    }

    pub(super) fn define_as_either(&mut self, atom: Atom, cases: [Linear; 2]) {
        self.atoms[atom.index as usize].cases = Some((self.block, cases));
    }

    /// Whether `form` is known not to be negative.
    pub(super) fn proves(&self, form: &Linear) -> bool {
        self.search(form, MAX_DEPTH, &mut { MAX_STEPS })
    }

    pub(super) fn proves_within(&self, form: &Linear, range: Range) -> bool {
        let sides = [form.minus(&Linear::constant(range.low)), Linear::constant(range.high).minus(form)];
        sides.iter().all(|side| side.as_ref().is_some_and(|side| self.proves(side)))
    }

    fn search(&self, goal: &Linear, depth: u32, steps: &mut u32) -> bool {
        let least = goal.terms.iter().try_fold(goal.constant, |sum, &(atom, factor)| {
            sum.checked_add(self.worst(atom, factor).checked_mul(factor)?)
        });
        if least.is_some_and(|least| least >= 0) {
            return true;
        }
        let Some(&(atom, factor)) = goal.terms.last() else { return false };
        if depth == 0 || *steps == 0 || self.budget.spend(4).is_none() {
            return false;
        }
        *steps -= 1;
        let known = &self.atoms[atom.index as usize];
        let holds = |block: &BlockId| self.dominators.dominates(*block, self.block);
        let mut follows =
            |rest: Option<Linear>| rest.is_some_and(|rest| self.search(&rest, depth - 1, steps));
        let with = |value: &Linear| goal.plus(factor, &value.minus(&Linear::atom(atom))?);
        let mut bounds = known.bounds.iter().rev().take(MAX_TRIED).filter(|(block, _)| holds(block));
        bounds.any(|(_, bound)| {
            let theirs = bound.factor(atom);
            // A whole number whose multiple is above -theirs is not negative.
            let rest = || goal.times(theirs.abs())?.plus(-factor.abs(), bound)?.offset(theirs.abs() - 1);
            theirs.signum() == factor.signum() && follows(rest())
        }) || follows(with(&Linear::constant(self.worst(atom, factor))))
            || matches!(&known.cases, Some((block, cases)) if holds(block) && cases.iter().all(|case| follows(with(case))))
    }

    /// The value of `atom` for which its multiple is least.
    fn worst(&self, atom: Atom, factor: i128) -> i128 {
        let range = self.atoms[atom.index as usize].range;
        if factor > 0 { range.low } else { range.high }
    }
}
