//! Where a profile's time went, in the terms of a run's functions, whichever tool measured it.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::{Batch, Function};
use crate::machine::Item;

pub(super) struct Costs<'r> {
    pub(super) functions: &'r [Function],
    /// For the names of their units.
    pub(super) run: &'r Batch,
    /// By each of their symbols. Of a function that many units hold, the first copy bears the cost.
    by_symbol: FxHashMap<&'r str, Vec<usize>>,
    pub(super) total: f64,
    /// Each function's own time.
    pub(super) own: Vec<Cost>,
    /// Own time, by function and span.
    pub(super) spans: ByItem,
    /// The time spent under each call.
    pub(super) calls: ByItem,
    /// Time under a function for which the profile names no caller.
    pub(super) uncalled: FxHashMap<Callee, f64>,
    /// The functions that the profiled program has in another form, and that so get no share.
    pub(super) differing: FxHashSet<usize>,
    pub(super) warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Callee {
    Ours(usize),
    /// A symbol from a library that the run did not record.
    Foreign(String),
}

/// In the profile's own unit.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub(super) all: f64,
    /// How much of it the profile does not pin down.
    pub(super) estimated: f64,
}

#[derive(Default)]
pub(super) struct ByItem(BTreeMap<Item, Cost>);

impl ByItem {
    pub(super) fn add(&mut self, item: Item, cost: Cost) {
        *self.0.entry(item).or_default() += cost;
    }

    pub(super) fn get(&self, item: Item) -> Cost {
        self.0.get(&item).copied().unwrap_or_default()
    }

    /// The entries of one function that have a cost.
    pub(super) fn of(&self, function: usize) -> impl Iterator<Item = (usize, Cost)> {
        self.0.range((function, 0)..(function + 1, 0)).map(|(&(_, entry), &cost)| (entry, cost))
    }
}

impl Cost {
    pub(super) fn measured(all: f64) -> Self {
        Self { all, estimated: 0.0 }
    }

    pub(super) fn estimate(all: f64) -> Self {
        Self { all, estimated: all }
    }

    /// One of `ways` equal parts, which is an estimate unless it is the only one.
    pub(super) fn part(self, ways: usize) -> Self {
        if ways == 1 { self } else { Self::estimate(self.all / ways as f64) }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, more: Self) {
        self.all += more.all;
        self.estimated += more.estimated;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), |a, b| Self { all: a.all + b.all, estimated: a.estimated + b.estimated })
    }
}

impl<'r> Costs<'r> {
    pub(super) fn new(functions: &'r [Function], run: &'r Batch) -> Self {
        let mut by_symbol = FxHashMap::<_, Vec<_>>::default();
        for (index, function) in functions.iter().enumerate() {
            function.symbols().for_each(|symbol| by_symbol.entry(symbol).or_default().push(index));
        }
        let (spans, calls, uncalled, differing, warnings) = Default::default();
        let own = vec![Cost::default(); functions.len()];
        Self { functions, run, by_symbol, total: 0.0, own, spans, calls, uncalled, differing, warnings }
    }

    pub(super) fn function(&self, index: usize) -> &'r Function {
        &self.functions[index]
    }

    pub(super) fn named(&self, symbol: &str) -> &[usize] {
        self.by_symbol.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// What a call leads to, unless it is indirect. A unit's own function comes before another's of that name.
    pub(super) fn callees(&self, (caller, entry): Item) -> Vec<Callee> {
        let Some(symbol) = self.function(caller).body.calls[entry].callee.as_deref() else {
            return Vec::new();
        };
        let named = self.named(symbol);
        let is_own = |&&index: &&usize| {
            self.function(index).unit == self.function(caller).unit && !self.function(index).body.is_merged
        };
        match named.iter().find(is_own) {
            Some(&own) => vec![Callee::Ours(own)],
            None if named.is_empty() => vec![Callee::Foreign(symbol.to_owned())],
            None => named.iter().copied().map(Callee::Ours).collect(),
        }
    }
}
