//! Counters side by side: the table of a diff, and the trend over several runs.

use std::io::{self, Write};

use serde::Serialize;

use super::Output;
use super::labels::{Labelled, field_names, fields, label_cells, raw_cells};
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, grouped};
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

pub(crate) struct Trend<'t> {
    pub(crate) titles: &'t [String],
    pub(crate) columns: Columns,
    pub(crate) warnings: Vec<String>,
    pub(crate) limit: usize,
}

impl Output for Trend<'_> {
    fn page(&self) -> Page {
        let &Self { titles, ref columns, limit, .. } = self;
        let mut page = Page::or_else(sheet(titles, columns, limit), "nothing was counted that matches");
        let hidden = "not shown: analyses, framing remarks and system headers; --all shows them";
        let cut = phrases::cut(columns.rows.len(), limit, "row");
        page.text(cut.into_iter().chain(columns.hides_some.then(|| hidden.to_owned())));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Counts {
            counts: Vec<Option<u128>>,
        }
        #[derive(Serialize)]
        struct Whole<'a> {
            sources: &'a [String],
            counters: Vec<Labelled<Counts>>,
            warnings: &'a [String],
        }
        let counters = self.columns.rows.iter().take(self.limit).map(|(labels, counts)| Labelled {
            labels: fields(&self.columns.keys, labels),
            figures: Counts { counts: counts.iter().map(|count| count.map(Count::to_u128)).collect() },
        });
        super::json::write(
            &Whole { sources: self.titles, counters: counters.collect(), warnings: &self.warnings },
            out,
        )
    }

    fn data(&self) -> io::Result<Sheet> {
        Ok(raw_sheet(self.titles, &self.columns, self.limit))
    }
}
