//! The time of a run, or of two, in the profile's own unit. The rows add up to the totals.

use serde::Serialize;

use super::blocks::is_default;
use super::tables::Tables;
use crate::data::time::Amount;
use crate::model::report::Contents;

#[derive(Serialize)]
pub(super) struct Time<'r> {
    unit: &'r str,
    total: Amounts,
    rows: Vec<TimeEntry<'r>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Amounts {
    #[serde(skip_serializing_if = "is_default")]
    old: Option<f64>,
    new: f64,
    /// Whether sampling explains the change.
    #[serde(skip_serializing_if = "is_default")]
    is_noise: bool,
}

#[derive(Serialize)]
struct TimeEntry<'r> {
    function: usize,
    #[serde(skip_serializing_if = "is_default")]
    library: Option<&'r str>,
    #[serde(skip_serializing_if = "is_default")]
    caller: usize,
    #[serde(flatten)]
    amounts: Amounts,
}

impl Amounts {
    fn of_both(both: [Amount; 2]) -> Self {
        Self { old: Some(both[0].value), new: both[1].value, is_noise: !Amount::differ(both) }
    }

    fn of_one(amount: Amount) -> Self {
        Self { old: None, new: amount.value.round(), is_noise: false }
    }
}

impl<'r> Tables<'r> {
    pub(super) fn time(&mut self, contents: &'r Contents) -> Option<Time<'r>> {
        if let Some(time) = contents.diff.as_ref().and_then(|diff| diff.time.as_ref()) {
            let rows = time.rows.iter().map(|row| TimeEntry {
                function: self.name(&row.function, None, &row.file),
                library: row.library.as_deref(),
                caller: self.symbols.number(row.caller.as_deref().unwrap_or_default()),
                amounts: Amounts::of_both(row.amounts),
            });
            return Some(Time {
                unit: &time.unit,
                total: Amounts::of_both(time.totals),
                rows: rows.collect(),
            });
        }
        let time = contents.catalog.time.as_deref()?;
        let own = contents
            .functions
            .iter()
            .filter_map(|it| Some((&it.symbol, &*it.at.file, None, it.spent.as_ref()?.own)));
        let all = own.chain(time.foreign.iter().map(|it| (&it.name, "", Some(&*it.library), it.own)));
        let rows = all.filter(|it| it.3.value > 0.0).map(|(symbol, file, library, amount)| TimeEntry {
            function: self.name(symbol, None, file),
            library,
            caller: 0,
            amounts: Amounts::of_one(amount),
        });
        Some(Time { unit: &time.unit, total: Amounts::of_one(time.total), rows: rows.collect() })
    }
}
