//! Which crates a call of cargo builds, including those that it finds up to date and does not compile.
//!
//! `cargo build` prints nothing of its own on standard output, so it is asked to list its artifacts there. Its other
//! messages stay as they are, and the format is no part of its fingerprints.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::outputs::key_of;
use crate::record::spool::listed;
use crate::record::words::{has, has_start, word};

pub(in crate::record) const MESSAGE: &[u8] = br#"{"reason":""#;
/// Before the subcommand, the word after one of these is its value.
const WITH_VALUE: [&str; 4] = ["--config", "--color", "-C", "-Z"];

/// A crate of the build.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::record) struct Artifact {
    pub(in crate::record) name: String,
    /// The keys that its files suggest. One of them is the crate's.
    pub(in crate::record) keys: Vec<String>,
    pub(in crate::record) is_optimised: bool,
}

#[derive(Deserialize)]
struct Message {
    target: Target,
    profile: Profile,
    filenames: Vec<PathBuf>,
}

#[derive(Deserialize)]
struct Target {
    name: String,
}

#[derive(Deserialize)]
struct Profile {
    opt_level: String,
}

/// The arguments that make this call list its artifacts, unless its standard output is in use.
pub(in crate::record) fn listing(arguments: &[String]) -> Option<Vec<String>> {
    let is_subcommand = |&at: &usize| {
        !arguments[at].starts_with(['-', '+']) && (at == 0 || !WITH_VALUE.contains(&&*arguments[at - 1]))
    };
    let at = (0..arguments.len()).find(is_subcommand)?;
    let prints = has_start(arguments, &["--message-format", "--unit-graph", "--build-plan", "--print"])
        || has(arguments, &["-h", "--help"]);
    let mut arguments = arguments.to_vec();
    arguments.insert(at + 1, "--message-format=json-render-diagnostics".to_owned());
    (["build", "b", "rustc"].contains(&&*arguments[at]) && !prints).then_some(arguments)
}

impl Artifact {
    pub(in crate::record) fn of_message(line: &[u8]) -> Option<Self> {
        let Message { target, profile, filenames } = serde_json::from_slice(line).ok()?;
        let files = filenames.iter().flat_map(|file| originals(file).into_iter().chain([file.clone()]));
        let keys = files.map(|file| key_of(&word(file)).to_owned()).collect();
        Some(Self { name: target.name, keys, is_optimised: profile.opt_level != "0" })
    }
}

/// cargo links or copies a final product from a file whose name has the hash.
fn originals(file: &Path) -> Vec<PathBuf> {
    let Some(folder) = file.parent().filter(|folder| !folder.ends_with("deps")) else { return Vec::new() };
    let stamp = |file: &Path| file.metadata().and_then(|found| Ok((found.len(), found.modified()?))).ok();
    let mut near = [listed(folder), listed(&folder.join("deps"))].map(Result::unwrap_or_default).concat();
    let wanted = stamp(file);
    near.retain(|other| stamp(other) == wanted);
    near
}
