//! What the reader of a format is given, and what it fills.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::data::Function;
use crate::names::path::Paths;

/// The largest file, and the largest section once it is unpacked, in bytes.
pub(super) const MAX_BYTES: u64 = 4 << 30;

/// The error says why none of the file's code was read.
pub(crate) type Reader = fn(&[u8], &mut Sink) -> Result<(), String>;

pub(crate) struct Sink<'p> {
    /// The file, or the member of an archive, that is being read.
    pub(crate) name: String,
    pub(crate) paths: &'p Paths,
    /// The functions and the data.
    pub(crate) functions: Vec<Function>,
    pub(crate) warnings: Vec<String>,
}

impl Sink<'_> {
    pub(crate) fn warn(&mut self, cause: impl Display) {
        self.warnings.push(format!("{}: {cause}", self.name));
    }
}

pub(crate) fn load(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
        file if file.len() > MAX_BYTES => {
            Err(io::Error::other(format!("it is over {} GiB", MAX_BYTES >> 30)))
        }
        _ => std::fs::read(path),
    }
}
