//! Our shim takes the place of cargo's `rustc-wrapper`, and then calls the user's own.

use std::env;
use std::path::{Path, PathBuf};

pub(crate) const SHIM: &str = "optstat-rustc";
pub(crate) const VARIABLE: &str = "RUSTC_WRAPPER";
/// What `VARIABLE` was, if it was set.
pub(crate) const USERS: &str = "OPTSTAT_RUSTC_WRAPPER";

/// The wrapper that a cargo in `folder` would have called, by the order of its own search.
pub(crate) fn users(folder: &Path) -> Option<PathBuf> {
    let variable = [USERS, "CARGO_BUILD_RUSTC_WRAPPER"].into_iter().find_map(env::var_os);
    let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let mut folders = folder.ancestors().map(|folder| folder.join(".cargo")).chain(home);
    let (base, wrapper) = match variable {
        Some(wrapper) => (folder.to_owned(), PathBuf::from(wrapper)),
        None => folders.find_map(|folder| Some((folder.parent()?.to_owned(), configured(&folder)?)))?,
    };
    match wrapper.components().count() {
        0 => None,
        1 => Some(wrapper),
        _ => Some(base.join(wrapper)),
    }
}

/// A hit in a cache decides nothing.
pub(crate) fn is_cache(wrapper: &Path) -> bool {
    wrapper.file_stem().is_some_and(|name| name == "sccache" || name == "cachepot")
}

fn configured(folder: &Path) -> Option<PathBuf> {
    let file =
        ["config", "config.toml"].into_iter().map(|name| folder.join(name)).find(|file| file.is_file())?;
    let config: toml::Table = std::fs::read_to_string(file).ok()?.parse().ok()?;
    config.get("build")?.get("rustc-wrapper")?.as_str().map(PathBuf::from)
}
