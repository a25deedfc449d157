//! The figures of a function or a site that a diff, a gate and a rule know by name.

use crate::Outcome;
use crate::compilers::vocabulary;
use crate::data::{Args, Function, KindId, Row, Run, Site};

pub(crate) const BYTES: &str = "bytes";
pub(crate) const STACK: &str = "stack";
pub(crate) const BOUNDS_CHECKS: &str = "bounds-checks";
/// Before a function's measure, it names the sum over all functions.
pub(crate) const TOTAL: &str = "total-";

const OF_CODE: [&str; 3] = [BYTES, STACK, BOUNDS_CHECKS];
const OF_LOOPS: [&str; 2] = ["width", "interleave"];
const OF_KERNELS: [&str; 8] =
    ["occupancy", "sgprs", "vgprs", "agprs", "scratch", "sgpr-spills", "vgpr-spills", "lds"];

/// Where a measure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Code,
    Loop,
    /// Remarks on a GPU's kernel.
    Kernel,
}

/// A measure by its name, which may start with `total-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Named {
    pub(crate) name: &'static str,
    pub(crate) is_total: bool,
    pub(crate) basis: Basis,
}

pub(crate) fn named(text: &str) -> Option<Named> {
    let text = text.to_ascii_lowercase();
    let (text, is_total) = text.strip_prefix(TOTAL).map_or((&*text, false), |rest| (rest, true));
    let lists = [(&OF_CODE[..], Basis::Code), (&OF_LOOPS, Basis::Loop), (&OF_KERNELS, Basis::Kernel)];
    let found = lists.iter().find_map(|&(names, basis)| {
        Some(Named { name: names.iter().find(|name| **name == text)?, is_total, basis })
    });
    found.filter(|found| !is_total || found.basis == Basis::Code)
}

pub(crate) fn names() -> impl Iterator<Item = String> {
    let totals = OF_CODE.iter().map(|name| format!("{TOTAL}{name}"));
    OF_CODE.iter().chain(&OF_LOOPS).chain(&OF_KERNELS).map(ToString::to_string).chain(totals)
}

pub(crate) fn is_more_better(name: &str) -> bool {
    OF_LOOPS.contains(&name) || name == OF_KERNELS[0]
}

pub(crate) fn of_function(function: &Function) -> [(&'static str, Option<u64>); 3] {
    [
        (BYTES, Some(function.bytes)),
        (STACK, function.stack),
        (BOUNDS_CHECKS, Some(function.bounds_checks().count() as u64)),
    ]
}

pub(crate) fn of_site(run: &Run, site: &Site) -> Vec<(&'static str, u64)> {
    if site.is_accepted && !site.key.is_call() { of_args(run, site.kind(), site.figures) } else { Vec::new() }
}

/// Of the function that a note is about.
pub(crate) fn of_note(run: &Run, row: &Row) -> Vec<(&'static str, u64)> {
    if run[row.kind].outcome == Outcome::Note { of_args(run, row.kind, row.args) } else { Vec::new() }
}

/// The passes of this run whose notes hold measures.
pub(crate) fn noting_passes(run: &Run) -> Vec<String> {
    let kinds =
        run.kinds().filter(|&(id, kind)| kind.outcome == Outcome::Note && !listed(run, id).is_empty());
    kinds.map(|(_, kind)| kind.pass.clone()).collect()
}

fn listed(run: &Run, kind: KindId) -> &'static [vocabulary::Measure] {
    vocabulary::measures(run.origin_of(kind).family, &run[kind].pass, &run[kind].name)
}

fn of_args(run: &Run, kind: KindId, args: Args) -> Vec<(&'static str, u64)> {
    // A scalable width is written `vscale x 4`.
    let value = |argument: &str| run.strings.find(args, argument)?.rsplit(' ').next()?.parse().ok();
    listed(run, kind).iter().filter_map(|measure| Some((&*measure.name, value(&measure.argument)?))).collect()
}
