//! Which unit of one run is which of the other: by name, then by file name without folder or ending.

use std::collections::BTreeMap;

use super::pairing::Both;
use crate::data::{Catalog, Unit, UnitId};
use crate::names::path::stem;

pub(crate) struct UnitPairs {
    /// By unit: a number that it shares with its counterpart. All units without one share 0.
    numbers: Both<Vec<usize>>,
    /// The compiled units without a counterpart.
    pub(crate) unpaired: Both<Vec<String>>,
}

impl UnitPairs {
    pub(crate) fn new(runs: Both<&Catalog>) -> Self {
        let mut numbers = runs.map(|run| vec![0; run.units.len()]);
        let mut next = 0;
        let names: [fn(&Unit) -> &str; 3] = [|unit| &unit.name, |unit| stem(&unit.name), |_| ""];
        for name in names {
            let mut alike = BTreeMap::<_, Both<Vec<usize>>>::new();
            for (side, run) in runs.iter().enumerate() {
                for (index, (_, unit)) in
                    run.units.iter().enumerate().filter(|(index, _)| numbers[side][*index] == 0)
                {
                    // Two single files are each other's counterpart, whatever they are called.
                    if !name(unit).is_empty() || run.units.len() == 1 {
                        alike.entry((name(unit), unit.link_time)).or_default()[side].push(index);
                    }
                }
            }
            let is_one_unit = |side: usize, indices: &[usize]| {
                let name = |index: &usize| &runs[side].units[*index].1.name;
                indices.first().is_some_and(|first| indices.iter().all(|index| name(index) == name(first)))
            };
            for both in alike.values().filter(|[old, new]| is_one_unit(0, old) && is_one_unit(1, new)) {
                next += 1;
                for (side, indices) in both.iter().enumerate() {
                    indices.iter().for_each(|&index| numbers[side][index] = next);
                }
            }
        }
        let unpaired = [0, 1].map(|side| {
            let units = runs[side].units.iter().zip(&numbers[side]);
            let alone = units.filter(|((_, unit), number)| **number == 0 && !unit.link_time);
            // A saved snapshot names no units, and so lacks none.
            alone
                .filter(|_| !runs[1 - side].units.is_empty())
                .map(|((_, unit), _)| unit.name.clone())
                .collect()
        });
        Self { numbers, unpaired }
    }

    pub(crate) fn number(&self, side: usize, unit: UnitId) -> usize {
        self.numbers[side][unit.index()]
    }
}
