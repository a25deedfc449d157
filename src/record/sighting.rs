//! What the shims see of a build beside its jobs.

use serde::{Deserialize, Serialize};

use crate::compilers::calls::arguments::{has, resolved, value_of, without, word};
use crate::compilers::calls::job::ListedLibrary;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum Sighting {
    Link(Link),
    /// All the crates of one call of cargo.
    Libraries(Vec<ListedLibrary>),
}

/// A call of the linker, with absolute paths.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Link {
    pub(super) output: String,
    /// Its objects and archives.
    pub(super) inputs: Vec<String>,
}

impl Link {
    /// `words` are the arguments of a driver or a linker that runs here.
    pub(super) fn of(words: &[String]) -> Option<Self> {
        if has(words, &["-c", "-S", "-E", "-###"]) && !has(words, &["-plugin"]) {
            return None;
        }
        let here = word(std::env::current_dir().ok()?);
        let mut inputs = without(words, &["-o"], &["-"]);
        inputs.retain(|file| file.ends_with(".o") || file.ends_with(".a"));
        let output = word(resolved(&here, value_of(words, "-o").unwrap_or("a.out")));
        Some(Self { output, inputs: inputs.iter().map(|file| word(resolved(&here, file))).collect() })
    }
}
