//! Why two runs may not be comparable.

use std::collections::BTreeSet;

use crate::data::{Catalog, Family};
use crate::sites::{Both, UnitPairs};

/// So many units or options are named in a warning.
const NAMED: usize = 5;

pub(crate) const SIDES: Both<&str> = ["old", "new"];

/// Whether some run shares no family with the first, so that kinds say nothing and categories must do.
pub(super) fn is_across_compilers(runs: &[&Catalog]) -> bool {
    let first = runs.first().map(|run| families(run)).unwrap_or_default();
    !first.is_empty() && runs.iter().any(|run| !run.counters.is_empty() && families(run).is_disjoint(&first))
}

/// Of the compilers that counted something.
pub(super) fn families(run: &Catalog) -> BTreeSet<Family> {
    run.kinds().map(|(kind, _)| run.origin_of(kind).family).collect()
}

pub(super) fn caveats(runs: Both<&Catalog>, units: &UnitPairs) -> Vec<String> {
    let mut warnings = Vec::new();
    for (side, (name, run)) in SIDES.into_iter().zip(runs).enumerate() {
        if run.warnings.incomplete {
            warnings.push(format!("the {name} run is incomplete, so a change may be a lost record"));
        }
        if !units.unpaired[side].is_empty() {
            warnings.push(format!("units only in the {name} run: {}", some_of(&units.unpaired[side], ", ")));
        }
    }
    if is_across_compilers(&runs) {
        warnings.push("the runs are of different compilers, so reasons are compared by category".to_owned());
    } else if let [Some(old), Some(new)] = runs.map(options) {
        let only = |name: &str, ours: &BTreeSet<&String>, theirs| {
            let only: Vec<_> = ours.difference(theirs).map(|option| option.to_string()).collect();
            (!only.is_empty()).then(|| format!("only the {name} run has {}", some_of(&only, " ")))
        };
        let both = [only(SIDES[0], &old, &new), only(SIDES[1], &new, &old)].into_iter().flatten();
        warnings.extend(
            both.reduce(|a, b| format!("{a}, and {b}")).map(|text| format!("the options differ: {text}")),
        );
    }
    warnings
}

/// Every option that some unit had, if the run knows them.
fn options(run: &Catalog) -> Option<BTreeSet<&String>> {
    let known = run.origins.iter().map(|origin| origin.options.as_ref()).collect::<Option<Vec<_>>>()?;
    Some(known.into_iter().flatten().collect())
}

fn some_of(names: &[String], separator: &str) -> String {
    let named = names[..names.len().min(NAMED)].join(separator);
    if names.len() > NAMED { format!("{named} and {} more", names.len() - NAMED) } else { named }
}
