//! Moving counters, decisions, sites and functions from one run to another.

use rustc_hash::FxHashMap;

use super::function::Function;
use super::ids::{KindId, UnitId};
use super::row::Row;
use super::site::Site;
use super::strings::Copier;
use super::table::Run;
use crate::CountError;

/// What the units and kinds of one run are called in another, which lists them on first use.
#[derive(Default)]
pub(crate) struct Renaming {
    units: FxHashMap<UnitId, UnitId>,
    kinds: FxHashMap<KindId, KindId>,
}

impl Renaming {
    pub(crate) fn unit(&mut self, from: &Run, to: &mut Run, unit: UnitId) -> UnitId {
        *self.units.entry(unit).or_insert_with(|| {
            let (origin, unit) = &from.units[unit.index()];
            let origin = to.add_origin(from[*origin].clone());
            to.add_unit(origin, unit.clone())
        })
    }

    pub(crate) fn kind(&mut self, from: &Run, to: &mut Run, kind: KindId) -> KindId {
        *self.kinds.entry(kind).or_insert_with(|| {
            let origin = to.add_origin(from.origin_of(kind).clone());
            to.declare(origin, from[kind].clone())
        })
    }

    /// The row's text is still that of `from`.
    pub(crate) fn row(&mut self, from: &Run, to: &mut Run, row: Row) -> Row {
        Row { unit: self.unit(from, to, row.unit), kind: self.kind(from, to, row.kind), ..row }
    }
}

impl Run {
    /// Adds another run to this one. Each origin keeps its own counters.
    pub(crate) fn absorb(&mut self, mut other: Self) -> Result<(), CountError> {
        if self.origins.is_empty() {
            other.warnings.splice(..0, self.warnings.drain(..));
            other.incomplete |= self.incomplete;
            *self = other;
            return Ok(());
        }
        let mut names = self.absorb_summary(&other)?;
        let functions = std::mem::take(&mut other.functions);
        self.copy_tables(&other, functions, &mut names, |_| true);
        Ok(())
    }

    /// Adds all of another run but its tables.
    pub(crate) fn absorb_summary(&mut self, other: &Self) -> Result<Renaming, CountError> {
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
        self.warnings.extend(other.warnings.iter().cloned());
        self.incomplete |= other.incomplete;
        Ok(names)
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
        let rows = std::mem::take(&mut self.rows).into_iter().filter(|(row, _)| wanted[row.kind.index()]);
        self.rows = rows
            .map(|(row, count)| (Row { kind: KindId::new(positions[row.kind.index()]), ..row }, count))
            .collect();
        self
    }

    /// Adds sites of a run that has the same list of units and kinds.
    pub(crate) fn keep_sites<'s>(&mut self, from: &Self, sites: impl IntoIterator<Item = &'s Site>) {
        let mut copier = Copier::new(&from.strings, &mut self.strings);
        self.sites.extend(sites.into_iter().map(|site| site.copied(&mut copier)));
    }

    /// The same, for decisions.
    pub(crate) fn keep_rows<'s>(&mut self, from: &Self, rows: impl IntoIterator<Item = (&'s Row, &'s u64)>) {
        let mut copier = Copier::new(&from.strings, &mut self.strings);
        let rows: Vec<_> = rows.into_iter().map(|(row, &count)| (row.copied(&mut copier), count)).collect();
        rows.into_iter().for_each(|(row, count)| self.push(row, count));
    }

    /// Adds the tables of a run that has the same list of units and kinds.
    pub(crate) fn append(&mut self, other: Self) {
        if self.rows.is_empty() && self.sites.is_empty() && self.functions.is_empty() {
            (self.rows, self.sites, self.functions) = (other.rows, other.sites, other.functions);
            self.strings = other.strings;
            return;
        }
        self.keep_sites(&other, &other.sites);
        self.keep_rows(&other, &other.rows);
        self.functions.extend(other.functions);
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
        for site in from.sites.iter().filter(|site| is_wanted(site.unit)) {
            let mut site = site.copied(&mut copier);
            site.unit = names.unit(from, self, site.unit);
            site.reasons.iter_mut().for_each(|kind| *kind = names.kind(from, self, *kind));
            site.history.iter_mut().for_each(|(row, _)| *row = names.row(from, self, *row));
            self.sites.push(site);
        }
        for function in functions {
            let unit = names.unit(from, self, function.unit);
            self.functions.push(Function { unit, ..function });
        }
        self.strings = strings;
    }
}
