//! Functions and sites over a series of runs. Each step is a diff, so what was renamed or moved is followed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::diff::changes::Change;
use super::diff::functions::{Whole, side_by_side};
use super::error::QueryError;
use super::view::View;
use super::{Handle, SiteInfo, diff, functions};
use crate::Outcome;
use crate::data::Place;
use crate::data::function::Text;
use crate::data::measure::{Basis, Measure};
use crate::store::Question;

/// A list has one entry for each run, which is `None` where that run lacks the function or the measure.
#[derive(Serialize)]
pub(crate) struct FunctionTrend {
    /// As the last run that has it names it.
    pub(crate) function: Text,
    #[serde(flatten)]
    pub(crate) at: Place<Text>,
    pub(crate) measures: BTreeMap<&'static str, Vec<Option<u64>>>,
}

#[derive(Serialize)]
pub(crate) struct SiteTrend {
    /// As it was after its last change.
    #[serde(flatten)]
    pub(crate) site: SiteInfo,
    /// `None` where a run lacks the site.
    pub(crate) outcomes: Vec<Option<&'static str>>,
    /// The kind of its verdict in each run, where a remark gives one.
    pub(crate) verdicts: Vec<Option<String>>,
}

/// The positions of the values that differ from the one before.
pub(crate) fn steps<T: PartialEq>(values: &[T]) -> Vec<usize> {
    (1..values.len()).filter(|&at| values[at] != values[at - 1]).collect()
}

impl FunctionTrend {
    /// The measures that changed, each with how much news that is, the most first.
    pub(crate) fn news(&self) -> Vec<(u64, &'static str)> {
        let size = |name: &str, values: &[Option<u64>]| {
            let gaps = values.windows(2).map(|step| step[0].unwrap_or(0).abs_diff(step[1].unwrap_or(0)));
            gaps.fold(0, u64::saturating_add)
                .saturating_mul(Measure::get(name).map_or(1, |it| it.weight.into()))
        };
        let mut news = Vec::from_iter(
            self.measures.iter().map(|(name, values)| (size(name, values), *name)).filter(|it| it.0 > 0),
        );
        news.sort_unstable_by(|a, b| b.cmp(a));
        news
    }
}

fn require_series(runs: &[Handle]) -> Result<(), QueryError> {
    (runs.len() > 1)
        .then_some(())
        .ok_or_else(|| QueryError::Unanswerable("--trend needs two or more runs".to_owned()))
}

/// Those of which a measure changed anywhere, the most news first.
pub(crate) fn functions(
    runs: &[Handle],
    view: &View,
    basis: Basis,
) -> Result<Vec<FunctionTrend>, QueryError> {
    Ok(with_news(all_functions(runs, view, basis)?))
}

/// All that a report shows of a series.
pub(crate) struct Series {
    /// Each measure's sum in each run. `None` where no function has it.
    pub(crate) totals: BTreeMap<&'static str, Vec<Option<u64>>>,
    pub(crate) functions: Vec<FunctionTrend>,
    pub(crate) sites: Vec<SiteTrend>,
}

pub(crate) fn series(runs: &[Handle], view: &View) -> Result<Series, QueryError> {
    let (sites, mut totals) = (sites(runs, view)?, BTreeMap::new());
    let has_measures = runs.iter().all(|run| run.source(&[]).is_ok_and(|source| source.has_measures()));
    let all = if has_measures { all_functions(runs, view, Basis::Code)? } else { Vec::new() };
    for (&name, values) in all.iter().flat_map(|function| &function.measures) {
        let sums = totals.entry(name).or_insert_with(|| vec![None; runs.len()]);
        sums.iter_mut().zip(values).for_each(|(sum, value)| *sum = super::group::add(*sum, *value));
    }
    Ok(Series { totals, functions: with_news(all), sites })
}

fn with_news(mut all: Vec<FunctionTrend>) -> Vec<FunctionTrend> {
    all.retain(|it| !it.news().is_empty());
    all.sort_by_cached_key(|it| {
        std::cmp::Reverse(it.news().iter().map(|news| u128::from(news.0)).sum::<u128>())
    });
    all
}

