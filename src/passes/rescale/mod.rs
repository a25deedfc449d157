//! Rescales execution profiles, so that units trained a different number of times can be compared.
//!
//! Each count is multiplied by the largest number of runs and divided by its unit's, exactly, with
//! one rounding. Counts of decisions are never rescaled.

mod file;
mod gcda;
mod invokes;
mod ir;
mod scale;
mod units;

pub(crate) use file::CountFile;
pub(crate) use scale::Scale;
pub(crate) use units::{Summary, Trained, to_most_runs};
