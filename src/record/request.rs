//! What the user wants of a recording, beyond the records.

use serde::{Deserialize, Serialize};

use super::error::Error;
use crate::compilers::calls::plan;
use crate::compilers::replay::Replay;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// Only these passes or topics are collected. None means all.
    pub(crate) passes: Vec<String>,
    pub(crate) replay: Option<Replay>,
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

    /// The passes of each topic that is wanted, as the compilers' options name them.
    pub(super) fn pass_names(&self) -> Vec<String> {
        self.passes.iter().flat_map(|name| plan::passes_of(name)).collect()
    }
}
