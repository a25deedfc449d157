//! The sites that a view shows: those that take most time first, and otherwise the user's own in source order.

use std::cmp::Reverse;
use std::slice;

use super::decisions::Listing;
use super::error::QueryError;
use super::view::View;
use crate::data::{Needs, Run, Share, Site};
use crate::names::path::is_foreign;
use crate::store::Source;

/// `needs` comes from [`View::site_needs`].
pub(crate) fn list(source: &Source, view: &View, needs: Needs, limit: usize) -> Result<Listing, QueryError> {
    let mut listing = Listing::new(source);
    source.each(view.narrowed(needs, &source.summary), slice::from_ref(&view.filter), |run| {
        let mut selection = view.on(run);
        let is_shown = |site: &&Site| selection.names_kind(&run[site.kind()]) && selection.shows_site(site);
        let mut sites: Vec<_> = run.sites.iter().filter(is_shown).collect();
        listing.total += sites.len();
        listing.hidden += selection.hidden;
        if sites.len() > limit {
            sites.sort_by_cached_key(|site| rank(run, site));
            sites.truncate(limit);
        }
        listing.run.keep_sites(run, sites);
        Ok::<_, QueryError>(())
    })?;
    sort(&mut listing.run);
    listing.run.sites.truncate(limit);
    Ok(listing)
}

pub(crate) fn sort(run: &mut Run) {
    let mut sites = std::mem::take(&mut run.sites);
    sites.sort_by_cached_key(|site| rank(run, site));
    run.sites = sites;
}

/// Lower is earlier.
pub(crate) fn rank<'r>(run: &'r Run, site: &Site) -> impl Ord + use<'r> {
    let at = run.strings.place(site.key.at);
    (
        Reverse((weight(site.share), site.hotness)),
        at.file.is_empty() || is_foreign(at.file),
        at,
        &run[site.unit].name,
        (at.line == 0).then(|| site.names.map(|name| &run.strings[name])),
        site.id,
    )
}

/// Orders shares, of which none is below zero.
pub(crate) fn weight(share: Option<Share>) -> u32 {
    share.map_or(0, |share| share.part.to_bits())
}
