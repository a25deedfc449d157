//! The counters of several runs side by side, under names that mean the same in each.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::{families, is_across_compilers, units};
use crate::query::group::{self, Key, Labels};
use crate::query::names;
use crate::query::view::View;
use crate::run::{Run, symbol};
use crate::{Count, CountError};

pub(crate) struct Columns {
    pub(crate) keys: Vec<Key>,
    /// One count for each run. `None` is not measured, which differs from zero.
    pub(crate) rows: IndexMap<Labels, Vec<Option<Count>>>,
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

pub(crate) fn side_by_side(runs: &[&Run], view: &View, by: &[Key]) -> Result<Columns, CountError> {
    // A baseline of counters cannot leave out system headers, so then no run does.
    let view =
        &View { with_system: view.with_system || runs.iter().any(|run| run.rows.is_empty()), ..view.clone() };
    let is_across = is_across_compilers(runs);
    let has_several_families = !is_across && runs.iter().any(|run| families(run).len() > 1);
    let asked = by.iter().flat_map(|&key| match key {
        Key::Kind if is_across => vec![Key::Pass, Key::Outcome, Key::Category],
        key => vec![key],
    });
    let keys = group::implied(
        &has_several_families.then_some(Key::Family).into_iter().chain(asked).collect::<Vec<_>>(),
    );
    let needed = [&keys[..], &[Key::Family, Key::Topic]].concat();
    let has_same_units = runs
        .iter()
        .all(|run| run.units.iter().map(|u| &u.1.name).eq(runs[0].units.iter().map(|u| &u.1.name)));
    let has_same_files = keys.contains(&Key::File) && share_files(runs);
    let relabel = |labels: Labels| {
        let renamed = |(family, pass), kind: &String| names::present_name(family, pass, kind).to_owned();
        let function =
            |name: String| if is_across { symbol::bare(&name) } else { symbol::stable(&name).into_owned() };
        Labels {
            kind: labels
                .family
                .zip(labels.pass.as_deref())
                .zip(labels.kind.as_ref())
                .map(|(of, kind)| renamed(of, kind)),
            pass: if is_across { labels.pass.and(labels.topic.clone()) } else { labels.pass },
            family: labels.family.filter(|_| keys.contains(&Key::Family)),
            topic: labels.topic.filter(|_| keys.contains(&Key::Topic)),
            unit: labels.unit.map(|name| if has_same_units { name } else { units::stem(&name).to_owned() }),
            file: labels
                .file
                .map(|path| if has_same_files { path } else { symbol::base_name(&path).to_owned() }),
            function: labels.function.map(function),
            callee: labels.callee.map(function),
            ..labels
        }
    };
    // Within a counter that is broken down, a function that it does not list has had none.
    let absent = keys.iter().any(|key| key.is_of_decisions()).then_some(Count::ZERO);
    let (mut rows, mut hides_some) = (IndexMap::<_, Vec<_>>::new(), false);
    for (index, run) in runs.iter().enumerate() {
        let groups = group::count(run, view, &needed)?.relabelled(relabel)?;
        hides_some |= groups.hidden.frames > 0 || groups.hidden.analyses > 0 || groups.hidden.system > 0;
        for (labels, totals) in groups.rows {
            rows.entry(labels).or_insert_with(|| vec![absent; runs.len()])[index] = Some(totals.count);
        }
    }
    rows.sort_keys();
    Ok(Columns { keys, rows, hides_some })
}

/// Whether most paths of the first run are spelt the same in the others, as in builds in one folder.
fn share_files(runs: &[&Run]) -> bool {
    let files = |run: &&'_ Run| -> rustc_hash::FxHashSet<String> {
        let syms: rustc_hash::FxHashSet<_> = run.rows.keys().map(|row| row.site.file).collect();
        syms.into_iter()
            .map(|file| run.strings[file].to_owned())
            .filter(|path| !symbol::is_system_file(path))
            .collect()
    };
    let all: Vec<_> = runs.iter().map(files).collect();
    all.iter().all(|files| 2 * files.intersection(&all[0]).count() > all[0].len())
}

impl Columns {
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
