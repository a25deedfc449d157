//! Where `record` keeps files of its own. No such path has a space or a colon, which some tools split at.

use std::fs;
use std::io;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::interrupt::Temporary;

/// This user's folder for what outlasts a recording.
pub(super) fn home() -> io::Result<PathBuf> {
    let user = rustix::process::geteuid().as_raw();
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    let state = state
        .filter(|folder| folder.is_absolute())
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    let is_ours = |folder: &PathBuf| {
        let made = fs::DirBuilder::new().recursive(true).mode(0o755).create(folder);
        let found = made.and_then(|()| folder.symlink_metadata());
        found.is_ok_and(|found| found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0)
            && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
    };
    let fallback = PathBuf::from(format!("/tmp/optstat-{user}"));
    let mut folders = state.map(|folder| folder.join("optstat")).into_iter().chain([fallback]);
    folders.find(|folder| is_one_word(folder) && is_ours(folder)).ok_or_else(|| {
        io::Error::other("found no folder that only this user can write to; set XDG_STATE_HOME")
    })
}

/// A temporary folder that only this user can read, by its real path.
pub(crate) struct Scratch(Temporary, #[expect(dead_code, reason = "it removes the folder")] TempDir);

pub(crate) fn scratch() -> io::Result<Scratch> {
    let (listed, folder) = Temporary::new(|| private_folder().map(|made| (made.path().to_owned(), made)))?;
    Ok(Scratch(listed, folder))
}

impl Scratch {
    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }
}

pub(super) fn private_folder() -> io::Result<TempDir> {
    let folder = std::env::temp_dir().canonicalize().ok().filter(|folder| is_one_word(folder));
    tempfile::Builder::new()
        .prefix("optstat-")
        .permissions(fs::Permissions::from_mode(0o700))
        .tempdir_in(folder.map_or_else(|| fs::canonicalize("/tmp"), Ok)?)
}

fn is_one_word(folder: &Path) -> bool {
    folder.is_absolute()
        && folder.to_str().is_some_and(|text| !text.contains(|c: char| c.is_whitespace() || c == ':'))
}
