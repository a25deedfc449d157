//! The text that a module borrows from.

use std::ops::Range;

#[cfg(feature = "cli")]
use super::error::{Fault, IrError};

/// The text of a module, and a home for the text that passes add to it.
pub(crate) struct Source<'t> {
    pub(crate) name: &'t str,
    pub(super) text: &'t str,
    added: boxcar::Vec<String>,
}

impl<'t> Source<'t> {
    pub(crate) fn new(name: &'t str, text: &'t str) -> Self {
        Self { name, text, added: boxcar::Vec::new() }
    }

    /// Where `part`, which is a slice of the text, stands in it.
    pub(crate) fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + part.len()
    }

    /// Whether `part` is a slice of the text, and not something that was added.
    #[inline]
    pub(super) fn holds(&self, part: &str) -> bool {
        self.text.as_bytes().as_ptr_range().contains(&part.as_ptr())
    }

    /// An error about `part`, which is a slice of the text.
    #[cfg(feature = "cli")]
    pub(crate) fn error(&self, part: &str, cause: String) -> IrError {
        Fault::at(self.span(part).start, cause).locate(self.name, self.text)
    }

    /// Keeps `text` for as long as the module lives.
    pub(crate) fn keep(&self, text: String) -> &str {
        &self.added[self.added.push(text)]
    }
}
