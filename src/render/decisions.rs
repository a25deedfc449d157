//! Single decisions: a table for people, and a line of JSON or CSV each for programs.

use std::io::{self, Write};

use serde::Serialize;

use super::page::{Cell, Page, Sheet};
use super::words::{self, grouped};
use crate::query::decisions::{Listing, Miss};
use crate::run::{Arg, Row, Run, Step};

pub(super) const LOWER_BOUND: &str = "LLVM stops counting at the threshold, so its cost is a lower bound. \
    Compile with -mllvm -inline-cost-full for the whole cost.";

pub(crate) fn page(run: &Run, listing: &Listing, limit: usize) -> Page {
    let has_repeats = listing.rows.iter().take(limit).any(|(_, count)| *count > 1);
    let has_origins = run.origins.iter().any(|origin| origin.label() != run.origins[0].label());
    let mut sheet =
        Sheet::new(["place", "origin", "function", "callee", "pass", "kind", "count", "hotness", "message"]);
    for &(row, count) in listing.rows.iter().take(limit) {
        let class = &run[row.class];
        sheet.push([
            Cell::code(words::place(run, row.at)),
            Cell::plain(if has_origins { run.origin_of(row).label() } else { String::new() }),
            Cell::code(words::name(&run.strings[row.function])),
            Cell::code(words::name(&run.strings[row.callee])),
            Cell::plain(&class.pass),
            Cell::of_outcome(Some(class.outcome), class.name()),
            Cell::number(has_repeats.then(|| grouped(count))),
            Cell::number(row.hotness.map(grouped)),
            Cell::plain(words::message(run, row)),
        ]);
    }
    finish(sheet, listing, limit, None)
}

pub(crate) fn near_miss_page(run: &Run, listing: &Listing, limit: usize) -> Page {
    let mut sheet = Sheet::new(["over by", "cost", "limit", "hotness", "call", "place"]);
    let mut has_lower_bounds = false;
    for (row, miss) in
        listing.rows.iter().take(limit).filter_map(|&(row, _)| Some((row, Miss::of(run, row)?)))
    {
        has_lower_bounds |= miss.is_lower_bound;
        sheet.push([
            Cell::number(miss.excess().is_finite().then(|| format!("{:.0}%", 100.0 * miss.excess()))),
            Cell::number(Some(format!("{}{}", if miss.is_lower_bound { ">=" } else { "" }, miss.cost))),
            Cell::number(Some(miss.limit)),
            Cell::number(row.hotness.map(grouped)),
            Cell::code(words::subject(run, row)),
            Cell::code(words::place(run, row.at)),
        ]);
    }
    finish(sheet, listing, limit, has_lower_bounds.then(|| LOWER_BOUND.to_owned()))
}

fn finish(sheet: Sheet, listing: &Listing, limit: usize, note: Option<String>) -> Page {
    let mut page = Page::default();
    if sheet.rows.is_empty() {
        page.text(["no decision matches".to_owned()]);
    } else {
        page.sheet(sheet.without_empty_columns());
    }
    page.text(
        [note, words::cut(listing.rows.len(), limit, "decision"), words::hidden(listing.hidden, None)]
            .into_iter()
            .flatten(),
    );
    page
}

/// A decision with nothing hidden or reworded.
#[derive(Serialize)]
pub(super) struct Decision<'r> {
    origin: String,
    unit: &'r str,
    pass: &'r str,
    kind: &'r str,
    detail: Option<&'r str>,
    outcome: &'static str,
    category: &'static str,
    function: Option<&'r str>,
    callee: Option<&'r str>,
    file: Option<&'r str>,
    line: Option<u32>,
    column: Option<u32>,
    count: u64,
    hotness: Option<u64>,
    message: Option<&'r str>,
    args: Vec<Arg<'r>>,
    chain: Vec<Step<'r>>,
}

impl<'r> Decision<'r> {
    pub(super) fn new(run: &'r Run, row: &Row) -> Self {
        let class = &run[row.class];
        Self {
            origin: run[class.origin].label(),
            unit: &run[row.unit].name,
            pass: &class.pass,
            kind: &class.kind,
            detail: class.detail.as_deref(),
            outcome: class.outcome.into(),
            category: class.category.into(),
            function: run.strings.get(row.function),
            callee: run.strings.get(row.callee),
            file: run.strings.get(row.at.file),
            line: Some(row.at.line).filter(|&line| line != 0),
            column: Some(row.at.column).filter(|&column| column != 0),
            count: run.rows[row],
            hotness: row.hotness,
            message: run.strings.get(row.message),
            args: run.strings.list(row.args),
            chain: run.strings.list(row.chain),
        }
    }
}

pub(crate) fn json_lines(run: &Run, listing: &Listing, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    listing.rows.iter().take(limit).try_for_each(|&(row, _)| {
        serde_json::to_writer(&mut *out, &Decision::new(run, row))?;
        writeln!(out)
    })
}

pub(crate) fn csv_page(run: &Run, listing: &Listing, limit: usize) -> Page {
    let header = "origin unit pass kind detail outcome category function callee file line column count hotness message args";
    let mut sheet = Sheet::new(header.split(' '));
    for &(row, count) in listing.rows.iter().take(limit) {
        let d = Decision::new(run, row);
        let names = [&*d.origin, d.unit, d.pass, d.kind, d.detail.unwrap_or_default(), d.outcome, d.category];
        let site = [d.function, d.callee, d.file].map(Option::unwrap_or_default);
        let numbers =
            [d.line.map(u64::from), d.column.map(u64::from), Some(count), d.hotness].map(Cell::number);
        let texts = [row.message, row.args].map(|text| Cell::plain(&run.strings[text]));
        sheet.push(names.into_iter().chain(site).map(Cell::plain).chain(numbers).chain(texts));
    }
    let mut page = Page::default();
    page.sheet(sheet);
    page
}
