//! `optstat sites`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{FORMATS_WITH_ANNOTATIONS, Filters, Limit, SOURCE_HELP, one_of};
use super::output;
use super::sources::{Profile, Reading};
use crate::model::sites;
use crate::model::trend;
use crate::render::Format;
use crate::render::trend::Trend;

const USUAL_ROWS: usize = 50;

/// List each call, loop and region once, with its verdict and its id
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat sites run --function parse --outcome rejected\n  \
    optstat sites run --profile perf.data\n  \
    optstat sites run --pass loop-vectorize --format gnu")]
pub(super) struct Args {
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// Give each SOURCE a column of its own, and list what changed anywhere in that series
    #[arg(long, conflicts_with = "profile")]
    trend: bool,
    #[command(flatten)]
    profile: Profile,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(FORMATS_WITH_ANNOTATIONS))]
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
        if self.trend {
            let ((runs, titles), limit) =
                (self.reading.open_series(&self.sources), self.limit.rows(self.format, USUAL_ROWS));
            return output::show(
                self.format,
                &Trend { titles: &titles, rows: trend::sites(&runs, &view)?, limit },
            );
        }
        let run = self.reading.open(&self.sources, self.profile.path.as_ref());
        output::show(self.format, &sites::list(&run, &view, self.limit.rows(self.format, USUAL_ROWS))?)
    }
}
