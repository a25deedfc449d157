//! A run in memory. The counters are the truth: the rows of a class never add up to more than its
//! count, and to less where decisions were only counted or were not loaded.

use std::ops::Index;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::{Origin, Role, Row, Strings, Unit};
use crate::{Category, Count, CountError, Merge, Outcome};

#[derive(Debug, Default)]
pub(crate) struct Run {
    pub(crate) origins: IndexSet<Origin, FxBuildHasher>,
    pub(crate) units: IndexSet<(OriginId, Unit), FxBuildHasher>,
    pub(crate) counters: IndexMap<Class, Tally, FxBuildHasher>,
    /// Each distinct decision with its number of emissions, in order of first appearance.
    pub(crate) rows: IndexMap<Row, u64, FxBuildHasher>,
    pub(crate) strings: Strings,
    pub(crate) warnings: Vec<String>,
    /// Some records were lost. Gates fail on such a run.
    pub(crate) incomplete: bool,
}

/// All that tells one counter from another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Class {
    pub(crate) origin: OriginId,
    pub(crate) pass: String,
    /// The pass's job, named alike for all compilers: GCC's `einline` and `inline` are both `inline`.
    pub(crate) topic: String,
    pub(crate) kind: String,
    /// A finer reason, found in the text.
    pub(crate) detail: Option<String>,
    pub(crate) outcome: Outcome,
    pub(crate) category: Category,
    pub(crate) role: Role,
}

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) description: String,
    pub(crate) merge: Merge,
    pub(crate) count: Count,
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            pub(crate) fn new(index: usize) -> Self {
                Self(index as u32)
            }

            pub(crate) fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
ids!(OriginId, UnitId, ClassId);

impl Run {
    pub(crate) fn add_origin(&mut self, origin: Origin) -> OriginId {
        OriginId::new(self.origins.insert_full(origin).0)
    }

    pub(crate) fn add_unit(&mut self, origin: OriginId, unit: Unit) -> UnitId {
        UnitId::new(self.units.insert_full((origin, unit)).0)
    }

    /// Lists a counter, at zero if it is new.
    pub(crate) fn declare(&mut self, class: Class, description: &str, merge: Merge) -> ClassId {
        let entry = self.counters.entry(class);
        let id = ClassId::new(entry.index());
        let tally = entry.or_insert_with(|| Tally { description: String::new(), merge, count: Count::ZERO });
        if tally.description.is_empty() {
            description.clone_into(&mut tally.description);
        }
        id
    }

    /// Combines `count` with a counter, by the counter's merge rule.
    pub(crate) fn count(&mut self, class: ClassId, count: Count) -> Result<(), CountError> {
        let tally = &mut self.counters[class.index()];
        tally.count = match tally.merge {
            Merge::Sum => tally.count.checked_add(count)?,
            Merge::Max => tally.count.max(count),
        };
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

    /// Adds another run to this one. Each origin keeps its own counters.
    pub(crate) fn absorb(&mut self, other: Self) -> Result<(), CountError> {
        if self.origins.is_empty() && self.warnings.is_empty() && !self.incomplete {
            *self = other;
            return Ok(());
        }
        let origins: Vec<_> = other.origins.into_iter().map(|origin| self.add_origin(origin)).collect();
        let units: Vec<_> =
            other.units.into_iter().map(|(by, unit)| self.add_unit(origins[by.index()], unit)).collect();
        let mut classes = Vec::with_capacity(other.counters.len());
        for (class, tally) in other.counters {
            let class = Class { origin: origins[class.origin.index()], ..class };
            let id = self.declare(class, &tally.description, tally.merge);
            self.count(id, tally.count)?;
            classes.push(id);
        }
        let syms = self.strings.absorb(other.strings);
        for (mut row, emissions) in other.rows {
            (row.unit, row.class) = (units[row.unit.index()], classes[row.class.index()]);
            for sym in row.syms_mut() {
                *sym = syms[sym.index()];
            }
            self.push(row, emissions);
        }
        self.warnings.extend(other.warnings);
        self.incomplete |= other.incomplete;
        Ok(())
    }

    pub(crate) fn classes(&self) -> impl Iterator<Item = (ClassId, &Class, &Tally)> {
        self.counters.iter().enumerate().map(|(index, (class, tally))| (ClassId::new(index), class, tally))
    }

    pub(crate) fn tally(&self, class: ClassId) -> &Tally {
        &self.counters[class.index()]
    }

    pub(crate) fn origin_of(&self, row: &Row) -> &Origin {
        &self[self[row.class].origin]
    }
}

impl Class {
    /// The kind with its finer reason, as in `NeverInline/recursive`.
    pub(crate) fn name(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{}/{detail}", self.kind),
            None => self.kind.clone(),
        }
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

impl Index<ClassId> for Run {
    type Output = Class;

    fn index(&self, id: ClassId) -> &Class {
        self.counters.get_index(id.index()).expect("ids come from this run").0
    }
}
