//! Whether a command may put its result where a file already is.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::data::FileError;

/// A file says what it is within so many bytes.
const HEAD_BYTES: u64 = 512;

/// Passes if `target` is missing, a device or a pipe, an earlier result by its first bytes, or empty and no input.
pub(crate) fn require_replaceable(
    target: &Path,
    inputs: &[&PathBuf],
    is_earlier_result: fn(&[u8]) -> bool,
) -> Result<(), FileError> {
    if target.is_dir() {
        return Err(FileError::new(target, "is a folder; name the file to write"));
    }
    if !target.is_file() {
        return Ok(());
    }
    let mut head = Vec::new();
    File::open(target)
        .and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head))
        .map_err(FileError::of(target))?;
    let is_same = |input: &&PathBuf| same_file::is_same_file(input, target).unwrap_or(false);
    // An empty file in a folder of records may be one of them, unless its name says otherwise.
    let is_within = |input: &&PathBuf| {
        let both = input.canonicalize().ok().zip(target.canonicalize().ok());
        both.is_some_and(|(input, target)| {
            target.starts_with(input) && target.extension().is_none_or(|end| end != "html")
        })
    };
    if inputs.iter().any(|input| is_same(input) || (head.is_empty() && is_within(input))) {
        Err(FileError::new(target, "is an input; write to another file"))
    } else if head.is_empty() || is_earlier_result(&head) {
        Ok(())
    } else {
        Err(FileError::new(
            target,
            "exists, and optstat did not write it as a page; remove it, or write to another file",
        ))
    }
}
