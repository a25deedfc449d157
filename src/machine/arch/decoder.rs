//! What each processor provides.

use super::step::{Step, Target};
use crate::machine::image::Image;

/// How one processor's code is read.
#[derive(Clone, Copy)]
pub(crate) struct Decoder {
    pub(crate) steps: for<'a> fn(&Image<'a>, u64, &[u8]) -> Option<Vec<Step<'a>>>,
    pub(crate) through_stub: for<'a> fn(&Image<'a>, u64, &[u8]) -> Option<Target<'a>>,
    /// What a call has put on the stack before the callee starts.
    pub(crate) return_address: i64,
}
