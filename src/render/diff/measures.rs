//! The tables of where time moved, of the functions that changed, and of the other measures that differ.

use super::account;
use crate::data::measure::{BYTES, Basis};
use crate::data::time::Amount;
use crate::model::diff::measures::{Census, Measured, Measures};
use crate::model::diff::time::{TimeDiff, TimeRow};
use crate::names::symbol;
use crate::render::page::{Cell, Page, Sheet};
use crate::render::{columns, phrases};

/// A function whose time moved by less than this part of the total gets no row of its own.
const LEAST_MOVE: f64 = 0.0005;
/// The widths of names and of words in these tables, which keep a row within 120 columns.
const NAME_WIDTH: usize = 32;
const WORDS_WIDTH: usize = 44;

/// A row for each function that changed, the first `rows` of them.
pub(super) fn add_functions(page: &mut Page, measures: &Measures, rows: usize) {
    let mut sheet = Sheet::new(["function", "place", "bytes", "change", "what is most unlike"]);
    let shown = || measures.functions.iter().take(rows);
    for function in shown() {
        let [old, new] = function.bytes.map(|bytes| i128::from(bytes.unwrap_or(0)));
        let has_size = function.bytes != [None; 2];
        sheet.push([
            Cell::code(phrases::fitted(&symbol::short(&function.symbol), NAME_WIDTH)),
            Cell::code(phrases::position(symbol::base_name(&function.at.file), function.at.line, 0)),
            Cell::number(has_size.then(|| phrases::grouped(new))),
            Cell::number(has_size.then(|| phrases::signed(new - old))),
            Cell::plain(account::unlike(function, WORDS_WIDTH)),
        ]);
    }
    page.sheet(sheet.without_empty_columns());
    let accounts = shown()
        .filter(|it| !it.bytes.contains(&None))
        .map(|it| (it, account::bytes(&it.account)))
        .filter(|(_, text)| !text.is_empty());
    let accounts = accounts.take(rows.div_ceil(3)).map(|(it, text)| {
        format!("bytes of {}: {text}", phrases::fitted(&symbol::short(&it.symbol), NAME_WIDTH))
    });
    page.text(accounts.chain(phrases::cut(measures.functions.len(), rows, "changed function")));
}

/// Adds the largest `rows` changes of each measure. Those of functions are in their own table, unless `lists_all`.
pub(super) fn add_measures(page: &mut Page, measures: &Measures, rows: usize, lists_all: bool) {
    let (totals, mut each): (Vec<_>, Vec<_>) = measures.changes.iter().partition(|it| it.function.is_none());
    each.retain(|it| lists_all || matches!(it.basis(), Some(Basis::Loop | Basis::Data)));
    let mut sheet = Sheet::new(["measure", "of", "place", "old", "new", "change", "%", "where"]);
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
    let totals = totals.into_iter().filter(|it| it.name != BYTES).map(|it| {
        let [old, new] = it.values.map(|value| i128::from(value.unwrap_or(0)));
        format!("{} {}", it.name, phrases::signed(new - old))
    });
    let totals = Vec::from_iter(totals);
    let lines = totals
        .chunks(4)
        .zip(["in all: "].into_iter().chain(["        "; 9]))
        .map(|(some, start)| start.to_owned() + &some.join(", "));
    page.text(cut.into_iter().chain(lines));
}

/// As in `functions: 40 the same, 2 changed`. Nothing if there are none.
pub(super) fn census(Census { same, changed, added, removed, unknown }: Census) -> Option<String> {
    let counts = [
        (same, "the same"),
        (changed, "changed"),
        (added, "added"),
        (removed, "removed"),
        (unknown, "with the same measures"),
    ];
    let counts = counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{} {what}", phrases::grouped(count)));
    counts.reduce(|a, b| format!("{a}, {b}")).map(|counts| format!("functions: {counts}"))
}

fn row(it: &Measured) -> impl Iterator<Item = Cell> {
    let names = [
        phrases::fitted(&symbol::short(it.function.as_deref().unwrap_or_default()), NAME_WIDTH),
        phrases::line(&it.at),
    ];
    let values = it.values.map(|value| value.map_or("-".to_owned(), phrases::grouped));
    let figures = values.into_iter().chain(columns::change(&it.values.map(|value| value.map(Into::into))));
    let cause = it.waiver.as_ref().map_or_else(|| account::cause(it), |because| format!("waived: {because}"));
    let start = [Cell::plain(it.name)].into_iter().chain(names.map(Cell::code));
    start.chain(figures.map(|text| Cell::number(Some(text)))).chain([Cell::plain(cause)])
}

/// As in `time: 1,000 -> 1,100 instructions (+100, +10.0%)`.
pub(super) fn total_time(time: &TimeDiff) -> String {
    let movement = account::movement(time.totals.map(|total| Some(total.value.round() as u64)));
    let (values, change) = movement.split_once(" (").unwrap_or_default();
    let error = Amount::error(time.totals).round();
    let sampling = match Amount::differ(time.totals) {
        _ if error == 0.0 => String::new(),
        true => format!(", with a sampling error of {}", phrases::grouped(error)),
        false => format!(", which is within the sampling error of {}", phrases::grouped(error)),
    };
    format!("time: {values} {} ({change}{sampling}", time.unit)
}

/// The rows add up to the totals.
pub(super) fn time_sheet(time: &TimeDiff, rows: usize) -> Sheet {
    let mut sheet = Sheet::new(["time in", "old", "new", "change", "error", "where"]);
    let mut push = |name: Cell, amounts: [Amount; 2], place: String| {
        let ([old, new], error) =
            (amounts.map(|amount| amount.value.round() as i128), Amount::error(amounts).round());
        let figures = [
            Some(phrases::grouped(old)),
            Some(phrases::grouped(new)),
            Some(phrases::signed(new - old)),
            (error > 0.0).then(|| phrases::grouped(error)),
        ];
        sheet.push([name].into_iter().chain(figures.map(Cell::number)).chain([Cell::plain(place)]));
    };
    let is_news = |row: &&TimeRow| {
        Amount::differ(row.amounts) && row.change().abs() >= LEAST_MOVE * time.totals[0].value
    };
    let shown: Vec<_> = time.rows.iter().filter(is_news).take(rows).collect();
    for row in &shown {
        let caller = row
            .caller
            .as_deref()
            .map(|caller| format!("called by {}", phrases::fitted(&symbol::short(caller), NAME_WIDTH)));
        let place = row.library.iter().filter(|it| !it.is_empty()).map(ToString::to_string).chain(caller);
        push(
            Cell::code(phrases::fitted(&symbol::short(&row.function), NAME_WIDTH)),
            row.amounts,
            Vec::from_iter(place).join(", "),
        );
    }
    let rest = [0, 1].map(|side| {
        let listed: Amount = shown.iter().map(|row| row.amounts[side]).sum();
        Amount {
            value: time.totals[side].value - listed.value,
            variance: (time.totals[side].variance - listed.variance).max(0.0),
        }
    });
    if !shown.is_empty() && shown.len() < time.rows.len() {
        push(Cell::plain("all others"), rest, String::new());
    }
    sheet.without_empty_columns()
}
