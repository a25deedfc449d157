//! An instruction, reduced to what is the same on every processor: where it goes, and what it does to the stack.

use crate::machine::image::Image;

#[derive(Clone, Copy, Debug)]
pub(in crate::machine) struct Step<'a> {
    pub(in crate::machine) address: u64,
    pub(in crate::machine) length: u8,
    pub(in crate::machine) goes: Goes<'a>,
    pub(in crate::machine) stack: Stack,
    pub(in crate::machine) is_vector: bool,
    /// The register that it writes, and with what. A function's address is often loaded ahead of a loop.
    pub(in crate::machine) writes: Option<(u8, Target<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::machine) enum Goes<'a> {
    On,
    Call(Target<'a>),
    Jump(Target<'a>),
    /// A jump under a condition.
    Branch(Target<'a>),
    /// A return or a trap.
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::machine) enum Target<'a> {
    Address(u64),
    Named(&'a str),
    Register(u8),
    /// Worked out in a way that is not followed, as from a jump table.
    Computed,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::machine) enum Stack {
    /// Deeper by so many bytes.
    Grows(i64),
    /// Rounded down to a multiple of so many bytes.
    Aligned(i64),
    /// Set back from the frame pointer, on the way out.
    Restored,
    /// Moved by an amount that is known only at run time.
    Dynamic,
}

impl Stack {
    pub(in crate::machine) const SAME: Self = Self::Grows(0);

    pub(in crate::machine) fn shrinks(self) -> bool {
        matches!(self, Self::Grows(..0) | Self::Restored)
    }
}

/// How one processor's code is read.
#[derive(Clone, Copy)]
pub(in crate::machine) struct Decoder {
    pub(in crate::machine) steps: for<'a> fn(&Image<'a>, u64, &[u8]) -> Option<Vec<Step<'a>>>,
    pub(in crate::machine) through_stub: for<'a> fn(&Image<'a>, u64, &[u8]) -> Option<Target<'a>>,
    /// What a call has put on the stack before the callee starts.
    pub(in crate::machine) return_address: i64,
}
