//! What is wrong with a piece of IR, and where.

/// IR that cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{file}:{line}:{column}: {cause}")]
#[non_exhaustive]
pub struct IrError {
    /// The name of the unit.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// From 1, in bytes.
    pub column: usize,
    /// What is wrong there.
    pub cause: String,
}

/// An error at a byte offset. Boxed, to keep the reader's results small.
#[derive(Debug)]
pub(super) struct Fault(Box<(usize, String)>);

impl Fault {
    #[cold]
    pub(super) fn at(offset: usize, cause: impl Into<String>) -> Self {
        Self(Box::new((offset, cause.into())))
    }

    pub(super) fn locate(self, file: &str, text: &str) -> IrError {
        let (offset, cause) = *self.0;
        let before = &text.as_bytes()[..offset.min(text.len())];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |at| at + 1);
        let line = memchr::memchr_iter(b'\n', before).count() + 1;
        IrError { file: file.to_owned(), line, column: before.len() - line_start + 1, cause }
    }
}
