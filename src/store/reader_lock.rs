//! Keeps a run's files readable while a writer replaces the run.
//!
//! A reader opens its files through the folder's handle, which follows the folder when it is moved, and shares the
//! lock of the manifest. A writer swaps at once. If the old manifest is still locked, it leaves the old folder under a
//! hidden name, and the last reader or else the next writer removes that.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::layout::MANIFEST;

const RETIRED: &str = ".retired.partial";

pub(super) struct OpenRun {
    folder: PathBuf,
    #[cfg(unix)]
    handle: File,
    pub(super) manifest: File,
}

impl OpenRun {
    /// The run whose manifest is at `path` once its lock is held.
    pub(super) fn new(path: &Path) -> io::Result<Self> {
        loop {
            let folder = std::path::absolute(path)?.with_file_name("").canonicalize()?;
            let run = Self {
                #[cfg(unix)]
                handle: File::open(&folder)?,
                manifest: File::open(path)?,
                folder,
            };
            // Some file systems have no locks. A reader is then no worse off than without.
            let _ = run.manifest.lock_shared();
            let held = Handle::from_file(run.manifest.try_clone()?)?;
            match run.open(Path::new(path.file_name().unwrap_or_default())).and_then(Handle::from_file) {
                Ok(in_folder) if in_folder == held && Handle::from_path(path)? == held => return Ok(run),
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
    }

    /// `name` is relative to the run's folder.
    pub(super) fn open(&self, name: &Path) -> io::Result<File> {
        #[cfg(unix)]
        {
            use rustix::fs::{Mode, OFlags, openat};
            Ok(openat(&self.handle, name, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty())?.into())
        }
        // Windows moves no folder that has an open file.
        #[cfg(not(unix))]
        File::open(self.folder.join(name))
    }
}

impl Drop for OpenRun {
    fn drop(&mut self) {
        let held = self.manifest.try_clone().and_then(Handle::from_file).ok();
        if self.manifest.unlock().is_ok() && held != Handle::from_path(self.folder.join(MANIFEST)).ok() {
            remove_retired(&self.folder);
        }
    }
}

/// Removes `old`, which was the run at `run`, or leaves it to its readers.
pub(super) fn retire(old: &Path, run: &Path) -> io::Result<()> {
    if !remove_unless_read(old)? {
        let time = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        fs::rename(old, run.with_file_name(format!("{}{time}{RETIRED}", hidden_start(run))))?;
    }
    // A reader may have ended just now, or have been killed earlier.
    remove_retired(run);
    Ok(())
}

fn remove_retired(run: &Path) {
    let is_retired = |name: &str| name.starts_with(&hidden_start(run)) && name.ends_with(RETIRED);
    for entry in run.parent().and_then(|parent| parent.read_dir().ok()).into_iter().flatten().flatten() {
        if is_retired(&entry.file_name().to_string_lossy()) {
            let _ = remove_unless_read(&entry.path());
        }
    }
}

/// The lock is held throughout, so a reader that comes late finds the run replaced.
fn remove_unless_read(folder: &Path) -> io::Result<bool> {
    let manifest = File::open(folder.join(MANIFEST)).ok();
    if manifest.as_ref().is_some_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock))) {
        return Ok(false);
    }
    fs::remove_dir_all(folder).map(|()| true)
}

fn hidden_start(run: &Path) -> String {
    format!(".{}.", run.file_name().unwrap_or_default().display())
}
