//! `optstat import`.

use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::flags::SOURCE_HELP;
use super::output;
use super::sources::{self, Reading};
use crate::Merge;
use crate::data::Catalog;
use crate::render::counted;
use crate::store::Writer;

/// Store any number of sources as one run, or merge runs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  optstat import build/ -o run\n  optstat import run-a run-b -o both")]
pub(super) struct Args {
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// The run to write; an earlier run of this name is replaced
    #[arg(short, long, value_name = "RUN")]
    output: PathBuf,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let vet = |run: &Catalog| self.reading.vet(&self.sources, run).map_err(anyhow::Error::msg);
        let run = Writer::import(&self.sources, &self.output, &sources::progress(), vet)?;
        output::say(stored(&run, &self.output));
        Ok(Exit::Done)
    }
}

/// The closing line of a command that wrote `run` to `path`.
pub(super) fn stored(run: &Catalog, path: &Path) -> String {
    let sums = run.counters.iter().filter(|((_, kind), _)| kind.merge == Merge::Sum);
    let records = sums.fold(0_u128, |all, (_, count)| all.saturating_add(count.to_u128()));
    let state = if run.warnings.incomplete { ", marked incomplete" } else { "" };
    format!(
        "stored {} of {} in {}{state}",
        counted(records, "record"),
        counted(run.units.len(), "unit"),
        path.display()
    )
}
