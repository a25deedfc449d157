//! A diff for programs: every change, with symbols as the compiler wrote them.

use std::io::{self, Write};

use serde::Serialize;

use super::account;
use super::shown::Shown;
use crate::Count;
use crate::data::SiteId;
use crate::data::measure::Basis;
use crate::data::time::Amount;
use crate::model::diff::Diff;
use crate::model::diff::changes::ChangedSite;
use crate::model::diff::measures::Census;
use crate::model::diff::measures::Measured;
use crate::model::diff::programs::Suite;
use crate::model::diff::time::TimeDiff;
use crate::model::distributions;
use crate::model::group::Key;
use crate::model::{Decision, Histories, SiteInfo};
use crate::render::distributions::RawDistribution;
use crate::render::distributions::placed;
use crate::render::labels::{Labelled, fields};
use crate::render::page::Sheet;
use crate::render::{csv, json, phrases};
use crate::sites::Both;

#[derive(Serialize)]
struct Whole<'d> {
    counters: Vec<Labelled<Sides<u128>>>,
    sites: Vec<SiteLine<'d>>,
    measures: Vec<ChangedMeasure<'d>>,
    functions: Option<Census>,
    calls: Vec<ChangedCalls<'d>>,
    profile: Option<Profile<'d>>,
    /// In shares of the whole.
    time: Vec<MovedTime<'d>>,
    distributions: Vec<Labelled<Sides<RawDistribution<'d>>>>,
    #[serde(flatten)]
    suite: Option<&'d Suite>,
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
    /// Of data.
    symbol: Option<&'d str>,
    file: Option<&'d str>,
    line: Option<u32>,
    old: Option<u64>,
    new: Option<u64>,
    cause: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    account: Vec<Part<'d>>,
    id: Option<SiteId>,
}

/// The bytes of one inlined callee, or else of the function's own lines.
#[derive(Serialize)]
struct Part<'d> {
    inlined: Option<&'d str>,
    old: u64,
    new: u64,
}

#[derive(Serialize)]
struct ChangedCalls<'d> {
    function: &'d str,
    callee: &'d str,
    old: u64,
    new: u64,
}

#[derive(Serialize)]
struct Profile<'d> {
    unit: &'d str,
    #[serde(flatten)]
    totals: Amounts,
    functions: Vec<ProfileRow<'d>>,
}

#[derive(Serialize)]
struct ProfileRow<'d> {
    function: &'d str,
    library: Option<&'d str>,
    caller: Option<&'d str>,
    #[serde(flatten)]
    amounts: Amounts,
}

#[derive(Serialize)]
struct Amounts {
    old: u64,
    new: u64,
    /// Of the change.
    error: u64,
}

impl From<Both<Amount>> for Amounts {
    fn from(both: Both<Amount>) -> Self {
        let [old, new, error] =
            [both[0].value, both[1].value, Amount::error(both)].map(|value| value.round() as u64);
        Self { old, new, error }
    }
}

impl<'d> Profile<'d> {
    fn new(time: &'d TimeDiff) -> Self {
        let functions = time.rows.iter().map(|row| ProfileRow {
            function: &row.function,
            library: row.library.as_deref(),
            caller: row.caller.as_deref(),
            amounts: row.amounts.into(),
        });
        Self { unit: &time.unit, totals: time.totals.into(), functions: functions.collect() }
    }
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
    let distributions = distributions::changed(&diff.distributions).into_iter().map(|(labels, both)| {
        let [old, new] = [0, 1].map(|side| both[side].as_ref().map(RawDistribution::new));
        placed(&diff.counters.keys, labels, Sides { old, new })
    });
    let calls = diff.measures.functions.iter().flat_map(|changed| {
        changed.calls().map(|(callee, [old, new])| ChangedCalls {
            function: &changed.symbol,
            callee,
            old,
            new,
        })
    });
    let shares = diff.time.iter().flat_map(TimeDiff::shares);
    let whole = Whole {
        counters: counters.collect(),
        sites: changes(diff, limit).map(|changed| SiteLine::new(histories, changed)).collect(),
        measures: diff.measures.changes.iter().take(limit).map(ChangedMeasure::new).collect(),
        functions: diff.measures.census,
        calls: calls.take(limit).collect(),
        profile: diff.time.as_ref().map(Profile::new),
        time: shares.take(limit).map(|(function, [old, new])| MovedTime { function, old, new }).collect(),
        distributions: distributions.collect(),
        suite: diff.suite.as_ref(),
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
        let is_data = it.basis() == Some(Basis::Data);
        let parts = it.account.iter().map(|&(ref name, [old, new])| Part {
            inlined: Some(&**name).filter(|name| !name.is_empty()),
            old,
            new,
        });
        Self {
            name: it.name,
            function: it.function.as_deref().filter(|_| !is_data),
            symbol: it.function.as_deref().filter(|_| is_data),
            file: Some(&*it.at.file).filter(|file| !file.is_empty()),
            line: Some(it.at.line).filter(|&line| line != 0),
            old: it.values[0],
            new: it.values[1],
            cause: Some(account::cause(it)).filter(|cause| !cause.is_empty()),
            account: parts.collect(),
            id: it.site,
        }
    }
}
