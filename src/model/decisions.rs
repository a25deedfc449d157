//! The single decisions that a view shows.

use std::cmp::Reverse;
use std::slice;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::view::View;
use super::{Decision, Handle, Listing, QueryError, Resolver};
use crate::data::{Kind, Place, Role};
use crate::names::path::is_foreign;
use crate::store::Question;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Order {
    Place,
    Count,
    Hotness,
}

pub(crate) fn list(
    run: &Handle,
    view: &View,
    order: Order,
    limit: usize,
) -> Result<Listing<Decision>, QueryError> {
    let (questions, mut listing) = ([Question::Decisions(view.rows())], Listing::default());
    let source = view.open(run, &questions)?;
    source.each(&questions, slice::from_ref(&view.filter), |batch| {
        let (mut selection, mut resolver) = (view.on(batch), Resolver::new(batch));
        let mut rows: Vec<_> =
            batch.rows.iter().filter(|(row, count)| selection.shows(row, **count)).collect();
        listing.total += rows.len();
        listing.hidden += selection.hidden;
        if rows.len() > limit {
            rows.sort_by_cached_key(|&(row, &count)| {
                let at = batch.strings.place(row.at);
                rank(view, order.weight(count, row.hotness), at, &batch[row.unit].name, &batch[row.kind])
            });
        }
        listing
            .entries
            .extend(rows.into_iter().take(limit).map(|(row, &count)| resolver.decision(row, count)));
        Ok::<_, QueryError>(())
    })?;
    let empty = source.catalog.batch();
    let mut selection = view.on(&empty);
    for (id, _) in empty
        .kinds()
        .filter(|&(id, kind)| !view.rows().include(kind.role) && view.filter.takes_kind(&empty, id))
    {
        selection.shows_counted(id, empty.counted(id).to_u128());
    }
    listing.hidden += selection.hidden;
    let entries = std::mem::take(&mut listing.entries);
    let mut ranked: Vec<_> = entries.iter().collect();
    ranked.sort_by_cached_key(|it| {
        rank(view, order.weight(it.count, it.hotness), it.at.borrowed(), &it.unit.name, &it.reason)
    });
    Ok(Listing { entries: ranked.into_iter().take(limit).cloned().collect(), ..listing })
}

impl Order {
    pub(super) fn weight(self, count: u64, hotness: Option<u64>) -> Reverse<Option<u64>> {
        Reverse(match self {
            Self::Place => None,
            Self::Count => Some(count),
            Self::Hotness => hotness,
        })
    }
}

/// Lower is earlier.
fn rank<'d>(
    view: &View,
    weight: Reverse<Option<u64>>,
    at: Place<&'d str>,
    unit: &'d str,
    kind: &Kind,
) -> impl Ord + use<'d> {
    (weight, !view.everything && is_foreign(at.file), at, unit, kind.role != Role::Verdict)
}
