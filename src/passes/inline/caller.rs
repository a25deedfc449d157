//! The queue of one caller's calls, each of which leaves it with exactly one verdict.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::call::{Call, Written};
use super::callees::{Callee, specialise};
use super::kinds::Inline;
use super::legality::{self, Refusal};
use super::log::Figures;
use super::policy::Candidate;
use super::unit::{Unit, functions_used};
use crate::Reason;
use crate::passes::analysis::Frequencies;
use crate::passes::ir::{Body, Function, Inst, InstId, Module, Value};
use crate::passes::transform::{self, Splicer};

/// A callee is always simplified for its arguments as it is copied. Simplifying the whole caller
/// takes time in its size, so that is held to this many times all the code it has had.
const SIMPLIFY_BUDGET: usize = 24;

pub(super) struct Caller<'u, 'r, 'a> {
    unit: &'u mut Unit<'r, 'a>,
    index: usize,
    body: Body<'a>,
    /// The body as it was, if the function may be inlined into itself.
    pristine: Option<Body<'a>>,
    splicer: Splicer,
    size: usize,
    /// Calls by the [`order`] of their weight.
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    /// Indirect calls. Simplifying may yet make them direct.
    waiting: Vec<usize>,
    /// The functions that the body referred to when it was last counted, and those added since.
    referred: Vec<usize>,
    simplify_left: usize,
    /// Whether anything was inlined since the last simplifying, and whether anything was at all.
    is_dirty: bool,
    is_edited: bool,
}

/// What the policy makes of a call at one moment.
struct Weighed {
    kind: Inline,
    figures: Figures,
    size: usize,
}

