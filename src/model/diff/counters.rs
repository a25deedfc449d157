//! The counters of several runs side by side, under names that mean the same in each.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use super::caveats::{families, is_across_compilers};
use crate::data::Catalog;
use crate::model::distributions::{self, Distributions};
use crate::model::group::{self, Groups, Key, Labels};
use crate::model::spelling::{self, Renames};
use crate::model::view::View;
use crate::model::{Handle, QueryError, tabulate};
use crate::names::{path, symbol};
use crate::store::Source;
use crate::{Count, Outcome};

pub(crate) struct Columns {
    pub(crate) keys: Vec<Key>,
    /// One count for each run. `None` is not measured, which differs from zero.
    pub(crate) rows: IndexMap<Labels, Vec<Option<Count>>>,
    /// By outcome, where counters are broken down: the sums of all rows, also of those that are dropped.
    pub(crate) totals: Vec<(Outcome, Vec<Option<Count>>)>,
    /// Whether the view hid remarks in some run.
    pub(crate) hides_some: bool,
}

/// How a counter moved. A missing side counts as zero.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Delta {
    pub(crate) is_drop: bool,
    pub(crate) size: u128,
    /// The size relative to the old count. Infinite from zero.
    pub(crate) percent: f64,
}

/// Gives the groups of several runs labels that mean the same in each.
struct Relabelling<'r> {
    keys: &'r [Key],
    renames: Renames<'r>,
    is_across: bool,
    has_same_units: bool,
    has_same_files: bool,
}

/// Of a series of runs.
pub(crate) struct Counters {
    pub(crate) columns: Columns,
    pub(crate) distributions: Distributions,
    pub(crate) warnings: Vec<String>,
}

pub(crate) fn trend(runs: &[Handle], view: &View, by: &[Key]) -> Result<Counters, QueryError> {
    let question = tabulate::count_question(view, by);
    let sources = runs.iter().map(|run| run.source(question.as_slice())).collect::<Result<Vec<_>, _>>()?;
    spelling::check(&view.filter, &Vec::from_iter(sources.iter().map(|source| &source.catalog)))?;
    let warnings = sources.iter().flat_map(|source| source.catalog.warnings.iter().cloned()).collect();
    Ok(Counters {
        columns: side_by_side(&sources, view, by)?,
        distributions: distributions::side_by_side(&sources, &view.filter, by)?,
        warnings,
    })
}

pub(crate) fn side_by_side(sources: &[&Source], view: &View, by: &[Key]) -> Result<Columns, QueryError> {
    let runs: Vec<_> = sources.iter().map(|source| &source.catalog).collect();
    // A baseline of counters cannot leave out system headers, so then no run does.
    let with_system = view.with_system || !sources.iter().all(|source| source.has_decisions());
    let (view, keys) = (View { with_system, ..view.clone() }, keys(&runs, &view.filter, by));
    let needed = [&keys[..], &[Key::Family, Key::Topic]].concat();
    let counted = sources
        .iter()
        .zip((1..=sources.len()).rev())
        .map(|(source, left)| tabulate::count(source, &view.sides()[usize::from(left == 1)], &needed))
        .collect::<Result<Vec<_>, _>>()?;
    let relabelling = Relabelling {
        keys: &keys,
        renames: Renames::new(&runs),
        is_across: is_across_compilers(&runs),
        has_same_units: runs
            .iter()
            .all(|run| run.units.iter().map(|u| &u.1.name).eq(runs[0].units.iter().map(|u| &u.1.name))),
        has_same_files: share_files(&counted),
    };
    let relabelled = counted.iter().map(|groups| groups.relabelled(|labels| relabelling.apply(labels)));
    let counted = with_latest_categories(relabelled.collect::<Result<_, _>>()?)?;
    // Within a counter that is broken down, a function that it does not list has had none.
    let absent = keys.iter().any(|key| key.is_of_decisions()).then_some(Count::ZERO);
    let (mut rows, mut hides_some) = (IndexMap::<_, Vec<_>>::new(), false);
    for (index, groups) in counted.into_iter().enumerate() {
        hides_some |= groups.hidden.frames > 0 || groups.hidden.analyses > 0 || groups.hidden.system > 0;
        for (labels, totals) in groups.rows {
            rows.entry(labels).or_insert_with(|| vec![absent; runs.len()])[index] = Some(totals.count);
        }
    }
    rows.sort_keys();
    let totals = if absent.is_some() { totals(&rows, runs.len())? } else { Vec::new() };
    Ok(Columns { keys, rows, totals, hides_some })
}

