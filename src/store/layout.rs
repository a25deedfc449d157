//! The names of the files in a run's folder.

use std::path::{Path, PathBuf};

use strum::{IntoStaticStr, VariantArray};

use crate::data::{Part, Table};

pub(super) const MANIFEST: &str = "run.yaml";

/// A file of JSON lines that a recorded run may have. Merging runs joins them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub(crate) enum Attachment {
    /// What each recorded build compiled, from which files.
    #[strum(serialize = "builds.jsonl")]
    Builds,
    /// How each unit was compiled. It may hold secrets, so a run has it only if the user asks.
    #[strum(serialize = "commands.jsonl")]
    Commands,
    /// A fingerprint of each source file.
    #[strum(serialize = "sources.jsonl")]
    Sources,
}

pub(super) fn part_name(table: Table, number: usize) -> String {
    format!("part-{number:05}.{}", if table == Table::Index { "bloom" } else { "parquet" })
}

/// From the run's folder.
pub(super) fn part_path(part: &Part) -> PathBuf {
    Path::new(<&str>::from(part.table)).join(&part.file)
}

/// Whether a run may have a file or folder at this path from its own folder.
pub(super) fn is_ours(path: &Path) -> bool {
    let is_table = |name: &str| Table::VARIANTS.iter().any(|table| name == <&str>::from(table));
    let is_attachment = |name: &str| Attachment::VARIANTS.iter().any(|file| name == <&str>::from(file));
    match path.iter().map(|name| name.to_str().unwrap_or_default()).collect::<Vec<_>>()[..] {
        [name] => name == MANIFEST || is_table(name) || is_attachment(name),
        [table, file] => is_table(table) && file.starts_with("part-"),
        _ => false,
    }
}

pub(super) fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
