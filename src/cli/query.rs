//! `optstat query`.

use std::path::PathBuf;

use strum::VariantArray;

use super::exit::Exit;
use super::flags::{FORMATS, Filters, Limit, NO_HOTNESS, SOURCE_HELP, one_of};
use super::output;
use super::sources::Reading;
use crate::model::decisions::{self, Order};
use crate::model::near_misses;
use crate::render::Format;
use crate::render::decisions::NearMisses;

const USUAL_ROWS: usize = 100;
const USUAL_NEAR_MISSES: usize = 20;

/// List single decisions
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat query run --function parse --outcome rejected\n  \
    optstat query run --near-misses\n  \
    optstat query run --pass loop-vectorize --format json")]
pub(super) struct Args {
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// Only calls that were never inlined for their cost, the closest to their threshold first
    #[arg(long)]
    near_misses: bool,
    /// Do not compile clang's units again for the whole costs of near misses
    #[arg(long, requires = "near_misses")]
    no_compile: bool,
    /// Order the rows; `hotness` puts first what ran most, by the profile
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = one_of(Order::VARIANTS))]
    sort: Option<Order>,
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
        let view = self.filters.view(self.format, false)?;
        let run = self.reading.open(&self.sources, None);
        let warn_unless = |has_hotness: bool| {
            output::warn((self.sort == Some(Order::Hotness) && !has_hotness).then_some(NO_HOTNESS))
        };
        if !self.near_misses {
            let order = self.sort.unwrap_or(Order::Place);
            let listing = decisions::list(&run, &view, order, self.limit.rows(self.format, USUAL_ROWS))?;
            warn_unless(listing.entries.iter().any(|decision| decision.hotness.is_some()));
            return output::show(self.format, &listing);
        }
        let mut listing = near_misses::find(&run, &view)?;
        #[cfg(unix)]
        if !self.no_compile {
            let progress = super::sources::compiling();
            output::warn(crate::experiment::costs::complete(
                run.source(&[])?,
                &mut listing.entries,
                &progress,
            )?);
        }
        near_misses::rank(&mut listing, self.sort, self.limit.rows(self.format, USUAL_NEAR_MISSES));
        warn_unless(listing.entries.iter().any(|site| site.info.hotness.is_some()));
        output::show(self.format, &NearMisses(listing))
    }
}
