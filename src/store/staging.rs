//! The hidden folder beside a run in which its successor is built, and the step that swaps the two.
//!
//! One writer holds it at a time. What a killed writer left in it is cleared by the next.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::{MANIFEST, PARTS};
use crate::run::{FORMAT_KEY, FileError};

pub(super) struct Staging {
    target: PathBuf,
    folder: PathBuf,
    _lock: File,
}

impl Staging {
    pub(super) fn claim(given: &Path) -> Result<Self, FileError> {
        let target =
            given.canonicalize().or_else(|_| std::path::absolute(given)).map_err(FileError::of(given))?;
        check_replaceable(&target).map_err(FileError::of(given))?;
        let name = target.file_name().ok_or_else(|| FileError::new(given, "a run needs a folder name"))?;
        let folder = target.with_file_name(format!(".{}.partial", name.display()));
        let lock = lock(&folder).map_err(FileError::of(given))?;
        let staging = Self { target, folder, _lock: lock };
        staging.clear().map_err(FileError::of(given))?;
        Ok(staging)
    }

    /// Where the new run is written.
    pub(super) fn run(&self) -> PathBuf {
        self.folder.join("new")
    }

    fn clear(&self) -> io::Result<()> {
        for stale in [self.run(), self.folder.join("old")].iter().filter(|path| path.exists()) {
            fs::remove_dir_all(stale)?;
        }
        fs::create_dir_all(self.run().join(PARTS))
    }

    pub(super) fn commit(self) -> io::Result<()> {
        // A long build may have put something there since.
        check_replaceable(&self.target)?;
        if !self.target.exists() {
            return fs::rename(self.run(), &self.target);
        }
        #[cfg(any(target_os = "linux", target_os = "macos"))]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if renameat_with(CWD, self.run(), CWD, &self.target, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        // Where folders cannot be exchanged there is a moment without a run, and still never half of one.
        let old = self.folder.join("old");
        fs::rename(&self.target, &old)?;
        fs::rename(self.run(), &self.target).or_else(|error| fs::rename(&old, &self.target).and(Err(error)))
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // If this fails, the next writer clears it.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

fn lock(folder: &Path) -> io::Result<File> {
    let path = folder.join("lock");
    fs::create_dir_all(folder)?;
    let file = File::create(&path)?;
    match file.try_lock() {
        // A writer that has just finished takes its lock file with it.
        Ok(()) if path.exists() => Ok(file),
        Ok(()) | Err(TryLockError::WouldBlock) => {
            Err(io::Error::other("another optstat is writing this run; wait for it, or choose another name"))
        }
        Err(TryLockError::Error(error)) => Err(error),
    }
}

/// Only an empty folder, or a run with nothing else in it, may be replaced.
fn check_replaceable(target: &Path) -> io::Result<()> {
    let refuse =
        |why: String| Err(io::Error::other(format!("{why}, so it is left alone; choose another name")));
    if !target.exists() {
        return Ok(());
    }
    let is_run = || fs::read_to_string(target.join(MANIFEST)).is_ok_and(|text| text.contains(FORMAT_KEY));
    if !target.is_dir() || (target.read_dir()?.next().is_some() && !is_run()) {
        return refuse("exists and is not a run".to_owned());
    }
    for entry in walkdir::WalkDir::new(target).min_depth(1) {
        let entry = entry?;
        let is_ours = match entry.depth() {
            1 => entry.file_name() == MANIFEST || entry.file_name() == PARTS,
            _ => entry.path().extension().is_some_and(|extension| extension == "parquet"),
        };
        if !is_ours {
            return refuse(format!("holds {}, which is no part of a run", entry.file_name().display()));
        }
    }
    Ok(())
}
