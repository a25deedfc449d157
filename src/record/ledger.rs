//! What a recorded build compiled, and from which files. It is what `--base` needs, and it holds no argument of a
//! compiler and no variable, so a run can be published with it.

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::command::UnitCommand;
use super::lines::lines_of;
use super::sighting::Link;
use super::{effects, fingerprint};
use crate::compilers::calls::arguments::{in_root, path, word};
use crate::compilers::calls::job::{Job, Library, State};
use crate::data::{FileError, Origin, Unit};
use crate::store::{Attachment, Stored};

/// A plain make compiles nothing again when one of these changes.
const MAKE_VARIABLES: [&str; 8] = ["CC", "CXX", "FC", "CFLAGS", "CXXFLAGS", "CPPFLAGS", "FFLAGS", "LDFLAGS"];

/// One recording. A run that was merged from several has one for each.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Ledger {
    /// The name of its commands in the private folder of whoever recorded it.
    pub(super) commands: Option<String>,
    /// The root, from the folder that `record` started in.
    pub(super) root: String,
    /// Each file that a compiler read, with the hash of what it held then.
    pub(super) files: Vec<(String, String)>,
    pub(super) entries: Vec<Entry>,
    #[serde(default)]
    pub(super) links: Vec<Link>,
}

/// One job. Its paths are relative to the root.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", default)]
pub(super) struct Entry {
    /// An object that no shim saw has none.
    pub(super) unit: Option<(Origin, Unit)>,
    /// Why the run lacks its records.
    pub(super) missed: Option<String>,
    pub(super) is_optimised: bool,
    /// A link has none.
    pub(super) source: Option<String>,
    /// A later job with the same product takes its place.
    pub(super) product: String,
    /// The file that it made, and its size, if that was there when the build ended.
    pub(super) made: Option<(String, u64)>,
    /// The compiler's program, and its size.
    pub(super) program: Option<(String, u64)>,
    /// Positions in `files`.
    pub(super) inputs: Vec<usize>,
    /// The only passes that were collected, if any.
    pub(super) passes: Vec<String>,
    pub(super) is_replayed: bool,
    /// For a job of a plain make, what [`make_settings`] gave.
    pub(super) make_settings: Option<u16>,
    pub(super) library: Option<Library>,
}

/// Collects the entries of one recording.
pub(super) struct LedgerBuilder<'b> {
    root: &'b Path,
    files: IndexSet<(String, String)>,
    /// The hash of each file now. `None` if it cannot be read.
    hashes: FxHashMap<String, Option<String>>,
    /// By folder.
    makefiles: FxHashMap<String, Vec<String>>,
    /// The last of each output.
    pub(super) links: IndexMap<String, Link>,
    pub(super) entries: Vec<Entry>,
}

impl Entry {
    pub(super) fn made_file(&self) -> &str {
        self.library.as_ref().map_or(&self.product, |library| &library.file)
    }
}

impl Ledger {
    /// None for a run that was imported, or recorded by release 0.1 or 0.2.
    pub(crate) fn all_of(run: &Stored) -> Result<Vec<Self>, FileError> {
        lines_of(run, Attachment::Builds)
    }
}

impl<'b> LedgerBuilder<'b> {
    pub(super) fn new(root: &'b Path, jobs: &[Job]) -> Self {
        let inputs: IndexSet<_> = jobs.iter().flat_map(|job| &job.inputs).collect();
        let hashed = |file: &&String| (in_root(root, &path(file)), fingerprint::of_file(&path(file)));
        let hashes: Vec<_> = Vec::from_iter(inputs).par_iter().map(hashed).collect();
        let (files, makefiles, links, entries) = Default::default();
        Self { root, files, hashes: hashes.into_iter().collect(), makefiles, links, entries }
    }

    /// `recording` has the fields that all jobs of the recording share.
    pub(super) fn add_job(&mut self, job: &Job, command: &UnitCommand, recording: &Entry) {
        let (root, folder) = (self.root, &job.invocation.directory);
        let mut inputs = job.inputs.clone();
        let mut is_by_plain_make = false;
        if job.invocation.variable("MAKELEVEL").is_some() && job.library.is_none() {
            let makefiles = self.makefiles.entry(folder.clone());
            let makefiles = makefiles.or_insert_with(|| effects::makefiles(&path(folder), root));
            is_by_plain_make = !makefiles.is_empty();
            inputs.extend(makefiles.iter().cloned());
        }
        let inputs = inputs.iter().filter_map(|file| {
            let name = in_root(root, &path(file));
            let hash = self.hash_now(&name)?.to_owned();
            Some(self.files.insert_full((name, hash)).0)
        });
        let entry = Entry {
            unit: Some((command.facts.origin.clone(), command.facts.unit.clone())),
            missed: if let State::Missed(cause) = &job.state { Some(cause.clone()) } else { None },
            is_optimised: job.state != State::Unoptimised,
            inputs: inputs.collect(),
            source: command.source_file(),
            product: in_root(root, &job.path_of(&job.product)),
            made: sized(root, &job.made()),
            program: sized(root, &path(&job.invocation.program)),
            make_settings: recording.make_settings.filter(|_| is_by_plain_make),
            library: job
                .library
                .clone()
                .map(|library| Library { file: in_root(root, &job.made()), ..library }),
            ..recording.clone()
        };
        self.entries.push(entry);
    }

    /// Takes over an entry of `from`, with the hashes that its files had when it was compiled.
    pub(super) fn add_entry(&mut self, entry: &Entry, from: &Ledger) {
        let files = entry.inputs.iter().filter_map(|&at| from.files.get(at));
        let inputs = files.map(|file| self.files.insert_full(file.clone()).0).collect();
        self.entries.push(Entry { inputs, ..entry.clone() });
    }

    pub(super) fn hash_now(&mut self, file: &str) -> Option<&str> {
        let hash = self.hashes.entry(file.to_owned());
        hash.or_insert_with(|| fingerprint::of_file(&self.root.join(path(file)))).as_deref()
    }

    pub(super) fn finish(self, start: &Path, commands: Option<String>) -> Ledger {
        let shared = start.ancestors().position(|above| self.root.starts_with(above)).unwrap_or(0);
        let below = start.ancestors().nth(shared).and_then(|above| self.root.strip_prefix(above).ok());
        let root = std::iter::repeat_n(Path::new(".."), shared).chain(below).collect::<PathBuf>();
        Ledger {
            commands,
            root: word(root),
            files: self.files.into_iter().collect(),
            entries: self.entries,
            links: self.links.into_values().collect(),
        }
    }
}

pub(super) fn sized(root: &Path, file: &Path) -> Option<(String, u64)> {
    Some((in_root(root, file), file.metadata().ok().filter(|found| found.is_file())?.len()))
}

/// A hash of the variables that the build's command or its environment set for make. It is too short to tell a value.
pub(super) fn make_settings(words: &[String]) -> u16 {
    let words = words.iter().flat_map(|word| match word.split(' ').next() {
        Some(first) if first.contains('=') => vec![word.clone()],
        _ => shlex::split(word).unwrap_or_default(),
    });
    let assigned = words.filter(|word| word.contains('=') && !word.starts_with('-'));
    let inherited = MAKE_VARIABLES.map(|name| std::env::var_os(name).map(word).unwrap_or_default());
    let mut hasher = twox_hash::XxHash64::default();
    inherited.into_iter().chain(assigned).for_each(|text| std::hash::Hash::hash(&text, &mut hasher));
    hasher.finish() as u16
}
