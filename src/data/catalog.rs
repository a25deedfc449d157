//! What a run has once: who decided, about which units, and how often.
//!
//! The counters are the truth: the decisions of a kind never add up to more than its count, and to less where
//! decisions were only counted.

use std::ops::Index;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::function::Function;
use super::ids::{KindId, OriginId, UnitId};
use super::kind::Kind;
use super::origin::{Origin, Unit};
use super::warnings::Warnings;
use crate::{Count, CountError, Distribution, Merge};

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    pub(crate) origins: Arc<IndexSet<Origin, FxBuildHasher>>,
    pub(crate) units: Arc<IndexSet<(OriginId, Unit), FxBuildHasher>>,
    pub(crate) counters: IndexMap<(OriginId, Kind), Count, FxBuildHasher>,
    pub(crate) distributions: Vec<(OriginId, Distribution)>,
    pub(crate) warnings: Warnings,
    /// If it was opened with a profile.
    pub(crate) time: Option<Arc<super::time::Time>>,
}

impl Catalog {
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

    /// Of a function that the linker kept. If its unit is in no program, that counts as one.
    pub(crate) fn programs_of<'c>(&'c self, function: &'c Function) -> impl Iterator<Item = &'c str> {
        let unit = &self[function.unit];
        function.programs.iter().map(|name| &**name).chain(unit.programs.is_empty().then_some(&*unit.name))
    }

    /// Sets the programs that each unit was linked into.
    #[cfg(unix)]
    pub(crate) fn set_programs(&mut self, programs: impl Fn(&Origin, &Unit) -> Vec<String>) {
        let units = self.units.iter().map(|(origin, unit)| {
            (*origin, Unit { programs: programs(&self[*origin], unit), ..unit.clone() })
        });
        self.units = Arc::new(units.collect());
    }

    pub(crate) fn has_several_compilers(&self) -> bool {
        self.origins.iter().any(|origin| origin.label() != self.origins[0].label())
    }

    pub(super) fn entry(&self, kind: KindId) -> &(OriginId, Kind) {
        self.counters.get_index(kind.index()).expect("ids come from this run").0
    }
}

impl Index<OriginId> for Catalog {
    type Output = Origin;

    fn index(&self, id: OriginId) -> &Origin {
        &self.origins[id.index()]
    }
}

impl Index<UnitId> for Catalog {
    type Output = Unit;

    fn index(&self, id: UnitId) -> &Unit {
        &self.units[id.index()].1
    }
}

impl Index<KindId> for Catalog {
    type Output = Kind;

    fn index(&self, id: KindId) -> &Kind {
        &self.entry(id).1
    }
}
