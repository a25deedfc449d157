//! `optstat opt`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{FORMATS, one_of};
use super::training_runs::TrainingRuns;
use super::{output, sources, stats};
use crate::model::Handle;
use crate::model::diff::counters;
use crate::model::group::Key;
use crate::model::view::View;
use crate::passes::Pipeline;
use crate::passes::drive::{self, Inputs, Modules, Sweep};
use crate::render::Format;
use crate::render::trend::Trend;

/// Run our passes over LLVM IR, and print how often each reason fired
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    clang -O2 -Xclang -disable-llvm-passes -gline-tables-only -S -emit-llvm *.c\n  \
    optstat opt *.ll -o base --emit out\n  \
    optstat opt *.ll -o tight --set inline.max-weight=0.5\n  \
    optstat diff base tight\n  \
    optstat opt *.ll --sweep inline.max-weight=0.5,1,2")]
pub(super) struct Args {
    /// Modules as text (.ll), or as bitcode (.bc), which goes through llvm-dis; - is standard input
    #[arg(required_unless_present = "print_config", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The run to write; an earlier run of this name is replaced
    #[arg(short, long, value_name = "RUN")]
    output: Option<PathBuf>,
    /// Write each module to this folder, under its own file name
    #[arg(long, value_name = "DIR")]
    emit: Option<PathBuf>,
    /// The passes to run, in order; `none` only reads the modules
    #[arg(long, value_name = "LIST", default_value = Pipeline::DEFAULT_PASSES)]
    passes: String,
    /// A file of settings
    #[arg(long, value_name = "YAML")]
    config: Option<PathBuf>,
    /// Change one setting, as in inline.preset=graal or regions.keep-going=true
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Print every setting in force, in the form that --config reads, and stop
    #[arg(long)]
    print_config: bool,
    /// Run once for each value of one setting, and print the counts side by side
    #[arg(long, value_name = "KEY=A,B,...", conflicts_with_all = ["output", "emit", "print_config"])]
    sweep: Option<String>,
    /// How to print the table of --sweep
    #[arg(long, requires = "sweep", default_value = "table", ignore_case = true, value_parser = one_of(FORMATS))]
    format: Format,
    #[command(flatten)]
    training: TrainingRuns,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let config = drive::config(self.config.as_deref(), &self.set)?;
        if self.print_config {
            return output::print(|out| write!(out, "{config}")).map(|()| Exit::Done);
        }
        let sweep = self.sweep.as_deref().map(|text| Sweep::new(&config, text)).transpose()?;
        let mut inputs = Inputs::open(&self.files)?;
        if !self.training.runs.is_empty() {
            output::warn(inputs.rescale(&self.training.runs)?.warnings);
        }
        let modules = Modules { inputs, passes: &self.passes, config_file: self.config.as_deref() };
        if let Some(sweep) = sweep {
            return self.print_sweep(&modules, &sweep);
        }
        let run = modules.optimise(&config, self.output.as_deref(), self.emit.as_deref())?;
        sources::warn(&run);
        stats::print_table(run.into())
    }

    fn print_sweep(&self, modules: &Modules, sweep: &Sweep) -> anyhow::Result<Exit> {
        let runs =
            modules.sweep(sweep)?.into_iter().inspect(|run| sources::warn(&run.catalog)).map(Handle::from);
        let mut rows = counters::trend(&Vec::from_iter(runs), &View::default(), &[Key::Kind])?;
        rows.columns.keep_fired();
        // Times differ from run to run, whatever the setting.
        rows.distributions.clear();
        output::show(self.format, &Trend { titles: &sweep.values, rows, limit: usize::MAX })
    }
}
