//! Assertions about one run. A rule that has nothing to judge fails, so that a rename cannot turn it off.

mod file;
mod judge;

pub use judge::Finding;
pub(crate) use judge::{Judged, judge};
