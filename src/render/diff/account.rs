//! One change in words.

use std::collections::BTreeMap;

use crate::model::diff::Both;
use crate::model::diff::changes::{Change, ChangedSite};
use crate::model::diff::measures::Measured;
use crate::names::symbol;
use crate::render::{columns, phrases};

/// So many places of new bounds checks are named.
const NAMED_PLACES: usize = 3;

/// The new verdict, with the figures that changed, or else with the old verdict.
pub(super) fn of_site(changed: &ChangedSite) -> String {
    let [Some(old), Some(new)] = &changed.sites else {
        let site = changed.latest();
        let verdict = phrases::verdict(site);
        return match (&changed.because, changed.sites[0].is_some()) {
            (Some(now), true) => format!("{now} (was {verdict})"),
            (Some(before), false) => format!("{verdict} (was {before})"),
            (None, true) => format!("was {verdict}"),
            (None, false) => verdict,
        };
    };
    let (before, after) = (phrases::figures(old), phrases::figures(new));
    let moved = after.iter().filter_map(|(key, now)| {
        let (_, was) = before.iter().find(|(other, _)| other == key).filter(|(_, was)| was != now)?;
        Some(format!("{key} {was} -> {now}"))
    });
    let moved: Vec<_> = moved.collect();
    let now = if moved.is_empty() {
        phrases::verdict(new)
    } else {
        format!("{}: {}", phrases::reasons(new), moved.join(", "))
    };
    match (&changed.because, changed.change) {
        (Some(because), _) => format!("{now}, because {because}"),
        (None, Change::Lost) => now,
        (None, Change::Gained) if !moved.is_empty() => now,
        _ => {
            let before = phrases::reasons(old);
            let both =
                (changed.change == Change::Reason).then(|| difference(&before, &phrases::reasons(new)));
            both.flatten().unwrap_or_else(|| format!("{now} (was {before})"))
        }
    }
}

/// Two lists of reasons, without those that they share. None if they share none, or all.
fn difference(before: &str, after: &str) -> Option<String> {
    let [before, after] = [before, after].map(|reasons| reasons.split(", ").collect::<Vec<_>>());
    let only = |label: &str, these: &[&str], those: &[&str]| {
        let left: Vec<_> = these.iter().copied().filter(|reason| !those.contains(reason)).collect();
        (!left.is_empty()).then(|| format!("{label} {}", left.join(", ")))
    };
    let parts: Vec<_> =
        [only("also", &after, &before), only("no longer", &before, &after)].into_iter().flatten().collect();
    (!parts.is_empty() && before.iter().any(|reason| after.contains(reason))).then(|| parts.join("; "))
}

/// As in `2 lost, 1 gained`.
pub(super) fn counts(changes: &[&ChangedSite]) -> String {
    let mut counts = BTreeMap::<Change, usize>::new();
    changes.iter().for_each(|changed| *counts.entry(changed.change).or_default() += 1);
    let word =
        |change: &Change| if *change == Change::Reason { "with another reason" } else { change.into() };
    counts
        .iter()
        .map(|(change, count)| format!("{} {}", phrases::grouped(count), word(change)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// As in `100 -> 112 (+12, +12.0%)`.
pub(super) fn movement(values: Both<Option<u64>>) -> String {
    let [old, new] = values.map(|value| phrases::grouped(value.unwrap_or(0)));
    format!(
        "{old} -> {new} ({})",
        columns::change(&values.map(|value| value.map(Into::into))).join(", ").trim_end_matches(", ")
    )
}

/// As in `bytes of f: 100 -> 112 (+12, +12.0%): 3 more calls inlined`.
pub(super) fn of_measure(measured: &Measured) -> String {
    let of = measured.function.as_deref().map_or("all functions".to_owned(), symbol::short);
    let cause = Some(cause(measured)).filter(|cause| !cause.is_empty()).map(|cause| format!(": {cause}"));
    format!("{} of {of}: {}{}", measured.name, movement(measured.values), cause.unwrap_or_default())
}

/// What went with the change, or nothing.
pub(super) fn cause(Measured { cause, .. }: &Measured) -> String {
    let of_topic = |(topic, &more): (&String, &i64)| {
        let (noun, done) = match &**topic {
            "inline" => ("call", "inlined".to_owned()),
            "loop-vectorize" => ("loop", "vectorised".to_owned()),
            "loop-unroll" => ("loop", "unrolled".to_owned()),
            _ => ("site", format!("accepted by {topic}")),
        };
        format!(
            "{} {done}",
            phrases::counted(
                more.unsigned_abs(),
                &format!("{} {noun}", if more > 0 { "more" } else { "fewer" })
            )
        )
    };
    let places = cause.places.iter().take(NAMED_PLACES).map(|at| phrases::line(&at));
    let places: Vec<_> =
        places.chain((cause.places.len() > NAMED_PLACES).then(|| "...".to_owned())).collect();
    let places = (!places.is_empty()).then(|| format!("new at {}", places.join(", ")));
    cause.accepted.iter().map(of_topic).chain(places).collect::<Vec<_>>().join(", ")
}

#[cfg(test)]
mod tests {
    use super::difference;

    #[test]
    fn shared_reasons_are_left_out() {
        assert_eq!(difference("A, B", "A, C, D").unwrap(), "also C, D; no longer B");
        assert_eq!([difference("A", "B"), difference("A, B", "B, A")], [None, None]);
    }
}
