//! The share of a function, a call or a loop, from the costs of the code that stands for it.

use super::costs::{Cost, Costs};
use crate::data::function::{Body, Span};
use crate::data::{Place, Share, Site, Strings};
use crate::machine::{Item, Lookup, Name, is_at};

/// A share counts as measured while no more than this part of it is estimated.
const TOLERANCE: f64 = 0.05;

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
        (!costs.differing.contains(&index)).then(|| share(cost, costs.total))
    }

    /// None where the code that stands for the site is not known.
    pub(super) fn of_site(&self, site: &Site, strings: &Strings) -> Option<Share> {
        let (code, function, at) = (self.code, Name::of_function(site, strings), strings.place(site.key.at));
        if !self.costs.differing.is_empty()
            && code.bodies(function).any(|index| self.costs.differing.contains(&index))
        {
            return None;
        }
        let cost = match site.key.is_call() {
            _ if site.is_gone() => None,
            true => self.of_call(function, Name::of_callee(site, strings), at, site.is_accepted),
            false => self.of_loop(function, at),
        };
        // A function that is there, without code for the site, spends no time on it.
        let is_known = || {
            site.in_code == Some(false)
                || code.bodies(function).any(|index| code.functions[index].has_lines())
        };
        cost.or_else(|| is_known().then(Cost::default)).map(|cost| share(cost, self.costs.total))
    }

    fn of_call(&self, function: Name, callee: Name, at: Place<&str>, is_inlined: bool) -> Option<Cost> {
        let code = self.code;
        let frames: Vec<_> = code.frames_at(function, callee, at).collect();
        let inlined = self
            .within(&frames, |body, span, frame| body.frames(span.within).any(|(index, _)| index == frame));
        if is_inlined {
            return inlined;
        }
        let (mut here, mut merged) = (None::<Cost>, None::<Cost>);
        for call in code.calls_to(callee) {
            let place = code.call(call).at.borrowed();
            // Calls that were merged into one have no line, and this site may be one of them.
            let sum = match is_at(place, at) {
                true => &mut here,
                false if place.line == 0 || at.line == 0 => &mut merged,
                false => continue,
            };
            if code.is_call_in(function, call) {
                *sum.get_or_insert_default() += self.costs.calls.get(call);
            }
        }
        match (here, merged) {
            (Some(here), _) => Some([here].into_iter().chain(inlined).sum()),
            (None, Some(merged)) => Some(Cost::estimate(merged.all)),
            (None, None) => inlined,
        }
    }

    fn of_loop(&self, function: Name, at: Place<&str>) -> Option<Cost> {
        let loops: Vec<_> = self.code.loops_at(function, at).into_iter().map(|(item, _)| item).collect();
        self.within(&loops, |body, span, each| body.nest(span.in_loop).any(|index| index == each)).or_else(
            || {
                // It is not a loop in the code, so its first line is all that is known of it.
                let functions: Vec<_> =
                    self.code.code_at(function, at).map(|(index, _)| (index, 0)).collect();
                let is_on_line = |place: Place<&str>| is_at(place, Place { column: 0, ..at });
                let cost = self.within(&functions, |body, span, _| {
                    is_on_line(body.place_of(span))
                        || body.frames(span.within).any(|(_, frame)| is_on_line(frame.at.borrowed()))
                });
                cost.map(|cost| Cost::estimate(cost.all))
            },
        )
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
