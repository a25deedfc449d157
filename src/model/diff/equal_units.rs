//! The units that a diff need not read, because their digests say that all their sites are the same.

use rustc_hash::FxHashMap;

use super::walk::{Pair, Steps};
use crate::FileError;
use crate::data::UnitId;
use crate::model::view::View;
use crate::sites::Both;
use crate::store::Source;

/// Takes those units out of `steps`, and returns how many of their sites the view takes.
pub(super) fn remove(
    sources: Both<&Source>,
    view: &View,
    steps: &mut Steps<Pair>,
) -> Result<usize, FileError> {
    let mut units = Both::<FxHashMap<UnitId, (u64, u64)>>::default();
    if view.filter.needs_places() {
        return Ok(0);
    }
    for (source, units) in sources.into_iter().zip(&mut units) {
        source.each_summary(|summary| {
            let mut selection = view.on(&summary.decisions);
            for (verdict, count) in &summary.verdicts {
                let Some(&digest) = summary.digests.get(&verdict.unit) else { continue };
                let taken = &mut units.entry(verdict.unit).or_insert((digest, 0)).1;
                *taken = taken.saturating_add(if selection.takes_verdict(verdict) { *count } else { 0 });
            }
            Ok::<_, FileError>(())
        })?;
    }
    let mut taken = 0_usize;
    steps.retain(|batches, pairs| {
        pairs.retain(|pair| {
            // A filter may take a unit on one side only, by its compiler or its name.
            let [old, new] =
                [0, 1].map(|side| units[side].get(pair[side].first()?).filter(|_| pair[side].len() == 1));
            let equal = old.filter(|_| old == new && batches.iter().all(|batches| batches.len() == 1));
            equal.inspect(|(_, count)| taken = taken.saturating_add(*count as usize)).is_none()
        });
        !pairs.is_empty()
    });
    Ok(taken)
}
