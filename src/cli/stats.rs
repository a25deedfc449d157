//! `optstat stats`.

use std::path::PathBuf;

use anyhow::{bail, ensure};
use strum::VariantArray;

use super::exit::Exit;
use super::flags::{Filters, Limit, NO_HOTNESS, SOURCE_HELP, one_of};
use super::output;
use super::sources::{Profile, Reading};
use crate::data::{Filter, Needs, Run};
use crate::query::diff::counters;
use crate::query::group::{Key, Order};
use crate::query::view::View;
use crate::query::{distributions, names, tabulate};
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
        let needs = if is_counters_only { Needs::default() } else { tabulate::needs(&view) };
        let source = self.reading.open(&self.sources, needs, self.profile.path.as_deref())?;
        let (run, limit) = (&source.summary, self.limit.rows(self.format, self.usual_rows()));
        names::check(&view.filter, &[run])?;
        if self.format == Format::Yaml {
            return output::print(|out| render::stats::yaml(&run.to_baseline(&view.filter), out))
                .map(|()| Exit::Done);
        }
        // Programs are always told which compiler it was.
        let mut groups = tabulate::by_origin(&source, &view, &self.by, self.format == Format::Json)?;
        groups.sort(self.sort.or(self.profile.path.as_ref().map(|_| Order::Share)));
        if self.sort == Some(Order::Hotness) && groups.rows.values().all(|totals| totals.hotness.is_none()) {
            output::warn([NO_HOTNESS]);
        }
        let sampled = distributions::side_by_side(&[run], &view.filter)?;
        output::print(|out| match self.format {
            Format::Json => render::stats::json(run, &groups, &sampled, limit, out),
            Format::Llvm => render::stats::banner_list(&groups, limit, out),
            Format::Csv => render::stats::csv_page(&groups, limit).write(Format::Csv, out),
            format => render::stats::page(&groups, &sampled, view.everything, limit).write(format, out),
        })?;
        Ok(Exit::Done)
    }

    fn trend(&self, view: &View) -> anyhow::Result<Exit> {
        let open =
            |path| self.reading.open(std::slice::from_ref(path), tabulate::count_needs(view, &self.by), None);
        let sources = self.sources.iter().map(open).collect::<Result<Vec<_>, _>>()?;
        let runs: Vec<_> = sources.iter().map(|source| &source.summary).collect();
        names::check(&view.filter, &runs)?;
        let columns = counters::side_by_side(&Vec::from_iter(&sources), view, &self.by)?;
        let titles: Vec<_> = self.sources.iter().map(|path| path.display().to_string()).collect();
        let limit = self.limit.rows(self.format, self.usual_rows());
        output::print(|out| match self.format {
            Format::Json => render::columns::trend_json(&runs, &titles, &columns, limit, out),
            format => render::columns::trend_page(&titles, &columns, format, limit).write(format, out),
        })?;
        Ok(Exit::Done)
    }

    fn usual_rows(&self) -> usize {
        let is_long = self.by.iter().any(|key| key.is_of_decisions());
        if is_long { USUAL_ROWS } else { usize::MAX }
    }
}

/// Prints the counters that fired, and the distributions.
pub(super) fn print_table(run: Run) -> anyhow::Result<()> {
    let view = View::default();
    let source = Source::of_run(run, Needs::default())?;
    let mut groups = tabulate::by_origin(&source, &view, &[Key::Kind], false)?;
    groups.rows.retain(|_, totals| totals.count > 0);
    groups.sort(None);
    let sampled = distributions::side_by_side(&[&source.summary], &Filter::default())?;
    output::print(|out| render::stats::page(&groups, &sampled, false, usize::MAX).write(Format::Table, out))
}
