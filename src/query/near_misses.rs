//! The calls that were never inlined for their cost, the closest to their limit first.

use std::cmp::Reverse;
use std::slice;

use super::decisions::{Listing, Order};
use super::error::QueryError;
use super::view::View;
use crate::compilers;
use crate::data::{Detail, Needs, Rows, Run, Site};
use crate::store::Source;

/// The arguments that hold what a call costs and what it may cost: LLVM's, then ours.
const COST_AND_LIMIT: [(&str, &str); 2] = [("Cost", "Threshold"), ("weight", "limit")];
/// The figure that a second compilation adds to a site.
const WHOLE_COST: &str = "WholeCost";

/// By how much a rejected call missed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Miss {
    pub(crate) cost: f64,
    pub(crate) limit: f64,
    /// LLVM stops adding up a callee's cost once it passes the threshold.
    pub(crate) is_lower_bound: bool,
}

pub(crate) fn needs() -> Needs {
    Needs::of_sites(Rows::Verdicts, Detail::History)
}

/// The listing holds all such sites, the closest first.
pub(crate) fn find(source: &Source, view: &View) -> Result<Listing, QueryError> {
    let mut listing = Listing::new(source);
    source.each(needs(), slice::from_ref(&view.filter), |run| {
        let mut selection = view.on(run);
        listing.run.keep_sites(
            run,
            run.sites.iter().filter(|site| Miss::of(run, site).is_some() && selection.shows_site(site)),
        );
        listing.hidden += selection.hidden;
        Ok::<_, QueryError>(())
    })?;
    rank(&mut listing, None, usize::MAX);
    Ok(listing)
}

/// Sorts what [`find`] gave, and cuts it. A cost that is only a lower bound goes after the whole ones.
pub(crate) fn rank(listing: &mut Listing, order: Option<Order>, limit: usize) {
    super::sites::sort(&mut listing.run);
    let mut sites = std::mem::take(&mut listing.run.sites);
    let run = &listing.run;
    sites.sort_by_cached_key(|site| {
        Miss::of(run, site).map(|miss| (miss.is_lower_bound, miss.excess().to_bits()))
    });
    match order {
        Some(Order::Place) => sites.sort_by_key(|site| run.strings.place(site.key.at)),
        Some(Order::Count) => sites.sort_by_key(|site| Reverse(run.verdict(site).map(|&(_, count)| count))),
        Some(Order::Hotness) => sites.sort_by_key(|site| Reverse(site.hotness)),
        None => {}
    }
    listing.total = sites.len();
    sites.truncate(limit);
    listing.run.sites = sites;
}

/// `again` is `unit`, compiled so that LLVM counts to the end. It may then find that a callee can never be inlined.
#[cfg(unix)]
pub(crate) fn take_whole_costs(misses: &mut Run, unit: crate::data::UnitId, again: &Run) {
    let by_id: rustc_hash::FxHashMap<_, _> = again.sites.iter().map(|site| (site.id, site)).collect();
    let mut sites = std::mem::take(&mut misses.sites);
    sites.retain_mut(|site| {
        // A link weighs the call anew, with more to go by.
        let is_of_unit = misses.verdict(site).is_some_and(|(row, _)| row.unit == unit);
        let is_same = |now: &&&Site| {
            again.strings.place(now.key.at) == misses.strings.place(site.key.at) && !now.is_accepted
        };
        let Some(now) = by_id.get(&site.id).filter(|_| is_of_unit).filter(is_same) else { return true };
        let Some(whole) = Miss::of(again, now) else { return false };
        let mut figures = misses.strings[site.figures].to_vec();
        figures.push(misses.strings.arg(WHOLE_COST, &whole.cost.to_string()));
        site.figures = misses.strings.intern_args(&figures);
        true
    });
    misses.sites = sites;
}

impl Miss {
    pub(crate) fn of(run: &Run, site: &Site) -> Option<Self> {
        if site.is_accepted || run[site.kind()].topic() != "inline" {
            return None;
        }
        let number = |key| run.strings.find(site.figures, key)?.parse::<f64>().ok();
        let (cost, limit) =
            COST_AND_LIMIT.iter().find_map(|&(cost, limit)| number(cost).zip(number(limit)))?;
        let (origin, whole) = (run.origin_of(site.kind()), number(WHOLE_COST));
        let is_whole = whole.is_some() || compilers::of(origin).whole_cost_flags(origin).is_none();
        (cost >= limit).then_some(Self { cost: whole.unwrap_or(cost), limit, is_lower_bound: !is_whole })
    }

    /// How far over the limit, as a fraction of it.
    pub(crate) fn excess(&self) -> f64 {
        if self.limit > 0.0 { self.cost / self.limit - 1.0 } else { f64::INFINITY }
    }
}
