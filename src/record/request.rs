//! What the user wants of a recording, beyond the records.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::error::Error;
use crate::run::{Family, symbol};
use crate::vocabulary::Vocabulary;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// Only these passes or topics are collected. None means all.
    pub(crate) passes: Vec<String>,
    pub(crate) replay: Option<Replay>,
}

/// Inlining decisions for LLVM to repeat.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Replay {
    /// A file for `-cgscc-inline-replay`, or a folder with one for each unit, named by [`Replay::file_in`].
    /// It is absolute and, since rustc splits LLVM's options, without white space, as [`super::scratch`] is.
    pub(crate) path: PathBuf,
    /// LLVM's options to go with it, such as `-cgscc-inline-replay-fallback=Original`.
    pub(crate) options: Vec<String>,
}

impl Replay {
    /// Where in `folder` the decisions of a unit go. A unit without a file inlines as it would anyway.
    pub(crate) fn file_in(folder: &Path, unit: &str) -> PathBuf {
        folder.join(format!("{:016x}", twox_hash::XxHash3_64::oneshot(unit.as_bytes())))
    }

    /// The name under which a unit is found if it is now compiled in another folder.
    pub(crate) fn anywhere(unit: &str) -> String {
        format!("*/{}", symbol::base_name(unit))
    }

    pub(super) fn file_of(&self, unit: &str) -> Option<PathBuf> {
        let own = [unit, &Self::anywhere(unit)].map(|name| Self::file_in(&self.path, name));
        own.into_iter().chain([self.path.clone()]).find(|file| file.is_file())
    }

    /// The options that replay the decisions in `file`.
    pub(super) fn llvm_options(&self, file: &Path) -> Vec<String> {
        [vec![format!("-cgscc-inline-replay={}", super::words::word(file))], self.options.clone()].concat()
    }
}

impl Request {
    /// A pass's name goes into the compilers' patterns and lists, so it must be a plain word.
    pub(crate) fn new(mut passes: Vec<String>) -> Result<Self, Error> {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        if let Some(odd) = passes.iter().find(|pass| pass.is_empty() || !pass.chars().all(is_plain)) {
            return Err(Error::Pass(odd.clone()));
        }
        passes.sort();
        passes.dedup();
        Ok(Self { passes, replay: None })
    }

    /// LLVM's names for the passes wanted.
    pub(super) fn llvm_passes(&self) -> Vec<String> {
        let topics = &Vocabulary::of(Family::Llvm).0;
        let passes = |name: &String| match topics.iter().find(|topic| topic.topic == *name) {
            Some(topic) => topic.passes.clone(),
            None => vec![name.clone()],
        };
        self.passes.iter().flat_map(passes).collect()
    }
}
