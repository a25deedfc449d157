//! A diff for programs: every change, with symbols as the compiler wrote them.

use std::io::{self, Write};

use serde::Serialize;

use super::account;
use crate::Count;
use crate::data::SiteId;
use crate::query::diff::Diff;
use crate::query::diff::changes::SiteChange;
use crate::query::diff::measures::Measured;
use crate::query::group::Key;
use crate::render::decisions::RawDecision;
use crate::render::distributions::RawDistribution;
use crate::render::labels::{Labelled, fields};
use crate::render::page::{Cell, Page, Sheet};
use crate::render::sites::RawSite;
use crate::render::{columns, json, phrases};

#[derive(Serialize)]
struct Whole<'d> {
    counters: Vec<Labelled<Sides<u128>>>,
    sites: Vec<ChangedSite<'d>>,
    measures: Vec<ChangedMeasure<'d>>,
    time: Vec<MovedTime<'d>>,
    distributions: Vec<Sides<RawDistribution<'d>>>,
    warnings: Vec<&'d String>,
    failures: &'d [String],
}

#[derive(Serialize)]
struct Sides<T> {
    old: Option<T>,
    new: Option<T>,
}

#[derive(Serialize)]
struct ChangedSite<'d> {
    change: &'static str,
    ambiguous: bool,
    /// As it is now, or else as it was.
    #[serde(flatten)]
    site: RawSite<'d>,
    because: Option<&'d str>,
    waiver: Option<&'d str>,
    old: Option<RawDecision<'d>>,
    new: Option<RawDecision<'d>>,
}

#[derive(Serialize)]
struct ChangedMeasure<'d> {
    name: &'static str,
    function: Option<&'d str>,
    file: Option<&'d str>,
    line: Option<u32>,
    old: Option<u64>,
    new: Option<u64>,
    cause: Option<String>,
    id: Option<SiteId>,
}

#[derive(Serialize)]
struct MovedTime<'d> {
    function: &'d str,
    old: f32,
    new: f32,
}

pub(crate) fn write_json(
    diff: &Diff,
    failures: &[String],
    limit: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let counters = diff.counters.rows.iter().take(limit).map(|(labels, counts)| {
        let mut labels = fields(&diff.counters.keys, labels);
        labels.extend((!diff.counters.keys.contains(&Key::Kind)).then_some(("kind", None)));
        Labelled {
            labels,
            figures: Sides { old: counts[0].map(Count::to_u128), new: counts[1].map(Count::to_u128) },
        }
    });
    let distributions = diff.distributions.values().filter(|both| both[0] != both[1]).map(|both| {
        let [old, new] = [0, 1].map(|side| both[side].as_ref().map(RawDistribution::new));
        Sides { old, new }
    });
    let whole = Whole {
        counters: counters.collect(),
        sites: changes(diff, limit).map(|changed| ChangedSite::new(diff, changed)).collect(),
        measures: diff.measures.changes.iter().take(limit).map(ChangedMeasure::new).collect(),
        time: diff
            .measures
            .time
            .iter()
            .take(limit)
            .map(|(function, [old, new])| MovedTime { function, old: *old, new: *new })
            .collect(),
        distributions: distributions.collect(),
        warnings: diff.runs.iter().flat_map(|run| &run.warnings).chain(&diff.warnings).collect(),
        failures,
    };
    json::write(&whole, out)
}

/// CSV holds one table: the counters, or the sites.
pub(crate) fn csv_page(diff: &Diff, of_sites: bool, limit: usize) -> Page {
    if !of_sites {
        return Page::of(columns::raw_sheet(&["old", "new"].map(str::to_owned), &diff.counters, limit));
    }
    let mut sheet =
        Sheet::new("change pass unit function callee file line column hotness old new id share".split(' '));
    for changed in changes(diff, limit) {
        let ChangedSite { change, site, .. } = ChangedSite::new(diff, changed);
        let names = [change, site.pass, site.unit]
            .into_iter()
            .chain([site.function, site.callee, site.file].map(Option::unwrap_or_default));
        let numbers = [site.line.map(u64::from), site.column.map(u64::from), site.hotness].map(Cell::number);
        let verdicts = [0, 1].map(|side| {
            changed.sites[side]
                .as_ref()
                .map(|site| phrases::verdict(&diff.runs[side], site))
                .unwrap_or_default()
        });
        let last = [Cell::plain(site.id), Cell::number(site.share)];
        sheet.push(names.map(Cell::plain).chain(numbers).chain(verdicts.map(Cell::plain)).chain(last));
    }
    Page::of(sheet)
}

fn changes(diff: &Diff, limit: usize) -> impl Iterator<Item = &SiteChange> {
    diff.sites.iter().flat_map(|sites| &sites.changes).take(limit)
}

impl<'d> ChangedSite<'d> {
    fn new(diff: &'d Diff, changed: &'d SiteChange) -> Self {
        let (run, latest) = changed.latest(diff.runs());
        let mut site = RawSite::new(run, latest);
        (site.share, site.share_is_estimate) =
            changed.share().map(|share| (share.part, share.is_estimate)).unzip();
        site.hotness = changed.hotness();
        let [old, new] =
            [0, 1].map(|side| RawDecision::of_site(&diff.runs[side], changed.sites[side].as_ref()?));
        let (because, waiver) = (changed.because.as_deref(), changed.waiver.as_deref());
        Self {
            change: changed.change.into(),
            ambiguous: changed.is_ambiguous,
            site,
            because,
            waiver,
            old,
            new,
        }
    }
}

impl<'d> ChangedMeasure<'d> {
    fn new(it: &'d Measured) -> Self {
        Self {
            name: it.name,
            function: it.function.as_deref(),
            file: Some(&*it.at.file).filter(|file| !file.is_empty()),
            line: Some(it.at.line).filter(|&line| line != 0),
            old: it.values[0],
            new: it.values[1],
            cause: Some(account::cause(it)).filter(|cause| !cause.is_empty()),
            id: it.site,
        }
    }
}
