//! Hands verdicts to the registry. Names, places and words are worked out only if it collects them.

use std::cell::OnceCell;

use super::coverage::Nest;
use super::explain::explain;
use super::fault::Fault;
use super::kinds::{Expansion, Verdict};
use super::spell::Speller;
use crate::analysis::{Facts, Region};
use crate::ir::{BlockId, InstId, Opcode};
use crate::{Decision, Location, Reason};

/// How many blocks are searched for an instruction with a source line.
const MAX_BLOCKS_SEARCHED: usize = 4;

pub(super) struct Report<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    speller: OnceCell<Speller<'f, 'a>>,
}

impl<'f, 'a> Report<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        Self { facts, speller: OnceCell::new() }
    }

    pub(super) fn accepted(&self, region: Region, nest: Nest) {
        Verdict::Accepted.record(|decision| {
            let name = self.place(decision, region, self.facts.body.terminator_id(region.entry));
            let plural = if nest.loops == 1 { "" } else { "s" };
            decision.arg("loops", nest.loops).arg("depth", nest.depth);
            decision.message(format!("{name}: a SCoP of {} loop{plural}, {} deep", nest.loops, nest.depth));
        });
    }

    pub(super) fn rejected(&self, region: Region, fault: &Fault) {
        fault.kind.counters().0.record(|decision| self.describe(decision, region, fault));
    }

    /// An attempt to grow a region into `larger`.
    pub(super) fn growth(&self, larger: Region, faults: &[Fault]) {
        if faults.is_empty() {
            let first = self.facts.body.terminator_id(larger.entry);
            Expansion::Grown.record(|decision| {
                let name = self.place(decision, larger, first);
                decision.message(format!("grown to {name}"));
            });
        }
        for fault in faults {
            fault.kind.counters().1.record(|decision| self.describe(decision, larger, fault));
        }
    }

    pub(super) fn blocked(&self, region: Region, fault: &Fault) {
        fault.kind.counters().2.record(|decision| self.describe(decision, region, fault));
    }

    /// The budget did not even last to find the function's regions.
    pub(super) fn budget_spent(&self) {
        Verdict::BudgetSpent.record(|decision| {
            decision.location = self.locate(self.facts.body.terminator_id(BlockId::ENTRY));
            decision
                .function(&*self.facts.function.name)
                .message("the control flow is too involved to find its regions");
        });
    }

    fn describe(&self, decision: &mut Decision, region: Region, fault: &Fault) {
        let name = self.place(decision, region, fault.inst);
        decision.start = self.locate(self.facts.body.terminator_id(region.entry));
        let (inst, speller) = (&self.facts.body[fault.inst], self.speller());
        let (expression, sentence) = explain(fault, self.facts, speller);
        if let Some(callee) = self.facts.module.callee(inst) {
            decision.callee(&*callee.name);
        }
        decision.args.push(("instruction", speller.instruction(inst)));
        decision.args.extend(expression.map(|expression| ("expression", expression)));
        decision.message(format!("{name}: {sentence}"));
    }

    /// Says where a decision is, and returns the region's name.
    fn place(&self, decision: &mut Decision, region: Region, inst: InstId) -> String {
        let [entry, exit] = [region.entry, region.exit].map(|block| self.speller().block(block));
        let name = format!("{entry} => {exit}");
        decision.function(&*self.facts.function.name).args.extend([("entry", entry), ("exit", exit)]);
        decision.location = self.locate(inst);
        name
    }

    /// The source line of an instruction, or else of one near it, or else of the function.
    fn locate(&self, id: InstId) -> Option<Location> {
        let Facts { module, function, body, cfg, .. } = self.facts;
        let subprogram = function.subprogram?;
        let onwards =
            std::iter::successors(Some(body[id].block), |&block| cfg.successors(block).first().copied());
        let near = onwards.take(MAX_BLOCKS_SEARCHED).flat_map(|block| body.insts_of(block).take(64));
        let insts = std::iter::once(&body[id])
            .chain(near.map(|(_, inst)| inst).filter(|inst| inst.op != Opcode::Debug));
        insts
            .filter_map(|inst| inst.location)
            .chain([subprogram])
            .find_map(|node| module.metadata.location(node))
    }

    fn speller(&self) -> &Speller<'f, 'a> {
        self.speller.get_or_init(|| Speller::new(self.facts))
    }
}
