//! Finding the source files that records name. Their paths are relative to a folder that only `record` notes.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use crate::compilers::reading::{self, Found};
use crate::data::{Catalog, UnitId};
use crate::names::path;

/// A larger file is not a source file.
const MAX_BYTES: u64 = 64 << 20;
/// Files that are copied or checked out together differ in age by less.
const SAME_TIME: Duration = Duration::from_secs(5);

pub(crate) struct SourceFiles<'r> {
    run: &'r Catalog,
    records: &'r Path,
    root: Option<&'r Path>,
    /// When the last of the records was written.
    written: OnceCell<Option<SystemTime>>,
}

impl<'r> SourceFiles<'r> {
    /// `records` is the SOURCE that `run` came from. `root` is looked in first.
    pub(crate) fn new(run: &'r Catalog, records: &'r Path, root: Option<&'r Path>) -> Self {
        Self { run, records, root, written: OnceCell::new() }
    }

    /// The lines of the file that `unit` knows by this name.
    pub(crate) fn lines(&self, unit: UnitId, name: &str) -> Option<Vec<String>> {
        Some(Self::read(&self.find(unit, name)?)?.1)
    }

    /// A file's bytes, and its lines.
    pub(crate) fn read(path: &Path) -> Option<(Vec<u8>, Vec<String>)> {
        let bytes = std::fs::read(path).ok()?;
        let lines = encoding_rs::UTF_8.decode(&bytes).0.lines().map(str::to_owned).collect();
        Some((bytes, lines))
    }

    /// Where the file is that `unit` knows by this name.
    pub(crate) fn find(&self, unit: UnitId, name: &str) -> Option<PathBuf> {
        let file = name.replace('\\', "/");
        let own = self.units_folder(unit, &file).map(|folder| Path::new(folder).join(&file));
        // Under the user's root, the path may lack any number of its leading folders.
        let starts = [0].into_iter().chain(file.match_indices('/').map(|(slash, _)| slash + 1));
        let tails = starts.map(|start| &file[start..]).filter(|tail| !tail.starts_with('/')).map(Path::new);
        let under_root =
            own.as_deref().into_iter().chain(tails).filter_map(|tail| Some(self.root?.join(tail)));
        let recorded = self.run[unit].directory.as_deref().map(Path::new);
        let beside_records = own.iter().map(|own| self.records.join(own));
        let guesses = recorded.into_iter().chain([Path::new("")]).chain(self.records.ancestors());
        let mut all = under_root.chain(beside_records).chain(guesses.map(|folder| folder.join(&file)));
        let found =
            all.find(|path| path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_BYTES));
        found?.canonicalize().ok()
    }

    /// Records that were gathered from several folders each name their own source by its base name alone.
    pub(crate) fn units_folder(&self, unit: UnitId, file: &str) -> Option<&'r str> {
        let unit = &self.run[unit];
        let is_own =
            unit.directory.is_none() && !file.contains('/') && path::stem(file) == path::stem(&unit.name);
        unit.name.rsplit_once('/').filter(|_| is_own).map(|(folder, _)| folder)
    }

    /// Whether a file was written after all the records.
    pub(crate) fn is_newer(&self, file: &Path) -> bool {
        let modified = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
        let written = self.written.get_or_init(|| {
            let all = reading::discover(&[self.records.to_owned()], None).ok()?;
            let time = |found: &Found| match found {
                Found::Manifest(path) => modified(path),
                Found::Records(input) => modified(&input.path),
            };
            all.iter().filter_map(time).max()
        });
        let later =
            modified(file).zip(*written).and_then(|(file, records)| file.duration_since(records).ok());
        later.is_some_and(|by| by > SAME_TIME)
    }
}
