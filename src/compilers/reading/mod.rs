//! What all readers share. Each gives the same counters and decisions.
//!
//! A reader keeps every whole record, and reports whatever it skips in the warnings.

pub(super) mod collector;
mod discover;
mod groups;
pub(super) mod input;
pub(super) mod kinds;
pub(super) mod log;
mod object_code;
pub(super) mod remark;
#[cfg(test)]
mod tests;
pub(super) mod text;

pub(crate) use discover::{Found, discover};
pub(crate) use input::{HOW_TO_RECORD, Input, Wanted};
pub(crate) use object_code::as_unit;
pub(crate) use text::{read_argument, read_open, read_standard_input, read_text};
