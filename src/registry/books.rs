//! All that one ledger has counted: tallies, samples and refusals. Its lock is the ledger's.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, mem, ptr};

use parking_lot::Mutex;

use super::tally::Tally;
use super::{Counter, Distribution, Group, Kind, Merge, Samples, Snapshot};
use crate::Count;

/// Samples that one thread adds to, so its lock is contended only by a snapshot.
pub(super) type Pool = Arc<Mutex<Samples>>;

#[derive(Default)]
pub(crate) struct Books {
    tallies: Vec<(&'static Group, Tally)>,
    pools: Vec<(&'static Kind, Pool)>,
    refusals: Vec<(&'static Kind, u64)>,
    /// What each function's measures got, by function, pass and kind. The tallies have it too.
    figures: BTreeMap<(Arc<str>, &'static str, &'static str), u64>,
    /// What was counted in a unit is in its books and not in these. Only a dump has counts kept apart so.
    units: BTreeMap<Arc<str>, Books>,
}

/// What was counted in one unit. Without a name, only its figures are of use.
pub(crate) struct UnitCounts {
    pub(crate) name: Option<Arc<str>>,
    pub(crate) snapshot: Snapshot,
    pub(crate) figures: BTreeMap<(Arc<str>, &'static str, &'static str), u64>,
}

/// Whether reading leaves the counts where they are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Transfer {
    Copy,
    Move,
}

/// Two declarations give one name different meanings.
#[derive(Debug)]
pub(crate) struct Clash {
    kind: &'static Kind,
    sources: [&'static str; 2],
}

impl Books {
    pub(super) fn of(&mut self, unit: Option<&Arc<str>>) -> &mut Self {
        match unit {
            Some(unit) => self.units.entry(unit.clone()).or_default(),
            None => self,
        }
    }

    pub(super) fn measure(&mut self, function: Arc<str>, kind: &Kind, amount: u64) {
        let figure = self.figures.entry((function, kind.pass, kind.name)).or_default();
        *figure = figure.saturating_add(amount);
    }

    pub(crate) fn into_units(mut self) -> Result<Vec<UnitCounts>, Clash> {
        let outside =
            UnitCounts { name: None, snapshot: Snapshot::default(), figures: mem::take(&mut self.figures) };
        let of_unit = |(name, mut books): (_, Self)| {
            Ok(UnitCounts { name: Some(name), snapshot: books.snapshot()?, figures: books.figures })
        };
        self.units.into_iter().map(of_unit).chain([Ok(outside)]).collect()
    }

    /// From here on, snapshots list the group.
    pub(super) fn tally(&mut self, group: &'static Group) -> &mut Tally {
        entry(&mut self.tallies, group, || Tally::new(group.kinds().len()))
    }

    /// A pool that no other thread adds to.
    pub(super) fn lease_pool(&mut self, group: &'static Group, kind: &'static Kind) -> Pool {
        self.tally(group);
        let free =
            self.pools.iter().find(|(known, pool)| ptr::eq(*known, kind) && Arc::strong_count(pool) == 1);
        free.map(|(_, pool)| pool.clone()).unwrap_or_else(|| {
            let pool = Pool::default();
            self.pools.push((kind, pool.clone()));
            pool
        })
    }

    pub(super) fn refuse(&mut self, kind: &'static Kind, chances: u64) {
        *entry(&mut self.refusals, kind, || 0) += chances;
    }

    /// Adds the counts of `other`, whose threads may go on counting.
    pub(super) fn absorb(&mut self, other: &mut Self, transfer: Transfer) {
        self.absorb_own(other, transfer);
        for (unit, books) in &mut other.units {
            self.of(Some(unit)).absorb_own(books, transfer);
        }
    }

    fn absorb_own(&mut self, other: &mut Self, transfer: Transfer) {
        for (key, amount) in transfer.read(&mut other.figures) {
            let figure = self.figures.entry(key).or_default();
            *figure = figure.saturating_add(amount);
        }
        for (group, tally) in &mut other.tallies {
            let target = self.tally(group);
            for (index, (kind, count)) in group.kinds().iter().zip(tally.totals()).enumerate() {
                match kind.merge {
                    Merge::Sum => target.add(index, transfer.read(count)),
                    Merge::Max => target.raise(index, transfer.read(count)),
                }
            }
        }
        for (kind, pool) in &other.pools {
            let samples = transfer.read(&mut *pool.lock());
            entry(&mut self.pools, kind, Pool::default).lock().merge(&samples);
        }
        for (kind, chances) in transfer.read(&mut other.refusals) {
            self.refuse(kind, chances);
        }
    }

    /// Equal declarations of one name become one row.
    pub(crate) fn snapshot(&mut self) -> Result<Snapshot, Clash> {
        if !self.units.is_empty() {
            let mut all = Self::default();
            all.absorb_own(self, Transfer::Copy);
            self.units.values_mut().for_each(|books| all.absorb_own(books, Transfer::Copy));
            return all.snapshot();
        }
        for group in Group::all().iter().filter(|group| group.always_listed) {
            self.tally(group);
        }
        let mut rows = Vec::new();
        for (group, tally) in &mut self.tallies {
            let counts = group.kinds().iter().zip(tally.totals());
            rows.extend(counts.map(|(kind, count)| (kind, *count, group.source)));
        }
        rows.sort_by_key(|&(kind, _, source)| (kind.pass, kind.name, source));

        let (mut counters, mut distributions) = (Vec::new(), Vec::new());
        for namesakes in rows.chunk_by(|a, b| is_named_alike(a.0, b.0)) {
            let (kind, _, source) = namesakes[0];
            if let Some(other) = namesakes.iter().find(|other| !other.0.means_the_same_as(kind)) {
                return Err(Clash { kind, sources: [source, other.2] });
            }
            if kind.is_distribution() {
                distributions.push(Distribution::of(kind, self.samples_of(kind)));
            } else {
                let count = namesakes.iter().fold(Count::ZERO, |total, &(_, count, _)| match kind.merge {
                    Merge::Sum => total.checked_add(count).unwrap_or(Count::MAX),
                    Merge::Max => total.max(count),
                });
                counters.push(Counter::of(kind, count));
            }
            let refusals = self.refusals.iter().filter(|(known, _)| is_named_alike(known, kind));
            let refused = refusals.map(|&(_, chances)| chances).reduce(u64::saturating_add);
            counters.extend(refused.map(|chances| Counter::of_refusals(kind, chances.into())));
        }
        Ok(Snapshot::from_counters(counters).with_distributions(distributions))
    }

    fn samples_of(&self, kind: &Kind) -> Samples {
        let mut all = Samples::default();
        for (_, pool) in self.pools.iter().filter(|(known, _)| is_named_alike(known, kind)) {
            all.merge(&pool.lock());
        }
        all
    }
}

impl Transfer {
    fn read<T: Clone + Default>(self, value: &mut T) -> T {
        if self == Self::Move { mem::take(value) } else { value.clone() }
    }
}

impl fmt::Display for Clash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Kind { pass, name, .. }, [first, second]) = (self.kind, self.sources);
        write!(f, "the kind {pass}.{name} is declared twice, at {first} and at {second}, ")?;
        write!(f, "with different tags: rename one")
    }
}

fn is_named_alike(a: &Kind, b: &Kind) -> bool {
    (a.pass, a.name) == (b.pass, b.name)
}

/// The lists are short, and their keys are statics: a search by address is all it takes.
fn entry<'a, K, V>(
    list: &'a mut Vec<(&'static K, V)>,
    key: &'static K,
    new: impl FnOnce() -> V,
) -> &'a mut V {
    let at = list.iter().position(|(known, _)| ptr::eq(*known, key)).unwrap_or_else(|| {
        list.push((key, new()));
        list.len() - 1
    });
    &mut list[at].1
}
