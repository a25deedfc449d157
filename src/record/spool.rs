//! The temporary folder of one recording. Each call of a compiler has a folder in it, and lists its jobs there.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::request::StandIn;
use crate::compilers::calls::job::{Job, State};
use crate::compilers::calls::shims::{SPOOL, listed};
use crate::compilers::replay::Replay;

/// While this file is there, the recording goes on.
const ORDERS: &str = "orders.json";
const JOBS: &str = "jobs.json";
const CALLS: &str = "calls";
const SIGHTINGS: &str = "sightings";

/// What the shims are told.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Orders {
    /// The folder where `record` started.
    pub(super) root: String,
    /// LLVM's names of the passes to collect.
    pub(super) passes: Vec<String>,
    pub(super) replay: Option<Replay>,
    pub(super) stand_ins: Vec<StandIn>,
    /// Whether anyone will read the records.
    pub(super) is_read: bool,
}

pub(super) struct Spool {
    pub(super) folder: PathBuf,
    pub(super) orders: Orders,
}

impl Spool {
    pub(super) fn create(orders: Orders) -> io::Result<Self> {
        let folder = super::home::private_folder()?;
        fs::create_dir(folder.path().join(CALLS))?;
        fs::create_dir(folder.path().join(SIGHTINGS))?;
        write(&folder.path().join(ORDERS), &orders)?;
        Ok(Self { folder: folder.keep(), orders })
    }

    /// The spool of the recording that this process runs in, unless that has ended.
    pub(super) fn current() -> Option<Self> {
        let folder = PathBuf::from(std::env::var_os(SPOOL)?);
        Some(Self { orders: read(&folder.join(ORDERS)).ok()?, folder })
    }

    /// Where compilers that embed the registry write.
    pub(super) fn dumps(&self) -> PathBuf {
        self.folder.join("dumps")
    }

    /// A name for the folder of a new call. Names sort by time.
    pub(super) fn name_call(&self) -> PathBuf {
        let now = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        self.folder.join(CALLS).join(format!("{now}-{}", std::process::id()))
    }

    /// A sighting that cannot be noted only leaves the run less well checked.
    pub(super) fn note_sighting(&self, sighting: &impl Serialize) {
        let name = self.name_call().with_extension("json");
        let _ = write(&self.folder.join(SIGHTINGS).join(name.file_name().unwrap_or_default()), sighting);
    }

    pub(super) fn sightings<T: DeserializeOwned>(&self) -> Vec<T> {
        listed(&self.folder.join(SIGHTINGS)).unwrap_or_default().iter().flat_map(|file| read(file)).collect()
    }

    /// What `find` gives, which only the first call with this key runs.
    pub(super) fn remembered<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        find: impl FnOnce() -> T,
    ) -> T {
        let file =
            self.folder.join(format!("{:016x}.answer", twox_hash::XxHash3_64::oneshot(key.as_bytes())));
        read(&file).unwrap_or_else(|_| {
            let answer = find();
            let _ = write(&file, &answer);
            answer
        })
    }

    /// Ends the recording, and gives its jobs in the order in which they began.
    pub(super) fn close(&self) -> io::Result<Vec<Job>> {
        fs::remove_file(self.folder.join(ORDERS))?;
        let mut jobs = Vec::new();
        for call in listed(&self.folder.join(CALLS))? {
            match read::<Vec<Job>>(&call.join(JOBS)) {
                Ok(of_call) => jobs.extend(of_call),
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(error),
            }
        }
        Ok(jobs)
    }

    /// Deletes all but what a compiler is still writing to. Its shim comes here again when it is done.
    pub(super) fn remove(&self) {
        let _ = fs::remove_file(self.folder.join(ORDERS));
        let is_in_use = |call: &PathBuf| {
            let id = call.to_str().and_then(|name| name.rsplit('-').next()?.parse().ok());
            id.and_then(rustix::process::Pid::from_raw)
                .is_some_and(|id| rustix::process::test_kill_process(id).is_ok())
                && read::<Vec<Job>>(&call.join(JOBS))
                    .is_ok_and(|jobs| jobs.iter().any(|job| job.state == State::Running))
        };
        if !listed(&self.folder.join(CALLS)).unwrap_or_default().iter().any(is_in_use) {
            let _ = fs::remove_dir_all(&self.folder);
        } else {
            let _ = fs::write(self.folder.join("abandoned"), "");
        }
    }

    pub(super) fn remove_if_abandoned(&self) {
        if self.folder.join("abandoned").exists() {
            self.remove();
        }
    }
}

/// Lists a call's jobs. That is done before it runs too, so that a compiler that is killed is still known.
pub(super) fn note(call: &Path, jobs: &[Job]) -> io::Result<()> {
    if !call.exists() {
        fs::create_dir(call)?;
    }
    write(&call.join(JOBS), &jobs)
}

fn read<T: DeserializeOwned>(file: &Path) -> io::Result<T> {
    Ok(serde_json::from_slice(&fs::read(file)?)?)
}

/// Whole or not at all. It need not outlast a crash, so nothing waits for the disk.
fn write(file: &Path, value: &impl Serialize) -> io::Result<()> {
    let draft = file.with_extension(std::process::id().to_string());
    fs::write(&draft, serde_json::to_vec(value)?)?;
    fs::rename(draft, file)
}