impl<'u, 'r, 'a> Caller<'u, 'r, 'a> {
    /// `None` for a function without a body.
    pub(super) fn new(unit: &'u mut Unit<'r, 'a>, index: usize) -> Option<Self> {
        let body = unit.module.functions[index].take_body()?;
        let size = body.size();
        Some(Self {
            referred: functions_used(unit.module, &body).collect(),
            pristine: None,
            unit,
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

    pub(super) fn run(mut self, is_recursive: bool) {
        let _context = crate::context().function(&self.unit.module.functions[self.index].name).enter();
        let own = self.expose(calls_in(self.unit.module, &self.body), 0, None);
        // A later copy of the pristine body calls all that this one does, so none of that may go yet.
        let mut held = Vec::new();
        if is_recursive && self.unit.options.max_recursion > 0 {
            (self.pristine, held) = (Some(self.body.clone()), self.referred.clone());
            held.iter().for_each(|&used| self.unit.references[used] += 1);
        }
        own.for_each(|call| self.admit(call));
        while !self.queue.is_empty() {
            while let Some(Reverse((_, call))) = self.queue.pop() {
                self.decide(call);
            }
            self.simplify();
        }
        for call in std::mem::take(&mut self.waiting) {
            self.give_up(call, Inline::IndirectCall);
        }
        if self.is_edited {
            self.unit.callees[self.index] = None;
        }
        self.unit.module.functions[self.index].put_body(self.body, self.is_edited);
        self.unit.release(held);
    }

    /// Takes note of the caller's own calls, or of those that inlining `parent` put at `first` on.
    fn expose(&mut self, found: Vec<(InstId, f64)>, first: usize, parent: Option<usize>) -> Range<usize> {
        let Unit { module, calls, counts, .. } = &mut *self.unit;
        let (start, mut ranks) = (calls.len(), FxHashMap::default());
        for (id, ratio) in found {
            let id = InstId::new(first + id.index());
            let inst = &mut self.body[id];
            let callee = module.function_index(inst.operand(0));
            let (written, chain) = match inst.tag.checked_sub(1) {
                Some(earlier) => (calls[earlier as usize].written, calls[earlier as usize].chain.clone()),
                None => {
                    let rank = *ranks.entry(callee).and_modify(|rank| *rank += 1).or_insert(0);
                    (Written { location: inst.location, rank, is_direct: callee.is_some() }, Vec::new())
                }
            };
            let mut call = Call { inst: Some(id), callee, written, chain, level: 0, ratio, count: None };
            let mut entries = counts.of(self.index);
            if let Some(parent) = parent.map(|parent| &calls[parent]) {
                call.chain
                    .extend(parent.callee.map(|callee| (callee, parent.written)).iter().chain(&parent.chain));
                (call.level, call.ratio, entries) = (parent.level + 1, ratio * parent.ratio, parent.count);
            }
            let estimate = entries.map(|entries| counts.of_call(entries as f64 * ratio, callee));
            call.count = module.metadata.count(inst.attachments).or(estimate);
            calls.push(call);
            inst.tag = calls.len() as u32;
        }
        start..calls.len()
    }

    /// Queues a call, sets it aside, or rejects it.
    fn admit(&mut self, call: usize) {
        match self.weigh(call) {
            Ok(weighed) => self.queue.push(Reverse((order(weighed.figures.weight), call))),
            Err(Refusal { kind: Inline::IndirectCall, .. }) => self.waiting.push(call),
            Err(refusal) => self.unit.record(self.index, call, refusal, None),
        }
    }

    /// The policy's view of the call now, or the reason why it is not asked.
    fn weigh(&mut self, call: usize) -> Result<Weighed, Refusal<'a>> {
        let inst = &self.body[self.unit.calls[call].inst.ok_or(Inline::RemovedAsDead)?];
        let index = self.unit.module.function_index(inst.operand(0));
        self.unit.calls[call].callee = index;
        let is_alias = matches!(inst.operand(0), Value::Global(_));
        let index = index.ok_or(if is_alias { Inline::ThroughAlias } else { Inline::IndirectCall })?;
        let is_self = index == self.index;
        let is_only_call = !is_self && self.unit.is_private(index) && self.unit.references[index] == 1;
        let Unit { module, options, policy, callees, calls, counts, hints, forbidden, .. } = &mut *self.unit;
        let (call, caller, function) =
            (&calls[call], &module.functions[self.index], &module.functions[index]);
        let body = if is_self { self.pristine.as_ref() } else { function.loaded_body() };
        let body = body.ok_or(if is_self { Inline::Recursive } else { Inline::NoDefinition })?;
        let callee =
            callees[index].get_or_insert_with(|| Callee::new(module, options, body, function.params.len()));
        legality::check(module, (caller, &self.body), inst, (function, &callee.contents))?;
        let nesting = call.chain.iter().filter(|link| link.0 == index).count() + usize::from(is_self);
        let is_hinted = hints.of(module, self.index, call).next().is_some();
        match () {
            () if forbidden.of(module, self.index, call).next().is_some() => Err(Inline::Forbidden),
            () if nesting > options.max_recursion => Err(Inline::Recursive),
            () if call.level > options.max_level => Err(Inline::TooDeep),
            () if options.hinted_only && !is_hinted && call.level == 0 => Err(Inline::NotHinted),
            () => Ok(()),
        }?;
        let measure = if options.constant_arguments {
            callee.measure(module, options, body, inst)
        } else {
            callee.whole
        };
        let has = |key| module.call_attribute(inst, key).is_some();
        let candidate = Candidate {
            caller: &caller.name,
            callee: &function.name,
            caller_size: self.size,
            size: measure.size,
            complexity: measure.complexity.saturating_sub(options.cost(module, inst)).max(1),
            frame: callee.frame,
            ratio: call.ratio,
            share: call.count.map(|count| counts.share(count)),
            is_hinted,
            is_always_inline: has("alwaysinline"),
            has_inlinehint: has("inlinehint"),
            is_only_call,
            is_cold: call.count.map_or_else(|| has("cold"), |count| count == 0),
            is_for_size: caller.attributes.has("optsize") || caller.attributes.has("minsize"),
        };
        let figures = Figures {
            weight: policy.weight(&candidate),
            limit: policy.limit(&candidate),
            complexity: candidate.complexity,
            caller_size: self.size,
        };
        Ok(Weighed { kind: policy.judge(&candidate).into(), figures, size: measure.size })
    }

    fn decide(&mut self, call: usize) {
        let Weighed { mut kind, figures, size } = match self.weigh(call) {
            Ok(weighed) => weighed,
            Err(refusal) => return self.unit.record(self.index, call, refusal, None),
        };
        if kind != Inline::Inlined && self.can_simplify() {
            // Earlier inlinings may have made this call lighter, or dead.
            self.queue.push(Reverse((order(figures.weight), call)));
            return self.simplify();
        }
        if kind == Inline::Inlined && size > self.unit.growth_left {
            kind = Inline::UnitTooLarge;
        } else if kind == Inline::Inlined && !kind.allow() {
            kind = Inline::SwitchedOff;
        }
        self.unit.record(self.index, call, kind.into(), Some(figures));
        if kind == Inline::Inlined {
            self.inline(call);
        } else if kind == Inline::CallerTooLarge && !self.unit.options.keep_filling {
            while let Some(Reverse((_, left))) = self.queue.pop() {
                self.give_up(left, kind);
            }
        }
    }

    /// Rejects a call without weighing it.
    fn give_up(&mut self, call: usize, kind: Inline) {
        let kind = if self.unit.calls[call].inst.is_none() { Inline::RemovedAsDead } else { kind };
        self.unit.record(self.index, call, kind.into(), None);
    }

    fn inline(&mut self, call: usize) {
        let Unit { module, callees, calls, counts, references, .. } = &mut *self.unit;
        let Call { inst: Some(inst), callee: Some(callee), count, .. } = calls[call] else { return };
        let source = if callee == self.index {
            self.pristine.as_ref()
        } else {
            module.functions[callee].loaded_body()
        };
        let (Some(source), Some(known)) = (source, &callees[callee]) else { return };
        let mut copy = specialise(module, source, &known.constants(&self.body[inst]));
        let (size, found) = (copy.size(), calls_in(module, &copy));
        if let Some(count) = count {
            counts.split(module, callee, &mut copy, count);
        }
        for used in functions_used(module, &copy) {
            references[used] += 1;
            self.referred.push(used);
        }
        let spliced = self.splicer.splice(module, (self.index, &mut self.body), inst, (callee, copy));
        transform::merge_attributes(module, self.index, callee);
        Inline::Copied.add(size as u64);
        self.unit.growth_left = self.unit.growth_left.saturating_sub(size);
        self.size += size - 1;
        self.simplify_left += size * SIMPLIFY_BUDGET;
        (self.is_dirty, self.is_edited) = (true, true);
        self.expose(found, spliced.first, Some(call)).for_each(|exposed| self.admit(exposed));
        if spliced.settles_result && self.can_simplify() {
            self.simplify();
        }
    }

    fn can_simplify(&self) -> bool {
        self.is_dirty && self.size <= self.simplify_left
    }

    /// Simplifies the whole caller, and finds its calls again.
    fn simplify(&mut self) {
        if !std::mem::take(&mut self.is_dirty) {
            return;
        }
        let Unit { module, calls, references, shrink, .. } = &mut *self.unit;
        self.simplify_left = self.simplify_left.saturating_sub(self.size);
        self.splicer.finish(&mut self.body);
        transform::simplify(module, &mut self.body);
        // An alloca whose address went to an inlined callee may be a plain variable now.
        if let Some(shrink) = shrink {
            shrink(module, &module.functions[self.index], &mut self.body);
        } else if transform::promote(module, &mut self.body).contains(&None) {
            transform::simplify(module, &mut self.body);
        }
        self.size = self.body.size();
        for open in self.queue.iter().map(|entry| entry.0.1).chain(self.waiting.iter().copied()) {
            calls[open].inst = None;
        }
        for (id, inst) in self.body.placed().filter(|(_, inst)| inst.tag > 0) {
            calls[inst.tag as usize - 1].inst = Some(id);
        }
        let referred: Vec<usize> = functions_used(module, &self.body).collect();
        referred.iter().for_each(|&used| references[used] += 1);
        let before = std::mem::replace(&mut self.referred, referred);
        self.unit.release(before);
        for call in std::mem::take(&mut self.waiting) {
            self.admit(call);
        }
    }
}

/// An integer that orders as the float does.
fn order(weight: f64) -> i64 {
    let magnitude = weight.abs().to_bits() as i64;
    if weight < 0.0 { -magnitude } else { magnitude }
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
