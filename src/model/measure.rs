//! The one table of measures: the figures of a function or a site that a diff, a gate and a rule know by name.

use crate::Outcome;
use crate::compilers::vocabulary;
use crate::data::{Args, Batch, Catalog, Function, KindId, Row, Site};

pub(crate) const BYTES: &str = "bytes";
pub(crate) const STACK: &str = "stack";
pub(crate) const BOUNDS_CHECKS: &str = "bounds-checks";
/// Before a function's measure, it names the sum over all functions.
const TOTAL: &str = "total-";

pub(crate) const MEASURES: [Measure; 13] = [
    Measure::new(BYTES, Basis::Code(|function| Some(function.bytes))),
    // A clone or a cold part is code of its own, but no second frame.
    Measure { combine: u64::max, ..Measure::new(STACK, Basis::Code(|function| function.stack)) },
    Measure::new(BOUNDS_CHECKS, Basis::Code(|function| Some(function.bounds_checks().count() as u64))),
    Measure { is_more_better: true, ..Measure::new("width", Basis::Loop) },
    Measure { is_more_better: true, ..Measure::new("interleave", Basis::Loop) },
    Measure { is_more_better: true, ..Measure::new("occupancy", Basis::Kernel) },
    Measure::new("sgprs", Basis::Kernel),
    Measure::new("vgprs", Basis::Kernel),
    Measure::new("agprs", Basis::Kernel),
    Measure::new("scratch", Basis::Kernel),
    Measure::new("sgpr-spills", Basis::Kernel),
    Measure::new("vgpr-spills", Basis::Kernel),
    Measure::new("lds", Basis::Kernel),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub(crate) name: &'static str,
    pub(crate) basis: Basis,
    pub(crate) is_more_better: bool,
    /// How the values of the parts of one function add up.
    pub(crate) combine: fn(u64, u64) -> u64,
}

/// What a measure is of. A vocabulary says which argument of which remark holds one that is not of the code.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Basis {
    Code(fn(&Function) -> Option<u64>),
    Loop,
    /// Remarks on a GPU's kernel.
    Kernel,
}

/// A measure as the user names it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Named {
    pub(crate) name: &'static str,
    pub(crate) is_total: bool,
    pub(crate) basis: Basis,
}

impl Measure {
    const fn new(name: &'static str, basis: Basis) -> Self {
        Self { name, basis, is_more_better: false, combine: u64::saturating_add }
    }
}

impl Basis {
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Code(_))
    }
}

pub(crate) fn get(name: &str) -> Option<&'static Measure> {
    MEASURES.iter().find(|measure| measure.name == name)
}

/// The name may start with `total-`.
pub(crate) fn named(text: &str) -> Option<Named> {
    let text = text.to_ascii_lowercase();
    let (text, is_total) = text.strip_prefix(TOTAL).map_or((&*text, false), |rest| (rest, true));
    let &Measure { name, basis, .. } = get(text)?;
    (!is_total || basis.is_code()).then_some(Named { name, is_total, basis })
}

pub(crate) fn names() -> impl Iterator<Item = String> {
    let totals = of_code().map(|measure| format!("{TOTAL}{}", measure.name));
    MEASURES.iter().map(|measure| measure.name.to_owned()).chain(totals)
}

pub(crate) fn of_code() -> impl Iterator<Item = &'static Measure> {
    MEASURES.iter().filter(|measure| measure.basis.is_code())
}

pub(crate) fn of_function(function: &Function) -> impl Iterator<Item = (&'static str, Option<u64>)> {
    MEASURES
        .iter()
        .filter_map(|it| if let Basis::Code(of) = it.basis { Some((it.name, of(function))) } else { None })
}

pub(crate) fn of_site(run: &Batch, site: &Site) -> Vec<(&'static str, u64)> {
    if site.is_accepted && !site.key.is_call() { of_args(run, site.kind(), site.figures) } else { Vec::new() }
}

/// Of the function that a note is about.
pub(crate) fn of_note(run: &Batch, row: &Row) -> Vec<(&'static str, u64)> {
    if run[row.kind].outcome == Outcome::Note { of_args(run, row.kind, row.args) } else { Vec::new() }
}

/// The passes of this run whose notes hold measures.
pub(crate) fn noting_passes(run: &Catalog) -> Vec<String> {
    let kinds =
        run.kinds().filter(|&(id, kind)| kind.outcome == Outcome::Note && !listed(run, id).is_empty());
    kinds.map(|(_, kind)| kind.pass.clone()).collect()
}

fn listed(run: &Catalog, kind: KindId) -> &'static [vocabulary::Measure] {
    vocabulary::measures(run.origin_of(kind).family, &run[kind].pass, &run[kind].name)
}

fn of_args(run: &Batch, kind: KindId, args: Args) -> Vec<(&'static str, u64)> {
    // A scalable width is written `vscale x 4`.
    let value = |argument: &str| run.strings.find(args, argument)?.rsplit(' ').next()?.parse().ok();
    listed(run, kind).iter().filter_map(|measure| Some((&*measure.name, value(&measure.argument)?))).collect()
}
