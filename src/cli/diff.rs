//! `optstat diff`.

use std::path::PathBuf;

use strum::VariantArray;

use super::exit::Exit;
use super::flags::{FORMATS_WITH_ANNOTATIONS, Filters, Limit, one_of};
use super::output;
use super::sources::Profiles;
use super::sources::Reading;
use crate::model::diff::gate::{self, Condition};
use crate::model::diff::{self, Diff, waivers};
use crate::model::group::Key;
use crate::render::diff::{Layout, Shown};
use crate::render::{self, Format};
use crate::store::Question;

const USUAL_COUNTERS: usize = 8;
const USUAL_MEASURES: usize = 10;
const USUAL_SITES: usize = 20;

/// Show what was lost and gained between two runs, and what grew
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat diff old new\n  \
    optstat diff old new --kind TooCostly --by function\n  \
    optstat diff old new --fail-on lost,stack+4000,total-bytes+2% --format markdown")]
pub(super) struct Args {
    /// The SOURCE to compare against: a run, a dump, a record file, or a folder of those
    old: PathBuf,
    /// The SOURCE to judge
    new: PathBuf,
    /// Exit 1 if a site is lost, gained, reason, added, removed or ambiguous, or if a counter rises
    /// (KIND+N, KIND+N%) or drops (KIND-N, KIND-N%) by more than that; KIND may be `any`, or a measure of any one
    /// function or loop (bytes, stack, spills, indirect-jumps, width, ...), or a sum such as total-bytes or total-time
    #[arg(long, value_name = "WHAT", value_delimiter = ',')]
    fail_on: Vec<Condition>,
    /// Let the gate pass these sites: `waivers: [{site: ID, because: TEXT}]`
    #[arg(long, value_name = "YAML")]
    waivers: Option<PathBuf>,
    #[command(flatten)]
    profiles: Profiles,
    /// Group the counts by these keys; `program` gives a row for each program of a suite, and the geomeans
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
        let view = self.filters.view(self.format, !self.profiles.paths.is_empty())?;
        let read = |path: &PathBuf| waivers::parse(path, &crate::compilers::reading::read_argument(path)?);
        let waivers = self.waivers.as_ref().map(read).transpose()?.unwrap_or_default();
        let [old, new] = self.profiles.open_both(self.reading, [&self.old, &self.new])?;
        let histories = (self.format == Format::Json).then(|| Question::Histories(view.site_roles()));
        let sources = diff::open([&old, &new], &view, &self.by, [histories.as_slice(); 2])?;

        let mut diff = diff::diff(sources, &view, &self.by)?;
        waivers::apply(&waivers, &mut diff);
        output::warn(&diff.warnings);
        if diff.suite.is_none() {
            diff.counters.keep_changes(self.min_change, self.min_percent);
        }
        let breaches = gate::judge(&self.fail_on, &diff, sources, &view.filter)?;
        let failures: Vec<_> = breaches.iter().flat_map(render::diff::gate::evidence).collect();
        let shown = Shown {
            diff: &diff,
            histories: histories.map_or_else(|| Ok(Default::default()), |_| diff.histories(sources))?,
            breaches: &breaches,
            failures: &failures,
            layout: self.layout(&diff, &failures),
            is_of_sites: self.sites,
        };
        output::show(self.format, &shown)?;
        failures.iter().for_each(|line| output::say(format_args!("gate failed: {line}")));
        Ok(Exit::of_gate(failures.is_empty()))
    }

    fn layout(&self, diff: &Diff, failures: &[String]) -> Layout {
        let lists_all = self.sites || self.filters.all;
        let rows = |usual| self.limit.rows(self.format, if lists_all { usize::MAX } else { usual });
        let warnings = diff.warnings.iter().map(|warning| format!("warning: {warning}"));
        let notices = failures.iter().map(|line| format!("gate failed: {line}")).chain(warnings);
        Layout {
            lists_all,
            site_rows: rows(USUAL_SITES),
            measure_rows: rows(USUAL_MEASURES),
            counter_rows: rows(if diff.sites.is_some() { USUAL_COUNTERS } else { 4 * USUAL_COUNTERS }),
            notices: notices.filter(|_| self.format == Format::Markdown).collect(),
        }
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    text.trim_end_matches('%')
        .parse()
        .ok()
        .filter(|percent| *percent >= 0.0)
        .ok_or("use a number such as 2.5")
}
