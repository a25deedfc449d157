//! A run on disk: `run.yaml`, and the Parquet parts under `decisions/` that it lists.
//!
//! A run appears whole or not at all, and a part is checked against its checksum before it is decoded.

mod decoder;
mod part_reader;
mod part_writer;
mod staging;
mod writer;

use std::path::{Component, Path};

use bytes::Bytes;

pub(crate) use writer::Writer;

use crate::run::{FileError, Manifest, Needs, Part, Role, Rows, Run};

pub(crate) const MANIFEST: &str = "run.yaml";
const PARTS: &str = "decisions";

/// Loads the run whose manifest is at `path`, with the rows and columns that `needs` asks for.
pub(crate) fn load(path: &Path, manifest: Manifest, needs: &Needs) -> Result<Run, FileError> {
    let (mut run, parts) = open(path, manifest)?;
    if needs.rows == Rows::None {
        return Ok(run);
    }
    let wanted = |verdicts: bool| {
        let mut classes = run.counters.keys().filter(|class| (class.role == Role::Verdict) == verdicts);
        classes.any(|class| needs.keeps(class.role) && needs.only.takes_class(&run, class))
    };
    let wanted = [wanted(false), wanted(true)];
    let mut reader = part_reader::Reader::new(&mut run, needs);
    for part in parts.iter().filter(|part| wanted[usize::from(part.verdicts)]) {
        let bytes = read_part(path, part)?;
        reader.read(bytes).map_err(FileError::of(&path.with_file_name(PARTS).join(&part.file)))?;
    }
    Ok(run)
}

/// The counters and the list of parts. A manifest that was copied out of its run has no parts.
fn open(path: &Path, mut manifest: Manifest) -> Result<(Run, Vec<Part>), FileError> {
    let mut parts = std::mem::take(&mut manifest.parts);
    if !path.ends_with(MANIFEST) || !path.with_file_name(PARTS).exists() {
        parts.clear();
    }
    Ok((Run::from_manifest(manifest).map_err(FileError::of(path))?, parts))
}

fn read_part(manifest: &Path, part: &Part) -> Result<Bytes, FileError> {
    if !matches!(Path::new(&part.file).components().collect::<Vec<_>>()[..], [Component::Normal(_)]) {
        return Err(FileError::new(manifest, format!("the part `{}` is not a plain file name", part.file)));
    }
    let path = manifest.with_file_name(PARTS).join(&part.file);
    let damaged = |cause: &str| FileError::new(&path, format!("{cause}; copy or record the run again"));
    let bytes = std::fs::read(&path).map_err(|error| damaged(&error.to_string()))?;
    if checksum(&bytes) != part.crc32 {
        return Err(damaged("damaged: its checksum is not the one in run.yaml"));
    }
    Ok(bytes.into())
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}
