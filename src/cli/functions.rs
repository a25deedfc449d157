//! `optstat functions`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{FORMATS, Filters, Limit, one_of};
use super::output;
use super::sources::{Profile, Reading};
use crate::data::measure::Basis;
use crate::model::functions;
use crate::model::trend;
use crate::render::Format;
use crate::render::trend::Trend;

const USUAL_ROWS: usize = 50;

/// List the functions in the machine code, with bytes, stack and calls
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat functions run\n  \
    optstat functions run --callee memcpy\n  \
    optstat functions run --profile perf.data")]
pub(super) struct Args {
    /// A recorded run, an object file, an archive or a program
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<PathBuf>,
    /// List the variables and constants instead
    #[arg(long)]
    data: bool,
    /// Give each SOURCE a column of its own, and list what changed anywhere in that series
    #[arg(long, conflicts_with = "profile")]
    trend: bool,
    #[command(flatten)]
    profile: Profile,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(FORMATS))]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let view = self.filters.view(self.format, self.profile.path.is_some())?;
        let run = self.reading.open(&self.sources, self.profile.path.as_ref());
        let basis = if self.data { Basis::Data } else { Basis::Code };
        if self.trend {
            let ((runs, titles), limit) =
                (self.reading.open_series(&self.sources), self.limit.rows(self.format, USUAL_ROWS / 3));
            return output::show(
                self.format,
                &Trend { titles: &titles, rows: trend::functions(&runs, &view, basis)?, limit },
            );
        }
        output::show(
            self.format,
            &functions::list(&run, &view, basis, self.limit.rows(self.format, USUAL_ROWS))?,
        )
    }
}
