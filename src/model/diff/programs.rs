//! Two runs of a suite, program by program, and each measure summed up over the programs.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::Both;
use crate::data::Filter;
use crate::data::function::{Fate, Text};
use crate::data::measure::{Better, Measure, STACK, TIME};
use crate::data::time::Amount;
use crate::model::error::QueryError;
use crate::names::symbol;
use crate::store::{Question, Source};

/// With fewer programs there is no interval.
const ENOUGH_PROGRAMS: usize = 5;

type Values = BTreeMap<&'static str, Both<Option<u64>>>;

#[derive(Default, Serialize)]
pub(crate) struct Suite {
    /// By name.
    pub(crate) programs: Vec<Program>,
    pub(crate) summary: BTreeMap<&'static str, Summary>,
}

#[derive(Serialize)]
pub(crate) struct Program {
    pub(crate) program: String,
    /// `None` where that run lacks the program, or does not know the measure.
    pub(crate) measures: Values,
    /// By measure: the function that changed most in it.
    pub(crate) movers: BTreeMap<&'static str, Mover>,
    /// Whether sampling explains the change in its time.
    #[serde(skip)]
    is_time_noise: bool,
}

#[derive(Serialize)]
pub(crate) struct Mover {
    pub(crate) function: Text,
    pub(crate) old: u64,
    pub(crate) new: u64,
}

/// Of the programs for which both runs know the measure.
#[derive(Serialize)]
pub(crate) struct Summary {
    /// Of new over old.
    pub(crate) geomean: Option<f64>,
    /// The geomean's 95% interval, by Student's t over the logarithms of the ratios.
    pub(crate) interval: Option<Both<f64>>,
    /// Whether something changed, and the interval spans no change.
    pub(crate) inconclusive: bool,
    /// `None` for a measure that has no direction.
    pub(crate) helped: Option<usize>,
    pub(crate) hurt: Option<usize>,
    pub(crate) changed: usize,
    pub(crate) unchanged: usize,
    /// The totals of the programs that changed.
    pub(crate) affected: Both<u128>,
    /// The programs with 0 on one side only, which have no ratio.
    pub(crate) left_out: Vec<String>,
}

/// By program, and then by function: its symbol, and its measures on both sides.
type Functions = BTreeMap<String, BTreeMap<String, (Text, BTreeMap<&'static str, Both<u64>>)>>;

pub(crate) fn compare(sources: Both<&Source>, filter: &Filter) -> Result<Suite, QueryError> {
    let (mut functions, mut known) = (Functions::new(), Both::<BTreeMap<(String, &str), bool>>::default());
    for (side, source) in sources.into_iter().enumerate() {
        let mut merged = FxHashSet::default();
        source.each(&[Question::Functions], &[Filter::default()], |run| {
            for function in
                run.functions.iter().filter(|it| it.fate == Fate::Kept && filter.takes_function(run, it))
            {
                let is_taken = |name: &&str| {
                    filter.programs.is_empty() || filter.programs.iter().any(|it| it.is_path(name))
                };
                for program in run.programs_of(function).filter(is_taken) {
                    if function.body.is_merged
                        && !merged.insert((program.to_owned(), function.symbol.clone()))
                    {
                        continue;
                    }
                    let name = symbol::stable(symbol::original(&function.symbol)).into_owned();
                    let (symbol, values) =
                        functions.entry(program.to_owned()).or_default().entry(name).or_default();
                    symbol.clone_from(&function.symbol);
                    let mut measures = function.all_measures();
                    measures.retain(|name, _| *name != STACK || !symbol::is_cold_part(&function.symbol));
                    if let Some(spent) = &function.spent {
                        measures.insert(TIME, Some((spent.own.value + spent.in_libraries).round() as u64));
                    }
                    for (measure, value) in measures {
                        *known[side].entry((program.to_owned(), measure)).or_insert(true) &= value.is_some();
                        values.entry(measure).or_default()[side] += value.unwrap_or(0);
                    }
                }
            }
            Ok::<_, QueryError>(())
        })?;
    }
    let names = known
        .iter()
        .flat_map(|side| side.keys().map(|key| key.1))
        .filter(|name| *name != TIME)
        .collect::<BTreeSet<_>>();
    let present = known.each_ref().map(|side| BTreeSet::from_iter(side.keys().map(|key| &key.0)));
    let mut suite = Suite::default();
    for (program, functions) in functions {
        let of = |measure: &'static str| {
            functions.values().filter_map(move |(symbol, values)| Some((symbol, *values.get(measure)?)))
        };
        let total = |measure, side: usize| {
            let is_known = present[side].contains(&program)
                && known[side].get(&(program.clone(), measure)) != Some(&false);
            is_known.then(|| of(measure).map(|(_, values)| values[side]).sum())
        };
        let mut measures: Values =
            names.iter().map(|&name| (name, [0, 1].map(|side| total(name, side)))).collect();
        let times = sources
            .map(|it| it.catalog.time.as_ref()?.programs.iter().find(|it| *it.0 == *program).map(|it| it.1));
        measures.extend(
            times.iter().any(Option::is_some).then(|| (TIME, times.map(|it| Some(it?.value.round() as u64)))),
        );
        let mover = |&name: &&'static str| {
            let (function, [old, new]) = of(name).max_by_key(|(_, [old, new])| old.abs_diff(*new))?;
            (old != new).then(|| (name, Mover { function: function.clone(), old, new }))
        };
        let movers = measures
            .iter()
            .filter(|(_, both)| !both.contains(&None))
            .map(|it| it.0)
            .filter_map(mover)
            .collect();
        let is_time_noise = times[0].zip(times[1]).is_some_and(|both| !Amount::differ(both.into()));
        suite.programs.push(Program { program, measures, movers, is_time_noise });
    }
    let measures = BTreeSet::from_iter(suite.programs.iter().flat_map(|it| it.measures.keys().copied()));
    suite.summary =
        measures.into_iter().filter_map(|name| Some((name, Summary::of(name, &suite.programs)?))).collect();
    Ok(suite)
}