fn all_functions(runs: &[Handle], view: &View, basis: Basis) -> Result<Vec<FunctionTrend>, QueryError> {
    require_series(runs)?;
    let sources = runs
        .iter()
        .map(|run| run.source(&[Question::Functions, Question::Decisions(crate::data::Roles::Verdicts)]));
    let sources = sources.collect::<Result<Vec<_>, _>>()?;
    functions::require_measures(&sources)?;
    let identity = |whole: &Whole| (whole.unit, whole.symbol.clone(), whole.at.clone());
    let (mut all, mut latest) = (Vec::<(bool, FunctionTrend)>::new(), BTreeMap::new());
    for (step, both) in sources.windows(2).enumerate() {
        let mut next = BTreeMap::new();
        for pair in side_by_side([both[0], both[1]], [&view.filter; 2])? {
            if (pair.latest().basis == Basis::Data) != (basis == Basis::Data) {
                continue;
            }
            let index =
                pair.0[0].as_ref().and_then(|old| latest.get(&identity(old)).copied()).unwrap_or(all.len());
            let (function, at) = (pair.latest().symbol.clone(), pair.latest().at.clone());
            all.extend((index == all.len()).then(|| {
                (
                    false,
                    FunctionTrend { function: function.clone(), at: at.clone(), measures: BTreeMap::new() },
                )
            }));
            let (is_taken, trend) = &mut all[index];
            (*is_taken, trend.function, trend.at) = (*is_taken || pair.is_taken(&view.filter), function, at);
            for (side, whole) in pair.0.iter().enumerate() {
                for (name, value) in whole.iter().flat_map(|whole| &whole.values) {
                    trend.measures.entry(name).or_insert_with(|| vec![None; runs.len()])[step + side] =
                        *value;
                }
            }
            next.extend(pair.0[1].as_ref().map(|new| (identity(new), index)));
        }
        latest = next;
    }
    Ok(all.into_iter().filter_map(|(is_taken, it)| is_taken.then_some(it)).collect())
}

/// Those whose verdict changed anywhere. The ones that were both accepted and rejected come first.
pub(crate) fn sites(runs: &[Handle], view: &View) -> Result<Vec<SiteTrend>, QueryError> {
    require_series(runs)?;
    let (mut all, mut known) = (Vec::<SiteTrend>::new(), FxHashMap::default());
    for (step, both) in runs.windows(2).enumerate() {
        let changes = diff::diff(diff::open([&both[0], &both[1]], view, &[], [&[]; 2])?, view, &[])?.sites;
        let changes =
            changes.into_iter().flat_map(|it| it.changes).filter(|it| view.everything || !it.is_hidden);
        let mut seen = Vec::new();
        for changed in changes {
            let turned = [Outcome::Accepted, Outcome::Rejected].map(|it| Some(<&str>::from(it)));
            let outcomes = match changed.change {
                Change::Lost => turned,
                Change::Gained => [turned[1], turned[0]],
                _ => changed.sites.each_ref().map(|site| Some(site.as_ref()?.outcome().into())),
            };
            let verdicts = changed.sites.each_ref().map(|site| Some(site.as_ref()?.kind().full_name()));
            let first = changed.sites.iter().flatten().next().map(|site| site.id);
            let index = first.and_then(|id| known.remove(&id)).unwrap_or_else(|| {
                let (outcomes, verdicts) =
                    (vec![outcomes[0]; runs.len()], vec![verdicts[0].clone(); runs.len()]);
                all.push(SiteTrend { site: changed.latest().clone(), outcomes, verdicts });
                all.len() - 1
            });
            let trend = &mut all[index];
            trend.site = changed.latest().clone();
            trend.outcomes[step + 1..].fill(outcomes[1]);
            trend.verdicts[step + 1..].fill(verdicts[1].clone());
            seen.push((trend.site.id, index));
        }
        known.extend(seen);
    }
    let mut all = super::sites::ranked(all, |it| &it.site);
    all.sort_by_key(|it| {
        ![Outcome::Accepted, Outcome::Rejected]
            .iter()
            .all(|&outcome| it.outcomes.contains(&Some(outcome.into())))
    });
    Ok(all)
}
