//! Results as text: each implements [`Output`], and [`Format::write`] picks the writer.
//!
//! Names and messages come from the user's files, so every writer keeps them plain text.

mod annotations;
pub(crate) mod assembly;
pub(crate) mod bisect;
pub(crate) mod check;
pub(crate) mod columns;
mod csv;
#[cfg(unix)]
pub(crate) mod cures;
pub(crate) mod decisions;
pub(crate) mod diff;
mod distributions;
#[cfg(unix)]
mod explain;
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
pub(crate) mod trend;
pub(crate) mod why;

pub(crate) use format::{Format, Output};
pub(crate) use phrases::counted;
pub(crate) use printable::printable;
