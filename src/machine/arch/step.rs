//! An instruction, reduced to what is the same on every processor: where it goes, and what it does to the stack.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Step<'a> {
    pub(crate) address: u64,
    pub(crate) length: u8,
    pub(crate) goes: Goes<'a>,
    pub(crate) stack: Stack,
    pub(crate) is_vector: bool,
    /// The register that it writes, and with what. A function's address is often loaded ahead of a loop.
    pub(crate) writes: Option<(u8, Target<'a>)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goes<'a> {
    On,
    Call(Target<'a>),
    Jump(Target<'a>),
    /// A jump under a condition.
    Branch(Target<'a>),
    /// A return or a trap.
    Nowhere,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Target<'a> {
    Address(u64),
    Named(&'a str),
    Register(u8),
    /// Worked out in a way that is not followed, as from a jump table.
    Computed,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stack {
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
    pub(crate) const SAME: Self = Self::Grows(0);

    pub(crate) fn shrinks(self) -> bool {
        matches!(self, Self::Grows(..0) | Self::Restored)
    }
}
