//! A run in memory: its counters, and all or some of its decisions, sites and functions.
//!
//! The counters are the truth: the rows of a kind never add up to more than its count, and to less where
//! decisions were only counted or were not loaded.

use std::ops::Index;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::function::Function;
use super::ids::{KindId, OriginId, UnitId};
use super::kind::Kind;
use super::origin::{Origin, Unit};
use super::row::Row;
use super::site::Site;
use super::strings::Strings;
use crate::{Count, CountError, Distribution, Merge, Outcome};

#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub(crate) origins: Arc<IndexSet<Origin, FxBuildHasher>>,
    pub(crate) units: Arc<IndexSet<(OriginId, Unit), FxBuildHasher>>,
    pub(crate) counters: IndexMap<(OriginId, Kind), Count, FxBuildHasher>,
    pub(crate) distributions: Vec<(OriginId, Distribution)>,
    pub(crate) warnings: Vec<String>,
    /// Some records were lost. Gates fail on such a run.
    pub(crate) incomplete: bool,

    /// Each distinct decision with its number of emissions, in order of first appearance.
    pub(crate) rows: IndexMap<Row, u64, FxBuildHasher>,
    /// Empty until the run is folded. The sites of a unit are next to each other.
    pub(crate) sites: Vec<Site>,
    pub(crate) functions: Vec<Function>,
    pub(crate) strings: Strings,
}

impl Run {
    /// The same counters and units, with empty tables and no warnings.
    pub(crate) fn blank(&self) -> Self {
        let (origins, units) = (self.origins.clone(), self.units.clone());
        Self { origins, units, counters: self.counters.clone(), ..Self::default() }
    }

    /// All of it but the tables.
    pub(crate) fn summary(&self) -> Self {
        let (distributions, warnings) = (self.distributions.clone(), self.warnings.clone());
        Self { distributions, warnings, incomplete: self.incomplete, ..self.blank() }
    }

    pub(crate) fn add_origin(&mut self, origin: Origin) -> OriginId {
        OriginId::new(Arc::make_mut(&mut self.origins).insert_full(origin).0)
    }

    pub(crate) fn add_unit(&mut self, origin: OriginId, unit: Unit) -> UnitId {
        UnitId::new(Arc::make_mut(&mut self.units).insert_full((origin, unit)).0)
    }

    /// Lists a counter, at zero if it is new.
    pub(crate) fn declare(&mut self, origin: OriginId, kind: Kind) -> KindId {
        let entry = self.counters.entry((origin, kind));
        let id = KindId::new(entry.index());
        entry.or_default();
        id
    }

    /// Combines `count` with a counter, by its kind's merge rule.
    pub(crate) fn count(&mut self, kind: KindId, count: Count) -> Result<(), CountError> {
        let before = self.counted(kind);
        self.counters[kind.index()] = match self[kind].merge {
            Merge::Sum => before.checked_add(count)?,
            Merge::Max => before.max(count),
        };
        Ok(())
    }

    pub(crate) fn add_distribution(
        &mut self,
        origin: OriginId,
        more: Distribution,
    ) -> Result<(), CountError> {
        let is_same = |(by, known): &&mut (_, Distribution)| {
            (*by, &known.pass, &known.kind) == (origin, &more.pass, &more.kind)
        };
        match self.distributions.iter_mut().find(is_same) {
            Some((_, known)) => *known = known.checked_add(&more)?,
            None => self.distributions.push((origin, more)),
        }
        Ok(())
    }

    /// Adds emissions of a decision that is already counted.
    pub(crate) fn push(&mut self, row: Row, emissions: u64) {
        // A row's count must fit Parquet's signed integer. What does not stays in the counter alone.
        let fits = |sum: &u64| i64::try_from(*sum).is_ok();
        if fits(&emissions) {
            let count = self.rows.entry(row).or_default();
            *count = Some(*count + emissions).filter(fits).unwrap_or(*count);
        }
    }

    /// Reports something that leaves the counts whole.
    pub(crate) fn warn(&mut self, warning: impl ToString) {
        self.warnings.push(warning.to_string());
    }

    /// Reports lost records.
    pub(crate) fn damage(&mut self, warning: impl ToString) {
        self.warn(warning);
        self.incomplete = true;
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = (KindId, &Kind)> + Clone {
        self.counters.keys().enumerate().map(|(index, (_, kind))| (KindId::new(index), kind))
    }

    pub(crate) fn unit_ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.units.len()).map(UnitId::new)
    }

    pub(crate) fn counted(&self, kind: KindId) -> Count {
        self.counters[kind.index()]
    }

    /// Who decided in this way.
    pub(crate) fn origin_of(&self, kind: KindId) -> &Origin {
        &self[self.entry(kind).0]
    }

    /// The decision that stands at a site whose history was asked for, and its emissions.
    pub(crate) fn verdict<'s>(&self, site: &'s Site) -> Option<&'s (Row, u64)> {
        site.verdict(self[site.kind()].outcome == Outcome::Accepted)
    }

    pub(super) fn entry(&self, kind: KindId) -> &(OriginId, Kind) {
        self.counters.get_index(kind.index()).expect("ids come from this run").0
    }
}

impl Index<OriginId> for Run {
    type Output = Origin;

    fn index(&self, id: OriginId) -> &Origin {
        &self.origins[id.index()]
    }
}

impl Index<UnitId> for Run {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id.index()].1
    }
}

impl Index<KindId> for Run {
    type Output = Kind;

    fn index(&self, id: KindId) -> &Kind {
        &self.entry(id).1
    }
}
