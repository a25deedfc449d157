//! Counts at one moment, as plain data. Rows are sorted by pass and kind, each key once.

use std::fmt;

use super::{Better, Category, Distribution, Kind, Merge, Outcome, Reason};
use crate::{Count, CountError};

/// The counts of a registry or a scope at one moment. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Snapshot {
    counters: Vec<Counter>,
    distributions: Vec<Distribution>,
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
    /// A category that the embedder named itself. `category` is then [`Category::Other`].
    pub own_category: Option<String>,
    /// What earlier versions of the compiler called the kind.
    pub former_names: Vec<String>,
    /// What would change a decision of this kind, in one paragraph. It may be empty.
    pub cure: String,
    /// `None` unless it is a measure.
    pub(crate) better: Option<Better>,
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
        Self { counters, distributions: Vec::new() }
    }

    /// No two distributions may have the same pass and kind.
    pub(crate) fn with_distributions(self, mut distributions: Vec<Distribution>) -> Self {
        distributions.sort_by(|a, b| (&a.pass, &a.kind).cmp(&(&b.pass, &b.kind)));
        Self { distributions, ..self }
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

    /// All timers and histograms, by pass and kind. They are not among the counters.
    pub fn distributions(&self) -> &[Distribution] {
        &self.distributions
    }

    /// The samples of a timer or histogram, if the snapshot lists it.
    pub fn distribution(&self, reason: impl Reason) -> Option<&Distribution> {
        let kind = reason.kind();
        self.distributions.iter().find(|known| known.pass == kind.pass && known.kind == kind.name)
    }

    /// The sum of the counters that `wanted` picks, such as those of a category. Maxima are left out.
    pub fn total(&self, mut wanted: impl FnMut(&Counter) -> bool) -> Result<Count, CountError> {
        let mut summed = self.counters.iter().filter(|c| c.merge == Merge::Sum && wanted(c));
        summed.try_fold(Count::ZERO, |total, counter| total.checked_add(counter.count))
    }

    /// The counters and distributions of both, each counter combined by its merge rule.
    pub fn checked_add(&self, other: &Self) -> Result<Self, SnapshotError> {
        let counters = self.combine_counters(other, |merge, ours, theirs| match merge {
            Merge::Sum => ours.checked_add(theirs),
            Merge::Max => Ok(ours.max(theirs)),
        })?;
        Ok(counters.with_distributions(self.combine_distributions(other, Distribution::checked_add)?))
    }

    /// What was counted since `earlier`. A maximum cannot be taken apart, and stays as it is now.
    pub fn checked_sub(&self, earlier: &Self) -> Result<Self, SnapshotError> {
        let counters = self.combine_counters(earlier, |merge, ours, theirs| match merge {
            Merge::Sum => ours.checked_sub(theirs),
            Merge::Max => Ok(ours),
        })?;
        Ok(counters.with_distributions(self.combine_distributions(earlier, Distribution::checked_sub)?))
    }

    /// Sets every count to zero. The registry itself is cleared by [`reset`](crate::reset).
    pub fn reset(&mut self) {
        self.counters.iter_mut().for_each(|counter| counter.count.clear());
        self.distributions.iter_mut().for_each(|distribution| *distribution = distribution.emptied());
    }

    fn combine_counters(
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
            ours.count = operation(ours.merge, ours.count, theirs.count)
                .map_err(SnapshotError::of(&theirs.pass, &theirs.kind))?;
        }
        Ok(Self::from_counters(counters))
    }

    fn combine_distributions(
        &self,
        other: &Self,
        operation: fn(&Distribution, &Distribution) -> Result<Distribution, CountError>,
    ) -> Result<Vec<Distribution>, SnapshotError> {
        let mut all = self.distributions.clone();
        for theirs in &other.distributions {
            let known = all.iter().position(|ours| (&ours.pass, &ours.kind) == (&theirs.pass, &theirs.kind));
            let ours = known.map_or_else(|| theirs.emptied(), |at| all.swap_remove(at));
            all.push(operation(&ours, theirs).map_err(SnapshotError::of(&theirs.pass, &theirs.kind))?);
        }
        Ok(all)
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
            own_category: kind.own_category.map(str::to_owned),
            former_names: kind.former_names.iter().map(|&name| name.to_owned()).collect(),
            cure: kind.cure(),
            better: kind.better(),
        }
    }

    /// How often `allow` said no. A note, since the pass may give the site a verdict of its own.
    pub(super) fn of_refusals(kind: &Kind, count: Count) -> Self {
        Self {
            pass: kind.pass.to_owned(),
            kind: format!("{}Refused", kind.name),
            description: format!("Chances of {} that a limit or a bisection refused.", kind.name),
            outcome: Outcome::Note,
            category: Category::Budget,
            merge: Merge::Sum,
            count,
            own_category: None,
            former_names: Vec::new(),
            cure: String::new(),
            better: None,
        }
    }
}

impl SnapshotError {
    fn of(pass: &str, kind: &str) -> impl FnOnce(CountError) -> Self {
        move |cause| Self { counter: format!("{pass}.{kind}"), cause }
    }
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.counter, self.cause)
    }
}

impl std::error::Error for SnapshotError {}
