//! Walking two runs side by side. Both store their units in order of name, so each unit is read about once.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::FileError;
use crate::data::{Batch, Filter, UnitId};
use crate::sites::{Both, UnitPairs};
use crate::store::{Question, Source};

/// The units of both runs that are each other's counterpart.
pub(super) type Pair = Both<Vec<UnitId>>;

/// What is to be compared, by the batches of each side that it needs.
pub(super) type Steps<T> = BTreeMap<Both<Vec<usize>>, Vec<T>>;

/// Calls `visit` with a batch for each side, and with what is to be compared in those. Of a stored run it reads
/// little more than the units that `units_of` names.
pub(super) fn walk<T>(
    sources: Both<&Source>,
    questions: Both<Question>,
    steps: Steps<T>,
    units_of: impl Fn(&T) -> Pair,
    mut visit: impl FnMut(Both<&Batch>, &[T]),
) -> Result<(), FileError> {
    if steps.is_empty() {
        return Ok(());
    }
    let all = [Filter::default()];
    let reader = |side: usize| sources[side].reader(&[questions[side], Question::Functions], &all);
    let (mut old, mut new) = (reader(0)?, reader(1)?);
    for (batches, entries) in steps {
        let units = [0, 1].map(|side| {
            Vec::from_iter(entries.iter().flat_map(|it| std::mem::take(&mut units_of(it)[side])))
        });
        let (old, new) =
            rayon::join(|| old.load_units(&batches[0], &units[0]), || new.load_units(&batches[1], &units[1]));
        visit([&*old?, &*new?], &entries);
    }
    Ok(())
}

/// Each entry needs one unit of each side.
pub(super) fn of_some<T>(
    sources: Both<&Source>,
    entries: impl Iterator<Item = (Both<UnitId>, T)>,
) -> Steps<T> {
    let (batches, mut steps, mut entries) =
        (sources.map(Source::batches), Steps::new(), Vec::from_iter(entries));
    entries.sort_by_key(|(units, _)| *units);
    for (units, entry) in entries {
        let holding = |side: usize| {
            (0..batches[side].len()).filter(|&batch| batches[side][batch].contains(&units[side])).collect()
        };
        steps.entry([0, 1].map(holding)).or_default().push(entry);
    }
    steps
}

pub(super) fn of_all(sources: Both<&Source>, units: &UnitPairs) -> Steps<Pair> {
    let mut pairs = FxHashMap::<usize, (Both<Vec<usize>>, Pair)>::default();
    for (side, source) in sources.into_iter().enumerate() {
        for (batch, listed) in source.batches().into_iter().enumerate() {
            for unit in listed {
                let (batches, pair) = pairs.entry(units.number(side, unit)).or_default();
                batches[side].extend((batches[side].last() != Some(&batch)).then_some(batch));
                pair[side].push(unit);
            }
        }
    }
    let mut steps = BTreeMap::<_, Vec<_>>::new();
    for (batches, mut pair) in pairs.into_values() {
        for units in &mut pair {
            units.sort_unstable();
            units.dedup();
        }
        steps.entry(batches).or_default().push(pair);
    }
    steps
}
