//! Counters side by side, as a diff and a trend show them.

use super::labels::{field_names, label_cells, raw_cells};
use super::page::{Cell, Sheet};
use super::phrases::grouped;
use crate::Count;
use crate::model::diff::counters::{Columns, Delta};

/// The counts under their `titles`, then the change from the first to the last. `-` is not measured.
pub(super) fn sheet(titles: &[String], columns: &Columns, limit: usize) -> Sheet {
    let keys = columns.keys.iter().map(ToString::to_string);
    let mut sheet = Sheet::new(keys.chain(titles.iter().cloned()).chain(["change", "%"].map(str::to_owned)));
    for (labels, counts) in columns.rows.iter().take(limit) {
        let figures = counts.iter().map(|count| count.map_or("-".to_owned(), grouped)).chain(change(counts));
        sheet.push(
            label_cells(&columns.keys, labels)
                .into_iter()
                .chain(figures.map(|text| Cell::number(Some(text)))),
        );
    }
    sheet.without_empty_columns()
}

pub(super) fn raw_sheet(titles: &[String], columns: &Columns, limit: usize) -> Sheet {
    let mut sheet = Sheet::new(field_names(&columns.keys).map(str::to_owned).chain(titles.iter().cloned()));
    for (labels, counts) in columns.rows.iter().take(limit) {
        sheet.push(
            raw_cells(&columns.keys, labels).into_iter().chain(counts.iter().copied().map(Cell::number)),
        );
    }
    sheet
}

/// The change as a number and in per cent.
pub(super) fn change(counts: &[Option<Count>]) -> [String; 2] {
    let delta = Delta::of(counts);
    let sign = if delta.is_drop { '-' } else { '+' };
    let percent = match (counts.first(), counts.last()) {
        (Some(None), Some(Some(_))) => "new".to_owned(),
        (Some(Some(_)), Some(None)) => "gone".to_owned(),
        _ if delta.size == 0 || delta.percent.is_infinite() => String::new(),
        _ => format!("{sign}{:.1}%", delta.percent),
    };
    [if delta.size == 0 { "0".to_owned() } else { format!("{sign}{}", grouped(delta.size)) }, percent]
}
