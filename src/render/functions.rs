//! The functions of the machine code, with their measures and the calls that they still make.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::page::{Cell, Page, Sheet};
use super::{Output, csv, json, phrases};
use crate::model::{Function, Listing, measure};
use crate::names::symbol;

impl Output for Listing<Function> {
    fn page(&self) -> Page {
        let mut sheet =
            Sheet::new(["function", "time", "bytes", "stack", "calls", "inlined", "bounds checks", "place"]);
        let unless_zero = |count: usize| Cell::number((count > 0).then(|| phrases::grouped(count)));
        for Function { code, .. } in &self.entries {
            sheet.push([
                Cell::code(symbol::short(&code.symbol)),
                Cell::number(code.share.map(phrases::share)),
                Cell::number(Some(phrases::grouped(code.bytes))),
                Cell::number(code.stack.map(phrases::grouped)),
                unless_zero(code.body.calls.len()),
                unless_zero(code.body.inlined.len()),
                unless_zero(code.bounds_checks().count()),
                Cell::code(phrases::line(&code.at)),
            ]);
        }
        let mut page = Page::or_else(sheet.without_empty_columns(), "no function matches");
        page.text(phrases::omissions(self, "function"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::lines(&self.entries, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        /// A cell holds one figure.
        #[derive(Serialize)]
        struct Flat<'f> {
            #[serde(flatten)]
            function: &'f Function,
            #[serde(flatten)]
            measures: BTreeMap<&'static str, Option<u64>>,
            calls: usize,
            inlined: usize,
        }
        let rows = self.entries.iter().map(|function @ Function { code, .. }| Flat {
            function,
            measures: measure::of_function(code).collect(),
            calls: code.body.calls.len(),
            inlined: code.body.inlined.len(),
        });
        let names =
            ["unit", "function", "file", "line"].into_iter().chain(measure::of_code().map(|it| it.name));
        csv::fields(names.chain(["calls", "inlined", "share"]), rows)
    }
}
