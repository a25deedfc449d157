//! Files as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::data::FileError;

const MAX_ARGUMENT: u64 = 256 << 20;

pub(crate) fn read_text(path: &Path) -> Result<String, FileError> {
    read_open(path, &File::open(path).map_err(FileError::of(path))?)
}

/// The text of `file`, which was opened at `path`.
pub(crate) fn read_open(path: &Path, file: &File) -> Result<String, FileError> {
    io::read_to_string(decoded(file)).map_err(FileError::of(path))
}

/// A file that a flag names: settings, rules, waivers or a patch.
pub(crate) fn read_argument(path: &Path) -> Result<String, FileError> {
    read_limited(path, File::open(path).map_err(FileError::of(path))?)
}

pub(crate) fn read_standard_input() -> Result<String, FileError> {
    read_limited(Path::new("standard input"), io::stdin())
}

fn read_limited(path: &Path, bytes: impl Read) -> Result<String, FileError> {
    let mut bytes = bytes.take(MAX_ARGUMENT + 1);
    let text = io::read_to_string(decoded(&mut bytes));
    if bytes.limit() == 0 {
        return Err(FileError::new(path, format!("larger than the limit of {} MiB", MAX_ARGUMENT >> 20)));
    }
    text.map_err(FileError::of(path))
}

/// Text as UTF-8, without a byte order mark.
pub(crate) fn decoded(bytes: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)
}
