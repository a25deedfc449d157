//! A page, put together.

use serde::Serialize;

use super::about::{self, DistributionEntry, Side};
use super::blocks::{Blocks, Spread};
use super::changes::{ChangedEntry, Code, CodeEntry};
use super::code::MeasureEntry;
use super::files::{FileEntry, Files, IsEdited, State};
use super::kinds::{KindEntry, Kinds};
use super::names::Name;
use super::tables::Tables;
use super::time::Time;
use super::trend::Trend;
use super::{filters, shell, sites};
use crate::CountError;
use crate::data::measure::{BOUNDS_CHECKS, Basis};
use crate::model::diff::Diff;
use crate::model::diff::measures::Measured;
use crate::model::diff::programs::Suite;
use crate::model::report::Contents;
use crate::model::trend::Series;
use crate::model::view::View;
use crate::store::SourceFiles;

/// Entries in a block of a list that is read at the start, and of one that is read an entry at a time.
const EAGER: usize = 8192;
const LAZY: usize = 512;
/// The same for the instructions of functions.
const CODES: usize = 32;
/// So many files are named in a warning.
const NAMED: usize = 3;

pub(crate) struct Report<'r> {
    pub(crate) name: &'r str,
    pub(crate) base_name: &'r str,
    pub(crate) contents: &'r Contents,
    /// The title of each run of a series, and what changed in it.
    pub(crate) series: Option<(&'r [String], &'r Series)>,
    pub(crate) view: &'r View,
    pub(crate) sources: &'r SourceFiles<'r>,
    /// `None` leaves the text of the source files out of the page.
    pub(crate) is_edited: Option<IsEdited<'r>>,
}

pub(crate) struct Written {
    pub(crate) html: String,
    /// About the source files. The page shows them too.
    pub(crate) warnings: Vec<String>,
}

/// The block that the script reads first.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Index<'r> {
    version: &'static str,
    run: Side<'r>,
    base: Option<Side<'r>>,
    filters: Vec<String>,
    warnings: Vec<String>,
    shows_all: bool,
    has_sites: bool,
    site_total: usize,
    compared: Option<Compared>,
    bytes: Option<[u64; 2]>,
    measures: Vec<MeasureEntry>,
    changed: Vec<ChangedEntry>,
    accounts: Spread,
    codes: Vec<CodeEntry>,
    code_rows: Spread,
    time: Option<Time<'r>>,
    suite: Option<&'r Suite>,
    trend: Option<Trend<'r>>,
    distributions: Vec<DistributionEntry<'r>>,
    sites: Spread,
    histories: Spread,
    bodies: Spread,
    trees: Spread,
    names: Vec<Name<'r>>,
    texts: Vec<&'r str>,
    files: Vec<FileEntry<'r>>,
    kinds: Vec<KindEntry<'r>>,
}

/// The differences between sites that are not listed as changes.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Compared {
    only_moved: usize,
    only_figures: usize,
    optimised_away: usize,
}

impl Report<'_> {
    pub(crate) fn write(&self) -> Result<Written, CountError> {
        let Self { contents, view, .. } = *self;
        let (run, diff) = (&contents.catalog, contents.diff.as_ref());
        let runs: Vec<_> = diff.map(|diff| &diff.catalogs[0]).into_iter().chain([run]).collect();
        let changes = sites::changes(contents);
        let mut tables = Tables::new(contents, Files::new(run, self.sources), Kinds::new(&runs));
        tables.kinds.add_counts(&contents.counts, view.everything)?;
        let (bodies, trees): (Vec<_>, Vec<_>) =
            contents.functions.iter().map(|function| tables.body(function)).unzip();
        let (entries, histories) = tables.sites(contents, &changes);
        let measures = diff.iter().flat_map(|diff| &diff.measures.changes).filter(|it| is_summed_up(it));
        let measures = measures.map(|it| tables.measure(it)).collect();
        let changed = diff.iter().flat_map(|diff| &diff.measures.functions);
        let (changed, accounts): (Vec<_>, Vec<_>) =
            changed.map(|it| tables.changed_function(it, [self.base_name, self.name])).unzip();
        let codes = contents.codes.iter().map(|parts| tables.code_entry(parts)).collect();
        let (time, trend) = (tables.time(contents), self.series.map(|series| tables.trend(series)));

        let mut blocks = Blocks::default();
        let files = tables.files.entries(self.is_edited, &mut blocks);
        let warnings = edit_warnings(&files);
        let index = Index {
            version: env!("CARGO_PKG_VERSION"),
            run: Side::new(self.name, run),
            base: diff.map(|diff| Side::new(self.base_name, &diff.catalogs[0])),
            filters: filters::described(&view.filter),
            warnings: warnings.iter().cloned().chain(self.run_warnings()).collect(),
            shows_all: view.everything,
            has_sites: contents.has_sites,
            site_total: contents.site_total,
            compared: diff.and_then(Compared::of),
            bytes: diff.and_then(|diff| diff.measures.bytes),
            measures,
            changed,
            accounts: blocks.spread(&accounts, LAZY),
            codes,
            code_rows: blocks.spread_with(&contents.codes, CODES, |parts| Code::new(parts, diff.is_some())),
            time,
            suite: contents.suite.as_ref(),
            trend,
            distributions: about::distributions(&contents.distributions),
            sites: blocks.spread(&entries, EAGER),
            histories: blocks.spread(&histories, LAZY),
            bodies: blocks.spread(&bodies, EAGER),
            trees: blocks.spread(&trees, LAZY),
            names: tables.symbols.as_names(),
            texts: tables.sentences.all(),
            files,
            kinds: tables.kinds.entries(),
        };
        let index = blocks.add(&index);
        Ok(Written { html: shell::around(self.name, &blocks.0, index), warnings })
    }

    fn run_warnings(&self) -> impl Iterator<Item = String> {
        let diff = self.contents.diff.iter();
        let of_base = diff
            .clone()
            .flat_map(|diff| &diff.catalogs[0].warnings.messages)
            .map(|text| format!("in the base: {text}"));
        diff.flat_map(|diff| &diff.warnings)
            .chain(&self.contents.catalog.warnings.messages)
            .cloned()
            .chain(of_base)
    }
}

/// Whether the summary shows it. The other measures of a function are in its account.
fn is_summed_up(measured: &Measured) -> bool {
    measured.function.is_none()
        || measured.basis() != Some(Basis::Data)
            && (measured.basis() != Some(Basis::Code) || [BOUNDS_CHECKS, "spills"].contains(&measured.name))
}

impl Compared {
    fn of(diff: &Diff) -> Option<Self> {
        let sites = diff.sites.as_ref()?;
        Some(Self {
            only_moved: sites.only_moved,
            only_figures: sites.only_figures,
            optimised_away: sites.optimised_away,
        })
    }
}

fn edit_warnings(files: &[FileEntry]) -> Vec<String> {
    let warning = |(state, what): (State, &str)| {
        let paths: Vec<_> = files.iter().filter(|file| file.state == state).map(|file| file.path).collect();
        let more =
            if paths.len() > NAMED { format!(" and {} more", paths.len() - NAMED) } else { String::new() };
        (!paths.is_empty()).then(|| format!("{}{more}: {what}", paths[..paths.len().min(NAMED)].join(", ")))
    };
    let states = [
        (
            State::Edited,
            "edited after the build, so no verdicts are put on the lines; record the build again",
        ),
        (State::Suspect, "may have been edited after the build, and then verdicts are on the wrong lines"),
    ];
    states.into_iter().filter_map(warning).collect()
}
