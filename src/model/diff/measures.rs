//! The measures that differ: of functions and data in the machine code, of loops, and of GPU kernels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::changes::SiteDiff;
use super::functions::Pair;
use super::unlike::ChangedFunction;
use crate::data::function::Text;
use crate::data::measure::{BOUNDS_CHECKS, BYTES, Basis, Better, Measure};
use crate::data::{Filter, Place, SiteId};
use crate::names::path::is_foreign;
use crate::sites::Both;

#[derive(Default)]
pub(crate) struct Measures {
    /// By name, the user's own code first, and then the largest change. Totals have no function.
    pub(crate) changes: Vec<Measured>,
    /// The size of all functions that the filter takes, if both runs have machine code.
    pub(crate) bytes: Option<Both<u64>>,
    pub(crate) census: Option<Census>,
    /// What matters most comes first.
    pub(crate) functions: Vec<ChangedFunction>,
    /// By measure, the functions that may have changed and for which a run does not know it.
    pub(crate) unknown: BTreeMap<&'static str, Vec<Text>>,
}

/// How many of the functions that the filter takes fared in each way.
#[derive(Clone, Copy, Default, Serialize)]
pub(crate) struct Census {
    pub(crate) same: usize,
    pub(crate) changed: usize,
    pub(crate) added: usize,
    pub(crate) removed: usize,
    /// No measure of theirs changed, and a run lacks their instructions.
    pub(crate) unknown: usize,
}

#[derive(Clone)]
pub(crate) struct Measured {
    pub(crate) name: &'static str,
    /// The symbol of a function or a variable.
    pub(crate) function: Option<Text>,
    pub(crate) at: Place<Text>,
    pub(crate) values: Both<Option<u64>>,
    /// The places of the new bounds checks.
    pub(crate) places: Vec<Place<Text>>,
    /// Of a change in bytes: see [`ChangedFunction::account`].
    pub(crate) account: Vec<(Text, Both<u64>)>,
    /// Of a loop.
    pub(crate) site: Option<SiteId>,
    pub(crate) waiver: Option<String>,
}

pub(super) fn compare(pairs: &[Pair], filter: &Filter, sites: Option<&SiteDiff>, has_code: bool) -> Measures {
    let (mut measures, mut census, mut totals) = (Measures::default(), Census::default(), BTreeMap::new());
    for pair in pairs.iter().filter(|pair| pair.is_taken(filter)) {
        let known = measures.changes.len();
        let changed = (pair.latest().basis != Basis::Data && pair.is_same() != Some(true))
            .then(|| ChangedFunction::of(pair));
        measures.add_pair(pair, changed.as_ref(), &mut totals);
        let differs = pair.is_same() == Some(false) || measures.changes.len() > known;
        *match pair.0.each_ref().map(Option::is_some) {
            [false, _] => &mut census.added,
            [_, false] => &mut census.removed,
            _ if pair.is_same() == Some(true) => &mut census.same,
            _ if differs => &mut census.changed,
            _ => &mut census.unknown,
        } += usize::from(pair.latest().basis == Basis::Code);
        measures.functions.extend(changed.filter(|_| differs));
    }
    measures.bytes = has_code.then(|| totals.get(BYTES).copied().unwrap_or_default());
    measures.census = has_code.then_some(census);
    totals.into_iter().for_each(|(name, totals)| {
        measures.add(Measured::new(name, None, Place::default(), totals.map(Some)))
    });
    for (site, name, values) in sites.iter().flat_map(|sites| &sites.remeasured) {
        let measured = Measured::new(name, Some(site.function.clone()), site.at.clone(), values.map(Some));
        measures.add(Measured { site: Some(site.id), ..measured });
    }
    let size = |[old, new]: Both<Option<u64>>| old.unwrap_or(0).abs_diff(new.unwrap_or(0));
    measures.changes.sort_by_cached_key(|it| {
        (
            it.name,
            it.function.is_some(),
            is_foreign(&it.at.file),
            Reverse(size(it.values)),
            it.at.clone(),
            it.function.clone(),
        )
    });
    measures.functions.sort_by_cached_key(|it| {
        (Reverse(it.time_moved.abs() as u64), is_foreign(&it.at.file), Reverse(it.weight), it.symbol.clone())
    });
    measures
}

impl Measures {
    fn add_pair(
        &mut self,
        pair: &Pair,
        changed: Option<&ChangedFunction>,
        totals: &mut BTreeMap<&'static str, Both<u64>>,
    ) {
        let latest = pair.latest();
        for &name in latest.values.keys() {
            let sides = pair.map(|whole| whole.value(name));
            if sides.contains(&Some(None)) {
                self.unknown
                    .entry(name)
                    .or_default()
                    .extend((pair.is_same() != Some(true)).then(|| latest.symbol.clone()));
                continue;
            }
            let values = sides.map(Option::flatten);
            if Measure::get(name).is_none_or(|measure| measure.basis != Basis::Kernel) {
                let total = totals.entry(name).or_default();
                *total = [0, 1].map(|side| total[side].saturating_add(values[side].unwrap_or(0)));
            }
            if values[0].unwrap_or(0) != values[1].unwrap_or(0) {
                let places = changed
                    .filter(|_| name == BOUNDS_CHECKS)
                    .map(|it| it.new_checks.clone())
                    .unwrap_or_default();
                let account =
                    changed.filter(|_| name == BYTES).map(|it| it.account.clone()).unwrap_or_default();
                self.add(Measured {
                    places,
                    account,
                    ..Measured::new(name, Some(latest.symbol.clone()), latest.at.clone(), values)
                });
            }
        }
    }

    fn add(&mut self, measured: Measured) {
        self.changes.extend((measured.values[0] != measured.values[1]).then_some(measured));
    }
}

impl Measured {
    fn new(name: &'static str, function: Option<Text>, at: Place<Text>, values: Both<Option<u64>>) -> Self {
        Self { name, function, at, values, places: Vec::new(), account: Vec::new(), site: None, waiver: None }
    }

    pub(crate) fn basis(&self) -> Option<Basis> {
        Measure::get(self.name).map(|measure| measure.basis)
    }

    /// Never for a measure that has no direction.
    pub(crate) fn is_worse(&self) -> bool {
        let worse = if self.values[1] > self.values[0] { Better::Less } else { Better::More };
        Measure::get(self.name).is_some_and(|measure| measure.better == Some(worse))
    }
}
