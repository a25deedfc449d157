//! The sites that were rejected for their cost, the closest to their limit first.

use std::slice;

use super::decisions::Order;
use super::view::View;
use super::{Argument, Decision, Handle, Listing, QueryError, Resolver, Site, SiteInfo};
use crate::compilers;
use crate::data::{Args, Place, Roles};
use crate::store::Question;

/// The arguments that may hold what an optimisation costs, and those that may hold what it may cost.
const COSTS: [&str; 4] = ["Cost", "weight", "cost", "size"];
const LIMITS: [&str; 4] = ["Threshold", "limit", "threshold", "budget"];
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

/// All such sites, the closest first.
pub(crate) fn find(run: &Handle, view: &View) -> Result<Listing<Site>, QueryError> {
    let (questions, mut listing) = ([Question::Histories(Roles::Verdicts)], Listing::default());
    view.open(run, &questions)?.each(&questions, slice::from_ref(&view.filter), |batch| {
        let (mut selection, mut resolver) = (view.on(batch), Resolver::new(batch));
        for site in batch.sites.iter().filter(|site| !site.is_accepted && site.figures != Args::default()) {
            if Miss::of(&resolver.info(site)).is_some() && selection.shows_site(site) {
                listing.entries.push(resolver.site(site));
            }
        }
        listing.hidden += selection.hidden;
        Ok::<_, QueryError>(())
    })?;
    rank(&mut listing, None, usize::MAX);
    Ok(listing)
}

/// Sorts what [`find`] gave, and cuts it. A cost that is only a lower bound goes after the whole ones.
pub(crate) fn rank(listing: &mut Listing<Site>, order: Option<Order>, limit: usize) {
    let mut sites = super::sites::ranked(std::mem::take(&mut listing.entries), |site| &site.info);
    sites.sort_by_cached_key(|site| {
        Miss::of(&site.info).map(|miss| (miss.is_lower_bound, miss.excess().to_bits()))
    });
    match order {
        Some(Order::Place) => sites.sort_by(|a, b| a.info.at.cmp(&b.info.at)),
        Some(order) => sites
            .sort_by_key(|site| order.weight(site.verdict().map_or(0, Decision::count), site.info.hotness)),
        None => {}
    }
    listing.total = sites.len();
    sites.truncate(limit);
    listing.entries = sites;
}

impl Miss {
    /// Notes in `site` that this is its whole cost.
    #[cfg(unix)]
    pub(crate) fn complete(self, site: &mut SiteInfo) {
        let whole =
            Argument { key: WHOLE_COST.into(), value: self.cost.to_string().into(), at: Place::default() };
        site.figures = site.figures.iter().cloned().chain([whole]).collect();
    }

    pub(crate) fn of(site: &SiteInfo) -> Option<Self> {
        if site.is_accepted {
            return None;
        }
        let number = |key| site.figure(key)?.parse::<f64>().ok();
        let (cost, limit) = COSTS.into_iter().find_map(number).zip(LIMITS.into_iter().find_map(number))?;
        let (origin, whole) = (&site.kind().origin, number(WHOLE_COST));
        let is_whole = whole.is_some()
            || site.kind().topic() != "inline"
            || compilers::of(origin).whole_cost_flags(origin).is_none();
        (cost >= limit).then_some(Self { cost: whole.unwrap_or(cost), limit, is_lower_bound: !is_whole })
    }

    /// How far over the limit, as a fraction of it.
    pub(crate) fn excess(&self) -> f64 {
        if self.limit > 0.0 { self.cost / self.limit - 1.0 } else { f64::INFINITY }
    }
}
