//! `optstat stats`.

use std::path::PathBuf;

use anyhow::{anyhow, bail, ensure};
use strum::VariantArray;

use super::flags::{Filters, Limit, SOURCE_HELP, one_of};
use super::sources::Reading;
use super::{Exit, output};
use crate::query::diff::counters;
use crate::query::group::{self, Groups, Key, Order};
use crate::query::names;
use crate::query::view::View;
use crate::render::{self, Format};
use crate::run::{Needs, Rows, Run};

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
    #[arg(long, conflicts_with = "sort")]
    trend: bool,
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
        let view = self.filters.view(self.format);
        let is_counters_only = matches!(self.format, Format::Yaml | Format::Llvm);
        if is_counters_only && (self.by != [Key::Kind] || view.filter.needs_rows()) {
            bail!("this format holds whole counters; for --by, or a filter on sites, use json or csv");
        }
        if self.trend {
            ensure!(!is_counters_only, "this format has no columns; use table, json, csv or markdown");
            return self.trend(&view);
        }
        let needs = if is_counters_only { Needs::new(Rows::None, false) } else { view.needs(false) };
        let mut run = self.reading.load(&self.sources, &needs)?;
        names::check(&view.filter, &[&run]).map_err(|cause| anyhow!(cause))?;
        let mut groups = grouped(&run, &view, &self.by, self.format)?;
        groups.sort(self.sort);
        if self.sort == Some(Order::Hotness) && groups.rows.values().all(|totals| totals.hotness.is_none()) {
            output::warn([super::query::NO_HOTNESS]);
        }
        let limit = self.limit.rows(self.format, self.usual_rows());
        match self.format {
            Format::Json => output::print(|out| render::stats::json(&run, &groups, limit, out)),
            Format::Llvm => output::print(|out| render::stats::llvm(&groups, limit, out)),
            Format::Csv => {
                output::print(|out| render::stats::csv_page(&groups, limit).write(Format::Csv, out))
            }
            Format::Yaml => {
                let mut is_taken = run
                    .counters
                    .keys()
                    .map(|c| view.filter.takes_class(&run, c))
                    .collect::<Vec<_>>()
                    .into_iter();
                run.counters.retain(|_, _| is_taken.next() == Some(true));
                let text = run.to_manifest().to_yaml()?;
                output::print(|out| out.write_all(text.as_bytes()))
            }
            format => {
                output::print(|out| render::stats::page(&groups, view.everything, limit).write(format, out))
            }
        }?;
        Ok(Exit::Done)
    }

    fn trend(&self, view: &View) -> anyhow::Result<Exit> {
        let load = |path| self.reading.load(std::slice::from_ref(path), &view.needs(false));
        let runs = self.sources.iter().map(load).collect::<Result<Vec<_>, _>>()?;
        let runs: Vec<_> = runs.iter().collect();
        names::check(&view.filter, &runs).map_err(|cause| anyhow!(cause))?;
        let columns = counters::side_by_side(&runs, view, &self.by)?;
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

/// Prints the table that `optstat stats` prints without flags.
pub(super) fn print_table(run: &Run) -> anyhow::Result<()> {
    let mut groups = grouped(run, &View::default(), &[Key::Kind], Format::Table)?;
    groups.sort(None);
    output::print(|out| render::stats::page(&groups, false, usize::MAX).write(Format::Table, out))
}

/// Two compilers' counts are never added up. Programs are always told which compiler it was.
pub(super) fn grouped(run: &Run, view: &View, by: &[Key], format: Format) -> anyhow::Result<Groups> {
    let has_several = run.origins.iter().any(|origin| origin.label() != run.origins[0].label());
    let origin = (has_several || format == Format::Json).then_some(Key::Origin);
    let keys: Vec<_> = origin.into_iter().chain(by.iter().copied()).collect();
    Ok(group::group(run, view, &group::implied(&keys))?)
}
