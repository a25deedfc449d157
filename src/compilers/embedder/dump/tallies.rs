//! What the lines `count` and `samples` say of single units and functions. The totals are made to cover them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::data::tally::{Tallied, Tally};
use crate::data::{Batch, KindId, Sym, UnitId};
use crate::{Count, CountError, Distribution};

/// The last line of each stands.
#[derive(Default)]
pub(super) struct Tallies {
    pub(super) counts: IndexMap<(UnitId, Sym, KindId), u64, FxBuildHasher>,
    pub(super) samples: IndexMap<(UnitId, Sym, String, String), Distribution, FxBuildHasher>,
}

impl Tallies {
    /// `decided` are the decisions that stand, which the counts include. `run` has the totals that the dump gave.
    pub(super) fn add_to(
        self,
        run: &mut Batch,
        mut decided: FxHashMap<(UnitId, KindId), u64>,
    ) -> Result<(), CountError> {
        let (mut listed, mut left) = (vec![0_u128; run.counters.len()], vec![0_u128; run.counters.len()]);
        self.counts.iter().for_each(|(key, &count)| listed[key.2.index()] += u128::from(count));
        decided.iter().for_each(|(key, &count)| left[key.1.index()] += u128::from(count));
        for ((total, listed), left) in run.counters.values_mut().zip(listed).zip(&mut left) {
            *total = (*total).max(Count::from_u128(listed.max(*left)));
            *left = total.to_u128() - *left;
        }
        for ((unit, function, kind), count) in self.counts {
            let known = decided.entry((unit, kind)).or_default();
            let overlap = count.min(*known);
            *known -= overlap;
            // A decision may name another unit than the one that it was counted in.
            let rest = u128::from(count - overlap).min(left[kind.index()]);
            left[kind.index()] -= rest;
            if rest > 0 || run[kind].better.is_some() {
                run.tallies.push(Tally { unit, function, value: Tallied::Count(kind, rest as u64) });
            }
        }
        let given =
            Vec::from_iter(run.distributions.iter().map(|(_, it)| (it.pass.clone(), it.kind.clone())));
        for ((unit, function, pass, kind), samples) in
            self.samples.into_iter().filter(|(_, it)| it.count() > 0)
        {
            if !given.contains(&(pass, kind)) {
                let origin = run.units[unit.index()].0;
                run.add_distribution(origin, samples.clone())?;
            }
            run.tallies.push(Tally { unit, function, value: Tallied::Samples(samples.into()) });
        }
        Ok(())
    }
}
