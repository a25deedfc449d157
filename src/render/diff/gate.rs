//! What failed a gate, a line each.

use super::account;
use crate::model::diff::changes::ChangedSite;
use crate::model::diff::gate::{Breach, Condition};
use crate::render::{columns, phrases};

/// So many sites or measures are named for one condition.
const NAMED: usize = 10;

pub(crate) fn evidence(breach: &Breach) -> Vec<String> {
    let of_site = |changed: &&ChangedSite| {
        let site = changed.latest();
        let (place, subject) = (phrases::line(&site.at), phrases::subject(site));
        format!("{place}: {subject}: {} (id {})", account::of_site(changed), site.id)
    };
    match breach {
        Breach::Unsound(why) => vec![why.clone()],
        Breach::Counter(condition, name, counts) => {
            let [old, new] = [0, 1].map(|side| counts[side].unwrap_or_default());
            let change = columns::change(counts).join(", ");
            vec![format!("{condition}: {name} went from {old} to {new} ({})", change.trim_end_matches(", "))]
        }
        Breach::Sites(condition, changes) => first_few(condition, changes.iter().map(of_site)),
        Breach::Measures(condition, all) => {
            first_few(condition, all.iter().map(|it| account::of_measure(it)))
        }
    }
}

fn first_few(condition: &Condition, lines: impl ExactSizeIterator<Item = String>) -> Vec<String> {
    let more = (lines.len() > NAMED).then(|| format!("and {} more", lines.len() - NAMED));
    lines.take(NAMED).chain(more).map(|line| format!("{condition}: {line}")).collect()
}
