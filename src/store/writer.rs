//! Writing a run of any size in bounded memory: units are folded and go to disk a batch at a time.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::intake::{Intake, Progress};
use super::layout::{Attachment, MANIFEST, checksum, part_name, part_path};
use super::staging::Staging;
use super::{decisions, functions, index, sites, summary};
use crate::compilers::reading::Wanted;
use crate::data::measure::Basis;
use crate::data::{Batch, Catalog, FileError, Part, Role, Table, UnitId};
use crate::sites::{Depth, SiteBuilder};

/// Units are held back until they have this many rows. A look-up reads one such batch.
const BATCH_ROWS: usize = 16_000;

/// A run in the making. Dropping it without `finish` leaves the previous run as it was.
pub(crate) struct Writer {
    builder: SiteBuilder,
    files: Draft,
}

/// A run whose tables are on disk, and which is not in its place yet.
pub(crate) struct Draft {
    path: PathBuf,
    staging: Staging,
    /// The counters, units and warnings of what is on disk.
    pub(crate) catalog: Catalog,
    /// The source files that its decisions are in.
    pub(crate) sources: BTreeSet<String>,
    batches: Vec<BTreeSet<UnitId>>,
    parts: Vec<Part>,
}

impl Writer {
    /// Fails at once if `path` may not be replaced, so call it before any long work.
    pub(crate) fn create(path: &Path) -> Result<Self, FileError> {
        let (staging, (catalog, sources, batches, parts)) = (Staging::claim(path)?, Default::default());
        let files = Draft { path: path.to_owned(), staging, catalog, sources, batches, parts };
        Ok(Self { builder: SiteBuilder::new(Depth::Sites), files })
    }

    /// Stores all of `paths` as one run, unless `vet` objects to its summary.
    pub(crate) fn import<E: From<FileError>>(
        paths: &[PathBuf],
        output: &Path,
        progress: Progress,
        vet: impl FnOnce(&Catalog) -> Result<(), E>,
    ) -> Result<Catalog, E> {
        let (mut writer, intake) = (Self::create(output)?, Intake::discover(paths, Some(output))?);
        let has_stored = !intake.stored.is_empty();
        writer.read(intake, progress)?;
        let files = writer.flush()?;
        Intake::require_records(paths, &files.catalog, has_stored || !files.parts.is_empty())?;
        vet(&files.catalog)?;
        Ok(files.finish()?)
    }

    /// Adds whole units, or only warnings. Link-time units must come before the units that they link.
    pub(crate) fn add(&mut self, run: Batch) -> Result<(), FileError> {
        self.take(run, true)
    }

    pub(crate) fn read(&mut self, intake: Intake, progress: Progress) -> Result<(), FileError> {
        self.read_through(intake, progress, |run| run)
    }

    /// The same, with each piece as `amend` leaves it.
    pub(crate) fn read_through(
        &mut self,
        intake: Intake,
        progress: Progress,
        amend: impl Fn(Batch) -> Batch,
    ) -> Result<(), FileError> {
        for (attachment, lines) in intake.attachments()? {
            self.files.attach(attachment, lines.as_bytes())?;
        }
        intake.read(&Wanted::EVERYTHING, progress, &mut |run, is_whole| self.take(amend(run), is_whole))
    }

    /// Puts the run in place, and returns its catalog.
    pub(crate) fn finish(self) -> Result<Catalog, FileError> {
        self.flush()?.finish()
    }

    fn take(&mut self, run: Batch, is_whole: bool) -> Result<(), FileError> {
        self.builder.add(run).map_err(FileError::of(&self.files.path))?;
        if is_whole && self.builder.pending() >= BATCH_ROWS {
            let batch = self.builder.take().map_err(FileError::of(&self.files.path))?;
            self.files.add_batch(&batch)?;
        }
        Ok(())
    }

    pub(crate) fn flush(self) -> Result<Draft, FileError> {
        let Self { mut builder, mut files } = self;
        let last = builder.take().map_err(FileError::of(&files.path))?;
        files.add_batch(&last)?;
        files.add_batch(&builder.finish()).map(|()| files)
    }
}

impl Draft {
    /// Appends whole lines.
    pub(crate) fn attach(&self, attachment: Attachment, lines: &[u8]) -> Result<(), FileError> {
        if lines.is_empty() { Ok(()) } else { self.append(Path::new(<&str>::from(attachment)), lines) }
    }

