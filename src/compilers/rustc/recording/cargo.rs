//! Which crates a call of cargo builds, including those that it finds up to date and does not compile.
//!
//! `cargo build` prints nothing of its own on standard output, so it is asked to list its artifacts there. Its other
//! messages stay as they are, and the format is no part of its fingerprints.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::outputs::key_of;
use crate::compilers::calls::arguments::{has, has_start, word};
use crate::compilers::calls::job::ListedLibrary;
use crate::compilers::calls::shims::listed;

/// Before the subcommand, the word after one of these is its value.
const WITH_VALUE: [&str; 4] = ["--config", "--color", "-C", "-Z"];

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
pub(crate) fn listing(arguments: &[String]) -> Option<Vec<String>> {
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

/// `None` if the line is not a message of cargo's. Not every message is about a crate.
pub(crate) fn library_in(line: &[u8]) -> Option<Option<ListedLibrary>> {
    let library = |Message { target, profile, filenames }| {
        let files = filenames.iter().flat_map(|file| originals(file).into_iter().chain([file.clone()]));
        let keys = files.map(|file| key_of(&word(file)).to_owned()).collect();
        ListedLibrary { name: target.name, keys, is_optimised: profile.opt_level != "0" }
    };
    line.starts_with(br#"{"reason":""#).then(|| serde_json::from_slice(line).ok().map(library))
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
