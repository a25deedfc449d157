//! `optstat query`.

use std::path::PathBuf;

use anyhow::anyhow;
use strum::VariantArray;

use super::flags::{FORMATS, Filters, Limit, SOURCE_HELP, one_of};
use super::sources::Reading;
use super::{Exit, output};
use crate::query::decisions::{self, Order};
use crate::query::names;
use crate::render::{Format, decisions as render};
use crate::run::{Needs, Rows};

pub(super) const NO_HOTNESS: &str = "nothing here has a hotness; that takes a profile, as in -fprofile-use";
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
        let view = self.filters.view(self.format);
        let needs = match self.near_misses {
            true => Needs::new(Rows::Verdicts, true),
            false => Needs { only: view.filter.clone(), ..view.needs(true) },
        };
        let run = self.reading.load(&self.sources, &needs)?;
        names::check(&view.filter, &[&run]).map_err(|cause| anyhow!(cause))?;
        let mut listing =
            if self.near_misses { decisions::near_misses(&run, &view) } else { decisions::list(&run, &view) };
        if let Some(order) = self.sort {
            listing.sort(&run, order);
        }
        if self.sort == Some(Order::Hotness) && listing.rows.iter().all(|(row, _)| row.hotness.is_none()) {
            output::warn([NO_HOTNESS]);
        }
        let limit =
            self.limit.rows(self.format, if self.near_misses { USUAL_NEAR_MISSES } else { USUAL_ROWS });
        output::print(|out| match self.format {
            Format::Json => render::json_lines(&run, &listing, limit, out),
            Format::Csv => render::csv_page(&run, &listing, limit).write(Format::Csv, out),
            format if self.near_misses => render::near_miss_page(&run, &listing, limit).write(format, out),
            format => render::page(&run, &listing, limit).write(format, out),
        })?;
        Ok(Exit::Done)
    }
}
