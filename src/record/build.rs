//! Running the build. It outlives an interrupt, so that what was collected can be stored.

use std::collections::BTreeSet;
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::SystemTime;
use std::{env, io};

use super::error::Error;
use super::rebuild::Rebuild;
use super::request::Request;
use super::request::StandIn;
use super::shim;
use super::sighting::Sighting;
use super::spool::{Orders, Spool};
use crate::compilers::calls::arguments::{path, word};
use crate::compilers::calls::job::{Job, State};
use crate::interrupt::{self, Temporary};

const DUMP: &str = "OPTSTAT_DUMP";

/// A build that has ended. Its records are deleted with it, unless they are stored.
pub(crate) struct Recording {
    pub(crate) status: ExitStatus,
    pub(crate) was_interrupted: bool,
    pub(super) request: Request,
    pub(super) jobs: Vec<Job>,
    /// A file or a folder. What it held before `started` is not of this build.
    pub(super) dumps: PathBuf,
    pub(super) started: SystemTime,
    pub(super) spool: Spool,
    pub(super) is_kept: bool,
    /// The build's command.
    pub(super) words: Vec<String>,
    /// Of a rebuild: what failed, and the folder of its outputs.
    pub(super) failures: Vec<String>,
    pub(super) mirror: Option<PathBuf>,
    _removed_on_interrupt: Temporary,
}

/// What a build did under a replay, or with stand-ins.
#[derive(Default)]
pub(crate) struct Steered {
    /// The units that had decisions to repeat, or a stand-in.
    pub(crate) units: BTreeSet<String>,
    /// The objects of those units, and the programs that were linked.
    pub(crate) files: Vec<PathBuf>,
    /// How many calls were left alone, since inlining them is not legal.
    pub(crate) not_forced: usize,
    /// Why a unit's stand-in was not compiled.
    pub(crate) refused: Vec<String>,
}

impl Recording {
    pub(crate) fn of(build: &mut Command, request: Request) -> Result<Self, Error> {
        let mut recording = Self::around(build, request, true, None)?;
        let program = build.get_program().display().to_string();
        let (status, signal) = interrupt::run_command(|| build.spawn(), |_| {})
            .map_err(|cause| Error::Start { program, cause })?;
        (recording.status, recording.was_interrupted) = (status, signal.is_some());
        recording.jobs = recording.spool.close().map_err(Error::Setup)?;
        Ok(recording)
    }

    /// Its programs are made in `folder`, where they must stay until it is stored.
    pub(crate) fn of_rebuild(
        rebuild: &Rebuild,
        request: Request,
        folder: &Path,
        progress: &(dyn Fn(&str) + Sync),
    ) -> Result<Self, Error> {
        let mut template = Command::new("");
        let mut recording = Self::around(&mut template, request, true, rebuild.root.as_deref())?;
        let variables = Vec::from_iter(
            template.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))),
        );
        recording.failures = rebuild.run(folder, &variables, progress).map_err(Error::Setup)?;
        recording.failures.sort();
        recording.status = ExitStatus::from_raw(i32::from(!recording.failures.is_empty()) << 8);
        (recording.jobs, recording.mirror) =
            (recording.spool.close().map_err(Error::Setup)?, Some(folder.to_owned()));
        Ok(recording)
    }

    /// Lets `run` carry out `build` for its replay or its stand-ins alone.
    pub(crate) fn steer<T>(
        mut build: Command,
        request: Request,
        run: impl FnOnce(&mut Command) -> T,
    ) -> Result<(T, Steered), Error> {
        let recording = Self::around(&mut build, request, false, None)?;
        let (result, root) = (run(&mut build), path(&recording.spool.orders.root));
        let mut steered = Steered::default();
        for job in recording.spool.close().map_err(Error::Setup)? {
            let (unit, replay) = (job.unit_name(&root), recording.request.replay.as_ref());
            let has_stand_in = StandIn::find(&recording.request.stand_ins, &job, &root).is_some();
            if let (true, State::Missed(cause)) = (has_stand_in, &job.state) {
                steered.refused.push(format!("{unit}: {cause}"));
            }
            if has_stand_in
                || job.can_replay() && replay.is_some_and(|replay| replay.file_of(&unit).is_some())
            {
                steered.units.extend((job.state == State::Recorded).then_some(unit));
                steered.files.push(job.made());
                steered.not_forced += job.not_forced;
            }
        }
        for sighting in recording.spool.sightings() {
            if let Sighting::Link(link) = sighting {
                steered.files.push(path(&link.output));
            }
        }
        Ok((result, steered))
    }

    /// Puts the shims in the way of `build`, which has yet to start.
    fn around(
        build: &mut Command,
        request: Request,
        is_read: bool,
        start: Option<&Path>,
    ) -> Result<Self, Error> {
        if !shim::can_be_shim() {
            return Err(Error::NoShim);
        } else if Spool::current().is_some() {
            return Err(Error::Nested);
        }
        let orders = Orders {
            root: word(start.map_or_else(root, |start| Ok(start.to_owned())).map_err(Error::Setup)?),
            passes: request.pass_names(),
            replay: request.replay.clone(),
            stand_ins: request.stand_ins.clone(),
            is_read,
        };
        let create = || Spool::create(orders).map(|spool| (spool.folder.clone(), spool));
        let (listed, spool) = Temporary::new(create).map_err(Error::Setup)?;
        // The user's own dumps stay where they were asked for.
        let users = env::var_os(DUMP).filter(|dumps| !dumps.is_empty());
        let recording = Self {
            status: ExitStatus::default(),
            was_interrupted: false,
            request,
            jobs: Vec::new(),
            dumps: users.map_or_else(|| spool.dumps().join(""), PathBuf::from),
            started: spool.folder.metadata().and_then(|folder| folder.modified()).map_err(Error::Setup)?,
            spool,
            is_kept: false,
            words: build.get_args().map(word).collect(),
            failures: Vec::new(),
            mirror: None,
            _removed_on_interrupt: listed,
        };
        shim::install::install(&recording.spool, build.env(DUMP, &recording.dumps)).map_err(Error::Setup)?;
        Ok(recording)
    }

    /// The exit status of a build that did not succeed, as a shell reports it.
    pub(crate) fn failure(&self) -> Option<u8> {
        let code = self.status.code().or(self.status.signal().map(|signal| 128 + signal));
        (self.was_interrupted || !self.status.success()).then(|| (code.unwrap_or(1) as u8).max(1))
    }
}

impl Drop for Recording {
    fn drop(&mut self) {
        if !self.is_kept {
            self.spool.remove();
        }
    }
}

/// The repository that this folder is in, or else the folder itself.
fn root() -> io::Result<PathBuf> {
    let here = env::current_dir()?;
    Ok(here.ancestors().find(|folder| folder.join(".git").exists()).unwrap_or(&here).to_owned())
}
