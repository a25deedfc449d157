//! Moving counters, decisions, sites and functions from one run to another.

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::catalog::Catalog;
use super::function::Function;
use super::ids::{KindId, UnitId};
use super::row::Row;
use super::site::Verdict;
use super::strings::Copier;
use super::tally::{Tallied, Tally};
use crate::CountError;

/// What the units and kinds of one run are called in another, which lists them on first use.
#[derive(Default)]
pub(crate) struct Renaming {
    units: FxHashMap<UnitId, UnitId>,
    kinds: FxHashMap<KindId, KindId>,
}

impl Renaming {
    pub(crate) fn unit(&mut self, from: &Catalog, to: &mut Catalog, unit: UnitId) -> UnitId {
        *self.units.entry(unit).or_insert_with(|| {
            let (origin, unit) = &from.units[unit.index()];
            let origin = to.add_origin(from[*origin].clone());
            to.add_unit(origin, unit.clone())
        })
    }

    pub(crate) fn kind(&mut self, from: &Catalog, to: &mut Catalog, kind: KindId) -> KindId {
        *self.kinds.entry(kind).or_insert_with(|| {
            let origin = to.add_origin(from.origin_of(kind).clone());
            to.declare(origin, from[kind].clone())
        })
    }

    /// The row's text is still that of `from`.
    pub(crate) fn row(&mut self, from: &Catalog, to: &mut Catalog, row: Row) -> Row {
        Row { unit: self.unit(from, to, row.unit), kind: self.kind(from, to, row.kind), ..row }
    }
}

impl Catalog {
    /// Adds another run's catalog to this one. Each origin keeps its own counters.
    pub(crate) fn add(&mut self, other: &Self) -> Result<Renaming, CountError> {
        let mut names = Renaming::default();
        let origins: Vec<_> = other.origins.iter().map(|origin| self.add_origin(origin.clone())).collect();
        for unit in other.unit_ids() {
            names.unit(other, self, unit);
        }
        for (kind, _) in other.kinds() {
            let ours = names.kind(other, self, kind);
            self.count(ours, other.counted(kind))?;
        }
        for (origin, distribution) in &other.distributions {
            self.add_distribution(origins[origin.index()], distribution.clone())?;
        }
        self.warnings.add(&other.warnings);
        Ok(names)
    }
}

impl Batch {
    /// Adds a batch of another run to this one.
    pub(crate) fn absorb(&mut self, mut other: Self) -> Result<(), CountError> {
        if self.origins.is_empty() {
            self.warnings.add(&other.warnings);
            other.warnings = std::mem::take(&mut self.warnings);
            *self = other;
            return Ok(());
        }
        let (mut names, functions) = (self.catalog.add(&other)?, std::mem::take(&mut other.functions));
        self.copy_tables(&other, functions, &mut names, |_| true);
        Ok(())
    }

    /// The tables of some units. Its counters are zero: they stay with this run.
    pub(crate) fn extract(&self, is_wanted: impl Fn(UnitId) -> bool) -> Self {
        let functions = self.functions.iter().filter(|function| is_wanted(function.unit)).cloned().collect();
        let mut part = Self::default();
        part.copy_tables(self, functions, &mut Renaming::default(), is_wanted);
        part
    }

    /// An unfolded run with only some of its kinds, and their decisions.
    #[cfg(all(feature = "cli", unix))]
    pub(crate) fn with_kinds(mut self, is_wanted: impl Fn(&super::kind::Kind) -> bool) -> Self {
        let wanted: Vec<_> = self.kinds().map(|(_, kind)| is_wanted(kind)).collect();
        let before = |count: &mut usize, &is_wanted: &bool| {
            Some(std::mem::replace(count, *count + usize::from(is_wanted)))
        };
        let positions: Vec<_> = wanted.iter().scan(0, before).collect();
        self.counters.retain(|(_, kind), _| is_wanted(kind));
        self.tallies.retain_mut(|tally| match &mut tally.value {
            Tallied::Count(kind, _) => {
                wanted[std::mem::replace(kind, KindId::new(positions[kind.index()])).index()]
            }
            Tallied::Samples(it) => is_wanted(&super::kind::Kind::new(&it.pass, &it.kind)),
        });
        let rows = std::mem::take(&mut self.rows).into_iter().filter(|(row, _)| wanted[row.kind.index()]);
        self.rows = rows
            .map(|(row, count)| (Row { kind: KindId::new(positions[row.kind.index()]), ..row }, count))
            .collect();
        self
    }

    /// Adds the tables of a batch that has the same catalog.
    pub(crate) fn append(&mut self, mut other: Self) {
        if self.strings.len() <= 1
            && self.rows.is_empty()
            && self.functions.is_empty()
            && self.tallies.is_empty()
            && self.verdicts().next().is_none()
        {
            *self = Self { catalog: std::mem::take(&mut self.catalog), ..other };
        } else {
            let functions = std::mem::take(&mut other.functions);
            self.copy_tables(&other, functions, &mut Renaming::default(), |_| true);
        }
    }

    fn copy_tables(
        &mut self,
        from: &Self,
        functions: Vec<Function>,
        names: &mut Renaming,
        is_wanted: impl Fn(UnitId) -> bool,
    ) {
        let mut strings = std::mem::take(&mut self.strings);
        let mut copier = Copier::new(&from.strings, &mut strings);
        for (row, &emissions) in from.rows.iter().filter(|(row, _)| is_wanted(row.unit)) {
            let row = names.row(from, self, row.copied(&mut copier));
            self.push(row, emissions);
        }
        let mut rename = |to: &mut Self, verdict: &mut Verdict| {
            verdict.unit = names.unit(from, to, verdict.unit);
            verdict.reasons.iter_mut().for_each(|kind| *kind = names.kind(from, to, *kind));
        };
        for site in from.sites.iter().filter(|site| is_wanted(site.unit)) {
            let mut site = site.copied(&mut copier);
            rename(self, &mut site.verdict);
            self.sites.push(site);
        }
        for verdict in from.verdicts.iter().filter(|verdict| is_wanted(verdict.unit)) {
            let mut verdict = Verdict { key: verdict.key.copied(&mut copier), ..verdict.clone() };
            rename(self, &mut verdict);
            self.verdicts.push(verdict);
        }
        for (&(unit, key), history) in from.histories.iter().filter(|((unit, _), _)| is_wanted(*unit)) {
            let history = history
                .iter()
                .map(|(row, count)| (names.row(from, self, row.copied(&mut copier)), *count))
                .collect();
            let unit = names.unit(from, self, unit);
            self.histories.insert((unit, key), history);
        }
        for tally in from.tallies.iter().filter(|tally| is_wanted(tally.unit)) {
            let value = match &tally.value {
                Tallied::Count(kind, count) => Tallied::Count(names.kind(from, self, *kind), *count),
                samples => samples.clone(),
            };
            let unit = names.unit(from, self, tally.unit);
            self.tallies.push(Tally { unit, function: copier.sym(tally.function), value });
        }
        for function in functions {
            let unit = names.unit(from, self, function.unit);
            self.functions.push(Function { unit, ..function });
        }
        self.strings = strings;
    }
}
