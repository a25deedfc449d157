//! The functions of the machine code, with their measures and the calls that they still make.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::format::Format;
use super::page::{Cell, Page, Sheet};
use super::{json, phrases};
use crate::data::{Function, Run};
use crate::names::symbol;
use crate::query::decisions::Listing;
use crate::query::measure;

#[derive(Serialize)]
struct RawFunction<'r> {
    function: &'r str,
    measures: BTreeMap<&'static str, Option<u64>>,
    calls: BTreeMap<&'r str, usize>,
    indirect_calls: usize,
    inlined_calls: usize,
    share: Option<f32>,
    file: Option<&'r str>,
    line: Option<u32>,
    unit: &'r str,
}

pub(crate) fn write(listing: &Listing, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let (run, functions) = (&listing.run, &listing.run.functions);
    match format {
        Format::Json => json::lines(functions.iter().map(|function| RawFunction::new(run, function)), out),
        Format::Csv => Page::of(raw_sheet(run)).write(format, out),
        _ => {
            let mut page = Page::or_else(sheet(functions), "no function matches");
            page.text(phrases::cut(listing.total, functions.len(), "function"));
            page.write(format, out)
        }
    }
}

fn sheet(functions: &[Function]) -> Sheet {
    let mut sheet =
        Sheet::new(["function", "time", "bytes", "stack", "calls", "inlined", "bounds checks", "place"]);
    let unless_zero = |count: usize| Cell::number((count > 0).then(|| phrases::grouped(count)));
    for function in functions {
        sheet.push([
            Cell::code(symbol::short(&function.symbol)),
            Cell::number(function.share.map(phrases::share)),
            Cell::number(Some(phrases::grouped(function.bytes))),
            Cell::number(function.stack.map(phrases::grouped)),
            unless_zero(function.body.calls.len()),
            unless_zero(function.body.inlined.len()),
            unless_zero(function.bounds_checks().count()),
            Cell::code(phrases::position(&function.at.file, function.at.line, 0)),
        ]);
    }
    sheet.without_empty_columns()
}

fn raw_sheet(run: &Run) -> Sheet {
    let mut sheet =
        Sheet::new("unit function file line bytes stack bounds-checks calls inlined share".split(' '));
    for function in &run.functions {
        let names = [&run[function.unit].name, &*function.symbol, &function.at.file].map(Cell::plain);
        let line = Cell::number(Some(function.at.line).filter(|&line| line != 0));
        let measures = measure::of_function(function).map(|(_, value)| Cell::number(value));
        let calls =
            [function.body.calls.len(), function.body.inlined.len()].map(|count| Cell::number(Some(count)));
        sheet.push(
            names
                .into_iter()
                .chain([line])
                .chain(measures)
                .chain(calls)
                .chain([Cell::number(function.share.map(|share| share.part))]),
        );
    }
    sheet
}

impl<'r> RawFunction<'r> {
    fn new(run: &'r Run, function: &'r Function) -> Self {
        let mut calls = BTreeMap::new();
        function
            .body
            .calls
            .iter()
            .filter_map(|call| call.callee.as_deref())
            .for_each(|callee| *calls.entry(callee).or_default() += 1);
        Self {
            function: &function.symbol,
            measures: measure::of_function(function).into(),
            indirect_calls: function.body.calls.len() - calls.values().sum::<usize>(),
            calls,
            inlined_calls: function.body.inlined.len(),
            share: function.share.map(|share| share.part),
            file: Some(&*function.at.file).filter(|file| !file.is_empty()),
            line: Some(function.at.line).filter(|&line| line != 0),
            unit: &run[function.unit].name,
        }
    }
}
