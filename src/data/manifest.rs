//! `run.yaml`: all of a run but its tables. A saved snapshot is the same file.
//!
//! Fields may be added, and none may change its meaning. Format 1 has no batches, and only decisions. Format 2
//! has no instructions and no data.

use std::path::Path;

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::distribution::Stored;
use super::error::FileError;
use super::kind::Kind;
use super::origin::{Origin, Unit, is_default};
use super::yaml;

/// The key that marks a YAML file as ours.
pub(crate) const FORMAT_KEY: &str = "optstat-format";
const FORMAT: u32 = 3;
/// A file without tables is the same in format 2, which earlier releases read.
const FORMAT_OF_COUNTERS: u32 = 2;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(rename = "optstat-format")]
    format: u32,
    pub(crate) origins: Vec<Section>,
    /// The units of each batch, by their position in this file, as in `0-99 204`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) batches: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) parts: Vec<Part>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) warnings: Vec<String>,
    /// Required and written last, so that a file that was cut short does not parse.
    pub(crate) complete: bool,
}

/// What one origin compiled and counted.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Section {
    pub(crate) origin: Origin,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) units: Vec<Unit>,
    pub(crate) counters: Vec<Entry>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) distributions: Vec<Stored>,
}

/// One counter.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    #[serde(flatten)]
    pub(crate) kind: Kind,
    pub(crate) count: u128,
}

/// One file of a table. It holds the rows of one batch of units.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    #[serde(default)]
    pub(crate) table: Table,
    pub(crate) file: String,
    #[serde(default)]
    pub(crate) batch: usize,
    /// Of decisions: whether it holds verdicts, or else frames and analyses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) verdicts: bool,
    pub(crate) rows: u64,
    pub(crate) crc32: u32,
}

/// Each is a folder of the run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, IntoStaticStr, VariantArray)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Table {
    #[default]
    Decisions,
    Sites,
    Functions,
    Data,
    Tallies,
    Summary,
    /// Which names, files and ids a batch may hold.
    Index,
}

impl Section {
    pub(crate) fn new(origin: Origin) -> Self {
        Self { origin, units: Vec::new(), counters: Vec::new(), distributions: Vec::new() }
    }
}

impl Manifest {
    pub(crate) fn new(origins: Vec<Section>) -> Self {
        Self {
            format: FORMAT_OF_COUNTERS,
            origins,
            batches: Vec::new(),
            parts: Vec::new(),
            warnings: Vec::new(),
            complete: true,
        }
    }

    #[cfg(feature = "cli")]
    pub(crate) fn with_tables(self, batches: Vec<String>, parts: Vec<Part>) -> Self {
        Self { format: FORMAT, batches, parts, ..self }
    }

    pub(crate) fn parse(path: &Path, text: &str) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        struct Version {
            #[serde(rename = "optstat-format")]
            format: u32,
        }

        // A later format may not parse as this one, and is still to be refused by its number.
        let parsed = yaml::parse::<Self>(path, text);
        let format = match &parsed {
            Ok(manifest) => manifest.format,
            Err(_) => yaml::parse::<Version>(path, text).map_or(FORMAT, |version| version.format),
        };
        if !(1..=FORMAT).contains(&format) {
            let ours = env!("CARGO_PKG_VERSION");
            let cause = format!(
                "{FORMAT_KEY} is {format}, and optstat {ours} reads formats 1 to {FORMAT}; upgrade optstat"
            );
            return Err(FileError::new(path, cause));
        }
        parsed.map_err(|error| FileError { cause: format!("not a whole run: {}", error.cause), ..error })
    }

    pub(crate) fn to_yaml(&self) -> Result<String, serde_yaml::Error> {
        serde_yaml::to_string(self)
    }
}
