//! The check of one region: the faults found so far, and what every test asks of the region.

use std::ops::{ControlFlow, Range};

use super::fault::Fault;
use super::model::Model;
use super::options::Options;
use super::survey::Survey;
use crate::passes::analysis::{Facts, LoopId, Region};
use crate::passes::ir::{BlockId, Value};

/// The check of one region.
pub(super) struct Check<'c, 'f, 'a> {
    pub(super) survey: &'c mut Survey<'f, 'a>,
    pub(super) facts: &'f Facts<'f, 'a>,
    pub(super) options: &'f Options,
    pub(super) region: Region,
    pub(super) model: &'c mut Model,
    pub(super) faults: Vec<Fault>,
    /// Where the blocks that leave the region stand in the dominator tree's preorder.
    leaving: Range<u32>,
}

impl<'c, 'f, 'a> Check<'c, 'f, 'a> {
    pub(super) fn new(survey: &'c mut Survey<'f, 'a>, region: Region, model: &'c mut Model) -> Self {
        let (facts, options) = (survey.facts, survey.options);
        let leaving = survey.tree.leaving(&facts.dominators, region);
        Self { survey, facts, options, region, model, faults: Vec::new(), leaving }
    }

    /// Notes a fault, and says whether to look for more.
    pub(super) fn note(&mut self, outcome: Result<(), Fault>) -> ControlFlow<()> {
        let stops = outcome.is_err() && !self.options.keep_going || self.facts.budget.spend(1).is_none();
        self.faults.extend(outcome.err());
        if stops { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Whether `block` is assumed never to run: it has an opaque call, and the region can avoid it.
    pub(super) fn is_error_block(&mut self, block: BlockId) -> bool {
        self.options.error_blocks
            && !self.always_runs(block)
            && self.contains(block)
            && self.survey.may_be_rare(block)
    }

    /// Whether every path through the region passes `block`.
    pub(super) fn always_runs(&self, block: BlockId) -> bool {
        let span = self.facts.dominators.span(block);
        span.start <= self.leaving.start && self.leaving.end <= span.end
    }

    pub(super) fn contains(&self, block: BlockId) -> bool {
        self.region.contains(&self.facts.dominators, block)
    }

    /// Whether an instruction of the region computes `value`.
    pub(super) fn defines(&self, value: Value) -> bool {
        self.facts.inst(value).is_some_and(|inst| self.contains(inst.block))
    }

    pub(super) fn holds_loop(&self, id: LoopId) -> bool {
        self.survey.holds_loop(self.region, id)
    }
}
