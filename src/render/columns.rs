//! Counters side by side: the table of a diff, and the trend over several runs.

use std::io::{self, Write};

use serde::Serialize;

use super::format::Format;
use super::labels::{Labelled, fields, label_cells, raw_cells, raw_header};
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, grouped};
use crate::Count;
use crate::data::Run;
use crate::query::diff::counters::{Columns, Delta};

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
    let mut sheet = Sheet::new(raw_header(&columns.keys).map(str::to_owned).chain(titles.iter().cloned()));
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

pub(crate) fn trend_page(titles: &[String], columns: &Columns, format: Format, limit: usize) -> Page {
    if !format.is_for_people() {
        return Page::of(raw_sheet(titles, columns, limit));
    }
    let mut page = Page::or_else(sheet(titles, columns, limit), "nothing was counted that matches");
    let hidden = "not shown: analyses, framing remarks and system headers; --all shows them";
    page.text(
        phrases::cut(columns.rows.len(), limit, "row")
            .into_iter()
            .chain(columns.hides_some.then(|| hidden.to_owned())),
    );
    page
}

pub(crate) fn trend_json(
    runs: &[&Run],
    titles: &[String],
    columns: &Columns,
    limit: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Counts {
        counts: Vec<Option<u128>>,
    }
    #[derive(Serialize)]
    struct Trend<'a> {
        sources: &'a [String],
        counters: Vec<Labelled<Counts>>,
        warnings: Vec<&'a String>,
    }

    let counters = columns.rows.iter().take(limit).map(|(labels, counts)| Labelled {
        labels: fields(&columns.keys, labels),
        figures: Counts { counts: counts.iter().map(|count| count.map(Count::to_u128)).collect() },
    });
    let warnings = runs.iter().flat_map(|run| &run.warnings).collect();
    super::json::write(&Trend { sources: titles, counters: counters.collect(), warnings }, out)
}
