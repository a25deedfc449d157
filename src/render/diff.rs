//! A diff. For people it fits a screen: flips are listed, and what comes by the hundred is summed up.

use std::collections::BTreeMap;

use super::columns;
use super::page::{Cell, Page, Sheet, Style};
use super::words::{self, counted, grouped};
use crate::Count;
use crate::query::diff::gate::Breach;
use crate::query::diff::sites::{Change, SiteChange, SiteDiff, reason_names};
use crate::query::diff::{Both, Diff};
use crate::query::group::Key;
use crate::run::{Run, Sym};

/// Up to this many lesser changes of one sort are listed like flips.
const FEW: usize = 3;
/// So many kinds are named in a summary.
const NAMED_KINDS: usize = 4;
/// So many sites are given as evidence for a failed gate.
const EVIDENCE: usize = 10;

pub(crate) struct Layout {
    /// List every change, and sum up none.
    pub(crate) lists_all: bool,
    /// The flag that sets `lists_all`.
    pub(crate) list_flag: &'static str,
    pub(crate) counter_rows: usize,
    pub(crate) site_rows: usize,
    /// Repeat the warnings, for a page that is read without standard error.
    pub(crate) with_warnings: bool,
}

pub(crate) fn page(diff: &Diff, layout: &Layout) -> Page {
    let mut page = Page::default();
    page.text(
        diff.warnings.iter().filter(|_| layout.with_warnings).map(|warning| format!("warning: {warning}")),
    );
    let changed = &diff.counters.rows;
    if changed.is_empty() {
        page.text(["no counter changed".to_owned()]);
    } else {
        page.sheet(columns::sheet(&["old", "new"].map(str::to_owned), &diff.counters, layout.counter_rows));
        let total =
            diff.counters.keys.iter().any(|key| key.is_of_decisions()).then(|| total_change(diff)).flatten();
        page.text(total.into_iter().chain(words::cut(changed.len(), layout.counter_rows, "changed row")));
    }
    if let Some(sites) = &diff.sites {
        site_blocks(&mut page, diff, sites, layout);
    }
    page
}

fn total_change(diff: &Diff) -> Option<String> {
    let sum = |side: usize| {
        diff.counters
            .rows
            .values()
            .try_fold(Count::ZERO, |sum, counts| sum.checked_add(counts[side].unwrap_or_default()).ok())
    };
    let [change, _] = columns::change(&[Some(sum(0)?), Some(sum(1)?)]);
    Some(format!("total change: {change}"))
}

fn site_blocks(page: &mut Page, diff: &Diff, sites: &SiteDiff, layout: &Layout) {
    let (hidden, shown): (Vec<_>, Vec<_>) = sites.changes.iter().partition(|site| site.is_hidden);
    let sort_of = |changed: &SiteChange<'_>| {
        let (run, site) = changed.latest(diff.runs);
        (
            changed.change,
            run[site.verdict.class].topic.clone(),
            site.is_accepted(run),
            site.verdict.site_callee() == Sym::NONE,
        )
    };
    let mut sorts = BTreeMap::<_, Vec<_>>::new();
    for &changed in &shown {
        sorts.entry(sort_of(changed)).or_default().push(changed);
    }
    // A pass such as unrolling reports no rejections, so its losses and gains show as removed and added.
    let is_optimised_loop = |sort: &(Change, _, bool, bool)| sort.0 >= Change::Added && sort.2 && sort.3;
    let loops_optimised_once: usize =
        sorts.iter().filter(|(sort, _)| is_optimised_loop(sort)).map(|(_, all)| all.len()).sum();
    let is_listed = |sort: &(Change, String, bool, bool)| match sort {
        _ if layout.lists_all => true,
        (Change::Lost | Change::Gained, ..) | (Change::Reason, _, _, false) => true,
        (Change::Reason, ..) => sorts[sort].len() <= FEW,
        (_, _, true, true) => loops_optimised_once <= FEW,
        _ => false,
    };
    let listed: Vec<_> = shown.iter().copied().filter(|changed| is_listed(&sort_of(changed))).collect();
    if listed.is_empty() {
        page.text([format!(
            "none of {} was lost or gained{}",
            counted(sites.compared, "site"),
            if hidden.is_empty() { "" } else { " outside system headers" }
        )]);
    } else {
        page.sheet(site_sheet(diff.runs, &share_rows(&listed, layout.site_rows)));
    }
    let mut lines: Vec<_> = words::cut(listed.len(), layout.site_rows, "changed site")
        .map(|cut| format!("{} ({cut})", tally(&listed)))
        .into_iter()
        .collect();
    let mut came_and_went = BTreeMap::<_, Vec<_>>::new();
    for (sort, changes) in sorts.iter().filter(|(sort, _)| !is_listed(sort)) {
        match sort.0 {
            Change::Reason => lines.extend(reworded(diff.runs, &sort.1, changes)),
            _ => came_and_went.entry(&sort.1).or_default().extend(changes),
        }
    }
    let came_and_went: Vec<_> =
        came_and_went.iter().map(|(topic, changes)| format!("{topic} {}", tally(changes))).collect();
    lines.extend(
        (!came_and_went.is_empty())
            .then(|| format!("on one side only ({}): {}", layout.list_flag, came_and_went.join("; "))),
    );
    let ambiguous = shown.iter().filter(|site| site.is_ambiguous).count();
    lines.extend((ambiguous > 0).then(|| {
        format!(
            "{} could not be matched for sure, and may hide a change; {} marks them with ?",
            counted(ambiguous, "site"),
            layout.list_flag
        )
    }));
    let unshown = [
        (sites.only_moved > 0).then(|| counted(sites.only_moved, "site") + " only moved"),
        (sites.only_figures > 0).then(|| grouped(sites.only_figures) + " only changed cost"),
        (!hidden.is_empty()).then(|| format!("in system headers {} (--all)", tally(&hidden))),
        diff.counters.hides_some.then(|| "counts of analyses (--all)".to_owned()),
    ];
    lines.extend(
        unshown
            .into_iter()
            .flatten()
            .reduce(|a, b| format!("{a}, {b}"))
            .map(|text| format!("not shown: {text}")),
    );
    page.text(lines);
}

