//! The share of a function, a call or a loop, from the costs of the code that stands for it.

use std::collections::BTreeSet;

use super::costs::{Cost, Costs};
use crate::data::function::{Body, Span};
use crate::data::{Batch, Place, Share, Site};
use crate::machine::{Item, Lookup, Name, is_at};

/// A share counts as measured while no more than this part of it is estimated.
const TOLERANCE: f64 = 0.05;
/// So many bytes of scalar code may lie within a vectorised block.
const LONGEST_GAP: u64 = 24;

pub(super) struct Shares<'s> {
    pub(super) code: &'s Lookup,
    pub(super) costs: &'s Costs<'s>,
}

impl Shares<'_> {
    /// The copies of a function that the linker merged all show the share of the one that it kept.
    pub(super) fn of_function(&self, index: usize) -> Option<Share> {
        let (costs, function) = (self.costs, &self.code.functions[index]);
        let copies = if function.body.is_merged { costs.named(&function.symbol) } else { &[index] };
        let cost = copies.iter().map(|&copy| costs.own[copy]).sum();
        (!costs.differing.contains(&index)).then(|| share(cost, costs.time.total.value))
    }

    /// None where the code that stands for the site is not known.
    pub(super) fn of_site(&self, site: &Site, run: &Batch) -> Option<Share> {
        let strings = &run.strings;
        let (code, function, at) = (self.code, Name::of_function(site, strings), strings.place(site.key.at));
        if !self.costs.differing.is_empty()
            && code.bodies(function).any(|index| self.costs.differing.contains(&index))
        {
            return None;
        }
        let cost = match site.key.is_call() {
            _ if site.is_gone() => None,
            true => self.of_call(function, Name::of_callee(site, strings), at, site.is_accepted),
            false if run[site.kind()].topic().starts_with("slp") => self.of_vectors(function, at),
            false if run[site.kind()].topic() == "bounds-check" => self.of_line(function, at),
            false => self.of_loop(function, at, site.reach.last),
        };
        // A function that is there, without code for the site, spends no time on it.
        let is_known = || {
            site.in_code == Some(false)
                || code.bodies(function).any(|index| code.functions[index].has_lines())
        };
        cost.or_else(|| is_known().then(Cost::default)).map(|cost| share(cost, self.costs.time.total.value))
    }

    fn of_call(&self, function: Name, callee: Name, at: Place<&str>, is_inlined: bool) -> Option<Cost> {
        let code = self.code;
        let frames: Vec<_> = code.frames_at(function, callee, at).collect();
        let inlined = self
            .within(&frames, |body, span, frame| body.frames(span.within).any(|(index, _)| index == frame));
        if is_inlined {
            return inlined;
        }
        let cost_of = |calls: &mut dyn Iterator<Item = Item>| {
            let own = calls.filter(|&call| code.is_call_in(function, call));
            own.map(|call| self.costs.calls.get(call)).reduce(|a, b| [a, b].into_iter().sum())
        };
        if let Some(here) = cost_of(&mut code.calls_to_at(callee, at)) {
            return Some([here].into_iter().chain(inlined).sum());
        }
        // Calls that were merged into one have no line, and this site may be one of them.
        let mut merged =
            code.calls_to(callee).into_iter().filter(|&call| at.line == 0 || code.call(call).at.line == 0);
        cost_of(&mut merged).map(|cost| Cost::estimate(cost.all)).or(inlined)
    }

    /// With what is left of its body outside it, up to the line `last`: its first iterations, or its remainder.
    fn of_loop(&self, function: Name, at: Place<&str>, last: u32) -> Option<Cost> {
        let loops: Vec<_> = self.code.loops_at(function, at).into_iter().map(|(item, _)| item).collect();
        let is_in_body = |place: Place<&str>| {
            place.line > at.line
                && place.line <= last
                && is_at(place, Place { line: place.line, column: 0, ..at })
        };
        let holds = |body: &Body, span: &Span, each: u32| {
            let mut places =
                body.frames(span.within).map(|(_, frame)| frame.at.borrowed()).chain([body.place_of(span)]);
            body.nest(span.in_loop).any(|index| index == each)
                || span.in_loop == body.loops[each as usize].within && places.any(is_in_body)
        };
        self.within(&loops, holds).or_else(|| self.of_line(function, at))
    }

    /// For a site of which only its line is known.
    fn of_line(&self, function: Name, at: Place<&str>) -> Option<Cost> {
        let functions: Vec<_> = self.code.code_at(function, at).map(|(index, _)| (index, 0)).collect();
        self.within(&functions, |body, span, _| is_on_line(body, span, at))
            .map(|cost| Cost::estimate(cost.all))
    }

    /// A block that was vectorised has its store on the site's line, and its other vector instructions close by.
    fn of_vectors(&self, function: Name, at: Place<&str>) -> Option<Cost> {
        let (mut cost, loops) = (None::<Cost>, self.code.loops_at(function, at));
        for index in BTreeSet::from_iter(self.code.code_at(function, at).map(|(index, _)| index)) {
            let (whole, body) = (&self.code.functions[index], &self.code.functions[index].body);
            // A loop that starts on that line comes after it.
            let is_own = |span: &Span| {
                is_on_line(body, span, at)
                    && loops
                        .iter()
                        .all(|&((host, entry), _)| host != index || span.in_loop != Some(entry as u32))
            };
            let parts: Vec<_> = (0..body.spans.len())
                .filter(|&span| body.spans[span].has_vectors || is_own(&body.spans[span]))
                .collect();
            let is_next = |&a: &usize, &b: &usize| {
                let gap = u64::from(body.spans[b].offset.saturating_sub(body.spans[a].offset))
                    .saturating_sub(whole.span_bytes(a));
                body.spans[a].in_loop == body.spans[b].in_loop && gap <= LONGEST_GAP
            };
            let blocks =
                parts.chunk_by(is_next).filter(|block| block.iter().any(|&span| is_own(&body.spans[span])));
            blocks
                .flatten()
                .for_each(|&span| *cost.get_or_insert_default() += self.costs.spans.get((index, span)));
        }
        cost.map(|cost| Cost::estimate(cost.all))
    }

    /// The cost of the spans that `holds` finds in one of `items`, and of the calls that they make.
    fn within(&self, items: &[Item], holds: impl Fn(&Body, &Span, u32) -> bool) -> Option<Cost> {
        let mut items = items.to_vec();
        items.sort_unstable();
        items.dedup();
        let of_function = |items: &[Item]| {
            let (index, body) = (items[0].0, &self.code.functions[items[0].0].body);
            let is_held =
                |span: usize| items.iter().any(|&(_, entry)| holds(body, &body.spans[span], entry as u32));
            let spans = self.costs.spans.of(index).filter(|&(span, _)| is_held(span));
            let calls = self
                .costs
                .calls
                .of(index)
                .filter(|&(call, _)| body.span_at(body.calls[call].offset).is_some_and(is_held));
            spans.chain(calls).map(|(_, cost)| cost).sum::<Cost>()
        };
        (!items.is_empty()).then(|| items.chunk_by(|a, b| a.0 == b.0).map(of_function).sum())
    }
}

/// Under recursion, time is counted at each level, and may add up to more than the whole.
fn share(cost: Cost, total: f64) -> Share {
    let part = cost.all / total;
    Share {
        part: part.min(1.0) as f32,
        is_estimate: cost.estimated > TOLERANCE * cost.all || part > 1.0 + TOLERANCE,
    }
}

fn is_on_line(body: &Body, span: &Span, at: Place<&str>) -> bool {
    let mut places =
        body.frames(span.within).map(|(_, frame)| frame.at.borrowed()).chain([body.place_of(span)]);
    places.any(|place| is_at(place, Place { column: 0, ..at }))
}
