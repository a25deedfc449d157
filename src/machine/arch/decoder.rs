//! What each processor provides.

use super::step::{Step, Target};
use crate::machine::format::image::Image;

/// How one processor's code is read.
#[derive(Clone, Copy)]
pub(crate) struct Decoder {
    /// A step for every byte of a function. `None` if it cannot tell where an instruction ends.
    pub(crate) steps: for<'a> fn(&Image<'a>, u64, &[u8]) -> Option<Vec<Step<'a>>>,
    /// Where a stub of the procedure linkage table leads.
    pub(crate) through_stub: for<'a> fn(&Image<'a>, u64, &[u8]) -> Option<Target<'a>>,
    /// What a call has put on the stack before the callee starts.
    pub(crate) return_address: i64,
    /// Whether a distance counts from the end of its instruction, and not from the start.
    pub(crate) counts_from_end: bool,
}
