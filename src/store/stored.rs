//! Reading a run on disk, a batch at a time. It stays whole while it is open, even if it is replaced.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use bytes::Bytes;

use super::column_reader::{RowGroup, each_row_group};
use super::index::Index;
use super::kind_columns::Names;
use super::layout::{Attachment, MANIFEST, checksum, part_path};
use super::reader_lock::OpenRun;
use super::summary::{self, Summary};
use super::{decisions, functions, sites};
use crate::compilers::reading::Wanted;
use crate::data::measure::Basis;
use crate::data::{Batch, Catalog, FileError, Filter, Manifest, Part, Role, Table, UnitId};
use crate::sites::Depth;

pub(crate) struct Stored {
    /// Of the manifest.
    pub(super) path: PathBuf,
    pub(crate) catalog: Catalog,
    pub(super) batches: Vec<StoredBatch>,
    /// Whether it has a table of sites. A run of format 1 is folded when it is opened.
    pub(super) is_folded: bool,
    /// It lists parts, and none of their folders is there: a copy of the manifest, or a run that lost them.
    pub(super) lacks_parts: bool,
    files: OpenRun,
}

#[derive(Default)]
pub(super) struct StoredBatch {
    pub(super) units: Vec<UnitId>,
    parts: Vec<Part>,
}

