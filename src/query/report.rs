//! All that the report holds of a run: every site with its history, the functions, the counts, and what changed.

use std::slice;

use rustc_hash::{FxHashMap, FxHashSet};

use super::diff::{self, Diff};
use super::distributions::{self, Distributions};
use super::error::QueryError;
use super::group::{Groups, Key};
use super::view::View;
use super::{sites, tabulate};
use crate::data::{Detail, Function, Needs, Rows, Run, UnitId};
use crate::store::Source;

const BY_KIND: [Key; 5] = [Key::Origin, Key::Family, Key::Pass, Key::Kind, Key::Outcome];

pub(crate) struct Contents {
    /// Holds the sites in the order of `sites`, also those that a table hides, and the functions.
    pub(crate) run: Run,
    /// How many sites there are before the limit.
    pub(crate) site_total: usize,
    /// False for a run of counters, whatever the filter takes.
    pub(crate) has_sites: bool,
    /// By kind, for the base if there is one, and then for the run.
    pub(crate) counts: Vec<Groups>,
    pub(crate) distributions: Distributions,
    pub(crate) diff: Option<Diff>,
    /// By symbol: a unit that defines the function.
    pub(crate) definitions: FxHashMap<String, UnitId>,
}

/// What to open the run for.
pub(crate) fn needs(view: &View) -> Needs {
    let needs = diff::needs(view, &BY_KIND, Detail::History);
    if view.everything { Needs { sites: Rows::All, ..needs } } else { needs }
}

/// What to open the base for.
pub(crate) fn base_needs(view: &View) -> Needs {
    diff::needs(view, &BY_KIND, Detail::Identity)
}

pub(crate) fn gather(
    source: &Source,
    base: Option<&Source>,
    view: &View,
    limit: usize,
) -> Result<Contents, QueryError> {
    let sides: Vec<_> = base.into_iter().chain([source]).collect();
    let summaries: Vec<_> = sides.iter().map(|side| &side.summary).collect();
    let whole = View { everything: true, with_system: true, ..view.clone() };
    let mut contents = Contents {
        run: source.summary.summary(),
        site_total: 0,
        has_sites: source.has_sites(),
        counts: sides.iter().map(|side| tabulate::count(side, &whole, &BY_KIND)).collect::<Result<_, _>>()?,
        distributions: distributions::side_by_side(&summaries, &view.filter)?,
        diff: base.map(|base| diff::diff([base, source], view, &[Key::Kind])).transpose()?,
        definitions: FxHashMap::default(),
    };
    source.each(view.narrowed(needs(view), &source.summary), slice::from_ref(&view.filter), |batch| {
        contents.add(batch, view);
        Ok::<_, QueryError>(())
    })?;
    contents.finish(view, limit);
    Ok(contents)
}

impl Contents {
    fn add(&mut self, batch: &Run, view: &View) {
        let (mut selection, filter) = (view.on(batch), &view.filter);
        self.run.keep_sites(batch, batch.sites.iter().filter(|site| selection.takes_site(site)));
        let is_taken = |function: &&Function| {
            filter.takes_function(batch, function) && filter.takes_share(function.share)
        };
        self.run.functions.extend(batch.functions.iter().filter(is_taken).cloned());

        let deciding = batch.sites.iter().map(|site| (&batch.strings[site.key.function], site.unit));
        let bodies = batch.functions.iter().map(|function| (&*function.symbol, function.unit));
        for (symbol, unit) in bodies.chain(deciding).filter(|&(_, unit)| !batch[unit].link_time) {
            if !self.definitions.contains_key(symbol) {
                self.definitions.insert(symbol.to_owned(), unit);
            }
        }
    }

    fn finish(&mut self, view: &View, limit: usize) {
        let mut merged = FxHashSet::default();
        self.run
            .functions
            .retain(|function| !function.body.is_merged || merged.insert(function.symbol.clone()));
        sites::sort(&mut self.run);
        self.site_total = self.run.sites.len();
        if self.site_total > limit {
            // A limit keeps the hottest, and then what a person can act on.
            let (mut sites, mut selection) = (std::mem::take(&mut self.run.sites), view.on(&self.run));
            sites.sort_by_cached_key(|site| {
                let weight = std::cmp::Reverse((sites::weight(site.share), site.hotness));
                (site.is_gone() || selection.hides_place(&site.key), weight, site.is_accepted)
            });
            sites.truncate(limit);
            self.run.sites = sites;
        }
    }
}
