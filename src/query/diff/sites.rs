//! The sites whose verdict changed, and a count of those that only moved or only changed their figures.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use strum::{Display, EnumString, IntoStaticStr};

use super::units::UnitPairs;
use super::{Both, is_across_compilers, matching};
use crate::query::site::{self, Site};
use crate::query::view::View;
use crate::query::{decisions, names};
use crate::run::{Run, symbol};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Change {
    /// Accepted, and now rejected.
    Lost,
    Gained,
    /// Rejected for another reason.
    Reason,
    Added,
    Removed,
}

pub(crate) struct SiteChange<'r> {
    pub(crate) change: Change,
    sites: Both<Option<Site<'r>>>,
    /// It was added or removed, and may be the same as a site that went the other way with another verdict.
    pub(crate) is_ambiguous: bool,
    /// It is in a system header, which the view hides.
    pub(crate) is_hidden: bool,
}

#[derive(Default)]
pub(crate) struct SiteDiff<'r> {
    /// By kind of change, then hottest first, then in source order.
    pub(crate) changes: Vec<SiteChange<'r>>,
    /// The sites that the filter takes, changed or not.
    pub(crate) compared: usize,
    pub(crate) only_moved: usize,
    pub(crate) only_figures: usize,
}

/// Findings about instructions are compared only where `view` names them: they are many, and no verdicts.
pub(super) fn compare<'r>(runs: Both<&'r Run>, units: &UnitPairs, view: &View) -> SiteDiff<'r> {
    let named = View { everything: false, ..view.clone() };
    let sites = runs.map(|run| {
        let selection = named.on(run);
        site::fold(run, |class| selection.shows_class(class))
    });
    let matches = matching::pair(runs, units, sites);
    let is_across = is_across_compilers(&runs);
    let mut selections = runs.map(|run| view.on(run));
    let mut diff = SiteDiff::default();
    let pairs = matches.pairs.into_iter().map(|pair| (pair.map(Some), false));
    let alone = matches.alone.into_iter().map(|(site, side, is_ambiguous)| {
        (if side == 0 { [Some(site), None] } else { [None, Some(site)] }, is_ambiguous)
    });
    for (sites, is_ambiguous) in pairs.chain(alone) {
        let present = || (0..2).filter_map(|side| Some((side, sites[side].as_ref()?)));
        if !present()
            .any(|(side, site)| site.reasons(runs[side]).iter().any(|row| selections[side].takes(row)))
        {
            continue;
        }
        diff.compared += 1;
        let is_hidden = present().all(|(side, site)| selections[side].hides_place(site.verdict));
        let change = match &sites {
            [Some(old), Some(new)] => diff.judge(runs, [old, new], is_across),
            [Some(_), None] => Some(Change::Removed),
            [None, _] => Some(Change::Added),
        };
        diff.changes.extend(change.map(|change| SiteChange { change, sites, is_ambiguous, is_hidden }));
    }
    diff.changes.sort_by_cached_key(|changed| {
        let (run, site) = changed.latest(runs);
        let place = site.verdict.site;
        (
            changed.change,
            Reverse(changed.hotness()),
            symbol::base_name(&run.strings[place.file]),
            place.line,
            place.column,
        )
    });
    diff
}

impl SiteDiff<'_> {
    fn judge(&mut self, runs: Both<&Run>, sites: Both<&Site>, is_across: bool) -> Option<Change> {
        match [0, 1].map(|side| sites[side].is_accepted(runs[side])) {
            [true, false] => return Some(Change::Lost),
            [false, true] => return Some(Change::Gained),
            [false, false] if reasons_differ(runs, sites, is_across) => return Some(Change::Reason),
            _ => {}
        }
        let [old, new] = sites.map(|site| site.verdict);
        let has_same_args = runs[0].strings[old.args] == runs[1].strings[new.args];
        if !has_same_args
            && !is_across
            && decisions::figures(runs[0], old) != decisions::figures(runs[1], new)
        {
            self.only_figures += 1;
        } else if (old.site.line, old.site.column) != (new.site.line, new.site.column) {
            self.only_moved += 1;
        }
        None
    }
}

fn reasons_differ(runs: Both<&Run>, sites: Both<&Site>, is_across: bool) -> bool {
    if is_across {
        // One compiler stops at the first obstacle, and another lists them all.
        let [old, new] = [0, 1].map(|side| {
            sites[side]
                .reasons(runs[side])
                .iter()
                .map(|row| runs[side][row.class].category)
                .collect::<BTreeSet<_>>()
        });
        return old.is_disjoint(&new);
    }
    reason_names(runs[0], sites[0]) != reason_names(runs[1], sites[1])
}

/// A site's reasons, as the latest version of its compiler names them.
pub(crate) fn reason_names<'r>(run: &'r Run, site: &Site) -> BTreeSet<(&'r str, Option<&'r str>)> {
    let name = |class: &'r crate::run::Class| {
        (names::present_name(run[class.origin].family, &class.pass, &class.kind), class.detail.as_deref())
    };
    site.reasons(run).iter().map(|row| name(&run[row.class])).collect()
}

impl<'r> SiteChange<'r> {
    pub(crate) fn side(&self, side: usize) -> Option<&Site<'r>> {
        self.sites[side].as_ref()
    }

    /// The site as it is now, or else as it was.
    pub(crate) fn latest<'a>(&self, runs: Both<&'a Run>) -> (&'a Run, &Site<'r>) {
        let latest = [1, 0].into_iter().find_map(|side| Some((runs[side], self.side(side)?)));
        latest.expect("a change has at least one side")
    }

    pub(crate) fn hotness(&self) -> Option<u64> {
        self.sites.iter().flatten().filter_map(Site::hotness).max()
    }
}
