//! The decisions, sites and functions of some units, under the catalog that their ids refer to.

use std::ops::{Deref, DerefMut};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::catalog::Catalog;
use super::function::Function;
use super::ids::UnitId;
use super::row::Row;
use super::site::{History, Site, Verdict};
use super::strings::Strings;
use super::tally::Tally;
use super::warnings::Warnings;

#[derive(Clone, Debug, Default)]
pub(crate) struct Batch {
    pub(crate) catalog: Catalog,
    /// Each distinct decision with its number of emissions, in order of first appearance.
    pub(crate) rows: IndexMap<Row, u64, FxBuildHasher>,
    /// The sites of a unit are next to each other.
    pub(crate) sites: Vec<Site>,
    /// In place of `sites`, where they are only to be counted.
    pub(crate) verdicts: Vec<Verdict>,
    /// By [`Site::history_key`].
    pub(crate) histories: FxHashMap<(UnitId, u64), History>,
    pub(crate) functions: Vec<Function>,
    pub(crate) tallies: Vec<Tally>,
    pub(crate) strings: Strings,
}

impl Catalog {
    /// An empty batch with the same units and kinds.
    pub(crate) fn batch(&self) -> Batch {
        let (origins, units, counters) = (self.origins.clone(), self.units.clone(), self.counters.clone());
        Self { origins, units, counters, ..Self::default() }.into()
    }
}

impl Batch {
    /// Adds emissions of a decision that is already counted.
    pub(crate) fn push(&mut self, row: Row, emissions: u64) {
        // A row's count must fit Parquet's signed integer. What does not stays in the counter alone.
        let fits = |sum: &u64| i64::try_from(*sum).is_ok();
        if fits(&emissions) {
            let count = self.rows.entry(row).or_default();
            *count = Some(*count + emissions).filter(fits).unwrap_or(*count);
        }
    }

    /// Each distinct attempt at a site and its emissions, the link-time ones last. Histories are read on request.
    pub(crate) fn history(&self, site: &Site) -> Option<&History> {
        self.histories.get(&site.history_key())
    }

    /// For a batch whose sites are sorted by unit.
    pub(crate) fn sites_of(&self, units: &[UnitId]) -> impl Iterator<Item = &Site> {
        units.iter().flat_map(|&unit| {
            let later = &self.sites[self.sites.partition_point(|site| site.unit < unit)..];
            &later[..later.partition_point(|site| site.unit == unit)]
        })
    }

    /// The verdict of each site.
    pub(crate) fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.sites.iter().map(|site| &site.verdict).chain(&self.verdicts)
    }
}

impl From<Catalog> for Batch {
    fn from(catalog: Catalog) -> Self {
        Self { catalog, ..Self::default() }
    }
}

impl From<Warnings> for Batch {
    fn from(warnings: Warnings) -> Self {
        Catalog { warnings, ..Catalog::default() }.into()
    }
}

impl Deref for Batch {
    type Target = Catalog;

    fn deref(&self) -> &Catalog {
        &self.catalog
    }
}

impl DerefMut for Batch {
    fn deref_mut(&mut self) -> &mut Catalog {
        &mut self.catalog
    }
}
