//! The flags on how SOURCEs are read, with their progress and warnings on standard error.

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::data::Catalog;
use crate::model::{Handle, Opening};

/// So many warnings are printed. JSON and `run.yaml` have all.
const PRINTED_WARNINGS: usize = 20;
const PATIENCE: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Default, clap::Args)]
pub(super) struct Reading {
    /// Fail on a damaged record or an incomplete run, instead of warning
    #[arg(long)]
    strict: bool,
}

#[derive(clap::Args)]
pub(super) struct Profile {
    /// Give sites and functions their shares of time, from perf.data, callgrind's output or a folder of those, and sort by them
    #[arg(id = "profile", long, value_name = "FILE")]
    pub(super) path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct Profiles {
    /// Add the time from perf.data, callgrind's output, or a folder of those. Give it once to profile the new run, or
    /// twice: first for the old, then for the new
    #[arg(id = "profile", long, value_name = "FILE")]
    pub(super) paths: Vec<PathBuf>,
}

impl Profiles {
    /// The old run, if there is one, and the new.
    pub(super) fn open(
        &self,
        reading: Reading,
        old: Option<&PathBuf>,
        new: &PathBuf,
    ) -> anyhow::Result<(Option<Handle>, Handle)> {
        anyhow::ensure!(
            self.paths.len() <= 1 + usize::from(old.is_some()),
            "--profile takes one file for each run"
        );
        let mut profiles = self.paths.iter().rev();
        let mut open = |path| reading.open(std::slice::from_ref(path), profiles.next());
        let new = open(new);
        Ok((old.map(open), new))
    }

    pub(super) fn open_both(
        &self,
        reading: Reading,
        [old, new]: [&PathBuf; 2],
    ) -> anyhow::Result<[Handle; 2]> {
        self.open(reading, Some(old), new).map(|(old, new)| [old.expect("it was given"), new])
    }
}

/// Tells whether a source file had other bytes when the run was recorded. `None` if the run does not know.
pub(super) fn edits(run: &Handle) -> anyhow::Result<impl Fn(&str, &[u8]) -> Option<bool> + use<>> {
    #[cfg(unix)]
    let fingerprints = run.source(&[])?.stored().map(crate::record::Fingerprints::of).transpose()?;
    #[cfg(unix)]
    return Ok(move |file: &str, bytes: &[u8]| fingerprints.as_ref()?.is_edited(file, bytes));
    #[cfg(not(unix))]
    run.source(&[]).map(|_| |_: &str, _: &[u8]| None).map_err(Into::into)
}

#[derive(clap::Args)]
pub(super) struct SourceRoot {
    /// Look for source files here first
    #[arg(id = "source-root", long, value_name = "DIR")]
    pub(super) path: Option<PathBuf>,
}

impl Reading {
    /// All of `paths` as one run, which is read when the first question is put to it.
    pub(super) fn open(self, paths: &[PathBuf], profile: Option<&PathBuf>) -> Handle {
        let names = paths.to_vec();
        let vet = Box::new(move |run: &Catalog| self.vet(&names, run));
        Opening { paths: paths.to_vec(), profile: profile.cloned(), progress: Arc::new(progress()), vet }
            .into()
    }

    /// Each of `paths` as a run of its own, and the title of each.
    pub(super) fn open_series(self, paths: &[PathBuf]) -> (Vec<Handle>, Vec<String>) {
        paths.chunks(1).map(|path| (self.open(path, None), path[0].display().to_string())).unzip()
    }

    pub(super) fn vet(self, paths: &[PathBuf], run: &Catalog) -> Result<(), String> {
        warn(run);
        let names: Vec<_> = paths.iter().take(3).map(|path| path.display().to_string()).collect();
        if self.strict && run.warnings.incomplete {
            return Err(format!("{}: the records are incomplete, and --strict is set", names.join(", ")));
        }
        Ok(())
    }
}

pub(super) fn warn(run: &Catalog) {
    output::warn(run.warnings.iter().take(PRINTED_WARNINGS));
    let more = run.warnings.messages.len().saturating_sub(PRINTED_WARNINGS);
    output::warn((more > 0).then(|| format!("and {more} more, which --format json lists")));
}

/// Drawn only on a terminal, once the command has taken a while. The runs of one command share the bar.
pub(super) fn progress() -> impl Fn(u64, u64) + Send + Sync {
    static BAR: LazyLock<ProgressBar> = LazyLock::new(|| {
        let style = ProgressStyle::with_template("reading {bar:40} {percent}%").expect("a valid template");
        ProgressBar::no_length().with_style(style)
    });
    let start = Instant::now();
    move |done, total| match (start.elapsed() < PATIENCE, done < total) {
        (true, _) => {}
        (_, true) => {
            if BAR.is_finished() {
                BAR.reset();
            }
            BAR.set_length(total);
            BAR.set_position(done);
        }
        (_, false) => BAR.finish_and_clear(),
    }
}

/// Names what is being compiled again. Like [`progress`], it shows only on a terminal.
#[cfg(unix)]
pub(super) fn compiling() -> impl Fn(&str) + Sync {
    let style = ProgressStyle::with_template("compiling ({pos}): {wide_msg}").expect("a valid template");
    let bar = ProgressBar::no_length().with_style(style);
    move |what| {
        bar.inc(1);
        bar.set_message(crate::render::printable(what).into_owned());
    }
}
