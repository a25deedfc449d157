//! One change in words.

use std::collections::BTreeMap;

use crate::data::Place;
use crate::data::function::Text;
use crate::data::measure::{BOUNDS_CHECKS, Basis, INSTRUCTIONS};
use crate::model::diff::Both;
use crate::model::diff::changes::{Change, ChangedSite};
use crate::model::diff::measures::Measured;
use crate::model::diff::unlike::{ChangedFunction, Unlike};
use crate::names::symbol;
use crate::render::{columns, phrases};

/// So many places of new bounds checks, or parts of a change in size, are named.
const NAMED: usize = 3;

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

/// As in `bytes of f: 100 -> 112 (+12, +12.0%): inlined g +20, own lines -8`.
pub(super) fn of_measure(measured: &Measured) -> String {
    let all = if measured.basis() == Some(Basis::Data) { "all data" } else { "all functions" };
    let of = measured.function.as_deref().map_or(all.to_owned(), symbol::short);
    let cause = Some(cause(measured)).filter(|cause| !cause.is_empty()).map(|cause| format!(": {cause}"));
    format!("{} of {of}: {}{}", measured.name, movement(measured.values), cause.unwrap_or_default())
}

/// Where the change is, or nothing.
pub(super) fn cause(measured: &Measured) -> String {
    if measured.places.is_empty() { bytes(&measured.account) } else { new_at(&measured.places) }
}

fn new_at(places: &[Place<Text>]) -> String {
    let named =
        places.iter().take(NAMED).map(phrases::line).chain((places.len() > NAMED).then(|| "...".to_owned()));
    format!("new at {}", Vec::from_iter(named).join(", "))
}

/// The parts of a change in size, which add up to it. Nothing if all of it is in the function's own lines.
pub(super) fn bytes(account: &[(Text, Both<u64>)]) -> String {
    let changes = account.iter().map(|(name, [old, new])| (name, i128::from(*new) - i128::from(*old)));
    let changes: Vec<_> = changes.filter(|(_, change)| *change != 0).collect();
    let (named, others) = changes.split_at(if changes.len() > NAMED { NAMED - 1 } else { changes.len() });
    let name = |name: &str| {
        if name.is_empty() { "own lines".to_owned() } else { format!("inlined {}", last_word(name)) }
    };
    let others = (!others.is_empty()).then(|| ("others".to_owned(), others.iter().map(|it| it.1).sum()));
    let parts = named
        .iter()
        .map(|(it, change)| (name(it), *change))
        .chain(others)
        .map(|(name, change)| format!("{name} {}", phrases::signed(change)));
    if changes.iter().all(|(name, _)| name.is_empty()) {
        String::new()
    } else {
        Vec::from_iter(parts).join(", ")
    }
}

fn last_word(name: &str) -> String {
    symbol::last_word(&symbol::bare(name)).to_owned()
}

/// What is most unlike in a function, in about `width` characters, as in `indirect jumps 41 -> 2, calls memset`.
pub(crate) fn unlike(function: &ChangedFunction, width: usize) -> String {
    // One overload or instance may take the place of another, as a sized `operator delete` does.
    let has_namesake = |callee: &str, side: usize| {
        function.unlike.iter().any(|it| match it {
            Unlike::Calls(other, counts) => counts[side] == 0 && last_word(other) == last_word(callee),
            Unlike::Measure(..) => false,
        })
    };
    let phrase = |unlike: &Unlike| match unlike {
        Unlike::Calls(callee, [0, _]) if has_namesake(callee, 1) => {
            format!("calls another {}", last_word(callee))
        }
        Unlike::Calls(callee, [0, _]) => format!("calls {}", last_word(callee)),
        Unlike::Calls(callee, [_, 0]) => format!("no longer calls {}", last_word(callee)),
        Unlike::Calls(callee, [old, new]) => format!("calls of {} {old} -> {new}", last_word(callee)),
        Unlike::Measure(name, values) => {
            let [old, new] = values.map(phrases::grouped);
            let places = (*name == BOUNDS_CHECKS && !function.new_checks.is_empty())
                .then(|| format!(" ({})", new_at(&function.new_checks[..1])));
            format!("{} {old} -> {new}{}", name.replace('-', " "), places.unwrap_or_default())
        }
    };
    let (sizes, others): (Vec<_>, Vec<_>) = function.unlike.iter().partition(|it| it.is_size());
    let is_said_otherwise = |it: &&Unlike| match it {
        Unlike::Calls(callee, [_, new]) => {
            symbol::is_bounds_failure(callee) || *new == 0 && has_namesake(callee, 0)
        }
        Unlike::Measure(..) => false,
    };
    let renamed = function.old_symbol.as_deref().map(|old| format!("was {}", last_word(old)));
    let sizes =
        sizes.into_iter().filter(|it| others.is_empty() && matches!(it, Unlike::Measure(INSTRUCTIONS, _)));
    let mut phrases = renamed
        .into_iter()
        .chain(others.iter().copied().filter(|it| !is_said_otherwise(it)).chain(sizes).map(phrase));
    let mut text = match function.bytes {
        [None, Some(_)] => return "new".to_owned(),
        [Some(_), None] => return "gone".to_owned(),
        _ => phrases.next().unwrap_or_else(|| "only operands or order".to_owned()),
    };
    while let Some(more) = phrases.next().filter(|more| text.len() + more.len() + 2 <= width) {
        text = format!("{text}, {more}");
    }
    text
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
