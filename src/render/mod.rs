//! Results as text. Each view lays out a `Page`, which `terminal`, `markdown` and `csv` write, or has
//! its own JSON. Names and messages come from the user's files: every writer keeps them plain text.

pub(crate) mod annotations;
pub(crate) mod bisect;
pub(crate) mod check;
pub(crate) mod columns;
mod csv;
#[cfg(unix)]
pub(crate) mod cures;
pub(crate) mod decisions;
pub(crate) mod diff;
mod distributions;
mod format;
pub(crate) mod functions;
mod json;
pub(crate) mod kinds;
mod labels;
mod markdown;
mod page;
mod phrases;
mod printable;
pub(crate) mod report;
pub(crate) mod rescale;
mod sarif;
pub(crate) mod sites;
pub(crate) mod stats;
mod terminal;
pub(crate) mod why;

pub(crate) use format::Format;
pub(crate) use phrases::counted;
pub(crate) use printable::printable;
