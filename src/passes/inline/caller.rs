//! The queue of one caller's calls, each of which leaves it with exactly one verdict.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::callees::{Callee, specialise};
use super::policy::Candidate;
use super::site::{Figures, Site};
use super::{Inline, Inliner, functions_used, legality};
use crate::analysis::Frequencies;
use crate::ir::{Body, Function, Inst, InstId, Module, Value};
use crate::transform::{self, Splicer};

/// A callee is always simplified for its arguments as it is copied. Simplifying the whole caller
/// takes time in its size, so that is held to this many times all the code it has had.
const SIMPLIFY_BUDGET: usize = 24;

pub(super) struct Caller<'i, 'r, 'a> {
    inliner: &'i mut Inliner<'r, 'a>,
    index: usize,
    body: Body<'a>,
    /// The body as it was, if the function may be inlined into itself.
    pristine: Option<Body<'a>>,
    splicer: Splicer,
    size: usize,
    /// Sites by the bits of their weight, which order as a positive float does.
    queue: BinaryHeap<Reverse<(u64, usize)>>,
    /// Indirect calls. Simplifying may yet make them direct.
    waiting: Vec<usize>,
    /// The functions that the body referred to when it was last counted, and those added since.
    referred: Vec<usize>,
    simplify_left: usize,
    /// Whether anything was inlined since the last simplifying, and whether anything was at all.
    is_dirty: bool,
    is_edited: bool,
}

impl<'i, 'r, 'a> Caller<'i, 'r, 'a> {
    /// `None` for a function without a body.
    pub(super) fn new(inliner: &'i mut Inliner<'r, 'a>, index: usize) -> Option<Self> {
        let body = inliner.module.functions[index].take_body()?;
        let size = body.size();
        Some(Self {
            referred: functions_used(inliner.module, &body).collect(),
            pristine: (inliner.options.max_recursion > 0).then(|| body.clone()),
            inliner,
            index,
            body,
            splicer: Splicer::default(),
            size,
            queue: BinaryHeap::new(),
            waiting: Vec::new(),
            simplify_left: size * SIMPLIFY_BUDGET,
            is_dirty: false,
            is_edited: false,
        })
    }

    pub(super) fn run(mut self) {
        let calls = calls_in(self.inliner.module, &self.body);
        self.expose(calls, 0, None);
        while !self.queue.is_empty() {
            while let Some(Reverse((_, site))) = self.queue.pop() {
                self.decide(site);
            }
            self.simplify();
        }
        for site in std::mem::take(&mut self.waiting) {
            let is_dead = self.inliner.sites[site].inst.is_none();
            self.record(site, if is_dead { Inline::RemovedAsDead } else { Inline::IndirectCall }, None);
        }
        if self.is_edited {
            self.inliner.callees[self.index] = None;
        }
        self.inliner.module.functions[self.index].put_body(self.body, self.is_edited);
    }

    /// Makes sites of the caller's own calls, or of those that inlining `parent` put at `first` on.
    fn expose(&mut self, calls: Vec<(InstId, f64)>, first: usize, parent: Option<usize>) {
        for (id, ratio) in calls {
            let id = InstId::new(first + id.index());
            let (Inliner { module, sites, counts, options, .. }, call) =
                (&mut *self.inliner, &mut self.body[id]);
            let earlier = call.tag.checked_sub(1).map(|tag| &sites[tag as usize]);
            let mut site = Site {
                inst: Some(id),
                callee: None,
                location: earlier.map_or(call.location, |earlier| earlier.location),
                chain: earlier.map(|earlier| earlier.chain.clone()).unwrap_or_default(),
                level: 0,
                ratio,
                count: None,
                is_hinted: false,
            };
            let mut entries = counts.of(self.index);
            if let Some(parent) = parent.map(|parent| &sites[parent]) {
                site.chain.extend(
                    parent.callee.map(|callee| (callee, parent.location)).iter().chain(&parent.chain),
                );
                (site.level, site.ratio, entries) = (parent.level + 1, ratio * parent.ratio, parent.count);
            }
            site.callee = module.function_index(call.operand(0));
            let estimate = entries.map(|entries| counts.of_call(entries as f64 * ratio, site.callee));
            site.count = module.metadata.count(call.attachments).or(estimate);
            site.is_hinted = options.hints.iter().any(|hint| site.matches(module, self.index, hint));
            sites.push(site);
            call.tag = sites.len() as u32;
            self.admit(self.inliner.sites.len() - 1);
        }
    }

