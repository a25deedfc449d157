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

/// Calls `visit` with a run for each side, and the pairs of units that are whole in those.
pub(super) fn walk(
    sources: Both<&Source>,
    questions: Both<Question>,
    units: &UnitPairs,
    mut visit: impl FnMut(Both<&Batch>, &[Pair]),
) -> Result<(), FileError> {
    let all = [Filter::default()];
    let side = |index: usize| {
        sources[index]
            .reader(&[questions[index], Question::Functions], &all)
            .map(|reader| Side { reader, held: None })
    };
    let (mut old, mut new) = (side(0)?, side(1)?);
    for ([in_old, in_new], pairs) in steps(sources, units) {
        let (old, new) = rayon::join(|| old.load(in_old), || new.load(in_new));
        visit([&*old?, &*new?], &pairs);
    }
    Ok(())
}

/// The pairs of units, by the batches that hold them.
fn steps(sources: Both<&Source>, units: &UnitPairs) -> BTreeMap<Both<Vec<usize>>, Vec<Pair>> {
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
