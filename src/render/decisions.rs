//! Single decisions: a table for people, and a line of JSON or CSV each for programs.

use std::io::{self, Write};

use serde::Serialize;

use super::format::Format;
use super::json;
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, grouped};
use crate::data::{Args, Chain, Json, Row, Run, Site};
use crate::names::symbol;
use crate::query::decisions::Listing;
use crate::query::near_misses::Miss;

pub(super) const LOWER_BOUND: &str = "LLVM stops counting at the threshold, so its cost is a lower bound. \
    `query --near-misses` gets the whole cost for a run that you recorded; or compile with -mllvm -inline-cost-full.";
const NONE: &str = "no decision matches";

/// A decision with nothing hidden or reworded.
#[derive(Serialize)]
pub(super) struct RawDecision<'r> {
    origin: String,
    unit: &'r str,
    pass: &'r str,
    kind: &'r str,
    detail: Option<&'r str>,
    outcome: &'static str,
    category: &'r str,
    function: Option<&'r str>,
    callee: Option<&'r str>,
    file: Option<&'r str>,
    line: Option<u32>,
    column: Option<u32>,
    count: u64,
    hotness: Option<u64>,
    message: Option<&'r str>,
    args: Json<'r, Args>,
    chain: Json<'r, Chain>,
}

pub(crate) fn write(listing: &Listing, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let run = &listing.run;
    if !format.is_for_people() {
        return raw(run.rows.iter().map(|(row, &count)| RawDecision::new(run, row, count)), format, out);
    }
    let mut page = Page::or_else(sheet(run), NONE);
    page.text(
        phrases::cut(listing.total, run.rows.len(), "decision")
            .into_iter()
            .chain(phrases::hidden(listing.hidden, None)),
    );
    page.write(format, out)
}

/// The listing holds sites. Programs get the decision that stands at each.
pub(crate) fn write_near_misses(listing: &Listing, format: Format, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct RawMiss<'r> {
        #[serde(flatten)]
        decision: RawDecision<'r>,
        whole_cost: Option<f64>,
    }

    let run = &listing.run;
    if format == Format::Json {
        let whole_cost = |site| Miss::of(run, site).filter(|miss| !miss.is_lower_bound).map(|miss| miss.cost);
        let raw =
            |site| Some(RawMiss { decision: RawDecision::of_site(run, site)?, whole_cost: whole_cost(site) });
        return json::lines(run.sites.iter().filter_map(raw), out);
    } else if !format.is_for_people() {
        return raw(run.sites.iter().filter_map(|site| RawDecision::of_site(run, site)), format, out);
    }
    let misses: Vec<_> = run.sites.iter().filter_map(|site| Some((site, Miss::of(run, site)?))).collect();
    let mut sheet = Sheet::new(["over by", "cost", "limit", "time", "hotness", "call", "place"]);
    for (site, miss) in &misses {
        sheet.push([
            Cell::number(miss.excess().is_finite().then(|| format!("{:.0}%", 100.0 * miss.excess()))),
            Cell::number(Some(format!("{}{}", if miss.is_lower_bound { ">=" } else { "" }, miss.cost))),
            Cell::number(Some(miss.limit)),
            Cell::number(site.share.map(phrases::share)),
            Cell::number(site.hotness.map(grouped)),
            Cell::code(phrases::subject(run, &site.key)),
            Cell::code(phrases::place(run, site.key.at)),
        ]);
    }
    let mut page = Page::or_else(sheet.without_empty_columns(), NONE);
    let note = misses.iter().any(|(_, miss)| miss.is_lower_bound).then(|| LOWER_BOUND.to_owned());
    page.text(
        [note, phrases::cut(listing.total, misses.len(), "decision"), phrases::hidden(listing.hidden, None)]
            .into_iter()
            .flatten(),
    );
    page.write(format, out)
}

fn sheet(run: &Run) -> Sheet {
    let has_repeats = run.rows.values().any(|&count| count > 1);
    let has_origins = run.origins.iter().any(|origin| origin.label() != run.origins[0].label());
    let mut sheet =
        Sheet::new(["place", "origin", "function", "callee", "pass", "kind", "count", "hotness", "message"]);
    for (row, count) in &run.rows {
        let kind = &run[row.kind];
        sheet.push([
            Cell::code(phrases::place(run, row.at)),
            Cell::plain(if has_origins { run.origin_of(row.kind).label() } else { String::new() }),
            Cell::code(symbol::short(&run.strings[row.function])),
            Cell::code(symbol::short(&run.strings[row.callee])),
            Cell::plain(&kind.pass),
            Cell::of_outcome(Some(kind.outcome), kind.full_name()),
            Cell::number(has_repeats.then(|| grouped(count))),
            Cell::number(row.hotness.map(grouped)),
            Cell::plain(phrases::message(run, row)),
        ]);
    }
    sheet.without_empty_columns()
}

fn raw<'r>(
    all: impl Iterator<Item = RawDecision<'r>>,
    format: Format,
    out: &mut dyn Write,
) -> io::Result<()> {
    if format == Format::Json {
        return json::lines(all, out);
    }
    let header = "origin unit pass kind detail outcome category function callee file line column count hotness message args";
    let mut sheet = Sheet::new(header.split(' '));
    for d in all {
        let names = [&*d.origin, d.unit, d.pass, d.kind, d.detail.unwrap_or_default(), d.outcome, d.category];
        let site = [d.function, d.callee, d.file].map(Option::unwrap_or_default);
        let numbers =
            [d.line.map(u64::from), d.column.map(u64::from), Some(d.count), d.hotness].map(Cell::number);
        let args = if d.args.1 == Args::default() { String::new() } else { serde_json::to_string(&d.args)? };
        let texts = [d.message.unwrap_or_default(), &args].map(Cell::plain);
        sheet.push(names.into_iter().chain(site).map(Cell::plain).chain(numbers).chain(texts));
    }
    Page::of(sheet).write(format, out)
}

impl<'r> RawDecision<'r> {
    pub(super) fn new(run: &'r Run, row: &Row, count: u64) -> Self {
        let kind = &run[row.kind];
        Self {
            origin: run.origin_of(row.kind).label(),
            unit: &run[row.unit].name,
            pass: &kind.pass,
            kind: &kind.name,
            detail: kind.detail.as_deref(),
            outcome: kind.outcome.into(),
            category: kind.category_name(),
            function: run.strings.get(row.function),
            callee: run.strings.get(row.callee),
            file: run.strings.get(row.at.file),
            line: Some(row.at.line).filter(|&line| line != 0),
            column: Some(row.at.column).filter(|&column| column != 0),
            count,
            hotness: row.hotness,
            message: run.strings.get(row.message),
            args: Json(&run.strings, row.args),
            chain: Json(&run.strings, row.chain),
        }
    }

    /// The one that stands, if the site has its history.
    pub(super) fn of_site(run: &'r Run, site: &Site) -> Option<Self> {
        run.verdict(site).map(|(row, count)| Self::new(run, row, *count))
    }
}
