//! What changed between two runs: in the counters, and at the sites behind them.

pub(crate) mod counters;
pub(crate) mod gate;
mod identity;
mod matching;
mod shifts;
pub(crate) mod sites;
mod units;

use std::collections::BTreeSet;

use counters::Columns;
use sites::SiteDiff;
use units::UnitPairs;

use super::group::Key;
use super::view::View;
use crate::CountError;
use crate::run::{Family, Run};

/// So many units or options are named in a warning.
const NAMED: usize = 5;

/// The old side and the new.
pub(crate) type Both<T> = [T; 2];
const SIDES: Both<&str> = ["old", "new"];

pub(crate) struct Diff<'r> {
    pub(crate) runs: Both<&'r Run>,
    /// Why the two may not be comparable.
    pub(crate) warnings: Vec<String>,
    pub(crate) counters: Columns,
    /// `None` unless both runs have decisions.
    pub(crate) sites: Option<SiteDiff<'r>>,
}

pub(crate) fn diff<'r>(runs: Both<&'r Run>, view: &View, by: &[Key]) -> Result<Diff<'r>, CountError> {
    let units = UnitPairs::new(runs);
    let has_sites = runs.map(|run| run.rows.keys().any(|row| run[row.class].outcome != crate::Outcome::Note));
    let mut warnings = caveats(runs, &units);
    // A side that counted verdicts and lists none is a baseline of counters, and has not lost its sites.
    let lacks_sites = [0, 1].map(|side| {
        let run = runs[side];
        let mut verdicts = run.classes().filter(|(_, class, _)| class.role == crate::run::Role::Verdict);
        !has_sites[side]
            && verdicts.any(|(_, class, tally)| {
                class.outcome != crate::Outcome::Note
                    && tally.count > 0
                    && view.filter.takes_class(run, class)
            })
    });
    let compares_sites = has_sites.contains(&true) && !lacks_sites.contains(&true);
    if let (true, Some(side)) = (has_sites.contains(&true), lacks_sites.iter().position(|&lacks| lacks)) {
        warnings.push(format!("the {} run has only counters, so sites are not compared", SIDES[side]));
    }
    let (counters, sites) = rayon::join(
        || counters::side_by_side(&runs, view, by),
        || compares_sites.then(|| sites::compare(runs, &units, view)),
    );
    Ok(Diff { runs, warnings, counters: counters?, sites })
}

/// Whether some run shares no family with the first, so that kinds say nothing and categories must do.
fn is_across_compilers(runs: &[&Run]) -> bool {
    let first = runs.first().map(|run| families(run)).unwrap_or_default();
    !first.is_empty() && runs.iter().any(|run| !run.origins.is_empty() && families(run).is_disjoint(&first))
}

fn families(run: &Run) -> BTreeSet<Family> {
    run.origins.iter().map(|origin| origin.family).collect()
}

fn caveats(runs: Both<&Run>, units: &UnitPairs) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, (name, run)) in SIDES.into_iter().zip(runs).enumerate() {
        if run.incomplete {
            warnings.push(format!("the {name} run is incomplete, so a change may be a lost record"));
        }
        if !units.unpaired[side].is_empty() {
            warnings.push(format!("units only in the {name} run: {}", some_of(&units.unpaired[side], ", ")));
        }
    }
    if is_across_compilers(&runs) {
        warnings.push("the runs are of different compilers, so reasons are compared by category".to_owned());
    } else if let [Some(old), Some(new)] = runs.map(options) {
        let only = [(SIDES[0], &old, &new), (SIDES[1], &new, &old)].into_iter().filter_map(
            |(name, ours, theirs)| {
                let only: Vec<_> = ours.difference(theirs).copied().collect();
                (!only.is_empty()).then(|| format!("only the {name} run has {}", some_of(&only, " ")))
            },
        );
        warnings.extend(
            only.reduce(|a, b| format!("{a}, and {b}")).map(|text| format!("the options differ: {text}")),
        );
    }
    warnings
}

/// Every option that some unit had, if the run knows them.
fn options(run: &Run) -> Option<BTreeSet<&str>> {
    let known = run.origins.iter().map(|origin| origin.options.as_ref()).collect::<Option<Vec<_>>>()?;
    Some(known.into_iter().flatten().map(String::as_str).collect())
}

fn some_of(names: &[&str], separator: &str) -> String {
    let named = names[..names.len().min(NAMED)].join(separator);
    if names.len() > NAMED { format!("{named} and {} more", names.len() - NAMED) } else { named }
}