    /// Queues a site, sets it aside, or rejects it.
    fn admit(&mut self, site: usize) {
        match self.candidate(site) {
            Ok(candidate) => {
                self.queue.push(Reverse((self.inliner.policy.weight(&candidate).to_bits(), site)))
            }
            Err(Inline::IndirectCall) => self.waiting.push(site),
            Err(kind) => self.record(site, kind, None),
        }
    }

    /// The site as the policy sees it now, or the reason why it is not asked.
    fn candidate(&mut self, site: usize) -> Result<Candidate, Inline> {
        let Inliner { module, options, policy, callees, sites, .. } = &mut *self.inliner;
        let call = &self.body[sites[site].inst.ok_or(Inline::RemovedAsDead)?];
        sites[site].callee = module.function_index(call.operand(0));
        let site = &sites[site];
        let is_alias = matches!(call.operand(0), Value::Global(_));
        let index = site.callee.ok_or(if is_alias { Inline::ThroughAlias } else { Inline::IndirectCall })?;
        let (caller, function) = (&module.functions[self.index], &module.functions[index]);
        let nesting =
            site.chain.iter().filter(|link| link.0 == index).count() + usize::from(index == self.index);
        let body = if index == self.index { self.pristine.as_ref() } else { function.loaded_body() };
        let body = body.ok_or(if index == self.index { Inline::Recursive } else { Inline::NoDefinition })?;
        let callee =
            callees[index].get_or_insert_with(|| Callee::new(module, *policy, body, function.params.len()));
        legality::check(module, (caller, &self.body), call, (function, &callee.contents))?;
        if nesting > options.max_recursion {
            return Err(Inline::Recursive);
        } else if site.level > options.max_level {
            return Err(Inline::TooDeep);
        } else if options.hinted_only && !site.is_hinted && site.level == 0 {
            return Err(Inline::NotHinted);
        }
        let measure = if options.constant_arguments {
            callee.measure(module, *policy, body, call)
        } else {
            callee.whole
        };
        let has = |key| module.call_attribute(call, key).is_some();
        let candidate = Candidate {
            complexity: measure.complexity.saturating_sub(policy.cost(module, call)).max(1),
            size: measure.size,
            frame: callee.frame,
            ratio: site.ratio,
            is_hinted: site.is_hinted,
            is_always_inline: has("alwaysinline"),
            has_inlinehint: has("inlinehint"),
            is_cold: site.count.map_or(has("cold"), |count| count == 0),
            is_for_size: caller.attributes.has("optsize") || caller.attributes.has("minsize"),
            share: site.count.map(|count| self.inliner.counts.share(count)),
            is_only_call: false,
        };
        let is_only_call =
            index != self.index && self.inliner.references[index] == 1 && self.inliner.is_private(index);
        Ok(Candidate { is_only_call, ..candidate })
    }

    fn decide(&mut self, site: usize) {
        let candidate = match self.candidate(site) {
            Ok(candidate) => candidate,
            Err(kind) => return self.record(site, kind, None),
        };
        let mut verdict = self.inliner.policy.judge(&candidate, self.size);
        let weight = self.inliner.policy.weight(&candidate);
        if verdict.kind != Inline::Inlined && self.can_simplify() {
            // Earlier inlinings may have made this call lighter, or dead.
            self.queue.push(Reverse((weight.to_bits(), site)));
            return self.simplify();
        }
        if verdict.kind == Inline::Inlined && candidate.size > self.inliner.growth_left {
            verdict.kind = Inline::UnitTooLarge;
        }
        let figures = Figures {
            weight,
            limit: verdict.limit,
            complexity: candidate.complexity,
            caller_size: self.size,
        };
        self.record(site, verdict.kind, Some(figures));
        if verdict.kind == Inline::Inlined {
            self.inline(site);
        }
        while verdict.stops
            && let Some(Reverse((_, left))) = self.queue.pop()
        {
            let is_dead = self.inliner.sites[left].inst.is_none();
            self.record(left, if is_dead { Inline::RemovedAsDead } else { verdict.kind }, None);
        }
    }

