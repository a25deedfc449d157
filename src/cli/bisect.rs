//! `optstat bisect`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::Context;

use super::exit::Exit;
use super::flags::{Trust, one_of};
use super::output;
use crate::experiment::bisection::Bisection;
use crate::experiment::chances;
use crate::experiment::trial::Trial;
use crate::render::{self, Format};

const FORMATS: &[Format] = &[Format::Table, Format::Json, Format::Markdown];

/// Find the decisions or the units that make a test fail
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat bisect old new -- sh -c 'make -B CC=clang-22 || exit 125; ./benchmark --at-most 2.5'\n  \
    optstat bisect --kind inline.Inlined -- sh -c 'mycc app.c && ./a.out'")]
pub(super) struct Args {
    /// A run with which the command succeeds
    #[arg(required_unless_present = "kind", conflicts_with = "kind", requires = "new")]
    old: Option<PathBuf>,
    /// A run of the compiler that the command builds with. The inlining decisions that differ are searched, and then the units
    new: Option<PathBuf>,
    /// Search among these decisions of a compiler that embeds optstat
    #[arg(long, value_name = "PASS.KIND", value_parser = pass_and_kind)]
    kind: Option<String>,
    /// Call a choice good only if it passes this often, for a test that fails only at times
    #[arg(long, value_name = "N", default_value = "1")]
    repeat: NonZeroUsize,
    /// Save the failing choice. OPTSTAT_BISECT=FILE OPTSTAT_DUMP=DIR/ repeats it, as in a debugger
    #[arg(long, value_name = "FILE", requires = "kind")]
    save_plan: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(FORMATS))]
    format: Format,
    /// Builds anew, and tests: exit 0 is good, 125 is skip, and all else is bad
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let (trial, mut made) = (Trial::new(&self.command, self.repeat.get()), BTreeSet::new());
        let searched = self.search(&trial, &mut made);
        if trial.needs_plain_run() {
            output::say("running the command once more as it is, so that the tree holds no trial");
            let _ = trial.answer(&mut trial.command());
        }
        let Some(signal) = trial.signal() else { return searched.map(|()| Exit::Done) };
        // The next build must not take these for up to date.
        let removed = made.iter().filter(|file| file.is_file() && std::fs::remove_file(file).is_ok()).count();
        output::say(match self.kind {
            Some(_) => "interrupted; the tree holds a trial, so build anew".to_owned(),
            None => {
                format!("interrupted; removed {} that the trials built", render::counted(removed, "file"))
            }
        });
        Ok(Exit::Build(128 + signal as u8))
    }

    fn search(&self, trial: &Trial, made: &mut BTreeSet<PathBuf>) -> anyhow::Result<()> {
        let mut progress = |progress| output::say(render::bisect::progress(progress));
        match (&self.kind, self.old.as_deref().zip(self.new.as_deref())) {
            (Some(kind), _) => {
                let (found, plan) =
                    chances::bisect(kind, trial, &mut progress).inspect_err(|_| quote(trial))?;
                self.print(&found)?;
                let Some(path) = &self.save_plan else { return Ok(()) };
                std::fs::write(path, plan).with_context(|| path.display().to_string())
            }
            #[cfg(unix)]
            (None, Some(runs)) => {
                let found = crate::experiment::replay::bisect(
                    runs.into(),
                    trial,
                    self.trust.code.as_deref(),
                    made,
                    &mut progress,
                );
                self.print(&found.inspect_err(|_| quote(trial))?)
            }
            _ => anyhow::bail!("replaying a run needs a Unix system"),
        }
    }

    fn print(&self, found: &Bisection) -> anyhow::Result<()> {
        output::show(self.format, found).map(drop)
    }
}

/// A search that stops early has usually met a command that is broken.
fn quote(trial: &Trial) {
    let lines = trial.last_words();
    if !lines.is_empty() && trial.signal().is_none() {
        output::say(format_args!("the last run ended with:\n  {}", lines.join("\n  ")));
    }
}

fn pass_and_kind(text: &str) -> Result<String, &'static str> {
    let is_whole = text.rsplit_once('.').is_some_and(|(pass, kind)| !pass.is_empty() && !kind.is_empty());
    is_whole.then(|| text.to_owned()).ok_or("give the pass too, as in fold.Folded")
}
