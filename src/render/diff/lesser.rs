//! Which changes are listed, and a few lines that sum up those that come by the hundred.

use std::collections::{BTreeMap, BTreeSet};

use super::account;
use crate::model::diff::Both;
use crate::model::diff::changes::{Change, ChangedSite, SiteDiff};
use crate::model::spelling::Renames;
use crate::render::phrases::{counted, grouped};

/// Up to this many lesser changes of one sort are listed like flips.
const FEW: usize = 3;
/// So many kinds are named in a summary.
const NAMED_KINDS: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Sort<'d> {
    change: Change,
    topic: &'d str,
    is_accepted: bool,
    is_call: bool,
}

/// The changes that get a row, and the others.
pub(super) fn split<'d>(changes: &[&'d ChangedSite]) -> (Vec<&'d ChangedSite>, Vec<&'d ChangedSite>) {
    let mut counts = BTreeMap::<_, usize>::new();
    changes.iter().for_each(|changed| *counts.entry(Sort::of(changed)).or_default() += 1);
    // A pass such as unrolling reports no rejections, so its losses and gains show as removed and added.
    let is_optimised_loop = |sort: &Sort| sort.change >= Change::Added && sort.is_accepted && !sort.is_call;
    let optimised_loops: usize =
        counts.iter().filter(|(sort, _)| is_optimised_loop(sort)).map(|(_, count)| count).sum();
    changes.iter().partition(|changed| {
        let sort = Sort::of(changed);
        match sort.change {
            Change::Lost | Change::Gained => true,
            Change::Reason => sort.is_call || counts[&sort] <= FEW,
            _ => is_optimised_loop(&sort) && optimised_loops <= FEW,
        }
    })
}

/// Sums up the changes that got no row.
pub(super) fn summary(renames: &Renames, changes: &[&ChangedSite]) -> Vec<String> {
    let mut topics = BTreeMap::<_, [Vec<_>; 2]>::new();
    for &changed in changes {
        topics.entry(Sort::of(changed).topic).or_default()[usize::from(changed.change != Change::Reason)]
            .push(changed);
    }
    let with = |index: usize| {
        topics.iter().map(move |(topic, both)| (topic, &both[index])).filter(|(_, all)| !all.is_empty())
    };
    let alone: Vec<_> =
        with(1).map(|(topic, changes)| format!("{topic} {}", account::counts(changes))).collect();
    let alone = (!alone.is_empty()).then(|| format!("on one side only (--sites): {}", alone.join("; ")));
    with(0).flat_map(|(topic, changes)| reworded(renames, topic, changes)).chain(alone).collect()
}

/// What is neither listed nor summed up.
pub(super) fn omissions(sites: &SiteDiff, hides_counters: bool) -> Vec<String> {
    let (hidden, shown): (Vec<_>, Vec<_>) = sites.changes.iter().partition(|site| site.is_hidden);
    let ambiguous = shown.iter().filter(|site| site.is_ambiguous).count();
    let ambiguous = (ambiguous > 0).then(|| {
        format!(
            "{} could not be matched for sure, and may hide a change; --sites marks them with ?",
            counted(ambiguous, "site")
        )
    });
    let unshown = [
        (sites.only_moved > 0).then(|| counted(sites.only_moved, "site") + " only moved"),
        (sites.only_figures > 0).then(|| grouped(sites.only_figures) + " only changed cost"),
        (sites.optimised_away > 0).then(|| grouped(sites.optimised_away) + " changed and left no code"),
        (!hidden.is_empty()).then(|| format!("in system headers {} (--all)", account::counts(&hidden))),
        hides_counters.then(|| "counts of analyses (--all)".to_owned()),
    ];
    let unshown = unshown.into_iter().flatten().reduce(|a, b| format!("{a}, {b}"));
    ambiguous.into_iter().chain(unshown.map(|text| format!("not shown: {text}"))).collect()
}

/// Sums up sites that stay rejected, by the kinds that came and went.
fn reworded(renames: &Renames, topic: &str, changes: &[&ChangedSite]) -> Vec<String> {
    let mut counts = Both::<BTreeMap<_, usize>>::default();
    for changed in changes {
        let kinds = [0, 1].map(|side| {
            let reasons = changed.sites[side].iter().flat_map(|site| &site.reasons);
            reasons.map(|kind| renames.full_name(kind.origin.family, kind)).collect::<BTreeSet<_>>()
        });
        for side in 0..2 {
            kinds[side]
                .difference(&kinds[1 - side])
                .for_each(|kind| *counts[side].entry(kind.clone()).or_default() += 1);
        }
    }
    let [went, came] = counts.map(|counts| {
        let mut counts: Vec<_> = counts.into_iter().collect();
        counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let named = counts.iter().take(NAMED_KINDS).map(|(kind, count)| format!("{kind} {}", grouped(count)));
        named.chain((counts.len() > NAMED_KINDS).then(|| "...".to_owned())).collect::<Vec<_>>().join(", ")
    });
    let parts = [("now", came), ("no longer", went)].into_iter().filter(|(_, kinds)| !kinds.is_empty());
    let title = format!("{topic}: {} stay rejected, for other reasons", counted(changes.len(), "site"));
    [title].into_iter().chain(parts.map(|(when, kinds)| format!("  {when}: {kinds}"))).collect()
}

impl<'d> Sort<'d> {
    fn of(changed: &'d ChangedSite) -> Self {
        let site = changed.latest();
        Self {
            change: changed.change,
            topic: site.kind().topic(),
            is_accepted: site.is_accepted,
            is_call: site.is_call(),
        }
    }
}
