//! Hands verdicts to the registry. Names, places and words are worked out only if it collects them.
//!
//! Each region and each loop is a site of its own, at the user's line.

use std::cell::{Cell, OnceCell, RefCell};

use rustc_hash::FxHashMap;

use super::coverage::Nest;
use super::cure::{Language, cure};
use super::explain::{explain, explain_stray};
use super::fault::Fault;
use super::kinds::{Expansion, Verdict};
use super::spell::Speller;
use super::stray::Stray;
use crate::passes::analysis::{Facts, LoopId, Region, debug_info};
use crate::passes::ir::{BlockId, InstId, MetaId, Opcode};
use crate::{Decision, Location, Reason};

/// How many blocks are searched for an instruction with a source line.
const MAX_BLOCKS_SEARCHED: usize = 4;

pub(super) struct Report<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    speller: OnceCell<Speller<'f, 'a>>,
    language: OnceCell<Language>,
    sites: Cell<u32>,
    /// Many regions start at one block.
    starts: RefCell<FxHashMap<BlockId, Option<Location>>>,
}

impl<'f, 'a> Report<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        let (speller, language, sites, starts) = Default::default();
        Self { facts, speller, language, sites, starts }
    }

    pub(super) fn accepted(&self, region: Region, nest: Nest) {
        Verdict::Accepted.record(|decision| {
            let name = self.name(decision.site(self.new_site()), region);
            let plural = if nest.loops == 1 { "" } else { "s" };
            decision.location = self.start(region.entry);
            decision.arg("loops", nest.loops).arg("depth", nest.depth);
            decision.message(format!("{name}: a SCoP of {} loop{plural}, {} deep", nest.loops, nest.depth));
        });
    }

    pub(super) fn rejected(&self, region: Region, faults: &[Fault]) {
        let site = self.new_site();
        for fault in faults {
            let kind = fault.kind.counters().0;
            kind.record(|decision| {
                self.describe(decision.site(site), region, fault);
                self.advise(decision, kind);
            });
        }
    }

    /// An attempt to grow a region into `larger`.
    pub(super) fn growth(&self, larger: Region, faults: &[Fault]) {
        let site = self.new_site();
        if faults.is_empty() {
            Expansion::Grown.record(|decision| {
                let name = self.name(decision.site(site), larger);
                decision.location = self.start(larger.entry);
                decision.message(format!("grown to {name}"));
            });
        }
        for fault in faults {
            fault.kind.counters().1.record(|decision| self.describe(decision.site(site), larger, fault));
        }
    }

    pub(super) fn blocked(&self, region: Region, fault: &Fault) {
        fault
            .kind
            .counters()
            .2
            .record(|decision| self.describe(decision.site(self.new_site()), region, fault));
    }

    /// A loop within a valid region that starts elsewhere.
    pub(super) fn member(&self, id: LoopId, region: Region, is_accepted: bool) {
        let (kind, what) = match is_accepted {
            true => (Verdict::LoopInRegion, "is a SCoP"),
            false => (Verdict::LoopInUnprofitableRegion, "is not worth optimising"),
        };
        kind.record(|decision| {
            let header = self.place_loop(decision, id);
            let name = self.name(decision, region);
            let line = self.start(region.entry).map(|start| format!(" from line {}", start.line));
            decision.message(format!(
                "{header}: the loop is in {name}{}, which {what}",
                line.unwrap_or_default()
            ));
        });
    }

    /// A loop that no region speaks for.
    pub(super) fn stray(&self, id: LoopId) {
        let stray = Stray::of(self.facts, id);
        stray.kind.record(|decision| {
            let header = self.place_loop(decision, id);
            let (expression, sentence) = explain_stray(&stray, self.facts, self.speller());
            if let Some(exit) = stray.exit {
                decision.start = std::mem::replace(&mut decision.location, self.locate(exit));
            }
            decision.args.extend(expression.map(|expression| ("expression", expression)));
            self.advise(decision.message(format!("{header}: {sentence}")), stray.kind);
        });
    }

    /// A loop that was not looked at, for a reason that its kind gives.
    pub(super) fn skipped(&self, id: LoopId, kind: Verdict) {
        kind.record(|decision| {
            let header = self.place_loop(decision, id);
            let why = match kind {
                Verdict::OptNone => "the function is marked to be left alone",
                _ => "the budget for analysing this function is spent",
            };
            self.advise(decision.message(format!("{header}: {why}")), kind);
        });
    }

    /// The budget did not even last to find the function's regions.
    pub(super) fn budget_spent(&self) {
        Verdict::BudgetSpent.record(|decision| {
            decision.location = self.start(BlockId::ENTRY);
            decision.site(self.new_site()).message("the control flow is too involved to find its regions");
        });
    }

    fn new_site(&self) -> u32 {
        self.sites.replace(self.sites.get() + 1)
    }

    fn describe(&self, decision: &mut Decision, region: Region, fault: &Fault) {
        let name = self.name(decision, region);
        decision.start = self.start(region.entry);
        decision.location =
            if fault.is_of_whole_region() { decision.start.clone() } else { self.locate(fault.inst) };
        let (inst, speller) = (&self.facts.body[fault.inst], self.speller());
        let (expression, sentence) = explain(fault, self.facts, speller);
        if let Some(callee) = self.facts.module.callee(inst) {
            decision.callee(&*callee.name);
        }
        decision.args.push(("instruction", speller.instruction(inst)));
        decision.args.extend(expression.map(|expression| ("expression", expression)));
        decision.message([&name, ": ", &sentence].concat());
    }

    fn advise(&self, decision: &mut Decision, kind: Verdict) {
        let language = *self.language.get_or_init(|| Language::of(self.facts.module, self.facts.function));
        decision.args.extend(cure(kind, language).map(|cure| ("cure", cure.to_owned())));
    }

    /// Gives a decision the region's borders, and returns its name.
    fn name(&self, decision: &mut Decision, region: Region) -> String {
        let [entry, exit] = [region.entry, region.exit].map(|block| self.speller().block(block));
        let name = [&entry, " => ", &exit].concat();
        decision.args.extend([("entry", entry), ("exit", exit)]);
        name
    }

    /// Makes a decision that of a loop, and returns the name of its header.
    fn place_loop(&self, decision: &mut Decision, id: LoopId) -> String {
        let header = self.facts.loops.header(id);
        let name = self.speller().block(header);
        decision.location = self.start(header);
        decision.site(self.new_site()).arg("header", &name);
        name
    }

    fn start(&self, block: BlockId) -> Option<Location> {
        self.starts.borrow_mut().entry(block).or_insert_with(|| self.find_start(block)).clone()
    }

    /// The place of what starts with `block`. Clang says where a loop's statement begins.
    fn find_start(&self, block: BlockId) -> Option<Location> {
        let Facts { module, function, body, loops, .. } = self.facts;
        function.subprogram?;
        let latches = loops.headed_by(block).into_iter().flat_map(|id| self.facts.latches(id));
        let hints = latches.filter_map(|latch| body.terminator(latch).attachments.get("llvm.loop"));
        let mut items = hints.flat_map(|hints| module.metadata.items(hints)).filter_map(MetaId::parse);
        let statement = items.find(|&item| module.metadata.is(item, "!DILocation"));
        let place = statement.and_then(|location| debug_info::users_place(&module.metadata, location));
        place.or_else(|| self.locate(body.terminator_id(block)))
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
            .find_map(|node| debug_info::users_place(&module.metadata, node))
    }

    fn speller(&self) -> &Speller<'f, 'a> {
        self.speller.get_or_init(|| Speller::new(self.facts))
    }
}
