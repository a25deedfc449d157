//! `optstat profile merge`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{FORMATS, one_of};
use super::output;
use super::training_runs::TrainingRuns;
use crate::passes::drive::{self, Inputs};
use crate::render::{self, Format};

/// Rescale the execution counts in .gcda files and LLVM IR
#[derive(clap::Args)]
#[command(after_help = "Example:\n  optstat profile merge *.gcda --out-dir merged")]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Rescale units that were trained a different number of times to the largest number of runs
    #[command(after_help = "Examples:\n  \
        optstat profile merge *.gcda --out-dir merged\n  \
        optstat profile merge a.ll b.ll --runs a.ll=3 --runs b.ll=10 --out-dir merged")]
    Merge {
        /// GCC's .gcda files, or LLVM IR with !prof counts
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Write each unit to this folder, under its own file name
        #[arg(long, value_name = "DIR")]
        out_dir: PathBuf,
        #[command(flatten)]
        training: TrainingRuns,
        /// How to print the result
        #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(FORMATS))]
        format: Format,
    },
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let Command::Merge { files, out_dir, training, format } = self.command;
        let summary = drive::merge(Inputs::open(&files)?, &training.runs, &out_dir)?;
        output::warn(&summary.warnings);
        output::show(format, &render::rescale::Scales(&summary.units))
    }
}
