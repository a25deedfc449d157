//! `optstat stats`.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use strum::VariantArray;

use super::exit::Exit;
use super::flags::{Filters, Limit, NO_HOTNESS, SOURCE_HELP, one_of};
use super::output;
use super::sources::{Profile, Reading};
use crate::data::Batch;
use crate::model::diff::counters;
use crate::model::group::{Key, Order};
use crate::model::tabulate;
use crate::model::view::View;
use crate::render::stats::Table;
use crate::render::trend::Trend;
use crate::render::{self, Format};
use crate::store::Source;

const FORMATS: &[Format] =
    &[Format::Table, Format::Json, Format::Csv, Format::Markdown, Format::Yaml, Format::Llvm];
/// A table by kind is shown whole, and one by function or the like is cut at this many rows.
const USUAL_ROWS: usize = 50;

/// Print how often each reason fired
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat stats run\n  \
    optstat stats build/ --by function --outcome rejected --sort hotness\n  \
    optstat stats v1 v2 v3 --trend")]
pub(super) struct Args {
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// Group the counts by these keys
    #[arg(long, value_name = "KEYS", default_value = "kind", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = one_of(Key::VARIANTS))]
    by: Vec<Key>,
    /// Order the rows; `hotness` puts first what ran most, by the profile
    #[arg(long, value_name = "ORDER", ignore_case = true, value_parser = one_of(Order::VARIANTS))]
    sort: Option<Order>,
    /// Give each SOURCE a column of its own, to follow counts over versions
    #[arg(long, conflicts_with_all = ["sort", "profile"])]
    trend: bool,
    #[command(flatten)]
    profile: Profile,
    /// How to print the result; `yaml` can be read back as a baseline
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
        let is_counters_only = matches!(self.format, Format::Yaml | Format::Llvm);
        if is_counters_only && (self.by != [Key::Kind] || view.filter.needs_rows()) {
            bail!("this format holds whole counters; for --by, or a filter on sites, use json or csv");
        }
        if self.trend {
            ensure!(!is_counters_only, "this format has no columns; use table, json, csv or markdown");
            return self.trend(&view);
        }
        let run = self.reading.open(&self.sources, self.profile.path.as_ref());
        if self.format == Format::Yaml {
            let baseline = tabulate::baseline(&run, &view)?;
            return output::print(|out| render::stats::yaml(&baseline, out)).map(|()| Exit::Done);
        }
        // Programs are always told which compiler it was.
        let mut stats =
            tabulate::stats(&run, &view, &self.by, !is_counters_only, self.format == Format::Json)?;
        stats.groups.sort(self.sort.or(self.profile.path.as_ref().map(|_| Order::Share)));
        if self.sort == Some(Order::Hotness)
            && stats.groups.rows.values().all(|totals| totals.hotness.is_none())
        {
            output::warn([NO_HOTNESS]);
        }
        output::show(self.format, &Table { stats, with_zeros: view.everything, limit: self.rows() })
    }

    fn trend(&self, view: &View) -> anyhow::Result<Exit> {
        let (runs, titles) = self.reading.open_series(&self.sources);
        output::show(
            self.format,
            &Trend { titles: &titles, rows: counters::trend(&runs, view, &self.by)?, limit: self.rows() },
        )
    }

    fn rows(&self) -> usize {
        let is_long = self.by.iter().any(|key| key.is_of_decisions());
        self.limit.rows(self.format, if is_long { USUAL_ROWS } else { usize::MAX })
    }
}

/// Prints the counters that fired, and the distributions.
pub(super) fn print_table(run: Batch) -> anyhow::Result<Exit> {
    let run = Source::of_decisions(run, &[])?.into();
    let mut stats = tabulate::stats(&run, &View::default(), &[Key::Kind], false, false)?;
    stats.groups.rows.retain(|_, totals| totals.count > 0);
    stats.groups.sort(None);
    output::show(Format::Table, &Table { stats, with_zeros: false, limit: usize::MAX })
}
