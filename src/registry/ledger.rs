//! The counts of one scope, or of the whole process, behind one lock.

use std::ptr;
use std::sync::Arc;

use once_cell::sync::Lazy;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};

use super::tally::Tally;
use super::{Counter, Decision, Group, Merge, Snapshot};
use crate::Count;

pub(super) static GLOBAL: Lazy<Arc<Ledger>> = Lazy::new(Arc::default);

#[derive(Default)]
pub(super) struct Ledger {
    tallies: Mutex<Vec<(&'static Group, Tally)>>,
    /// Present if someone collects decisions.
    pub(super) decisions: Option<Mutex<Vec<Decision>>>,
}

impl Ledger {
    pub(super) fn collecting() -> Self {
        Self { decisions: Some(Mutex::default()), ..Self::default() }
    }

    /// Locks the ledger. From here on its snapshots list the group.
    pub(super) fn tally(&self, group: &'static Group) -> MappedMutexGuard<'_, Tally> {
        MutexGuard::map(self.tallies.lock(), |tallies| tally_of(tallies, group))
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        self.read(|count| *count)
    }

    pub(super) fn reset(&self) -> Snapshot {
        self.read(std::mem::take)
    }

    /// Moves all counts to `other`, in one step for those who read it.
    pub(super) fn drain_into(&self, other: &Self) {
        let drained = std::mem::take(&mut *self.tallies.lock());
        let mut tallies = other.tallies.lock();
        for (group, mut tally) in drained {
            let target = tally_of(&mut tallies, group);
            for (index, (kind, &mut count)) in group.kinds().iter().zip(tally.totals()).enumerate() {
                match kind.merge {
                    Merge::Sum => target.add(index, count),
                    Merge::Max => target.raise(index, count),
                }
            }
        }
    }

    fn read(&self, value: fn(&mut Count) -> Count) -> Snapshot {
        let mut rows = Vec::new();
        let mut tallies = self.tallies.lock();
        for group in Group::all().iter().filter(|group| group.always_listed) {
            tally_of(&mut tallies, group);
        }
        for (group, tally) in tallies.iter_mut() {
            let counts = group.kinds().iter().zip(tally.totals());
            rows.extend(counts.map(|(kind, count)| (kind, value(count), group.source)));
        }
        drop(tallies);

        rows.sort_by_key(|&(kind, _, source)| (kind.pass, kind.name, source));
        for ((kind, _, first), (next, _, second)) in rows.iter().zip(rows.iter().skip(1)) {
            assert!(
                (kind.pass, kind.name) != (next.pass, next.name),
                "optstat: the kind {}.{} is declared twice, at {first} and at {second}: rename one",
                kind.pass,
                kind.name
            );
        }
        Snapshot::from_counters(rows.iter().map(|&(kind, count, _)| Counter::of(kind, count)).collect())
    }
}

fn tally_of<'a>(tallies: &'a mut Vec<(&'static Group, Tally)>, group: &'static Group) -> &'a mut Tally {
    let at = tallies.iter().position(|(known, _)| ptr::eq(*known, group)).unwrap_or_else(|| {
        tallies.push((group, Tally::new(group.kinds().len())));
        tallies.len() - 1
    });
    &mut tallies[at].1
}
