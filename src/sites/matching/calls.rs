//! The calls of an old and a new build side by side, in the new compiler's spelling.
//!
//! Compilers differ in columns and in symbols, so calls are compared by their stable names and their lines.

use rustc_hash::FxHashMap;

use super::pairing::Both;
use crate::compilers::replay::{Call, Frame, Text};
use crate::names::symbol;

pub(crate) struct Paired {
    pub(crate) call: Call,
    /// Whether each build inlined it. `None` if it did not come up there.
    pub(crate) verdicts: Both<Option<bool>>,
}

/// The stable name of each symbol.
type Names<'c> = FxHashMap<&'c str, String>;

/// One build's calls.
struct Side<'c> {
    names: &'c Names<'c>,
    by_lines: FxHashMap<(Both<&'c str>, Vec<u32>), Vec<&'c Call>>,
    by_place: FxHashMap<(Both<&'c str>, &'c str, u32), Vec<&'c Call>>,
}

impl Paired {
    pub(crate) fn is_changed(&self) -> bool {
        matches!(self.verdicts, [Some(old), Some(new)] if old != new)
    }
}

pub(crate) fn pair(old: &[Call], new: &[Call]) -> Vec<Paired> {
    let mut names = Names::default();
    for symbol in old.iter().chain(new).flat_map(symbols).filter(|_| !new.is_empty()) {
        names.entry(symbol).or_insert_with(|| symbol::stable(symbol).into_owned());
    }
    let (before, after) = (Side::new(old, &names), Side::new(new, &names));
    let mut paired = Vec::new();
    for call in new {
        let was = before.verdict(call, &after).or_else(|| before.refusal(call).map(|_| false));
        paired.push(Paired { call: call.clone(), verdicts: [was, Some(call.is_inlined)] });
    }

    // Instances of a Rust function share a stable name, and then none of them is known to be meant.
    let mut spellings = FxHashMap::<&str, Option<&Text>>::default();
    for symbol in new.iter().flat_map(symbols) {
        let known = spellings.entry(after.name(symbol)).or_insert(Some(symbol));
        *known = known.filter(|&known| known == symbol);
    }
    let respell =
        |symbol: &Text| spellings.get(before.name(symbol)).copied().flatten().unwrap_or(symbol).clone();
    for call in old.iter().filter(|call| after.verdict(call, &before).is_none()) {
        let frames =
            call.frames.iter().map(|frame| Frame { function: respell(&frame.function), ..frame.clone() });
        let refusal = after.refusal(call);
        let (caller, callee, at) = match refusal {
            Some(refused) => (refused.caller.clone(), refused.callee.clone(), refused.at.clone()),
            None => (respell(&call.caller), respell(&call.callee), call.at.clone()),
        };
        let verdicts = [Some(call.is_inlined), refusal.map(|_| false)];
        paired
            .push(Paired { call: Call { caller, callee, at, frames: frames.collect(), ..*call }, verdicts });
    }
    paired
}

fn symbols(call: &Call) -> impl Iterator<Item = &Text> {
    call.frames.iter().map(|frame| &frame.function).chain([&call.caller, &call.callee])
}

impl<'c> Side<'c> {
    fn new(calls: &'c [Call], names: &'c Names<'c>) -> Self {
        let mut side = Self { names, by_lines: FxHashMap::default(), by_place: FxHashMap::default() };
        for call in calls {
            let (lines, place) = (side.lines(call), side.place(call));
            side.by_place.entry(place).or_default().push(call);
            if !call.frames.is_empty() {
                side.by_lines.entry(lines).or_default().push(call);
            }
        }
        side.by_lines.values_mut().for_each(|calls| calls.sort_by_key(|call| call.columns()));
        side
    }

    /// What this side decided about a call of the `other`.
    fn verdict(&self, call: &'c Call, other: &Self) -> Option<bool> {
        let key = self.lines(call);
        let (ours, theirs) = (self.by_lines.get(&key)?, other.by_lines.get(&key)?);
        let alike: Vec<_> = ours.iter().copied().filter(|our| our.columns() == call.columns()).collect();
        if !alike.is_empty() {
            let same = alike.iter().find(|our| our.site() == call.site());
            return same.map(|our| our.is_inlined).or_else(|| unanimous(&alike));
        }
        let moved = |calls: &[&'c Call], others: &[&Call]| -> Vec<_> {
            calls
                .iter()
                .copied()
                .filter(|call| others.iter().all(|other| other.columns() != call.columns()))
                .collect()
        };
        let (ours, theirs) = (moved(ours, theirs), moved(theirs, ours));
        let rank =
            theirs.iter().position(|their| std::ptr::eq(*their, call)).filter(|_| ours.len() == theirs.len());
        rank.map(|rank| ours[rank].is_inlined).or_else(|| unanimous(&ours))
    }

    /// A refusal on the call's line, if this side inlined no such call there.
    fn refusal(&self, call: &'c Call) -> Option<&'c Call> {
        let calls = self.by_place.get(&self.place(call)).filter(|calls| unanimous(calls) == Some(false))?;
        calls.iter().min_by_key(|our| our.at.column.abs_diff(call.at.column)).copied()
    }

    fn name(&self, symbol: &'c str) -> &'c str {
        self.names.get(symbol).map_or(symbol, String::as_str)
    }

    fn lines(&self, call: &'c Call) -> (Both<&'c str>, Vec<u32>) {
        (
            [self.name(&call.caller), self.name(&call.callee)],
            call.frames.iter().map(|frame| frame.line).collect(),
        )
    }

    fn place(&self, call: &'c Call) -> (Both<&'c str>, &'c str, u32) {
        ([self.name(&call.caller), self.name(&call.callee)], symbol::base_name(&call.at.file), call.at.line)
    }
}

fn unanimous(calls: &[&Call]) -> Option<bool> {
    let first = calls.first()?.is_inlined;
    calls.iter().all(|call| call.is_inlined == first).then_some(first)
}