    fn inline(&mut self, site: usize) {
        let Inliner { module, callees, sites, counts, references, .. } = &mut *self.inliner;
        let Site { inst: Some(call), callee: Some(callee), count, .. } = sites[site] else { return };
        let source = if callee == self.index {
            self.pristine.as_ref()
        } else {
            module.functions[callee].loaded_body()
        };
        let (Some(source), Some(known)) = (source, &callees[callee]) else { return };
        let mut copy = specialise(module, source, &known.constants(&self.body[call]));
        let (size, calls) = (copy.size(), calls_in(module, &copy));
        if let Some(count) = count {
            counts.split(module, callee, &mut copy, count);
        }
        for used in functions_used(module, &copy) {
            references[used] += 1;
            self.referred.push(used);
        }
        let spliced = self.splicer.splice(module, (self.index, &mut self.body), call, (callee, copy));
        transform::merge_attributes(module, self.index, callee);
        self.inliner.growth_left = self.inliner.growth_left.saturating_sub(size);
        self.size += size - 1;
        self.simplify_left += size * SIMPLIFY_BUDGET;
        (self.is_dirty, self.is_edited) = (true, true);
        self.expose(calls, spliced.first, Some(site));
        if spliced.settles_result && self.can_simplify() {
            self.simplify();
        }
    }

    fn can_simplify(&self) -> bool {
        self.is_dirty && self.size <= self.simplify_left
    }

    /// Simplifies the whole caller, and finds its sites again.
    fn simplify(&mut self) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        let Inliner { module, sites, references, .. } = &mut *self.inliner;
        self.simplify_left = self.simplify_left.saturating_sub(self.size);
        self.splicer.finish(&mut self.body);
        transform::simplify(module, &mut self.body);
        // An alloca whose address went to an inlined callee may be a plain variable now.
        if transform::promote(module, &mut self.body).contains(&None) {
            transform::simplify(module, &mut self.body);
        }
        self.size = self.body.size();
        for open in self.queue.iter().map(|entry| entry.0.1).chain(self.waiting.iter().copied()) {
            sites[open].inst = None;
        }
        for (id, call) in self.body.placed().filter(|(_, inst)| inst.tag > 0) {
            sites[call.tag as usize - 1].inst = Some(id);
        }
        let referred: Vec<usize> = functions_used(module, &self.body).collect();
        referred.iter().for_each(|&used| references[used] += 1);
        let before = std::mem::replace(&mut self.referred, referred);
        self.inliner.release(before);
        for site in std::mem::take(&mut self.waiting) {
            self.admit(site);
        }
    }

    fn record(&self, site: usize, kind: Inline, figures: Option<Figures>) {
        self.inliner.sites[site].record(
            (self.inliner.module, &self.inliner.counts),
            self.index,
            kind,
            figures,
        );
    }
}

/// The calls that get a verdict, each with how often it runs for one entry of `body`.
fn calls_in(module: &Module, body: &Body) -> Vec<(InstId, f64)> {
    let is_call = |inst: &Inst| {
        inst.op.is_call()
            && !module.callee(inst).is_some_and(Function::is_intrinsic)
            && !legality::is_inline_asm(module, inst)
    };
    let mut frequencies = None;
    let calls = body.placed().filter(|(_, inst)| is_call(inst));
    calls
        .map(|(id, call)| {
            (id, frequencies.get_or_insert_with(|| Frequencies::new(module, body)).of(call.block))
        })
        .collect()
}
