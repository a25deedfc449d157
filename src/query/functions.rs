//! The functions of the machine code: those that take most time first, and otherwise the user's largest.

use std::cmp::Reverse;
use std::slice;

use super::decisions::Listing;
use super::error::QueryError;
use super::sites::weight;
use super::view::View;
use crate::data::{Function, Needs};
use crate::names::path::is_foreign;
use crate::store::Source;

pub(crate) const NO_CODE: &str = "there is no machine code here. `optstat record` reads it, and so does `optstat import` from object files that are named";

pub(crate) fn needs() -> Needs {
    Needs { functions: true, ..Needs::default() }
}

pub(crate) fn list(source: &Source, view: &View, limit: usize) -> Result<Listing, QueryError> {
    if !source.has_functions() {
        return Err(QueryError::Unanswerable(NO_CODE.to_owned()));
    }
    let mut listing = Listing::new(source);
    let sort = |functions: &mut Vec<Function>| {
        functions.sort_by_cached_key(|it| {
            (Reverse(weight(it.share)), is_foreign(&it.at.file), Reverse(it.bytes), it.symbol.clone())
        });
        functions.truncate(limit);
    };
    source.each(needs(), slice::from_ref(&view.filter), |run| {
        let is_taken = |function: &&Function| {
            view.filter.takes_function(run, function) && view.filter.takes_share(function.share)
        };
        let mut taken: Vec<_> = run.functions.iter().filter(is_taken).cloned().collect();
        listing.total += taken.len();
        sort(&mut taken);
        listing.run.functions.extend(taken);
        Ok::<_, QueryError>(())
    })?;
    sort(&mut listing.run.functions);
    Ok(listing)
}
