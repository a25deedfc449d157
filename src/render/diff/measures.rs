//! The tables of measures that differ, and of where time moved.

use super::account;
use crate::model::diff::measures::{Measured, Measures};
use crate::model::measure::BYTES;
use crate::names::symbol;
use crate::render::page::{Cell, Page, Sheet};
use crate::render::{columns, phrases};

/// A smaller change in a share of time is noise.
const LEAST_MOVE: f32 = 0.001;

/// Adds the largest `rows` changes of each measure.
pub(super) fn add_measures(page: &mut Page, measures: &Measures, rows: usize) {
    let (totals, each): (Vec<_>, Vec<_>) = measures.changes.iter().partition(|it| it.function.is_none());
    let mut sheet = Sheet::new(["measure", "function", "place", "old", "new", "change", "%", "cause"]);
    each.chunk_by(|a, b| a.name == b.name)
        .flat_map(|of_name| of_name.iter().take(rows))
        .for_each(|it| sheet.push(row(it)));
    let cut = (sheet.rows.len() < each.len()).then(|| {
        format!(
            "the largest {} of {}; --limit 0 shows all",
            sheet.rows.len(),
            phrases::counted(each.len(), "changed measure")
        )
    });
    page.sheet(sheet.without_empty_columns());
    page.text(totals.into_iter().filter(|it| it.name != BYTES).map(account::of_measure).chain(cut));
}

fn row(it: &Measured) -> impl Iterator<Item = Cell> {
    let names = [symbol::short(it.function.as_deref().unwrap_or_default()), phrases::line(&it.at)];
    let values = it.values.map(|value| value.map_or("-".to_owned(), phrases::grouped));
    let figures = values.into_iter().chain(columns::change(&it.values.map(|value| value.map(Into::into))));
    let cause = it.waiver.as_ref().map_or_else(|| account::cause(it), |because| format!("waived: {because}"));
    let start = [Cell::plain(it.name)].into_iter().chain(names.map(Cell::code));
    start.chain(figures.map(|text| Cell::number(Some(text)))).chain([Cell::plain(cause)])
}

pub(super) fn time_sheet(measures: &Measures, rows: usize) -> Sheet {
    let mut sheet = Sheet::new(["time moved in", "old", "new", "points"]);
    for (function, [old, new]) in
        measures.time.iter().filter(|(_, [old, new])| (old - new).abs() >= LEAST_MOVE).take(rows)
    {
        let figures =
            [phrases::percent(*old), phrases::percent(*new), format!("{:+.1}", 100.0 * (new - old))];
        sheet.push(
            [Cell::code(symbol::short(function))]
                .into_iter()
                .chain(figures.map(|text| Cell::number(Some(text)))),
        );
    }
    sheet
}
