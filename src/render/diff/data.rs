//! A diff for programs: every change, with symbols as the compiler wrote them.

use std::io::{self, Write};

use serde::Serialize;

use super::account;
use super::shown::Shown;
use crate::Count;
use crate::data::SiteId;
use crate::model::diff::Diff;
use crate::model::diff::changes::ChangedSite;
use crate::model::diff::measures::Measured;
use crate::model::group::Key;
use crate::model::{Decision, Histories, SiteInfo};
use crate::render::distributions::RawDistribution;
use crate::render::labels::{Labelled, fields};
use crate::render::page::Sheet;
use crate::render::{csv, json, phrases};
use crate::sites::Both;

#[derive(Serialize)]
struct Whole<'d> {
    counters: Vec<Labelled<Sides<u128>>>,
    sites: Vec<SiteLine<'d>>,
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
struct SiteLine<'d> {
    change: &'static str,
    ambiguous: bool,
    /// As it is now, or else as it was.
    #[serde(flatten)]
    site: SiteInfo,
    because: Option<&'d str>,
    waiver: Option<&'d str>,
    old: Option<&'d Decision>,
    new: Option<&'d Decision>,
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

pub(super) fn write_json(shown: &Shown, out: &mut dyn Write) -> io::Result<()> {
    let (Shown { diff, histories, failures, .. }, limit) = (shown, shown.layout.site_rows);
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
        sites: changes(diff, limit).map(|changed| SiteLine::new(histories, changed)).collect(),
        measures: diff.measures.changes.iter().take(limit).map(ChangedMeasure::new).collect(),
        time: diff
            .measures
            .time
            .iter()
            .take(limit)
            .map(|(function, [old, new])| MovedTime { function, old: *old, new: *new })
            .collect(),
        distributions: distributions.collect(),
        warnings: diff.catalogs.iter().flat_map(|run| run.warnings.iter()).chain(&diff.warnings).collect(),
        failures,
    };
    json::write(&whole, out)
}

/// A line for each changed site, with both verdicts in words.
pub(super) fn site_rows(Shown { diff, histories, layout, .. }: &Shown) -> io::Result<Sheet> {
    #[derive(Serialize)]
    struct Worded<'d> {
        #[serde(flatten)]
        line: SiteLine<'d>,
        old: Option<String>,
        new: Option<String>,
    }
    let rows = changes(diff, layout.site_rows).map(|changed| {
        let [old, new] = changed.sites.each_ref().map(|site| site.as_ref().map(phrases::verdict));
        Worded { line: SiteLine::new(histories, changed), old, new }
    });
    csv::fields("change pass unit function callee file line column hotness old new id share".split(' '), rows)
}

fn changes(diff: &Diff, limit: usize) -> impl Iterator<Item = &ChangedSite> {
    diff.sites.iter().flat_map(|sites| &sites.changes).take(limit)
}

impl<'d> SiteLine<'d> {
    fn new(histories: &'d Both<Histories>, changed: &'d ChangedSite) -> Self {
        let mut site = changed.latest().clone();
        (site.share, site.hotness) = (changed.share(), changed.hotness());
        let [old, new] = [0, 1].map(|side| histories[side].standing(changed.sites[side].as_ref()?));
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
