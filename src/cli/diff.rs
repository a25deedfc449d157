//! `optstat diff`.

use std::path::PathBuf;

use anyhow::anyhow;
use strum::VariantArray;

use super::flags::{FORMATS, Filters, Limit, one_of};
use super::sources::Reading;
use super::{Exit, output};
use crate::query::diff::gate::{self, Condition};
use crate::query::group::Key;
use crate::query::{diff, names};
use crate::render::diff::Layout;
use crate::render::{self, Format};
use crate::run::{Needs, Rows};

const USUAL_COUNTERS: usize = 12;
const USUAL_SITES: usize = 20;

/// Show which counters changed between two runs, and the sites behind them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat diff old new\n  \
    optstat diff old new --kind TooCostly --by function\n  \
    optstat diff old new --fail-on lost,TooCostly+5% --format markdown")]
pub(super) struct Args {
    /// The SOURCE to compare against: a run, a saved snapshot, a record file, or a folder of those
    old: PathBuf,
    /// The SOURCE to judge
    new: PathBuf,
    /// Exit 1 if a site is lost, gained, reason, added, removed or ambiguous, or if a counter rises
    /// (KIND+N, KIND+N%) or drops (KIND-N, KIND-N%) by more than that; KIND may be `any`
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<Condition>,
    /// Group the counts by these keys
    #[arg(long, value_name = "KEYS", default_value = "kind", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = one_of(Key::VARIANTS))]
    by: Vec<Key>,
    /// List only counters that changed by at least this much
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_change: u128,
    /// List only counters that changed by at least this many per cent
    #[arg(long, value_name = "P", default_value_t = 0.0, hide_default_value = true, value_parser = percent)]
    min_percent: f64,
    /// List every changed site, and sum up none; with csv, list sites instead of counters
    #[arg(long)]
    sites: bool,
    /// How to print the result; `markdown` suits a pull request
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
        let mut needs = view.needs(true);
        // Whole counters need no rows, and analyses are compared as sites only if a filter names them.
        if !self.by.iter().any(|key| key.is_of_decisions()) {
            needs = Needs {
                rows: self.filters.view(Format::Table).needs(true).rows.max(Rows::Verdicts),
                ..needs
            };
        }
        let [old, new] =
            [&self.old, &self.new].map(|path| self.reading.load(std::slice::from_ref(path), &needs));
        let runs = [&old?, &new?];
        names::check(&view.filter, &runs).map_err(|cause| anyhow!(cause))?;
        let mut diff = diff::diff(runs, &view, &self.by)?;
        output::warn(&diff.warnings);
        diff.counters.keep_changes(self.min_change, self.min_percent);
        let breaches = gate::judge(&self.fail_on, &diff, &view.filter).map_err(|cause| anyhow!(cause))?;
        let failures: Vec<_> =
            breaches.iter().flat_map(|breach| render::diff::evidence(runs, breach)).collect();

        let lists_all = self.sites || self.filters.all;
        let rows = |usual| self.limit.rows(self.format, if lists_all { usize::MAX } else { usual });
        let layout = Layout {
            lists_all,
            list_flag: "--sites",
            counter_rows: rows(if diff.sites.is_some() { USUAL_COUNTERS } else { 3 * USUAL_COUNTERS }),
            site_rows: rows(USUAL_SITES),
            with_warnings: self.format == Format::Markdown,
        };
        output::print(|out| match self.format {
            Format::Json => render::diff_data::json(&diff, &failures, layout.site_rows, out),
            Format::Csv => {
                render::diff_data::csv_page(&diff, self.sites, layout.site_rows).write(Format::Csv, out)
            }
            format => render::diff::page(&diff, &layout).write(format, out),
        })?;
        failures.iter().for_each(|line| output::say(format_args!("gate failed: {line}")));
        Ok(if failures.is_empty() { Exit::Done } else { Exit::GateFailed })
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| *percent >= 0.0)
        .ok_or("use a number such as 2.5")
}