impl Program {
    pub(crate) fn both(&self, measure: &str) -> Option<Both<u64>> {
        let [old, new] = *self.measures.get(measure)?;
        old.zip(new).map(Into::into)
    }

    pub(crate) fn has_changed(&self, measure: &str) -> bool {
        self.both(measure).is_some_and(|[old, new]| old != new) && !(measure == TIME && self.is_time_noise)
    }
}

impl Summary {
    /// `None` if no program has the measure on both sides.
    fn of(measure: &str, programs: &[Program]) -> Option<Self> {
        let known = Vec::from_iter(programs.iter().filter_map(|it| Some((it, it.both(measure)?))));
        let changed =
            Vec::from_iter(known.iter().filter(|(it, _)| it.has_changed(measure)).map(|(_, both)| *both));
        let (left_out, rated): (Vec<_>, Vec<_>) =
            known.iter().partition(|(_, [old, new])| (*old == 0) != (*new == 0));
        let logs = Vec::from_iter(
            rated.iter().map(|(_, both)| (both[1].max(1) as f64 / both[0].max(1) as f64).ln()),
        );
        let (count, rose) = (logs.len() as f64, changed.iter().filter(|[old, new]| new > old).count());
        let mean = logs.iter().sum::<f64>() / count;
        let interval = (logs.len() >= ENOUGH_PROGRAMS).then(|| {
            let variance = logs.iter().map(|log| (log - mean).powi(2)).sum::<f64>() / (count - 1.0);
            [-1.0, 1.0].map(|sign| (mean + sign * student_t(count - 1.0) * (variance / count).sqrt()).exp())
        });
        let better = Measure::get(measure).and_then(|it| it.better);
        let helped = better.map(|better| if better == Better::More { rose } else { changed.len() - rose });
        (!known.is_empty()).then(|| Self {
            geomean: (!logs.is_empty()).then(|| mean.exp()),
            interval,
            inconclusive: interval.is_some_and(|[low, high]| low < 1.0 && 1.0 < high),
            helped,
            hurt: helped.map(|helped| changed.len() - helped),
            changed: changed.len(),
            unchanged: known.len() - changed.len(),
            affected: [0, 1].map(|side| changed.iter().map(|both| u128::from(both[side])).sum()),
            left_out: left_out.into_iter().map(|(it, _): (&Program, _)| it.program.clone()).collect(),
        })
    }
}

/// The 97.5th percentile, by the Cornish-Fisher series. From 4 degrees of freedom on it is within 0.1%.
fn student_t(freedom: f64) -> f64 {
    [1.5895, 2.5558, 2.8225, 2.3723].into_iter().fold(0.0, |sum, term| (sum + term) / freedom) + 1.959_964
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(values: &[Both<u64>]) -> Summary {
        let program = |(index, both): (usize, &Both<u64>)| Program {
            program: index.to_string(),
            measures: [("bytes", both.map(Some))].into(),
            movers: BTreeMap::new(),
            is_time_noise: false,
        };
        Summary::of("bytes", &Vec::from_iter(values.iter().enumerate().map(program))).unwrap()
    }

    #[test]
    fn the_interval_is_students() {
        // The logarithms are -2, -1, 0, 1 and 2 times that of 2, and t for 4 degrees of freedom is 2.776.
        let mixed = summary(&[[4, 1], [4, 2], [0, 0], [4, 8], [4, 16], [0, 9]]);
        let [low, high] = mixed.interval.unwrap();
        assert!(
            (high - 2_f64.powf(2.776 * 0.5_f64.sqrt())).abs() < 0.005 && (low * high - 1.0).abs() < 1e-9,
            "{high}"
        );
        assert!(mixed.inconclusive && mixed.left_out == ["5"]);
        assert_eq!(
            (mixed.helped, mixed.hurt, mixed.unchanged, mixed.affected),
            (Some(2), Some(3), 1, [16, 36])
        );
        assert!(!summary(&[[100, 90], [100, 91], [100, 89], [100, 92], [100, 90]]).inconclusive);
        assert_eq!(summary(&[[100, 90], [100, 110]]).interval, None);
    }
}
