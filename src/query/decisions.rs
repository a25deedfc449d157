//! Lists of single decisions: all that a view shows, or the rejected calls that came closest.

use std::cmp::Reverse;

use strum::{EnumString, IntoStaticStr, VariantArray};

use super::site;
use super::view::{Hidden, View};
use crate::run::{Arg, Family, Role, Row, Run};

/// The arguments that hold what a call costs and what it may cost: LLVM's, then ours.
const COST_AND_LIMIT: [(&str, &str); 2] = [("Cost", "Threshold"), ("weight", "limit")];

/// Arguments that name the site or repeat the kind, and say nothing more about the decision.
const SITE_ARGS: [&str; 10] =
    ["Callee", "Caller", "Function", "Line", "Column", "Disc", "Reason", "entry", "exit", "instruction"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Order {
    Place,
    Count,
    Hotness,
}

pub(crate) struct Listing<'r> {
    pub(crate) rows: Vec<(&'r Row, u64)>,
    pub(crate) hidden: Hidden,
}

/// By how much a rejected call missed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Miss {
    pub(crate) cost: f64,
    pub(crate) limit: f64,
    /// LLVM stops adding up a callee's cost once it passes the threshold.
    pub(crate) is_lower_bound: bool,
}

/// In source order.
pub(crate) fn list<'r>(run: &'r Run, view: &View) -> Listing<'r> {
    let mut selection = view.on(run);
    let rows = run.rows.iter().map(|(row, &count)| (row, count));
    let mut rows: Vec<_> = rows.filter(|(row, count)| selection.shows(row, *count)).collect();
    for (id, class, tally) in run.classes().filter(|(_, class, _)| view.filter.takes_class(run, class)) {
        if !view.needs(false).keeps(class.role) {
            selection.shows_counted(id, tally.count.to_u128());
        }
    }
    rows.sort_by_cached_key(|(row, _)| {
        let is_verdict = run[row.class].role == Role::Verdict;
        (&run.strings[row.at.file], row.at.line, row.at.column, &run[row.unit].name, !is_verdict)
    });
    Listing { rows, hidden: selection.hidden }
}

/// The final verdicts of the calls that were never inlined for their cost, the closest first.
pub(crate) fn near_misses<'r>(run: &'r Run, view: &View) -> Listing<'r> {
    let mut selection = view.on(run);
    let sites = site::fold(run, |class| class.role == Role::Verdict && class.topic == "inline");
    let rejected = sites.iter().filter(|site| !site.is_accepted(run));
    let mut misses: Vec<_> =
        rejected.filter_map(|site| Some((Miss::of(run, site.verdict)?, site.verdict))).collect();
    misses.dedup_by_key(|(_, row)| *row);
    misses.sort_by(|(a, _), (b, _)| a.excess().total_cmp(&b.excess()));
    let rows = misses.into_iter().map(|(_, row)| (row, run.rows[row]));
    Listing {
        rows: rows.filter(|(row, count)| selection.shows(row, *count)).collect(),
        hidden: selection.hidden,
    }
}

/// The arguments that bear on a decision.
pub(crate) fn figures<'r>(run: &'r Run, row: &Row) -> Vec<Arg<'r>> {
    let args = run.strings.list::<Arg>(row.args).into_iter();
    args.filter(|arg| !SITE_ARGS.contains(&&*arg.key) && !arg.value.is_empty())
        .map(|arg| Arg { at: None, ..arg })
        .collect()
}

impl Listing<'_> {
    pub(crate) fn sort(&mut self, run: &Run, order: Order) {
        match order {
            Order::Place => {
                self.rows.sort_by_key(|(row, _)| (&run.strings[row.at.file], row.at.line, row.at.column))
            }
            Order::Count => self.rows.sort_by_key(|(_, count)| Reverse(*count)),
            Order::Hotness => self.rows.sort_by_key(|(row, _)| Reverse(row.hotness)),
        }
    }
}

impl Miss {
    pub(crate) fn of(run: &Run, row: &Row) -> Option<Self> {
        let args: Vec<Arg> = run.strings.list(row.args);
        let number = |key| args.iter().find(|arg| arg.key == key)?.value.parse::<f64>().ok();
        let (cost, limit) =
            COST_AND_LIMIT.iter().find_map(|&(cost, limit)| number(cost).zip(number(limit)))?;
        let is_lower_bound = run.origin_of(row).family == Family::Llvm;
        (cost >= limit && run[row.class].topic == "inline").then_some(Self { cost, limit, is_lower_bound })
    }

    /// How far over the limit, as a fraction of it.
    pub(crate) fn excess(&self) -> f64 {
        if self.limit > 0.0 { self.cost / self.limit - 1.0 } else { f64::INFINITY }
    }
}