impl Stored {
    /// `path` is a run's folder, or a manifest.
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        let path = if path.is_dir() { path.join(MANIFEST) } else { path.to_owned() };
        let files = OpenRun::new(&path).map_err(FileError::of(&path))?;
        let mut manifest =
            Manifest::parse(&path, &crate::compilers::reading::read_open(&path, &files.manifest)?)?;
        let (listed, mut parts) =
            (std::mem::take(&mut manifest.batches), std::mem::take(&mut manifest.parts));
        let catalog = Catalog::from_manifest(manifest).map_err(FileError::of(&path))?;
        let has_folder = |part: &Part| path.with_file_name(<&str>::from(part.table)).exists();
        let is_manifest = path.ends_with(MANIFEST);
        let lacks_parts = is_manifest && !parts.is_empty() && !parts.iter().any(has_folder);
        if lacks_parts || !is_manifest {
            parts.clear();
        }
        let is_folded = !listed.is_empty() || parts.is_empty();
        let batches = batches(&listed, parts, &catalog).ok_or_else(|| {
            FileError::new(&path, "not a whole run: its batches do not fit its units and parts")
        })?;
        Ok(Self { path, catalog, batches, is_folded, lacks_parts, files })
    }

    /// The lines of an attachment. Empty if the run has none.
    pub(crate) fn attachment(&self, attachment: Attachment) -> Result<String, FileError> {
        let name = Path::new(<&str>::from(attachment));
        let path = self.path.with_file_name(name);
        match self.files.open(name) {
            _ if !self.path.ends_with(MANIFEST) => Ok(String::new()),
            Ok(file) => crate::compilers::reading::read_open(&path, &file),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(String::new()),
            Err(error) => Err(FileError::new(&path, error)),
        }
    }

    pub(super) fn has(&self, table: Table) -> bool {
        self.batches.iter().flat_map(|batch| &batch.parts).any(|part| part.table == table)
    }

    /// For each of `filters`, whether it may match something in the batch.
    pub(super) fn may_match(&self, batch: usize, filters: &[Filter]) -> Result<Vec<bool>, FileError> {
        let part = self.batches[batch].parts.iter().find(|part| part.table == Table::Index);
        let bytes = part.filter(|_| filters.iter().any(Index::helps)).map(|part| self.read_part(part));
        let index = bytes.transpose()?.and_then(|bytes| Index::decode(&bytes));
        Ok(filters.iter().map(|filter| index.as_ref().is_none_or(|index| index.may_match(filter))).collect())
    }

    /// The batch's tables, under the whole run's counters. Skips the files that `only` cannot match. If
    /// there are `units`, the sites and functions of other units may be left out.
    pub(super) fn read(
        &self,
        batch: usize,
        wanted: Wanted,
        sites: Depth,
        only: &Filter,
        units: &[UnitId],
    ) -> Result<Batch, FileError> {
        let (batch, mut run) = (&self.batches[batch], self.catalog.batch());
        let has_wanted_kind = |verdicts: bool| {
            let mut kinds = self.catalog.kinds().filter(|(_, kind)| (kind.role == Role::Verdict) == verdicts);
            kinds.any(|(id, kind)| wanted.keeps(kind.role) && only.takes_kind(&self.catalog, id))
        };
        let is_wanted = |part: &&Part| match part.table {
            Table::Decisions => has_wanted_kind(part.verdicts),
            Table::Sites => sites > Depth::Nothing,
            Table::Functions | Table::Data => wanted.functions,
            Table::Tallies => wanted.tallies,
            Table::Summary | Table::Index => false,
        };
        let (names, units) =
            (Names::new(&self.catalog, &batch.units), rustc_hash::FxHashSet::from_iter(units));
        let is_whole = units.is_empty() || batch.units.iter().all(|it| units.contains(it));
        for part in batch.parts.iter().filter(is_wanted) {
            let mut decode = |group: &RowGroup| match part.table {
                Table::Sites => sites::decode(group, &names, &mut run, sites),
                Table::Functions => functions::decode(group, &names, &mut run, Basis::Code, wanted.listings),
                Table::Data => functions::decode(group, &names, &mut run, Basis::Data, false),
                Table::Tallies => super::tallies::decode(group, &names, &mut run),
                _ => decisions::decode(group, &names, &mut run, wanted.text),
            };
            self.decode(part, |group| {
                if is_whole || part.table == Table::Decisions {
                    return decode(group);
                }
                let is_wanted =
                    Vec::from_iter(names.units_by_name(group)?.iter().map(|it| units.contains(it)));
                group.narrowed(&is_wanted).map_or(Ok(()), |group| decode(&group))
            })?;
        }
        Ok(run)
    }

    /// Whether each batch that has decisions has a summary.
    pub(super) fn has_summaries(&self) -> bool {
        let has = |batch: &StoredBatch, table| batch.parts.iter().any(|part| part.table == table);
        self.batches.iter().all(|it| {
            has(it, Table::Summary)
                || !has(it, Table::Decisions) && !has(it, Table::Tallies) && !has(it, Table::Sites)
        })
    }

    pub(super) fn summary(&self, batch: usize) -> Result<Summary, FileError> {
        let (batch, (verdicts, digests)) = (&self.batches[batch], Default::default());
        let mut summary = Summary { decisions: self.catalog.batch(), verdicts, digests };
        let names = Names::new(&self.catalog, &batch.units);
        for part in batch.parts.iter().filter(|part| part.table == Table::Summary) {
            self.decode(part, |group| summary::decode(group, &names, &mut summary))?;
        }
        Ok(summary)
    }

    fn decode(
        &self,
        part: &Part,
        read: impl FnMut(&RowGroup) -> parquet::errors::Result<()>,
    ) -> Result<(), FileError> {
        each_row_group(self.read_part(part)?, read)
            .map_err(FileError::of(&self.path.with_file_name(part_path(part))))
    }

    /// Fails if a part is missing or damaged.
    pub(super) fn check(&self, batch: usize) -> Result<(), FileError> {
        self.batches[batch].parts.iter().try_for_each(|part| self.read_part(part).map(drop))
    }

    fn read_part(&self, part: &Part) -> Result<Bytes, FileError> {
        if !matches!(Path::new(&part.file).components().collect::<Vec<_>>()[..], [Component::Normal(_)]) {
            return Err(FileError::new(
                &self.path,
                format!("the part `{}` is not a plain file name", part.file),
            ));
        }
        let path = self.path.with_file_name(part_path(part));
        let damaged = |cause: &str| FileError::new(&path, format!("{cause}; copy or record the run again"));
        let mut bytes = Vec::new();
        let read = self.files.open(&part_path(part)).and_then(|mut file| file.read_to_end(&mut bytes));
        read.map_err(|error| damaged(&error.to_string()))?;
        if checksum(&bytes) != part.crc32 {
            return Err(damaged("damaged: its checksum is not the one in run.yaml"));
        }
        Ok(bytes.into())
    }
}

fn batches(listed: &[String], parts: Vec<Part>, catalog: &Catalog) -> Option<Vec<StoredBatch>> {
    if parts.is_empty() {
        return Some(Vec::new());
    } else if listed.is_empty() {
        return Some(vec![StoredBatch { units: catalog.unit_ids().collect(), parts }]);
    }
    let range = |text: &str| {
        let (first, last) = text.split_once('-').unwrap_or((text, text));
        Some(first.parse::<usize>().ok()?..=last.parse().ok().filter(|&last| last < catalog.units.len())?)
    };
    let batch = |units: &String| {
        let ranges = units.split_whitespace().map(range).collect::<Option<Vec<_>>>()?;
        Some(StoredBatch {
            units: ranges.into_iter().flatten().map(UnitId::new).collect(),
            parts: Vec::new(),
        })
    };
    let mut batches = listed.iter().map(batch).collect::<Option<Vec<_>>>()?;
    for part in parts {
        batches.get_mut(part.batch)?.parts.push(part);
    }
    Some(batches)
}
