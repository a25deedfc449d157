//! Telling shims from real tools. A shim is a link to this program under a tool's name.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};

/// Tells the shims where the recording's temporary folder is.
pub(crate) const SPOOL: &str = "OPTSTAT_SPOOL";
/// Marks a folder of shims. It is a link to the folder that it stands in for, if any.
pub(crate) const REAL: &str = ".optstat-real";

/// The tool that a shim on `PATH` stands in for.
pub(crate) fn real_tool(shim: &Path) -> PathBuf {
    shim.with_file_name(REAL).read_link().unwrap_or_default().join(name_of(shim))
}

pub(crate) fn has_shims(folder: &Path) -> bool {
    folder.join(REAL).is_symlink()
}

pub(crate) fn search_path(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map(|list| env::split_paths(&list).collect()).unwrap_or_default()
}

/// The value of `variable` without shims, unless that leaves nothing.
pub(crate) fn without_shims(variable: &str) -> Option<OsString> {
    let folders: Vec<_> = search_path(variable).into_iter().filter(|folder| !has_shims(folder)).collect();
    env::join_paths(&folders).ok().filter(|_| !folders.is_empty())
}

pub(crate) fn name_of(path: &Path) -> &OsStr {
    path.file_name().unwrap_or_default()
}

/// What is in `folder`, by name.
pub(crate) fn listed(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// The name of the program that `tool` leads to through any links.
pub(crate) fn real_name(tool: &Path) -> Option<String> {
    tool.canonicalize().ok().filter(|real| real.is_file()).map(|real| super::arguments::word(name_of(&real)))
}
