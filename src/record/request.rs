//! What the user wants of a recording, beyond the records.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::command::UnitCommand;
use super::error::Error;
use crate::compilers::calls::driver_call::DriverCall;
use crate::compilers::calls::job::Job;
use crate::compilers::calls::plan;
use crate::compilers::replay::Replay;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Request {
    /// Only these passes or topics are collected. None means all.
    pub(crate) passes: Vec<String>,
    pub(crate) replay: Option<Replay>,
    pub(crate) stand_ins: Vec<StandIn>,
}

/// Another run's compilation of a unit, whose code takes the place of the build's own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StandIn {
    pub(crate) unit: String,
    product: String,
    pub(super) call: DriverCall,
}

impl StandIn {
    pub(crate) fn of(command: &UnitCommand) -> Option<Self> {
        let (unit, product) = (command.facts.unit.name.clone(), command.facts.product.clone());
        Some(Self { unit, product, call: command.driver_call().filter(|_| command.is_trusted())? })
    }

    /// Of a source that is compiled in several ways, the one that made the same file.
    pub(super) fn find<'s>(all: &'s [Self], job: &Job, root: &Path) -> Option<&'s Self> {
        let unit = job.unit_name(root);
        all.iter().filter(|it| it.unit == unit && !job.is_link()).min_by_key(|it| it.product != job.product)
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
        Ok(Self { passes, ..Self::default() })
    }

    /// For a compilation whose records nobody reads. These cost least.
    pub(crate) fn code_only() -> Self {
        Self { passes: vec!["inline".to_owned()], ..Self::default() }
    }

    /// The passes of each topic that is wanted, as the compilers' options name them.
    pub(super) fn pass_names(&self) -> Vec<String> {
        self.passes.iter().flat_map(|name| plan::passes_of(name)).collect()
    }
}
