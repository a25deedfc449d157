//! Finds the units that belong to a build and that no shim saw, so that none is left out in silence.
//!
//! Those are objects that the build wrote or linked and whose source no job had, and crates that cargo found up to date.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::FxHashSet;

use super::shim::install::own_shims;
use super::sighting::Link;
use crate::compilers::calls::arguments::{file_name, path, stem, word};
use crate::compilers::calls::objects::provenances;
use crate::compilers::calls::probe::is_probe;
use crate::names::symbol;

/// So many entries of the build's folders are looked at.
const MOST_ENTRIES: usize = 1_000_000;

pub(super) struct Search<'s> {
    pub(super) links: &'s [Link],
    /// Where the build may have written objects.
    pub(super) folders: Vec<PathBuf>,
    pub(super) started: SystemTime,
    /// The sources that the run knows of.
    pub(super) sources: Vec<&'s str>,
}

/// An object or an archive with code that the run lacks.
pub(super) struct Unseen {
    pub(super) file: PathBuf,
    pub(super) source: String,
    pub(super) cause: String,
    /// An archive that is older than the build is most often someone else's library.
    pub(super) is_prebuilt: bool,
}

impl Search<'_> {
    pub(super) fn objects(&self) -> Vec<Unseen> {
        let mut known: FxHashSet<_> = self.sources.iter().map(|source| stem(source).to_owned()).collect();
        let linked = self.links.iter().flat_map(|link| &link.inputs).filter(|file| !is_toolchains(file));
        let linked: BTreeSet<_> = linked.map(|file| path(file)).collect();
        let mut candidates = linked.clone();
        for file in self.files() {
            match file.extension().and_then(|ending| ending.to_str()) {
                // Assembly that a compiler once wrote still names its source.
                Some("s" | "S") => _ = known.insert(stem(&word(&file)).to_owned()),
                Some("o") if self.is_new(&file) => _ = candidates.insert(file),
                _ => {}
            }
        }
        let mut unseen = Vec::new();
        for file in candidates.into_iter().filter(|file| !is_probe("", &word(file))) {
            let (is_new, mut found) = (self.is_new(&file), provenances(&file));
            // clang is seen however it is called, so a new object of clang's that no link took is another build's.
            found.retain(|made| {
                !known.contains(stem(&made.source)) && (made.may_escape_shims || linked.contains(&file))
            });
            let Some(first) = found.into_iter().next() else { continue };
            let is_archive = file.extension().is_some_and(|ending| ending == "a");
            // An archive of objects that were named already says nothing new.
            known.insert(stem(&first.source).to_owned());
            let cause =
                if is_new && first.may_escape_shims && !is_archive { relocated() } else { OLDER.to_owned() };
            unseen.push(Unseen { file, source: first.source, cause, is_prebuilt: is_archive && !is_new });
        }
        unseen
    }

    fn files(&self) -> impl Iterator<Item = PathBuf> {
        let is_within_another = |folder: &&PathBuf| {
            self.folders.iter().any(|other| other != *folder && folder.starts_with(other))
        };
        let tops: BTreeSet<_> = self.folders.iter().filter(|folder| !is_within_another(folder)).collect();
        let is_searched = |entry: &walkdir::DirEntry| {
            entry.depth() == 0 || ![".git", "node_modules"].iter().any(|name| entry.file_name() == *name)
        };
        let entries = tops
            .into_iter()
            .flat_map(move |top| walkdir::WalkDir::new(top).into_iter().filter_entry(is_searched));
        entries.take(MOST_ENTRIES).flatten().map(walkdir::DirEntry::into_path)
    }

    fn is_new(&self, file: &Path) -> bool {
        file.metadata().and_then(|file| file.modified()).is_ok_and(|time| time >= self.started)
    }
}

const OLDER: &str = "the build uses it, and did not compile it; clean first, or give --base";

fn relocated() -> String {
    let shims = own_shims().map(word).unwrap_or_default();
    format!(
        "it was compiled by a GCC that optstat does not reach, such as one outside its prefix that is called by its \
         path; call that GCC by its name on PATH, or add -B{shims}/ to its flags"
    )
}

/// Start-up files and libraries that come with the compiler.
fn is_toolchains(file: &str) -> bool {
    let name = file_name(file);
    symbol::is_system_file(file)
        || ["/lib/", "/lib64/", "/usr/lib64/"].iter().any(|folder| file.starts_with(folder))
        || file.contains("/sysroot/")
        || name.trim_start_matches(['S', 'r', 'g', 'M']).starts_with("crt")
        || ["libgcc", "libstdc++", "libc++", "libc_nonshared", "libclang_rt"]
            .iter()
            .any(|start| name.starts_with(start))
}
