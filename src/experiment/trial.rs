//! The user's command, which builds and tests, and answers by its exit status.

use std::cell::{Cell, RefCell};
use std::ffi::OsString;
use std::io::{self, Read, Seek, SeekFrom};
use std::process::{Command, Stdio};

use super::search::Answer;
use crate::interrupt;

/// As for `git bisect run`.
const SKIP: i32 = 125;
/// So much of the end of the output is kept.
const KEPT_BYTES: u64 = 4096;
const KEPT_LINES: usize = 12;

pub(crate) struct Trial {
    program: OsString,
    arguments: Vec<OsString>,
    /// A choice is good only if it is good this often.
    pub(crate) repeats: usize,
    last_words: RefCell<Vec<String>>,
    has_run: Cell<bool>,
    signal: Cell<Option<i32>>,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum TrialError {
    #[error("cannot run {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("the search was interrupted")]
    Interrupted,
}

impl Trial {
    pub(crate) fn new(words: &[OsString], repeats: usize) -> Self {
        let mut words = words.iter().cloned();
        let program = words.next().unwrap_or_default();
        let (last_words, has_run, signal) = Default::default();
        Self { program, arguments: words.collect(), repeats, last_words, has_run, signal }
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments);
        command
    }

    /// Runs what [`Self::command`] gave. Death by a signal is bad.
    pub(crate) fn answer(&self, command: &mut Command) -> Result<Answer, TrialError> {
        let program = self.program.display().to_string();
        let answer = self.run(command).map_err(|cause| TrialError::Start { program, cause })?;
        self.signal.get().map_or(Ok(answer), |_| Err(TrialError::Interrupted))
    }

    /// Whether the tree holds what a trial built, so that the command should run once more as it is.
    pub(crate) fn needs_plain_run(&self) -> bool {
        self.has_run.get() && self.signal.get().is_none()
    }

    /// The signal that interrupted the command.
    pub(crate) fn signal(&self) -> Option<i32> {
        self.signal.get()
    }

    /// The last lines that the last run printed.
    pub(crate) fn last_words(&self) -> Vec<String> {
        self.last_words.borrow().clone()
    }

    fn run(&self, command: &mut Command) -> io::Result<Answer> {
        // A file, since a server that the build leaves behind would hold a pipe open.
        let mut log = tempfile::tempfile()?;
        command.stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?);
        // An interrupt is to reach all that the command has started.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let (status, signal) = interrupt::run_command(|| command.spawn(), |_| {})?;
        self.has_run.set(true);
        self.signal.set(signal);
        let mut end = Vec::new();
        log.seek(SeekFrom::Start(log.metadata()?.len().saturating_sub(KEPT_BYTES)))?;
        log.take(KEPT_BYTES).read_to_end(&mut end)?;
        let mut lines: Vec<_> = String::from_utf8_lossy(&end).lines().map(str::to_owned).collect();
        self.last_words.replace(lines.split_off(lines.len().saturating_sub(KEPT_LINES)));
        Ok(match status.code() {
            Some(0) => Answer::Good,
            Some(SKIP) => Answer::Skip,
            _ => Answer::Bad,
        })
    }
}
