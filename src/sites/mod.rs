//! A site's verdict, its id, and its match in another run.
//!
//! Whoever decided gave each decision its site's key, so nothing here asks which compiler that was.

mod attempts;
mod builder;
mod calls_in_code;
mod code;
mod hash;
mod homes;
mod identity;
mod library_loops;
mod links;
mod loops_in_code;
pub(crate) mod matching;
mod noted_measures;
mod reach;
pub(crate) mod silent;
mod system_headers;
#[cfg(test)]
mod tests;
mod verdict;
mod without_remarks;

pub(crate) use builder::{Depth, SiteBuilder, add_findings, add_histories};
pub(crate) use identity::digests;
pub(crate) use links::Links;
pub(crate) use matching::{Alone, Both, Matcher, UnitPairs};
pub(crate) use system_headers::SystemHeaders;
