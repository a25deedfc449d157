//! Where a profile's time went, in the terms of a run's functions, whichever tool measured it.

use std::collections::BTreeMap;
use std::iter::Sum;
use std::ops::AddAssign;
use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::FileError;
use crate::data::function::{Fate, Text};
use crate::data::time::{Amount, Foreign, Spent, Time};
use crate::data::{Batch, Function};
use crate::machine::Item;
use crate::names::symbol::base_name;

pub(super) struct Costs<'r> {
    pub(super) functions: &'r [Function],
    /// For the names of their units.
    pub(super) run: &'r Batch,
    /// By each of their symbols. Of a function that many units hold, the first copy bears the cost.
    by_symbol: FxHashMap<&'r str, Vec<usize>>,
    /// The run's programs, by their [`plain`] names.
    programs: FxHashMap<String, Text>,
    pub(super) time: Time,
    /// Each function's own time.
    pub(super) own: Vec<Cost>,
    /// The rest of what is known of that.
    pub(super) spent: Vec<Spent>,
    /// The time of code that the run did not record, by its name, and the part of it for which each function called.
    pub(super) foreign: BTreeMap<String, (Foreign, BTreeMap<usize, f64>)>,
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
        for (index, function) in
            functions.iter().enumerate().filter(|(_, it)| it.is_code() && it.fate == Fate::Kept)
        {
            function.symbols().for_each(|symbol| by_symbol.entry(symbol).or_default().push(index));
        }
        let (time, foreign, spans, calls, uncalled, differing, warnings) = Default::default();
        let (own, spent) = (vec![Cost::default(); functions.len()], vec![Spent::default(); functions.len()]);
        let programs =
            functions.iter().flat_map(|it| &it.programs).map(|name| (plain(name), name.clone())).collect();
        Self {
            functions,
            run,
            by_symbol,
            programs,
            time,
            own,
            spent,
            foreign,
            spans,
            calls,
            uncalled,
            differing,
            warnings,
        }
    }

    pub(super) fn function(&self, index: usize) -> &'r Function {
        &self.functions[index]
    }

    pub(super) fn named(&self, symbol: &str) -> &[usize] {
        self.by_symbol.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// The run's program that a profiled file is, by its name.
    pub(super) fn program(&self, file: &str) -> Option<&Text> {
        let ends = [0].into_iter().chain(file.match_indices('/').map(|(slash, _)| slash + 1));
        ends.map(|start| plain(&file[start..])).find_map(|name| self.programs.get(&name))
    }

    /// Whether a profiled file may have this function. Every program has a `main`.
    pub(super) fn is_in(&self, program: Option<&Text>, index: usize) -> bool {
        program.is_none_or(|name| self.function(index).programs.contains(name))
    }

    /// Adds a whole profile's total. `files` are those of the run's programs that it has time in, the busiest first.
    pub(super) fn add_total(
        &mut self,
        unit: &str,
        total: Amount,
        files: &[&str],
        path: &Path,
    ) -> Result<(), FileError> {
        if !self.time.unit.is_empty() && self.time.unit != unit {
            return Err(FileError::new(
                path,
                format!("it counts {unit}, and the profiles before it count {}", self.time.unit),
            ));
        }
        // A library's time is that of the program which called it.
        let file = files
            .iter()
            .find(|file| !base_name(file).contains(".so"))
            .or(files.first())
            .copied()
            .unwrap_or_default();
        let name = self.program(file).cloned().unwrap_or_else(|| base_name(file).into());
        match self.time.programs.iter_mut().find(|(known, _)| *known == name) {
            Some((_, known)) => *known += total,
            None => self.time.programs.push((name, total)),
        }
        self.time.total += total;
        self.time.unit = unit.to_owned();
        Ok(())
    }

    /// `callers` are the run's functions that led to it, each with its part.
    pub(super) fn add_foreign(
        &mut self,
        name: &str,
        file: &str,
        own: Amount,
        callers: impl IntoIterator<Item = (usize, f64)>,
    ) {
        let new = || {
            (
                Foreign { name: name.into(), library: base_name(file).into(), ..Foreign::default() },
                BTreeMap::new(),
            )
        };
        let (foreign, parts) = self.foreign.entry(name.to_owned()).or_insert_with(new);
        foreign.own += own;
        for (caller, part) in callers {
            *parts.entry(caller).or_default() += part;
            self.spent[caller].in_libraries += part;
        }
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

/// cargo names a program's file after its package, and the crate with underscores.
fn plain(program: &str) -> String {
    program.replace('-', "_")
}
