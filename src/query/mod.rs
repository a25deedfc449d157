//! Questions about runs in memory: filter, group, fold into sites, compare, assert. No I/O.

pub(crate) mod catalog;
pub(crate) mod decisions;
pub(crate) mod diff;
pub(crate) mod group;
pub(crate) mod names;
pub(crate) mod rules;
pub(crate) mod site;
pub(crate) mod view;
pub(crate) mod why;
