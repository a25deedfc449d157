//! One reader for each foreign format. All give the same counters and decisions.
//!
//! A reader keeps every whole record, and reports whatever it skips in the run's warnings.

mod bitstream;
mod build_log;
mod collector;
mod discover;
mod dump;
mod gcc_records;
mod groups;
mod input;
mod kinds;
mod object_code;
mod remark;
mod remarks_bitstream;
mod remarks_yaml;
#[cfg(unix)]
pub(crate) mod rustc_inlining;
mod statistics;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use discover::{Found, discover};
pub(crate) use dump::{Chance, Trace, traces};
pub(crate) use input::{HOW_TO_RECORD, Input};
pub(crate) use object_code::as_unit;
pub(crate) use text::{read_argument, read_open, read_standard_input, read_text};
