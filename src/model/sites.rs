//! The sites that a view shows: those that take most time first, and otherwise the user's own in source order.

use std::cmp::Reverse;
use std::slice;

use super::view::View;
use super::{Handle, Listing, QueryError, Resolver, SiteInfo};
use crate::data::{Batch, Place, Share, Site, SiteId};
use crate::names::path::is_foreign;

pub(crate) fn list(run: &Handle, view: &View, limit: usize) -> Result<Listing<SiteInfo>, QueryError> {
    let (source, mut listing) = (view.open(run, &[view.sites(view.site_roles())])?, Listing::default());
    let question = view.sites(view.narrowed(view.site_roles(), &source.catalog));
    source.each(&[question], slice::from_ref(&view.filter), |batch| {
        let (mut selection, mut resolver) = (view.on(batch), Resolver::new(batch));
        let is_shown = |site: &&Site| selection.names_kind(&batch[site.kind()]) && selection.shows_site(site);
        let sites: Vec<_> = batch.sites.iter().filter(is_shown).collect();
        listing.total += sites.len();
        listing.hidden += selection.hidden;
        listing.entries.extend(first(batch, sites, limit).map(|site| resolver.info(site)));
        Ok::<_, QueryError>(())
    })?;
    listing.entries = ranked(listing.entries, |site| site);
    listing.entries.truncate(limit);
    Ok(listing)
}

/// The `limit` sites that [`SiteInfo::rank`] puts first, in any order.
pub(super) fn first<'b>(
    batch: &'b Batch,
    mut sites: Vec<&'b Site>,
    limit: usize,
) -> impl Iterator<Item = &'b Site> {
    if sites.len() > limit {
        sites.sort_by_cached_key(|site| {
            let (at, names) = (batch.strings.place(site.key.at), site.names.map(|name| &batch.strings[name]));
            rank((site.share, site.hotness), at, &batch[site.unit].name, names, site.id)
        });
    }
    sites.into_iter().take(limit)
}

/// Sorted by the rank of each entry's site, which is computed once.
pub(crate) fn ranked<T>(entries: Vec<T>, site_of: impl Fn(&T) -> &SiteInfo) -> Vec<T> {
    let mut order = Vec::from_iter(0..entries.len());
    order.sort_by_cached_key(|&index| site_of(&entries[index]).rank());
    let mut entries: Vec<_> = entries.into_iter().map(Some).collect();
    order.into_iter().filter_map(|index| entries[index].take()).collect()
}

impl SiteInfo {
    /// Lower is earlier.
    pub(crate) fn rank(&self) -> impl Ord {
        rank(
            (self.share, self.hotness),
            self.at.borrowed(),
            &self.unit.name,
            [&self.names[0], &self.names[1]],
            self.id,
        )
    }
}

fn rank<'s>(
    (share, hotness): (Option<Share>, Option<u64>),
    at: Place<&'s str>,
    unit: &'s str,
    names: [&'s str; 2],
    id: SiteId,
) -> impl Ord + use<'s> {
    (
        Reverse((weight(share), hotness)),
        at.file.is_empty() || is_foreign(at.file),
        at,
        unit,
        (at.line == 0).then_some(names),
        id,
    )
}

/// Orders shares, of which none is below zero.
pub(crate) fn weight(share: Option<Share>) -> u32 {
    share.map_or(0, |share| share.part.to_bits())
}
