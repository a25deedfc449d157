//! Finding the source files that records name. Their paths are relative to a folder that only `record` notes.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::run::{Row, Run, Sym, UnitId};

/// A larger file is no source file.
const MAX_BYTES: u64 = 64 << 20;

#[derive(clap::Args)]
pub(super) struct SourceRoot {
    /// Look for source files here first
    #[arg(long, value_name = "DIR")]
    source_root: Option<PathBuf>,
}

pub(super) struct SourceFiles<'r> {
    run: &'r Run,
    root: Option<&'r Path>,
    /// The current folder, and those around the records.
    guesses: Vec<&'r Path>,
    paths: FxHashMap<(UnitId, Sym), Option<PathBuf>>,
    texts: FxHashMap<PathBuf, Option<Rc<[String]>>>,
}

impl SourceRoot {
    /// `records` is the SOURCE that `run` came from.
    pub(super) fn files<'r>(&'r self, run: &'r Run, records: &'r Path) -> SourceFiles<'r> {
        let guesses = [Path::new("")].into_iter().chain(records.ancestors()).collect();
        SourceFiles {
            run,
            root: self.source_root.as_deref(),
            guesses,
            paths: Default::default(),
            texts: Default::default(),
        }
    }
}

impl SourceFiles<'_> {
    /// The lines of the file that `row`'s site is in.
    pub(super) fn of(&mut self, row: &Row) -> Option<Rc<[String]>> {
        let key = (row.unit, row.site.file);
        if !self.paths.contains_key(&key) {
            self.paths.insert(key, self.find(row));
        }
        let read = |path: &PathBuf| {
            let bytes = std::fs::read(path).ok()?;
            Some(encoding_rs::UTF_8.decode(&bytes).0.lines().map(str::to_owned).collect())
        };
        self.texts.entry(self.paths[&key].clone()?).or_insert_with_key(read).clone()
    }

    fn find(&self, row: &Row) -> Option<PathBuf> {
        let file = self.run.strings.get(row.site.file)?.replace('\\', "/");
        // Under the user's root, the path may lack any number of its leading folders.
        let tails = [0]
            .into_iter()
            .chain(file.match_indices('/').map(|(slash, _)| slash + 1))
            .map(|start| &file[start..]);
        let under_root =
            tails.filter(|tail| !tail.starts_with('/')).filter_map(|tail| Some(self.root?.join(tail)));
        let recorded = self.run[row.unit].directory.as_deref().map(Path::new);
        let elsewhere = recorded.iter().chain(&self.guesses).map(|folder| folder.join(&file));
        under_root
            .chain(elsewhere)
            .find(|path| path.metadata().is_ok_and(|found| found.is_file() && found.len() <= MAX_BYTES))
    }
}
