//! The functions of the machine code: those that take most time first, and otherwise the user's largest.

use std::cmp::Reverse;
use std::slice;

use rustc_hash::FxHashSet;

use super::sites::weight;
use super::view::View;
use super::{Function, Handle, Listing, QueryError, Resolver};
use crate::data;
use crate::data::function::{Fate, Text};
use crate::data::measure::Basis;
use crate::names::path::is_foreign;
use crate::store::Question;

pub(crate) const NO_CODE: &str = "there is no machine code here. `optstat record` reads it, and so does `optstat import` from object files that are named";

/// The functions or the data. Tables leave out what the linker dropped or folded, and the copies that it merged.
pub(crate) fn list(
    run: &Handle,
    view: &View,
    basis: Basis,
    limit: usize,
) -> Result<Listing<Function>, QueryError> {
    let (source, mut listing) = (run.source(&[Question::Functions])?, Listing::default());
    require_measures(&[source])?;
    let rank = |it: &data::Function| {
        (
            Reverse(weight(it.share)),
            is_foreign(&it.at.file),
            Reverse(it.measures.first().map(|it| it.1)),
            it.symbol.clone(),
        )
    };
    let mut merged = FxHashSet::default();
    source.each(&[Question::Functions], slice::from_ref(&view.filter), |batch| {
        let (filter, mut resolver) = (&view.filter, Resolver::new(batch));
        let is_taken = |it: &&data::Function| {
            (it.basis == Basis::Data) == (basis == Basis::Data)
                && filter.takes_function(batch, it)
                && filter.takes_share(it.share)
        };
        let mut taken: Vec<_> = batch.functions.iter().filter(is_taken).collect();
        let all = taken.len();
        taken.retain(|it| view.everything || counts(it, &mut merged));
        listing.hidden.unlinked += (all - taken.len()) as u128;
        listing.total += taken.len();
        taken.sort_by_cached_key(|function| rank(function));
        listing.entries.extend(taken.into_iter().take(limit).map(|function| resolver.function(function)));
        Ok::<_, QueryError>(())
    })?;
    listing.entries.sort_by_cached_key(|function| rank(&function.code));
    listing.entries.truncate(limit);
    Ok(listing)
}

/// Whether a function adds to the program. `merged` has the symbols seen so far of which the linker keeps one copy.
pub(crate) fn counts(function: &data::Function, merged: &mut FxHashSet<Text>) -> bool {
    function.fate == Fate::Kept && (!function.body.is_merged || merged.insert(function.symbol.clone()))
}

pub(crate) fn require_code(sources: &[&crate::store::Source]) -> Result<(), QueryError> {
    sources
        .iter()
        .all(|source| source.has_functions())
        .then_some(())
        .ok_or_else(|| QueryError::Unanswerable(NO_CODE.to_owned()))
}

pub(crate) fn require_measures(sources: &[&crate::store::Source]) -> Result<(), QueryError> {
    if sources.iter().all(|source| source.has_measures()) { Ok(()) } else { require_code(sources) }
}
