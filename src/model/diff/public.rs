//! A diff as programs see it.

use std::sync::Arc;

use super::changes::{Change, ChangedSite};
use super::compare;
use super::measures::Measured;
use crate::Location;
use crate::model::{Histories, Site};
use crate::sites::Both;

/// The sites and measures that differ between two runs. [`Run::diff`](crate::model::Run::diff) makes one.
#[derive(Clone, Debug)]
pub struct Diff {
    sites: Vec<SiteChange>,
    measures: Vec<MeasureChange>,
    warnings: Vec<String>,
}

/// A site whose verdict changed, or that only one run has.
#[derive(Clone, Debug)]
pub struct SiteChange {
    change: Change,
    sites: [Option<Site>; 2],
}

/// A figure of a function or a loop that differs, such as `bytes` or `width`.
#[derive(Clone, Debug)]
pub struct MeasureChange {
    name: &'static str,
    function: Option<Arc<str>>,
    location: Option<Location>,
    values: [Option<u64>; 2],
}

impl Diff {
    pub(crate) fn new(diff: compare::Diff, histories: &Both<Histories>) -> Self {
        let of_site = |changed: &ChangedSite| SiteChange {
            change: changed.change,
            sites: [0, 1].map(|side| changed.sites[side].as_ref().map(|site| histories[side].site(site))),
        };
        let of_measure = |it: Measured| MeasureChange {
            name: it.name,
            location: it.at.location(),
            function: it.function,
            values: it.values,
        };
        Self {
            sites: diff.sites.iter().flat_map(|sites| &sites.changes).map(of_site).collect(),
            measures: diff.measures.changes.into_iter().map(of_measure).collect(),
            warnings: diff.warnings,
        }
    }

    /// The losses first.
    pub fn sites(&self) -> &[SiteChange] {
        &self.sites
    }

    /// Of functions, of loops, and the totals.
    pub fn measures(&self) -> &[MeasureChange] {
        &self.measures
    }

    /// Why the two runs may not be comparable.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.warnings.iter().map(String::as_str)
    }
}

impl SiteChange {
    /// How it changed.
    pub fn change(&self) -> Change {
        self.change
    }

    /// The site in the old run, if that has it.
    pub fn before(&self) -> Option<&Site> {
        self.sites[0].as_ref()
    }

    /// The site in the new run, if that has it.
    pub fn after(&self) -> Option<&Site> {
        self.sites[1].as_ref()
    }
}

impl MeasureChange {
    /// The measure's name.
    pub fn name(&self) -> &str {
        self.name
    }

    /// The function's symbol. A total has none.
    pub fn function(&self) -> Option<&str> {
        self.function.as_deref()
    }

    /// Where the function or loop is.
    pub fn location(&self) -> Option<Location> {
        self.location.clone()
    }

    /// The figure in the old run, if that has the function.
    pub fn before(&self) -> Option<u64> {
        self.values[0]
    }

    /// The figure in the new run, if that has the function.
    pub fn after(&self) -> Option<u64> {
        self.values[1]
    }
}