/// At most `rows` changes, in their order, such that a flood of one sort does not crowd out another.
fn share_rows<'d, 'r>(changes: &[&'d SiteChange<'r>], rows: usize) -> Vec<&'d SiteChange<'r>> {
    let sorts = changes.chunk_by(|a, b| a.change == b.change);
    let mut ranked: Vec<_> = sorts.flat_map(|sort| 0..sort.len()).zip(0..).collect();
    ranked.sort_unstable();
    ranked.truncate(rows);
    ranked.sort_unstable_by_key(|&(_, index)| index);
    ranked.into_iter().map(|(_, index): (_, usize)| changes[index]).collect()
}

/// As in `2 lost, 1 gained`.
fn tally(changes: &[&SiteChange]) -> String {
    let mut counts = BTreeMap::<Change, usize>::new();
    changes.iter().for_each(|changed| *counts.entry(changed.change).or_default() += 1);
    let word =
        |change: &Change| if *change == Change::Reason { "with another reason" } else { change.into() };
    counts
        .iter()
        .map(|(change, count)| format!("{} {}", grouped(count), word(change)))
        .collect::<Vec<_>>()
        .join(", ")
}

/// Sums up sites that stay rejected, by the kinds that came and went.
fn reworded(runs: Both<&Run>, topic: &str, changes: &[&SiteChange]) -> Vec<String> {
    let mut counts: Both<BTreeMap<_, usize>> = Default::default();
    for changed in changes {
        let kinds = [0, 1]
            .map(|side| changed.side(side).map(|site| reason_names(runs[side], site)).unwrap_or_default());
        for side in 0..2 {
            kinds[side]
                .difference(&kinds[1 - side])
                .for_each(|(kind, _)| *counts[side].entry(*kind).or_default() += 1);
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

fn site_sheet(runs: Both<&Run>, changes: &[&SiteChange]) -> Sheet {
    let mut sheet = Sheet::new(["change", "pass", "site", "place", "hotness", "now"]);
    for changed in changes {
        let (run, site) = changed.latest(runs);
        let style = match changed.change {
            Change::Lost => Style::Bad,
            Change::Gained => Style::Good,
            _ => Style::Plain,
        };
        sheet.push([
            Cell::new(
                style,
                changed.change.to_string().to_uppercase() + if changed.is_ambiguous { "?" } else { "" },
            ),
            Cell::plain(&run[site.verdict.class].topic),
            Cell::code(words::subject(run, site.verdict)),
            Cell::code(words::line(run, site.verdict.site)),
            Cell::number(changed.hotness().map(grouped)),
            Cell::plain(account(runs, changed)),
        ]);
    }
    sheet.without_empty_columns()
}

/// The new verdict, with the figures that changed, or else with the old verdict.
fn account(runs: Both<&Run>, changed: &SiteChange) -> String {
    let (Some(old), Some(new)) = (changed.side(0), changed.side(1)) else {
        let (run, site) = changed.latest(runs);
        return if changed.change == Change::Removed { "was " } else { "" }.to_owned()
            + &words::verdict(run, site);
    };
    let (before, after) = (words::figures(runs[0], old.verdict), words::figures(runs[1], new.verdict));
    let moved = after.iter().filter_map(|(key, now)| {
        let (_, was) = before.iter().find(|(other, _)| other == key).filter(|(_, was)| was != now)?;
        Some(format!("{key} {was} -> {now}"))
    });
    let moved: Vec<_> = moved.collect();
    let kinds = |side: usize, site: &crate::query::site::Site| {
        site.reasons(runs[side]).iter().map(|row| runs[side][row.class].name()).collect::<Vec<_>>().join(", ")
    };
    let now = if moved.is_empty() {
        words::verdict(runs[1], new)
    } else {
        format!("{}: {}", kinds(1, new), moved.join(", "))
    };
    if changed.change == Change::Lost || (changed.change == Change::Gained && !moved.is_empty()) {
        now
    } else {
        format!("{now} (was {})", kinds(0, old))
    }
}

/// What failed a gate, a line each.
pub(crate) fn evidence(runs: Both<&Run>, breach: &Breach) -> Vec<String> {
    match breach {
        Breach::Unsound(why) => vec![why.clone()],
        Breach::Counter(condition, labels, counts) => {
            let name = [Key::Pass, Key::Kind]
                .map(|key| labels.get(key).or(labels.get(Key::Category)).unwrap_or_default());
            let [old, new] = [0, 1].map(|side| counts[side].unwrap_or_default());
            vec![format!(
                "{condition}: {} went from {old} to {new} ({})",
                name.join(" "),
                columns::change(counts).join(", ").trim_end_matches(", ")
            )]
        }
        Breach::Sites(condition, changes) => {
            let line = |changed: &&SiteChange| {
                let (run, site) = changed.latest(runs);
                let (place, subject) =
                    (words::line(run, site.verdict.site), words::subject(run, site.verdict));
                format!("{condition}: {place}: {subject}: {}", account(runs, changed))
            };
            let more = (changes.len() > EVIDENCE)
                .then(|| format!("{condition}: and {} more", changes.len() - EVIDENCE));
            changes.iter().take(EVIDENCE).map(line).chain(more).collect()
        }
    }
}
