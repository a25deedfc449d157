//! The environment that leads a build's compilers through the shims.

use std::env;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::folders::{self, has_shims, search_path};
use crate::record::clang::{self, handover};
use crate::record::gcc;
use crate::record::rustc::wrapper;
use crate::record::spool::{self, Spool};
use crate::record::words::{bytes, word};

pub(in crate::record) fn install(spool: &Spool, build: &mut Command) -> io::Result<()> {
    let shims = proper_shims()?;
    build.envs(by_path()?);
    let mut path = Vec::new();
    for folder in search_path("PATH").into_iter().filter(|folder| !has_shims(folder)) {
        if folder.is_absolute() && !path.contains(&folder) {
            path.extend(folders::standing_in(&folder, |tool| needs_shim(tool, &shims))?);
        }
        path.push(folder);
    }
    if !path.is_empty() {
        build.env("PATH", env::join_paths(path).map_err(io::Error::other)?);
    }
    if let Some(users) = env::var_os(wrapper::VARIABLE)
        .filter(|users| !users.as_encoded_bytes().ends_with(wrapper::SHIM.as_bytes()))
    {
        build.env(wrapper::USERS, users);
    }
    // A hit in a cache decides nothing.
    build.env(wrapper::VARIABLE, shims.join(wrapper::SHIM)).env("CCACHE_DISABLE", "1");
    build.env(spool::VARIABLE, &spool.folder);
    Ok(())
}

/// The variables that reach C compilers by whatever path they are called.
pub(in crate::record) fn by_path() -> io::Result<Vec<(&'static str, OsString)>> {
    let shims = proper_shims()?;
    let others = search_path("COMPILER_PATH").into_iter().filter(|folder| !has_shims(folder));
    let folders = env::join_paths([shims.clone()].into_iter().chain(others)).map_err(io::Error::other)?;
    let users = env::var_os(handover::VARIABLE).and_then(|edits| handover::users_edits(&word(edits)));
    let edits = handover::is_possible().then(|| bytes(&handover::edits(&users.unwrap_or_default(), &shims)));
    Ok([("COMPILER_PATH", folders)]
        .into_iter()
        .chain(edits.map(|edits| (handover::VARIABLE, edits)))
        .collect())
}

/// The shims that compilers and cargo start, rather than the build.
pub(in crate::record) fn proper_shims() -> io::Result<PathBuf> {
    folders::alone(&[&gcc::PROGRAMS[..], &[handover::SHIM, wrapper::SHIM]].concat())
}

fn needs_shim(tool: &Path, shims: &Path) -> bool {
    let name = word(tool.file_name().unwrap_or_default());
    if !(["cmake", "cargo", "rustc"].contains(&&*name) || clang::is_driver(&name) || gcc::is_driver(&name)) {
        return false;
    }
    match Tool::at(tool) {
        Some(Tool::Gcc) => {
            !tool.starts_with("/usr/bin") && !tool.starts_with("/bin") && is_relocated(tool, shims)
        }
        // A script or a cache may add options. The real clang behind it hands over the final ones.
        None => clang::is_driver(&name) && tool.is_file() && !handover::is_possible(),
        Some(_) => true,
    }
}

/// What a program on `PATH` is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    Clang,
    Gcc,
    Rustc,
    Cargo,
    Cmake,
}

impl Tool {
    pub(super) fn at(path: &Path) -> Option<Self> {
        let real = path.canonicalize().ok().filter(|real| real.is_file())?;
        let real_name = word(real.file_name()?);
        let is_script = || {
            let mut start = [0; 2];
            std::fs::File::open(&real)
                .and_then(|mut file| io::Read::read_exact(&mut file, &mut start))
                .is_err()
                || start == *b"#!"
        };
        match path.file_name()?.to_str()? {
            "cmake" => Some(Self::Cmake),
            "cargo" => Some(Self::Cargo),
            "rustc" => Some(Self::Rustc),
            _ if clang::is_driver(&real_name) && !is_script() => Some(Self::Clang),
            _ if gcc::is_driver(&real_name) => Some(Self::Gcc),
            _ => None,
        }
    }
}

/// A GCC outside the prefix that it was configured for finds its own programs before `COMPILER_PATH`.
fn is_relocated(driver: &Path, shims: &Path) -> bool {
    let answer = Command::new(driver).arg("-print-prog-name=cc1").env("COMPILER_PATH", shims).output();
    answer.is_ok_and(|answer| {
        answer.stdout.starts_with(b"/") && !answer.stdout.starts_with(shims.as_os_str().as_encoded_bytes())
    })
}
