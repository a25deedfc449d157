//! Writing a run of any size in bounded memory: rows go to disk a part at a time.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::staging::Staging;
use super::{MANIFEST, PARTS, checksum, part_writer};
use crate::run::{FileError, Manifest, Part, Role, Run};

/// Rows are held back until there are this many, so that many small units make few parts.
const PART_ROWS: usize = 200_000;

/// A run in the making. Dropping it without `finish` leaves the previous run as it was.
pub(crate) struct Writer {
    path: PathBuf,
    staging: Staging,
    /// The counters, units and warnings of what is on disk.
    written: Run,
    pending: Run,
    parts: Vec<Part>,
}

impl Writer {
    /// Fails at once if `path` may not be replaced, so call it before any long work.
    pub(crate) fn create(path: &Path) -> Result<Self, FileError> {
        let staging = Staging::claim(path)?;
        Ok(Self {
            path: path.to_owned(),
            staging,
            written: Run::default(),
            pending: Run::default(),
            parts: vec![],
        })
    }

    pub(crate) fn add(&mut self, run: Run) -> Result<(), FileError> {
        if self.pending.rows.len() + run.rows.len() > PART_ROWS {
            self.flush()?;
        }
        self.pending.absorb(run).map_err(FileError::of(&self.path))?;
        if self.pending.rows.len() > PART_ROWS { self.flush() } else { Ok(()) }
    }

    /// Adds a stored run by copying its parts, without decoding them.
    pub(crate) fn add_stored(&mut self, path: &Path, manifest: Manifest) -> Result<(), FileError> {
        self.flush()?;
        let (run, parts) = super::open(path, manifest)?;
        for part in parts {
            self.add_part(&super::read_part(path, &part)?, part.verdicts, part.rows)?;
        }
        self.written.absorb(run).map_err(FileError::of(path))
    }

    /// All that was added so far, without its rows.
    pub(crate) fn header(&mut self) -> Result<&mut Run, FileError> {
        self.flush()?;
        Ok(&mut self.written)
    }

    /// Puts the run in place, and returns it without its rows.
    pub(crate) fn finish(mut self) -> Result<Run, FileError> {
        self.flush()?;
        let mut manifest = self.written.to_manifest();
        manifest.parts = std::mem::take(&mut self.parts);
        let text = manifest.to_yaml().map_err(FileError::of(&self.path))?;
        self.write(Path::new(MANIFEST), text.as_bytes())?;
        self.staging.commit().map_err(FileError::of(&self.path))?;
        Ok(self.written)
    }

    /// Stores a run that is wholly in memory, and that the caller still needs.
    pub(crate) fn finish_with(mut self, run: &Run) -> Result<(), FileError> {
        self.write_rows(run)?;
        let header = Run::from_manifest(run.to_manifest()).map_err(FileError::of(&self.path))?;
        self.add(header)?;
        self.finish().map(drop)
    }

    fn flush(&mut self) -> Result<(), FileError> {
        let run = std::mem::take(&mut self.pending);
        self.write_rows(&run)?;
        let header = Run { rows: Default::default(), strings: Default::default(), ..run };
        self.written.absorb(header).map_err(FileError::of(&self.path))
    }

    /// Verdicts get parts of their own, because most commands need nothing else.
    fn write_rows(&mut self, run: &Run) -> Result<(), FileError> {
        let (verdicts, others): (Vec<_>, Vec<_>) =
            run.rows.iter().partition(|(row, _)| run[row.class].role == Role::Verdict);
        let encode = |rows: &[_]| (!rows.is_empty()).then(|| part_writer::encode(run, rows)).transpose();
        let encoded = rayon::join(|| encode(&verdicts), || encode(&others));
        for (bytes, is_verdicts, rows) in
            [(encoded.0, true, verdicts.len()), (encoded.1, false, others.len())]
        {
            if let Some(bytes) = bytes.map_err(FileError::of(&self.path))? {
                self.add_part(&bytes, is_verdicts, rows as u64)?;
            }
        }
        Ok(())
    }

    fn add_part(&mut self, bytes: &[u8], verdicts: bool, rows: u64) -> Result<(), FileError> {
        let file = format!("part-{:05}.parquet", self.parts.len());
        self.write(&Path::new(PARTS).join(&file), bytes)?;
        self.parts.push(Part { file, verdicts, rows, crc32: checksum(bytes) });
        Ok(())
    }

    fn write(&self, name: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let written = File::create(self.staging.run().join(name))
            .and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
        written.map_err(|error| {
            FileError::new(
                &self.path,
                format!("cannot write {}: {error}; nothing was replaced", name.display()),
            )
        })
    }
}
