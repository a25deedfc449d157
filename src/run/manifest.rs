//! `run.yaml`: all of a run but its decisions. A saved snapshot is the same file.
//!
//! Format 1 is fixed: fields may be added, and none may change its meaning.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::FileError;
use super::origin::{Origin, Role, Unit, is_default};
use super::yaml::{self, word};
use crate::{Category, Merge, Outcome};

/// The key that marks a YAML file as ours.
pub(crate) const FORMAT_KEY: &str = "optstat-format";
const FORMAT: u32 = 1;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Manifest {
    #[serde(rename = "optstat-format")]
    format: u32,
    pub(crate) origins: Vec<Section>,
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
}

/// One counter.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) pass: String,
    /// Absent where it is the pass's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) topic: Option<String>,
    pub(crate) kind: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<String>,
    #[serde(with = "word")]
    pub(crate) outcome: Outcome,
    #[serde(with = "word")]
    pub(crate) category: Category,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) role: Role,
    #[serde(with = "word")]
    pub(crate) merge: Merge,
    pub(crate) count: u128,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) description: String,
}

/// One Parquet file under `decisions/`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) file: String,
    /// Whether it holds verdicts, or else frames and analyses.
    pub(crate) verdicts: bool,
    pub(crate) rows: u64,
    pub(crate) crc32: u32,
}

impl Manifest {
    pub(super) fn new(origins: Vec<Section>) -> Self {
        Self { format: FORMAT, origins, parts: Vec::new(), warnings: Vec::new(), complete: true }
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
        if format != FORMAT {
            let ours = env!("CARGO_PKG_VERSION");
            let cause = format!(
                "{FORMAT_KEY} is {format}, and optstat {ours} reads only format {FORMAT}; upgrade optstat"
            );
            return Err(FileError::new(path, cause));
        }
        parsed.map_err(|error| FileError { cause: format!("not a whole run: {}", error.cause), ..error })
    }

    pub(crate) fn to_yaml(&self) -> Result<String, serde_yaml::Error> {
        serde_yaml::to_string(self)
    }
}
