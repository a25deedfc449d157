//! Walking two runs side by side. Both store their units in order of name, so each batch is read about once.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::FileError;
use crate::data::{Batch, Filter, UnitId};
use crate::sites::{Both, UnitPairs};
use crate::store::{BatchReader, Question, Source};

/// The units of both runs that are each other's counterpart.
pub(super) type Pair = Both<Vec<UnitId>>;

/// One side, with the batches that it read last.
struct Side<'s> {
    reader: BatchReader<'s>,
    held: Option<(Vec<usize>, Arc<Batch>)>,
}

/// What is to be compared, by the batches of each side that it needs.
type Steps<T> = BTreeMap<Both<Vec<usize>>, Vec<T>>;

/// Calls `visit` with a batch for each side, and with what is to be compared in those.
pub(super) fn walk<T>(
    sources: Both<&Source>,
    questions: Both<Question>,
    steps: Steps<T>,
    mut visit: impl FnMut(Both<&Batch>, &[T]),
) -> Result<(), FileError> {
    if steps.is_empty() {
        return Ok(());
    }
    let all = [Filter::default()];
    let side = |index: usize| {
        sources[index]
            .reader(&[questions[index], Question::Functions], &all)
            .map(|reader| Side { reader, held: None })
    };
    let (mut old, mut new) = (side(0)?, side(1)?);
    for ([in_old, in_new], pairs) in steps {
        let (old, new) = rayon::join(|| old.load(in_old), || new.load(in_new));
        visit([&*old?, &*new?], &pairs);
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

impl Side<'_> {
    fn load(&mut self, batches: Vec<usize>) -> Result<Arc<Batch>, FileError> {
        let run = match self.held.take().filter(|(held, _)| *held == batches) {
            Some((_, run)) => run,
            None => self.reader.load(&batches)?,
        };
        self.held = Some((batches, run.clone()));
        Ok(run)
    }
}
