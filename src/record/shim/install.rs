//! The environment that leads a build's compilers through the shims.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::folders;
use crate::compilers::calls::shims::{SPOOL, has_shims, search_path};
use crate::compilers::recorders;
use crate::record::spool::Spool;

/// It would store the paths of the shims that it finds, so its own shim takes them off `PATH`.
const CONFIGURER: &str = "cmake";

pub(in crate::record) fn install(spool: &Spool, build: &mut Command) -> io::Result<()> {
    let (shims, mut path) = (own_shims()?, Vec::new());
    let needs_shim = |tool: &Path| {
        tool.ends_with(CONFIGURER) && tool.is_file() || recorders().any(|it| it.needs_shim(tool, &shims))
    };
    for folder in search_path("PATH").into_iter().filter(|folder| !has_shims(folder)) {
        if folder.is_absolute() && !path.contains(&folder) {
            path.extend(folders::standing_in(&folder, needs_shim)?);
        }
        path.push(folder);
    }
    if !path.is_empty() {
        build.env("PATH", env::join_paths(path).map_err(io::Error::other)?);
    }
    // A hit in a cache decides nothing.
    build.envs(environment()?).env("CCACHE_DISABLE", "1").env(SPOOL, &spool.folder);
    Ok(())
}

/// The variables that reach the compilers by whatever path they are called.
pub(in crate::record) fn environment() -> io::Result<Vec<(&'static str, OsString)>> {
    let shims = own_shims()?;
    Ok(recorders().map(|recorder| recorder.environment(&shims)).collect::<io::Result<Vec<_>>>()?.concat())
}

/// The folder of the shims that compilers and their build tools start, rather than the build.
pub(in crate::record) fn own_shims() -> io::Result<PathBuf> {
    folders::alone(&Vec::from_iter(recorders().flat_map(|recorder| recorder.own_shims()).copied()))
}
