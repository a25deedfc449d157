//! A batch's tallies as counts, and as the measures of functions.

use super::batch::Batch;
use super::function::Function;
use super::measure::{Basis, Measure};
use super::row::Row;
use super::strings::{Place, Sym};
use super::tally::{Tallied, Tally};
use crate::CountError;

impl Batch {
    /// The counts, each as a decision that says no more than its unit and function.
    pub(crate) fn tallied_rows(&self) -> impl Iterator<Item = (Row, u64)> {
        self.tallies.iter().filter_map(|tally| match tally.value {
            Tallied::Count(kind, count) => {
                Some((Row::new(tally.unit, kind, tally.function, Sym::NONE, Place::default()), count))
            }
            Tallied::Samples(_) => None,
        })
    }

    /// For a batch whose counters are zero: makes those, and its distributions, the sums of its tables.
    pub(crate) fn count_tables(&mut self) -> Result<(), CountError> {
        let rows = self.rows.iter().map(|(row, count)| (*row, *count)).chain(self.tallied_rows());
        Vec::from_iter(rows).into_iter().try_for_each(|(row, count)| self.count(row.kind, count.into()))?;
        for Tally { unit, value, .. } in &self.tallies {
            if let Tallied::Samples(samples) = value {
                self.catalog.add_distribution(self.catalog.units[unit.index()].0, (**samples).clone())?;
            }
        }
        Ok(())
    }

    /// Adds a function for each one that an embedder measured. A measure that it was not given is 0.
    pub(crate) fn add_measured_functions(&mut self) {
        let own =
            Vec::from_iter(self.kinds().filter_map(|(id, kind)| Some((id, Measure::of_kind(kind)?.name))));
        let mut functions = std::collections::BTreeMap::new();
        for (row, count) in self.tallied_rows().filter(|(row, _)| row.function != Sym::NONE) {
            let Some(&(_, name)) = own.iter().find(|(id, _)| *id == row.kind) else { continue };
            let function = functions.entry((row.unit, &self.strings[row.function])).or_insert_with_key(
                |&(unit, symbol)| {
                    let mut function =
                        Function { unit, measures: Vec::new(), ..Function::new(Basis::Own, symbol, 0) };
                    own.iter().for_each(|(_, name)| function.set_measure(name, 0));
                    function
                },
            );
            function.set_measure(name, function.measure(name).unwrap_or(0).saturating_add(count));
        }
        let functions = Vec::from_iter(functions.into_values());
        self.functions.extend(functions);
    }
}
