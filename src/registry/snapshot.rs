//! Counts at one moment, as plain data. Counters are sorted by pass and kind, each key once.

use std::fmt;

use super::{Category, Kind, Merge, Outcome, Reason};
use crate::{Count, CountError};

/// The counts of a registry or a scope at one moment. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    counters: Vec<Counter>,
}

/// A kind and its count.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counter {
    /// The pass that decides.
    pub pass: String,
    /// The reason's name within the pass.
    pub kind: String,
    /// What the reason means, in a line.
    pub description: String,
    /// What a decision of this kind means for its site.
    pub outcome: Outcome,
    /// The family of reasons that it belongs to.
    pub category: Category,
    /// How two counts of it combine.
    pub merge: Merge,
    /// How often it fired or, for a maximum, the largest value seen.
    pub count: Count,
}

/// Two snapshots could not be added or subtracted.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SnapshotError {
    /// The counter at fault, as `pass.kind`.
    pub counter: String,
    /// What went wrong with it.
    pub cause: CountError,
}

impl Snapshot {
    /// No two counters may have the same pass and kind.
    pub(crate) fn from_counters(mut counters: Vec<Counter>) -> Self {
        counters.sort_by(|a, b| (&a.pass, &a.kind).cmp(&(&b.pass, &b.kind)));
        Self { counters }
    }

    /// The count of a kind; zero if the snapshot does not list it.
    pub fn get(&self, reason: impl Reason) -> Count {
        let kind = reason.kind();
        self.find(kind.pass, kind.name).map_or(Count::ZERO, |counter| counter.count)
    }

    /// The counter of this name. `None` means not measured, which differs from zero.
    pub fn find(&self, pass: &str, kind: &str) -> Option<&Counter> {
        self.search(pass, kind).ok().map(|at| &self.counters[at])
    }

    /// All counters, by pass and kind.
    pub fn counters(&self) -> &[Counter] {
        &self.counters
    }

    /// The sum of the counters that `wanted` picks, such as those of a category. Maxima are left out.
    pub fn total(&self, mut wanted: impl FnMut(&Counter) -> bool) -> Result<Count, CountError> {
        let mut summed = self.counters.iter().filter(|c| c.merge == Merge::Sum && wanted(c));
        summed.try_fold(Count::ZERO, |total, counter| total.checked_add(counter.count))
    }

    /// The counters of both, each combined by its merge rule.
    pub fn checked_add(&self, other: &Self) -> Result<Self, SnapshotError> {
        self.combine(other, |merge, ours, theirs| match merge {
            Merge::Sum => ours.checked_add(theirs),
            Merge::Max => Ok(ours.max(theirs)),
        })
    }

    /// What was counted since `earlier`. A maximum cannot be taken apart, and stays as it is now.
    pub fn checked_sub(&self, earlier: &Self) -> Result<Self, SnapshotError> {
        self.combine(earlier, |merge, ours, theirs| match merge {
            Merge::Sum => ours.checked_sub(theirs),
            Merge::Max => Ok(ours),
        })
    }

    /// Sets every count to zero. The registry itself is cleared by [`reset`](crate::reset).
    pub fn reset(&mut self) {
        self.counters.iter_mut().for_each(|counter| counter.count.clear());
    }

    fn combine(
        &self,
        other: &Self,
        operation: fn(Merge, Count, Count) -> Result<Count, CountError>,
    ) -> Result<Self, SnapshotError> {
        let mut counters = self.counters.clone();
        for theirs in &other.counters {
            let at = self.search(&theirs.pass, &theirs.kind).unwrap_or_else(|_| {
                counters.push(Counter { count: Count::ZERO, ..theirs.clone() });
                counters.len() - 1
            });
            let ours = &mut counters[at];
            ours.count = operation(ours.merge, ours.count, theirs.count).map_err(|cause| SnapshotError {
                counter: format!("{}.{}", theirs.pass, theirs.kind),
                cause,
            })?;
        }
        Ok(Self::from_counters(counters))
    }

    fn search(&self, pass: &str, kind: &str) -> Result<usize, usize> {
        self.counters.binary_search_by(|c| (c.pass.as_str(), c.kind.as_str()).cmp(&(pass, kind)))
    }
}

impl Counter {
    pub(crate) fn of(kind: &Kind, count: Count) -> Self {
        Self {
            pass: kind.pass.to_owned(),
            kind: kind.name.to_owned(),
            description: kind.description.clone(),
            outcome: kind.outcome,
            category: kind.category,
            merge: kind.merge,
            count,
        }
    }
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.counter, self.cause)
    }
}

impl std::error::Error for SnapshotError {}
