//! The error of everything that reads or writes a file: where, and why.

use std::fmt;
use std::path::{Path, PathBuf};

/// A file could not be read or written. It displays as `path:line: cause`.
#[derive(Debug, thiserror::Error)]
#[error("{}{}: {cause}", path.display(), line.map(|line| format!(":{line}")).unwrap_or_default())]
#[non_exhaustive]
pub struct FileError {
    /// The file at fault.
    pub path: PathBuf,
    /// The line at fault, from 1, where there is one.
    pub line: Option<usize>,
    /// What is wrong, for a person.
    pub cause: String,
}

impl FileError {
    /// The cause for text that would otherwise be read as one long line.
    #[cfg(feature = "cli")]
    pub(crate) const BARE_CR: &str =
        "its lines end in a bare carriage return (CR). Convert them, as with `tr '\\r' '\\n'`";

    pub(crate) fn new(path: &Path, cause: impl fmt::Display) -> Self {
        Self { path: path.to_owned(), line: None, cause: cause.to_string() }
    }

    pub(crate) fn at(path: &Path, line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(path, cause) }
    }

    /// For `map_err`: blames `path` for any error.
    pub(crate) fn of<E: fmt::Display>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self::new(path, cause)
    }
}