fn keys(runs: &[&Catalog], filter: &crate::data::Filter, by: &[Key]) -> Vec<Key> {
    let kind = (by.contains(&Key::Program) || group::needs_kind(runs, filter, by)).then_some(&Key::Kind);
    let is_across = is_across_compilers(runs);
    let has_several_families = !is_across && runs.iter().any(|run| families(run).len() > 1);
    let asked = by.iter().chain(kind).flat_map(|&key| match key {
        Key::Kind if is_across => vec![Key::Pass, Key::Outcome, Key::Category],
        key => vec![key],
    });
    group::implied(&has_several_families.then_some(Key::Family).into_iter().chain(asked).collect::<Vec<_>>())
}

impl Relabelling<'_> {
    fn apply(&self, labels: Labels) -> Labels {
        let kind = (labels.family.zip(labels.pass.as_deref()).zip(labels.kind.as_deref()))
            .map(|((family, pass), kind)| self.renames.present(family, pass, kind).to_owned());
        let function = |name: String| {
            if self.is_across { symbol::bare(&name) } else { symbol::stable(&name).into_owned() }
        };
        Labels {
            kind,
            pass: if self.is_across { labels.pass.and(labels.topic.clone()) } else { labels.pass },
            family: labels.family.filter(|_| self.keys.contains(&Key::Family)),
            topic: labels.topic.filter(|_| self.keys.contains(&Key::Topic)),
            unit: labels
                .unit
                .map(|name| if self.has_same_units { name } else { path::stem(&name).to_owned() }),
            file: labels
                .file
                .map(|file| if self.has_same_files { file } else { symbol::base_name(&file).to_owned() }),
            function: labels.function.map(function),
            callee: labels.callee.map(function),
            ..labels
        }
    }
}

/// A kind that moved to another category is the same kind.
fn with_latest_categories(all: Vec<Groups>) -> Result<Vec<Groups>, QueryError> {
    let name =
        |labels: &Labels| Some((labels.family, labels.pass.clone()?, labels.get(Key::Kind)?, labels.outcome));
    let known = all.iter().flat_map(|groups| groups.rows.keys());
    let latest: FxHashMap<_, _> =
        known.filter_map(|labels| Some((name(labels)?, labels.category.clone()))).collect();
    let moved = |labels: Labels| Labels {
        category: name(&labels).map_or(labels.category.clone(), |name| latest[&name].clone()),
        ..labels
    };
    Ok(all.iter().map(|groups| groups.relabelled(moved)).collect::<Result<_, _>>()?)
}

/// Whether most paths of the first run are spelt the same in the others, as in builds in one folder.
fn share_files(all: &[Groups]) -> bool {
    fn files(groups: &Groups) -> rustc_hash::FxHashSet<&str> {
        groups
            .rows
            .keys()
            .filter_map(|labels| labels.file.as_deref())
            .filter(|file| !symbol::is_system_file(file))
            .collect()
    }
    let all: Vec<_> = all.iter().map(files).collect();
    all.iter().all(|files| 2 * files.intersection(&all[0]).count() > all[0].len())
}

type Totals = Vec<(Outcome, Vec<Option<Count>>)>;

fn totals(rows: &IndexMap<Labels, Vec<Option<Count>>>, runs: usize) -> Result<Totals, QueryError> {
    let mut totals = std::collections::BTreeMap::new();
    // Notes count unlike things.
    for (labels, counts) in rows.iter().filter(|(labels, _)| labels.outcome != Some(Outcome::Note)) {
        let sums = totals
            .entry(labels.outcome.unwrap_or(Outcome::Note))
            .or_insert_with(|| vec![None::<Count>; runs]);
        for (sum, count) in sums.iter_mut().zip(counts) {
            *sum = Some(sum.unwrap_or_default().checked_add(count.unwrap_or_default())?);
        }
    }
    Ok(totals.into_iter().collect())
}

impl Columns {
    /// Drops the rows that never fired in any run.
    pub(crate) fn keep_fired(&mut self) {
        self.rows.retain(|_, counts| counts.iter().flatten().any(|&count| count > 0));
    }

    /// Keeps the rows of two runs that moved by at least this much, the largest change first.
    pub(crate) fn keep_changes(&mut self, least: u128, least_percent: f64) {
        self.rows.retain(|_, counts| {
            let delta = Delta::of(counts);
            counts.first() != counts.last() && delta.size >= least && delta.percent >= least_percent
        });
        self.rows.sort_by_cached_key(|_, counts| Reverse(Delta::of(counts).size));
    }
}

impl Delta {
    /// From the first count to the last.
    pub(crate) fn of(counts: &[Option<Count>]) -> Self {
        let [old, new] =
            [counts.first(), counts.last()].map(|count| count.copied().flatten().unwrap_or_default());
        let size = old.to_u128().abs_diff(new.to_u128());
        let percent = if size == 0 { 0.0 } else { 100.0 * Count::from_u128(size).to_f64() / old.to_f64() };
        Self { is_drop: new < old, size, percent }
    }
}
