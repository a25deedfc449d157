//! The hidden folder beside a run in which its successor is built, and the step that swaps the two.
//!
//! One writer holds it at a time. What a killed writer left in it is cleared by the next.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::layout::{MANIFEST, is_ours};
use super::reader_lock;
use crate::data::{FORMAT_KEY, FileError};
use crate::interrupt::{self, Temporary};

pub(super) struct Staging {
    target: PathBuf,
    folder: Temporary,
    _lock: File,
}

impl Staging {
    pub(super) fn claim(given: &Path) -> Result<Self, FileError> {
        let target =
            given.canonicalize().or_else(|_| std::path::absolute(given)).map_err(FileError::of(given))?;
        check_replaceable(&target).map_err(FileError::of(given))?;
        let name = target.file_name().ok_or_else(|| FileError::new(given, "a run needs a folder name"))?;
        let folder = target.with_file_name(format!(".{}.partial", name.display()));
        let (folder, lock) =
            Temporary::new(|| lock(&folder).map(|lock| (folder, lock))).map_err(FileError::of(given))?;
        let staging = Self { target, folder, _lock: lock };
        staging.clear().and_then(|()| fs::create_dir(staging.run())).map_err(FileError::of(given))?;
        Ok(staging)
    }

    /// Where the new run is written.
    pub(super) fn run(&self) -> PathBuf {
        self.folder.path().join("new")
    }

    pub(super) fn commit(self) -> io::Result<()> {
        // A long build may have put something there since.
        check_replaceable(&self.target)?;
        let _uninterrupted = interrupt::hold();
        self.swap().and_then(|()| self.clear())
    }

    fn swap(&self) -> io::Result<()> {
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
        let old = self.folder.path().join("old");
        fs::rename(&self.target, &old)?;
        fs::rename(self.run(), &self.target).or_else(|error| fs::rename(&old, &self.target).and(Err(error)))
    }

    /// Removes the runs in the hidden folder. Whatever else was put into them moves to the target.
    fn clear(&self) -> io::Result<()> {
        for stale in [self.run(), self.folder.path().join("old")].iter().filter(|path| path.exists()) {
            self.carry_over(stale, Path::new(""))?;
            reader_lock::retire(stale, &self.target)?;
        }
        Ok(())
    }

    fn carry_over(&self, run: &Path, within: &Path) -> io::Result<()> {
        for entry in fs::read_dir(run.join(within))?.collect::<io::Result<Vec<_>>>()? {
            let name = within.join(entry.file_name());
            if !is_ours(&name) {
                fs::create_dir_all(self.target.join(within))?;
                fs::rename(entry.path(), self.target.join(&name))?;
            } else if entry.file_type()?.is_dir() {
                self.carry_over(run, &name)?;
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        // If this fails, the next writer clears it.
        let _ = self.clear().and_then(|()| fs::remove_dir_all(self.folder.path()));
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

#[cfg(unix)]
fn is_mount_point(folder: &Path) -> bool {
    let device = |path: &Path| path.metadata().map(|found| std::os::unix::fs::MetadataExt::dev(&found)).ok();
    folder.parent().is_some_and(|parent| device(parent) != device(folder))
}

#[cfg(not(unix))]
fn is_mount_point(_: &Path) -> bool {
    false
}

/// Only an empty folder or a run may be replaced.
fn check_replaceable(target: &Path) -> io::Result<()> {
    let is_run = || fs::read_to_string(target.join(MANIFEST)).is_ok_and(|text| text.contains(FORMAT_KEY));
    let why = if !target.exists() {
        return Ok(());
    } else if !target.is_dir() || (target.read_dir()?.next().is_some() && !is_run()) {
        "exists and is not a run"
    } else if std::env::current_dir().is_ok_and(|here| here == target) {
        "is the current folder"
    } else if is_mount_point(target) {
        "is a mount point, which cannot be replaced in one step"
    } else {
        return Ok(());
    };
    Err(io::Error::other(format!("{why}, so it is left alone; choose another name")))
}
