//! A function's instructions as a run keeps them: a line for each, with its length in bytes, a tab, and its text.
//!
//! No address is in the text. A place in the function is a label such as `.L3`, and any other is what it points to,
//! in angle brackets at the end of the line.

use std::fmt::Write;

/// The text of padding.
pub(crate) const NO_OP: &str = "nop";

#[derive(Default)]
pub(crate) struct Listing(pub(crate) String);

/// An instruction, some data between instructions, or a label, which has no length and ends in a colon.
#[derive(Clone, Copy)]
pub(crate) struct Line<'l> {
    pub(crate) offset: u32,
    pub(crate) length: u32,
    pub(crate) text: &'l str,
}

impl Listing {
    pub(crate) fn push(&mut self, length: u32, text: &str) {
        let _ = writeln!(self.0, "{length}\t{}", text.replace('\n', " "));
    }

    /// Without the padding.
    pub(crate) fn lines(listing: &str) -> impl Iterator<Item = Line<'_>> {
        let lines = listing.lines().filter_map(|line| line.split_once('\t'));
        let placed = lines.scan(0_u32, |next, (length, text)| {
            let (offset, length) = (*next, length.parse().ok()?);
            *next = offset.checked_add(length)?;
            Some(Line { offset, length, text })
        });
        placed.filter(|line| line.text != NO_OP)
    }
}
