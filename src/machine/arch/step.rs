//! An instruction, reduced to what is the same on every processor: where it goes, and what it does to the stack.

use std::ops::Range;
#[derive(Clone, Debug)]
pub(crate) struct Step<'a> {
    pub(crate) address: u64,
    pub(crate) length: u32,
    pub(crate) goes: Goes<'a>,
    pub(crate) stack: Stack,
    pub(crate) class: Class,
    /// The register that it writes, and with what. A function's address is often loaded ahead of a loop.
    pub(crate) writes: Option<(u8, Target<'a>)>,
    /// Without the address that it goes to or refers to.
    pub(crate) text: String,
    /// The address that it names as it stands, without a relocation.
    pub(crate) refers: Option<u64>,
    /// How many bytes it loads from that very address, if that is known.
    pub(crate) loads: u8,
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default)]
    pub(crate) struct Class: u8 {
        const PADDING = 1;
        const DATA = 2;
        const VECTOR = 4;
        const CONDITIONAL_MOVE = 8;
        const DIVISION = 16;
        /// It loads or stores through the stack pointer or the frame pointer.
        const STACK_ACCESS = 32;
    }
}

impl Step<'_> {
    /// One that only goes on to the next.
    pub(crate) fn new(address: u64, length: usize, text: String) -> Self {
        let (goes, stack, class) = (Goes::On, Stack::SAME, Class::empty());
        Self {
            address,
            length: length as u32,
            goes,
            stack,
            class,
            writes: None,
            text,
            refers: None,
            loads: 0,
        }
    }

    pub(crate) fn bytes(&self) -> Range<u64> {
        self.address..self.address.wrapping_add(self.length.into())
    }

    pub(crate) fn is_instruction(&self) -> bool {
        !self.class.intersects(Class::PADDING | Class::DATA)
    }

    /// Drops the last operand from the text.
    pub(crate) fn cut_operand(&mut self) {
        let end = self.text.rfind(',').map(|comma| comma + 1).or(self.text.find(' '));
        self.text.truncate(end.unwrap_or(self.text.len()));
    }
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
}

impl Target<'_> {
    pub(crate) fn is_direct(self) -> bool {
        matches!(self, Self::Address(_) | Self::Named(_))
    }
}

impl Stack {
    /// Also for a move by an amount that is known only at run time: the fixed part of the frame is what counts.
    pub(crate) const SAME: Self = Self::Grows(0);

    pub(crate) fn shrinks(self) -> bool {
        matches!(self, Self::Grows(..0) | Self::Restored)
    }
}
