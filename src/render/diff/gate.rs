//! What failed a gate, a line each.

use super::account;
use crate::data::Run;
use crate::query::diff::Both;
use crate::query::diff::changes::SiteChange;
use crate::query::diff::gate::{Breach, Condition};
use crate::render::{columns, phrases};

/// So many sites or measures are named for one condition.
const NAMED: usize = 10;

pub(crate) fn evidence(runs: Both<&Run>, breach: &Breach) -> Vec<String> {
    let of_site = |changed: &&SiteChange| {
        let (run, site) = changed.latest(runs);
        let (place, subject) = (phrases::line(run, site.key.at), phrases::subject(run, &site.key));
        format!("{place}: {subject}: {} (id {})", account::of_site(runs, changed), site.id)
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
