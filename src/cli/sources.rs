//! The flags on how SOURCEs are read, with their progress and warnings on standard error.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};

use super::output;
use crate::data::{Needs, Run};
use crate::store::Source;

/// So many warnings are printed. JSON and `run.yaml` have all.
const PRINTED_WARNINGS: usize = 20;

#[derive(Clone, Copy, Default, clap::Args)]
pub(super) struct Reading {
    /// Fail on a damaged record or an incomplete run, instead of warning
    #[arg(long)]
    strict: bool,
}

#[derive(clap::Args)]
pub(super) struct Profile {
    /// Give sites and functions their shares of time, from perf.data or callgrind's output, and sort by them
    #[arg(id = "profile", long, value_name = "FILE")]
    pub(super) path: Option<PathBuf>,
}

#[derive(clap::Args)]
pub(super) struct SourceRoot {
    /// Look for source files here first
    #[arg(id = "source-root", long, value_name = "DIR")]
    pub(super) path: Option<PathBuf>,
}

impl Reading {
    /// All of `paths` as one run.
    pub(super) fn open(
        self,
        paths: &[PathBuf],
        needs: Needs,
        profile: Option<&Path>,
    ) -> anyhow::Result<Source> {
        let source = match profile {
            Some(profile) => Source::open_weighed(paths, needs, profile, &progress()),
            None => Source::open(paths, needs, &progress()),
        }?;
        self.vet(paths, &source.summary).map(|()| source)
    }

    pub(super) fn vet(self, paths: &[PathBuf], run: &Run) -> anyhow::Result<()> {
        warn(run);
        let names: Vec<_> = paths.iter().take(3).map(|path| path.display().to_string()).collect();
        ensure!(
            !(self.strict && run.incomplete),
            "{}: the records are incomplete, and --strict is set",
            names.join(", ")
        );
        Ok(())
    }
}

pub(super) fn warn(run: &Run) {
    output::warn(run.warnings.iter().take(PRINTED_WARNINGS));
    if run.warnings.len() > PRINTED_WARNINGS {
        output::warn([format!(
            "and {} more, which --format json lists",
            run.warnings.len() - PRINTED_WARNINGS
        )]);
    }
}

/// Drawn only on a terminal, and cleared when dropped.
pub(super) fn progress() -> impl Fn(u64, u64) + Sync {
    let style = ProgressStyle::with_template("reading {bar:40} {percent}%").expect("a valid template");
    let bar = ProgressBar::no_length().with_style(style);
    move |done, total| {
        bar.set_length(total);
        if done < total { bar.set_position(done) } else { bar.finish_and_clear() }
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
