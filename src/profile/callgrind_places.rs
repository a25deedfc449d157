//! Which span or call of a function a position in callgrind's output stands for.

use rustc_hash::FxHashMap;

use super::callgrind_text as text;
use super::callgrind_text::{Position, Profile};
use super::costs::{Cost, Costs};
use crate::data::function::Function;
use crate::names::symbol::{bare, base_name, original};

/// How much more often code in a loop is taken to run than the code around the loop.
const ROUNDS: f64 = 32.0;

/// A demangler writes `f() [clone .isra.0] [clone .cold]`, and leaves out Rust's `.llvm.123`.
pub(super) fn key(name: &str) -> String {
    let (name, suffix) = match name.split_once(" [clone ") {
        Some((name, clones)) => (name, clones.replace(" [clone ", "").replace(']', "")),
        None => (name, name.strip_prefix(original(name)).unwrap_or_default().to_owned()),
    };
    bare(name) + crate::names::symbol::without_link_suffix(&suffix)
}

/// The address that the function starts at, if the profile has addresses. That is its lowest, unless counting
/// began in the middle of it, and then the lines do not fit.
pub(super) fn start(measured: &text::Costs, function: &Function) -> Option<u64> {
    let start = measured.own.keys().map(|at| at.address).min()??;
    let fits = |at: &&Position| {
        let span = offset(at, Some(start))
            .filter(|&offset| u64::from(offset) < function.bytes)
            .and_then(|offset| function.body.span_at(offset));
        span.map(|span| function.body.spans[span].line)
            .is_some_and(|line| line == at.line || line == 0 || at.line == 0)
    };
    (10 * measured.own.keys().filter(fits).count() >= 9 * measured.own.len()).then_some(start)
}

fn offset(at: &Position, start: Option<u64>) -> Option<u32> {
    at.address?.checked_sub(start?)?.try_into().ok()
}

/// Without addresses, a line's cost is spread over its code by size, which is a guess once that lies in several
/// frames or loops. `ways` functions share the cost.
pub(super) fn add_own(
    profile: &Profile,
    measured: &text::Costs,
    index: usize,
    ways: usize,
    costs: &mut Costs,
) {
    let function = costs.function(index);
    let (body, start) = (&function.body, start(measured, function));
    let mut by_line = FxHashMap::<_, Vec<usize>>::default();
    for (entry, span) in body.spans.iter().enumerate() {
        by_line.entry((base_name(body.place_of(span).file), span.line)).or_default().push(entry);
    }
    let everywhere: Vec<_> = (0..body.spans.len()).collect();
    for (at, &cost) in &measured.own {
        let cost = Cost::measured(cost).part(ways);
        costs.own[index] += cost;
        costs.spent[index].by_offset.extend(offset(at, start).map(|offset| (offset, cost.all)));
        if let Some(span) = offset(at, start).and_then(|offset| body.span_at(offset)) {
            costs.spans.add((index, span), cost);
            continue;
        }
        let entries = by_line.get(&(base_name(&profile.names[at.file]), at.line)).unwrap_or(&everywhere);
        let home = |&entry: &usize| (body.spans[entry].within, body.spans[entry].in_loop);
        let is_certain =
            cost.estimated == 0.0 && entries.iter().all(|entry| home(entry) == home(&entries[0]));
        let depth = |entry: usize| body.nest(body.spans[entry].in_loop).take(16).count() as i32;
        let weight = |&entry: &usize| function.span_bytes(entry) as f64 * ROUNDS.powi(depth(entry));
        let all: f64 = entries.iter().map(weight).sum();
        for entry in entries.iter().filter(|_| all > 0.0) {
            let part = cost.all * weight(entry) / all;
            costs
                .spans
                .add((index, *entry), if is_certain { Cost::measured(part) } else { Cost::estimate(part) });
        }
    }
}

/// The calls of `function` that a call in the profile may be: the one at its address, or else those of its callee
/// on its line, or the indirect ones there, or those on any line.
pub(super) fn calls(
    profile: &Profile,
    call: &text::Call,
    function: &Function,
    start: Option<u64>,
) -> Vec<usize> {
    const LONGEST_CALL: u32 = 8;
    let calls = &function.body.calls;
    if let Some(offset) = offset(&call.at, start) {
        let entry = calls.partition_point(|call| call.offset < offset);
        return Vec::from_iter(
            calls.get(entry).filter(|call| call.offset - offset < LONGEST_CALL).map(|_| entry),
        );
    }
    let wanted = key(&profile.names[call.callee]);
    let is_callee = |entry: usize| calls[entry].callee.as_deref().is_some_and(|callee| key(callee) == wanted);
    let is_on_line = |entry: usize| calls[entry].at.line == call.at.line;
    let tests: [&dyn Fn(usize) -> bool; 4] = [
        &|entry| is_on_line(entry) && is_callee(entry),
        // A library's function may have other names, and choose among several bodies.
        &|entry| {
            is_on_line(entry) && calls[entry].callee.as_deref().is_none_or(|callee| wanted.contains(callee))
        },
        &is_callee,
        &|entry| calls[entry].callee.is_none(),
    ];
    let passing =
        |test: &&dyn Fn(usize) -> bool| (0..calls.len()).filter(|&entry| test(entry)).collect::<Vec<_>>();
    tests.iter().map(passing).find(|entries| !entries.is_empty()).unwrap_or_default()
}