    fn add_batch(&mut self, run: &Batch) -> Result<(), FileError> {
        let mut names = self.catalog.add(run).map_err(FileError::of(&self.path))?;
        let mut units: Vec<_> = run
            .rows
            .keys()
            .map(|row| row.unit)
            .chain(run.functions.iter().map(|f| f.unit))
            .chain(run.tallies.iter().map(|it| it.unit))
            .collect();
        units.dedup();
        if units.is_empty() {
            return Ok(());
        }
        let files: FxHashSet<_> = run.rows.keys().map(|row| row.at.file).collect();
        self.sources.extend(files.into_iter().filter_map(|file| run.strings.get(file)).map(str::to_owned));
        // Verdicts get parts of their own, because most commands need nothing else.
        let (verdicts, others): (Vec<_>, Vec<_>) =
            run.rows.iter().partition(|(row, _)| run[row.kind].role == Role::Verdict);
        let code = run.functions.iter().filter(|function| function.is_code()).count();
        let classes = summary::classes(run);
        let encode: [(Table, bool, usize, &(dyn Fn() -> _ + Sync)); 8] = [
            (Table::Decisions, true, verdicts.len(), &|| decisions::encode(run, &verdicts)),
            (Table::Decisions, false, others.len(), &|| decisions::encode(run, &others)),
            (Table::Sites, false, run.sites.len(), &|| sites::encode(run)),
            (Table::Functions, false, code, &|| functions::encode(run, Basis::Code)),
            (Table::Data, false, run.functions.len() - code, &|| functions::encode(run, Basis::Data)),
            (Table::Tallies, false, run.tallies.len(), &|| super::tallies::encode(run)),
            (Table::Summary, false, classes.len(), &|| summary::encode(run, &classes)),
            (Table::Index, false, 1, &|| index::encode(run)),
        ];
        let encoded: Vec<_> = encode.par_iter().map(|&(.., rows, encode)| (rows > 0).then(encode)).collect();
        for ((table, verdicts, rows, _), bytes) in encode.into_iter().zip(encoded) {
            let Some(bytes) = bytes.transpose().map_err(FileError::of(&self.path))? else { continue };
            let file = part_name(table, self.parts.iter().filter(|part| part.table == table).count());
            let part = Part {
                table,
                file,
                batch: self.batches.len(),
                verdicts,
                rows: rows as u64,
                crc32: checksum(&bytes),
            };
            self.append(&part_path(&part), &bytes)?;
            self.parts.push(part);
        }
        let units = units.into_iter().map(|unit| names.unit(run, &mut self.catalog, unit)).collect();
        self.batches.push(units);
        Ok(())
    }

    /// The run as it is so far, as a SOURCE.
    pub(crate) fn preview(&self) -> Result<PathBuf, FileError> {
        let manifest = self.catalog.to_manifest().with_tables(self.listed_batches(), self.parts.clone());
        let text = manifest.to_yaml().map_err(FileError::of(&self.path))?;
        let _ = fs::remove_file(self.staging.run().join(MANIFEST));
        self.append(Path::new(MANIFEST), text.as_bytes()).map(|()| self.staging.run())
    }

    /// Puts the run in place, and returns its catalog.
    pub(crate) fn finish(self) -> Result<Catalog, FileError> {
        self.preview()?;
        self.staging.commit().map_err(FileError::of(&self.path))?;
        Ok(self.catalog)
    }

    /// The manifest lists units by origin, and a batch names them by their positions there.
    fn listed_batches(&self) -> Vec<String> {
        let mut listed: Vec<_> = self.catalog.unit_ids().collect();
        listed.sort_by_key(|unit| self.catalog.units[unit.index()].0);
        let mut positions = vec![0; listed.len()];
        listed.iter().enumerate().for_each(|(position, unit)| positions[unit.index()] = position);
        let ranges = |units: &BTreeSet<UnitId>| {
            let mut at: Vec<_> = units.iter().map(|unit| positions[unit.index()]).collect();
            at.sort_unstable();
            let ranges = at
                .chunk_by(|a, b| a + 1 == *b)
                .map(|range| format!("{}-{}", range[0], range[range.len() - 1]));
            ranges.collect::<Vec<_>>().join(" ")
        };
        self.batches.iter().map(ranges).collect()
    }

    fn append(&self, name: &Path, bytes: &[u8]) -> Result<(), FileError> {
        let path = self.staging.run().join(name);
        let write = || {
            path.parent().filter(|folder| !folder.exists()).map_or(Ok(()), fs::create_dir)?;
            let mut file = File::options().create(true).append(true).open(&path)?;
            file.write_all(bytes).and_then(|()| file.sync_all())
        };
        let cause = |error| format!("cannot write {}: {error}; nothing was replaced", name.display());
        write().map_err(|error| FileError::new(&self.path, cause(error)))
    }
}
