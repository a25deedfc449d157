//! A hash of each source file as it was when the build ended, to tell later that it was edited.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hasher;
use std::path::Path;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::lines::{lines_of, to_lines};
use crate::compilers::calls::arguments;
use crate::data::FileError;
use crate::store::{Attachment, Stored};

/// By the file's name in the run.
#[derive(Debug, Default)]
pub(crate) struct Fingerprints(BTreeMap<String, String>);

#[derive(Serialize, Deserialize)]
struct Line {
    file: String,
    xxh64: String,
}

impl Fingerprints {
    /// Empty for a run that was imported, or recorded by release 0.1.
    pub(crate) fn of(run: &Stored) -> Result<Self, FileError> {
        Ok(Self(
            lines_of::<Line>(run, Attachment::Sources)?
                .into_iter()
                .map(|line| (line.file, line.xxh64))
                .collect(),
        ))
    }

    /// Those of `files` that can be read.
    pub(super) fn take(root: &Path, files: &BTreeSet<String>) -> Self {
        let of = |file: &String| Some((file.clone(), of_file(&root.join(arguments::path(file)))?));
        Self(files.into_par_iter().filter_map(of).collect())
    }

    /// Whether `text` is other than what `file` held. `None` if the run does not know.
    pub(crate) fn is_edited(&self, file: &str, text: &[u8]) -> Option<bool> {
        self.0.get(file).map(|then| *then != hash(text))
    }

    /// Whether both know the file, with different texts.
    pub(crate) fn differ(&self, other: &Self, file: &str) -> bool {
        self.0.get(file).zip(other.0.get(file)).is_some_and(|(own, others)| own != others)
    }

    pub(super) fn into_lines(self) -> Vec<u8> {
        to_lines(self.0.into_iter().map(|(file, xxh64)| Line { file, xxh64 }))
    }
}

pub(super) fn of_file(file: &Path) -> Option<String> {
    file.is_file().then(|| std::fs::read(file).ok()).flatten().map(|text| hash(&text))
}

/// A checkout with other line ends has the same lines.
fn hash(text: &[u8]) -> String {
    let mut hasher = twox_hash::XxHash64::default();
    text.strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(text)
        .split(|&byte| byte == b'\r')
        .for_each(|piece| hasher.write(piece));
    format!("{:016x}", hasher.finish())
}
