//! The source files that places name, and their text. Number 0 is none.

use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use super::blocks::{Blocks, is_default};
use crate::data::{Catalog, Place, UnitId};
use crate::names::path::is_foreign;
use crate::store::SourceFiles;

/// A place as the page holds it: the file's number, the line and the column.
pub(super) type At = (usize, u32, u32);

/// Whether a file, by its name in the run, had other bytes when it was compiled. `None` if the run does not know.
pub(crate) type IsEdited<'a> = &'a dyn Fn(&str, &[u8]) -> Option<bool>;

pub(super) struct Files<'r> {
    run: &'r Catalog,
    sources: &'r SourceFiles<'r>,
    /// By name, and by what tells apart the files of one name.
    listed: IndexMap<(&'r str, Home<'r>), Uses, FxBuildHasher>,
    numbers: FxHashMap<(Option<UnitId>, &'r str), usize>,
}

#[derive(PartialEq, Eq, Hash)]
enum Home<'r> {
    Found(PathBuf),
    /// The folder that its name is relative to, as far as that is known.
    Missing(&'r str),
}

#[derive(Default)]
struct Uses {
    /// The first that names it.
    unit: Option<UnitId>,
    /// The last line with a site that shows without being asked for.
    last_line: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct FileEntry<'r> {
    pub(super) path: &'r str,
    from: &'r str,
    pub(super) state: State,
    #[serde(skip_serializing_if = "Option::is_none")]
    block: Option<usize>,
    #[serde(skip_serializing_if = "is_default")]
    is_foreign: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum State {
    Held,
    /// It is held, and is not what was compiled.
    Edited,
    /// It is held. The run has no fingerprint of it, and it is newer than the records or too short for them.
    Suspect,
    Missing,
    Omitted,
}

impl<'r> Files<'r> {
    pub(super) fn new(run: &'r Catalog, sources: &'r SourceFiles<'r>) -> Self {
        let listed = IndexMap::from_iter([(("", Home::Missing("")), Uses::default())]);
        Self { run, sources, listed, numbers: FxHashMap::default() }
    }

    /// Without a unit, as for a place in the base, it is the first file of that name.
    pub(super) fn at(&mut self, unit: Option<UnitId>, Place { file, line, column }: Place<&'r str>) -> At {
        let known = if file.is_empty() { Some(0) } else { self.numbers.get(&(unit, file)).copied() };
        let number = known.unwrap_or_else(|| {
            let entry = self.listed.entry((file, self.home(unit, file)));
            let number = entry.index();
            entry.or_insert(Uses { unit, last_line: None });
            self.numbers.entry((None, file)).or_insert(number);
            *self.numbers.entry((unit, file)).or_insert(number)
        });
        (number, line, column)
    }

    /// Notes that a site shows here, so that even a library's file is held.
    pub(super) fn show(&mut self, (file, line, _): At) {
        self.listed[file].last_line = self.listed[file].last_line.max(Some(line));
    }

    /// Adds the text of the files to `blocks`, if there is `is_edited` to check it by.
    pub(super) fn entries(&self, is_edited: Option<IsEdited>, blocks: &mut Blocks) -> Vec<FileEntry<'r>> {
        let entry = |(&(path, ref home), uses): (&(&'r str, Home), &Uses)| {
            let is_wanted = uses.last_line.is_some() || !is_foreign(path);
            let (state, block) = match (is_edited.filter(|_| is_wanted), home) {
                (None, _) => (State::Omitted, None),
                (_, Home::Missing(_)) => (State::Missing, None),
                (Some(is_edited), Home::Found(found)) => match SourceFiles::read(found) {
                    Some((bytes, lines)) => {
                        let is_short = uses.last_line.unwrap_or(0) as usize > lines.len();
                        (self.state(found, is_edited(path, &bytes), is_short), Some(blocks.add(&lines)))
                    }
                    None => (State::Missing, None),
                },
            };
            let from = uses.unit.map_or("", |unit| &self.run[unit].name);
            FileEntry { path, from, state, block, is_foreign: is_foreign(path) }
        };
        self.listed.iter().map(entry).collect()
    }

    fn state(&self, found: &Path, is_edited: Option<bool>, is_short: bool) -> State {
        match is_edited {
            Some(true) => State::Edited,
            None if is_short || self.sources.is_newer(found) => State::Suspect,
            _ => State::Held,
        }
    }

    fn home(&self, unit: Option<UnitId>, file: &'r str) -> Home<'r> {
        let Some(unit) = unit else { return Home::Missing("") };
        self.sources.find(unit, file).map(Home::Found).unwrap_or_else(|| {
            let recorded = self.run[unit].directory.as_deref().filter(|_| !file.starts_with('/'));
            Home::Missing(recorded.or(self.sources.units_folder(unit, file)).unwrap_or(""))
        })
    }
}
