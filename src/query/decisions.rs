//! The single decisions that a view shows.

use std::cmp::Reverse;
use std::slice;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::error::QueryError;
use super::view::{Hidden, View};
use crate::data::{Needs, Role, Row, Run};
use crate::names::path::is_foreign;
use crate::store::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Order {
    Place,
    Count,
    Hotness,
}

/// The first entries of a list.
pub(crate) struct Listing {
    /// Holds them, in order, as its rows, sites or functions.
    pub(crate) run: Run,
    /// How many there are in all.
    pub(crate) total: usize,
    pub(crate) hidden: Hidden,
}

impl Listing {
    pub(super) fn new(source: &Source) -> Self {
        Self { run: source.summary.summary(), total: 0, hidden: Hidden::default() }
    }

    pub(crate) fn has_hotness(&self) -> bool {
        self.run.rows.keys().any(|row| row.hotness.is_some())
            || self.run.sites.iter().any(|site| site.hotness.is_some())
    }
}

pub(crate) fn needs(view: &View) -> Needs {
    Needs::new(view.rows(), true)
}

pub(crate) fn list(source: &Source, view: &View, order: Order, limit: usize) -> Result<Listing, QueryError> {
    let (mut listing, needs) = (Listing::new(source), needs(view));
    source.each(needs, slice::from_ref(&view.filter), |run| {
        let mut selection = view.on(run);
        let mut rows: Vec<_> = run.rows.iter().filter(|(row, count)| selection.shows(row, **count)).collect();
        listing.total += rows.len();
        listing.hidden += selection.hidden;
        if rows.len() > limit {
            rows.sort_by_cached_key(|(row, count)| rank(run, view, row, **count, order));
            rows.truncate(limit);
        }
        listing.run.keep_rows(run, rows);
        Ok::<_, QueryError>(())
    })?;
    let (run, mut selection) = (&source.summary, view.on(&source.summary));
    for (id, _) in
        run.kinds().filter(|&(id, kind)| !needs.keeps(kind.role) && view.filter.takes_kind(run, id))
    {
        selection.shows_counted(id, run.counted(id).to_u128());
    }
    listing.hidden += selection.hidden;
    listing.sort(|run, row, count| rank(run, view, row, count, order), limit);
    Ok(listing)
}

/// Lower is earlier.
type Rank<'r> = (Reverse<Option<u64>>, bool, &'r str, u32, u32, &'r str, bool);

fn rank<'r>(run: &'r Run, view: &View, row: &Row, count: u64, order: Order) -> Rank<'r> {
    let weight = match order {
        Order::Place => None,
        Order::Count => Some(count),
        Order::Hotness => row.hotness,
    };
    let (file, is_finding) = (&run.strings[row.at.file], run[row.kind].role != Role::Verdict);
    (
        Reverse(weight),
        !view.everything && is_foreign(file),
        file,
        row.at.line,
        row.at.column,
        &run[row.unit].name,
        is_finding,
    )
}

impl Listing {
    fn sort(&mut self, rank: impl for<'r> Fn(&'r Run, &Row, u64) -> Rank<'r>, limit: usize) {
        let mut rows = std::mem::take(&mut self.run.rows);
        rows.sort_by_cached_key(|row, &count| rank(&self.run, row, count));
        rows.truncate(limit);
        self.run.rows = rows;
    }
}
