//! What the shims see of a build beside its jobs.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::compilers::calls::arguments::{has, resolved, value_of, without, word};
use crate::compilers::calls::arguments::{in_root, path, values};
use crate::compilers::calls::job::{Invocation, ListedLibrary};

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Sighting {
    Link(Link),
    /// The same, with its call, which may hold secrets.
    LinkCall(Link, Invocation),
    /// All the crates of one call of cargo.
    Libraries(Vec<ListedLibrary>),
}

/// A call of the linker. Its paths are absolute, and in a ledger relative to the root.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Link {
    pub(super) output: String,
    /// Its objects and archives.
    pub(super) inputs: Vec<String>,
}

impl Link {
    pub(super) fn in_root(&self, root: &Path) -> Self {
        let spell = |file: &String| in_root(root, &path(file));
        Self { output: spell(&self.output), inputs: self.inputs.iter().map(spell).collect() }
    }

    /// `words` are the arguments of a driver or a linker that runs here.
    pub(super) fn of(words: &[String]) -> Option<Self> {
        if has(words, &["-c", "-S", "-E", "-###"]) && !has(words, &["-plugin", "--eh-frame-hdr"]) {
            return None;
        }
        let here = word(std::env::current_dir().ok()?);
        let mut inputs = without(words, &["-o"], &["-"]);
        inputs.retain(|file| file.ends_with(".o") || file.ends_with(".a"));
        let folders = values(words, "-L");
        for name in values(words, "-l") {
            let names = name.strip_prefix(':').map_or_else(
                || vec![format!("lib{name}.so"), format!("lib{name}.a")],
                |file| vec![file.to_owned()],
            );
            let mut files =
                folders.iter().flat_map(|folder| names.iter().map(move |name| format!("{folder}/{name}")));
            inputs.extend(
                files.find(|file| resolved(&here, file).is_file()).filter(|file| file.ends_with(".a")),
            );
        }
        let output = word(resolved(&here, value_of(words, "-o").unwrap_or("a.out")));
        Some(Self { output, inputs: inputs.iter().map(|file| word(resolved(&here, file))).collect() })
    }
}

#[derive(Default)]
pub(super) struct Sightings {
    pub(super) links: Vec<Link>,
    /// The links that can be run again.
    pub(super) link_calls: Vec<(Link, Invocation)>,
    /// If cargo listed them.
    pub(super) crates: Option<Vec<ListedLibrary>>,
}

impl FromIterator<Sighting> for Sightings {
    fn from_iter<I: IntoIterator<Item = Sighting>>(sightings: I) -> Self {
        let mut all = Self::default();
        for sighting in sightings {
            match sighting {
                Sighting::Link(link) => all.links.push(link),
                Sighting::LinkCall(link, call) => all.link_calls.push((link, call)),
                Sighting::Libraries(listed) => all.crates.get_or_insert_default().extend(listed),
            }
        }
        all
    }
}
