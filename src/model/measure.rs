//! Measures as the user names them, and those that are in the arguments of remarks.

use crate::Outcome;
use crate::compilers::vocabulary;
use crate::data::measure::{Basis, MEASURES, Measure};
use crate::data::{Args, Batch, Catalog, KindId, Row, Site};

/// Before a function's measure, it names the sum over all functions.
const TOTAL: &str = "total-";

#[derive(Clone, Copy, Debug)]
pub(crate) struct Named {
    pub(crate) name: &'static str,
    pub(crate) is_total: bool,
    pub(crate) basis: Basis,
}

impl Basis {
    /// Whether it is among the measures of functions or of data.
    pub(crate) fn is_code(self) -> bool {
        matches!(self, Self::Code | Self::Data | Self::Own)
    }

    fn adds_up(self) -> bool {
        self.is_code() || self == Self::Program
    }
}

/// The name may start with `total-`.
pub(crate) fn named(text: &str) -> Option<Named> {
    // An embedder's has a dot in its name, and its letter case.
    let text = if text.contains('.') { text.to_owned() } else { text.to_ascii_lowercase() };
    let (text, is_total) = text.strip_prefix(TOTAL).map_or((&*text, false), |rest| (rest, true));
    let &Measure { name, basis, .. } =
        if text.contains('.') { Measure::own(text, None) } else { Measure::get(text)? };
    (!is_total || basis.adds_up()).then_some(Named { name, is_total, basis })
}

pub(crate) fn names() -> impl Iterator<Item = String> {
    let totals = MEASURES
        .iter()
        .filter(|measure| measure.basis.adds_up())
        .map(|measure| format!("{TOTAL}{}", measure.name));
    MEASURES.iter().map(|measure| measure.name.to_owned()).chain(totals)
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
        run.kinds().filter(|&(id, kind)| kind.outcome == Outcome::Note && listed(run, id).next().is_some());
    kinds.map(|(_, kind)| kind.pass.clone()).collect()
}

/// Those of the code are among its functions' measures already.
fn listed(run: &Catalog, kind: KindId) -> impl Iterator<Item = &'static vocabulary::Measure> + use<> {
    let all = vocabulary::measures(run.origin_of(kind).family, &run[kind].pass, &run[kind].name).iter();
    all.filter(|listed| Measure::get(&listed.name).is_none_or(|measure| !measure.basis.is_code()))
}

fn of_args(run: &Batch, kind: KindId, args: Args) -> Vec<(&'static str, u64)> {
    // A scalable width is written `vscale x 4`.
    let value = |argument: &str| run.strings.find(args, argument)?.rsplit(' ').next()?.parse().ok();
    listed(run, kind)
        .filter_map(|measure| Some((&*measure.name, value(measure.argument.as_ref()?)?)))
        .collect()
}
