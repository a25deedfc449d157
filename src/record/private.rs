//! The commands of recorded builds. They may hold secrets, so they stay in a folder that only their user can read, and
//! a run holds only their name there.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use super::command::UnitCommand;
use super::home::home;
use super::ledger::Ledger;
use super::lines::{lines_of, parsed};
use crate::compilers::calls::shims::listed;
use crate::data::FileError;
use crate::store::{Attachment, Stored};

/// Commands that were not used for so many days are removed.
const KEPT_DAYS: u64 = 90;
/// Beyond this total, those that were used longest ago are removed.
const KEPT_BYTES: u64 = 1 << 30;

/// The commands of a run.
#[derive(Default)]
pub(crate) struct Commands {
    pub(crate) all: Vec<UnitCommand>,
    /// Whether the run names commands that this user does not have.
    pub(crate) are_gone: bool,
}

impl Commands {
    /// None for a run that was imported, or recorded by release 0.1.
    pub(crate) fn of(run: &Stored) -> Result<Self, FileError> {
        let mut commands = Self { all: lines_of(run, Attachment::Commands)?, are_gone: false };
        for name in Ledger::all_of(run)?.into_iter().filter_map(|ledger| ledger.commands) {
            match file_of(&name) {
                Some(file) => {
                    commands.all.extend(parsed(&crate::compilers::reading::read_text(&file)?, &file)?)
                }
                None => commands.are_gone = true,
            }
        }
        Ok(commands)
    }

    /// Why [`Self::are_gone`] may hold, and what to do.
    pub(crate) fn why_gone() -> String {
        format!(
            "commands stay with the user and machine that recorded them, for {} days after their last use; record \
             again here, or there with --keep-commands",
            KEPT_DAYS
        )
    }
}

/// Returns the name that [`file_of`] takes.
pub(super) fn save(lines: &[u8]) -> io::Result<String> {
    let folder = folder()?;
    // Only its owner can read a temporary file. Its name is random, and so tells nothing of what it holds.
    let mut file = tempfile::Builder::new().prefix("").rand_bytes(24).tempfile_in(&folder)?;
    file.write_all(lines)?;
    let (_, path) = file.keep()?;
    prune(&folder, &path, Duration::from_secs(KEPT_DAYS * 24 * 3600), KEPT_BYTES);
    Ok(path.file_name().unwrap_or_default().display().to_string())
}

/// `None` if they were removed, or recorded by another user or elsewhere. The name comes from a run, and so from anyone.
fn file_of(name: &str) -> Option<PathBuf> {
    let path = name.chars().all(|c| c.is_ascii_alphanumeric()).then_some(folder().ok()?.join(name))?;
    let file = File::open(&path).ok().filter(|_| path.is_file())?;
    let _ = file.set_modified(SystemTime::now());
    Some(path)
}

fn folder() -> io::Result<PathBuf> {
    let folder = home()?.join("commands");
    fs::DirBuilder::new().recursive(true).mode(0o700).create(&folder).map(|()| folder)
}

fn prune(folder: &Path, newest: &Path, most_age: Duration, most_bytes: u64) {
    let stamped =
        |file: PathBuf| file.metadata().and_then(|found| Ok((found.modified()?, found.len(), file))).ok();
    let mut files: Vec<_> = listed(folder).unwrap_or_default().into_iter().filter_map(stamped).collect();
    files.sort_unstable_by(|a, b| b.cmp(a));
    let mut total = 0;
    for (used, bytes, file) in files {
        total += bytes;
        if file != newest && (total > most_bytes || used.elapsed().is_ok_and(|age| age > most_age)) {
            let _ = fs::remove_file(file);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_commands_go_by_age_and_by_size() {
        let left = |most_days: u64, most_bytes| {
            let (folder, day) = (tempfile::tempdir().unwrap(), Duration::from_secs(24 * 3600));
            for age in [0, 1, 5, 9] {
                let file = File::create(folder.path().join(age.to_string())).unwrap();
                file.set_len(10).and_then(|()| file.set_modified(SystemTime::now() - day * age)).unwrap();
            }
            prune(folder.path(), &folder.path().join("0"), day * most_days as u32, most_bytes);
            let names = listed(folder.path()).unwrap().into_iter();
            names.map(|file| file.file_name().unwrap().display().to_string()).collect::<String>()
        };
        assert_eq!([left(30, 100), left(7, 100), left(30, 25), left(30, 5)], ["0159", "015", "01", "0"]);
    }
}
