//! The functions of the machine code, with their measures and the calls that they still make.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::page::{Cell, Page, Sheet};
use super::{Output, csv, json, phrases};
use crate::data::measure::{
    BOUNDS_CHECKS, Basis, DATA_BYTES, INDIRECT_CALLS, INDIRECT_JUMPS, INSTRUCTIONS, Measure, STACK,
};
use crate::model::{Function, Listing};
use crate::names::symbol;

impl Output for Listing<Function> {
    fn page(&self) -> Page {
        let counts = [BOUNDS_CHECKS, "spills", INDIRECT_JUMPS, INDIRECT_CALLS];
        let first = ["time", "bytes", "instructions", "stack", "calls", "inlined"];
        let subject = if is_data(self) { "data" } else { "function" };
        let titles =
            [subject].into_iter().chain(first).chain(counts).chain(own_measures(self)).chain(["place"]);
        let mut sheet = Sheet::new(
            titles.map(|title| if title.contains('.') { title.to_owned() } else { title.replace('-', " ") }),
        );
        let own = own_measures(self);
        let unless_zero = |count: u64| Cell::number((count > 0).then(|| phrases::grouped(count)));
        for Function { code, unit } in &self.entries {
            let start = [
                Cell::code(symbol::short(&code.symbol)),
                Cell::number(code.share.filter(|_| code.is_code()).map(phrases::share)),
                Cell::number((code.basis != Basis::Own).then(|| phrases::grouped(code.bytes))),
                Cell::number(code.measure(INSTRUCTIONS).map(phrases::grouped)),
                Cell::number(code.measure(STACK).map(phrases::grouped)),
                unless_zero(code.body.calls.len() as u64),
                unless_zero(code.body.inlined.len() as u64),
            ];
            let place = Cell::code(if code.is_code() { phrases::line(&code.at) } else { unit.name.clone() });
            sheet.push(
                start
                    .into_iter()
                    .chain(counts.map(|name| unless_zero(code.measure(name).unwrap_or(0))))
                    .chain(own.iter().map(|name| Cell::number(code.measure(name).map(phrases::grouped))))
                    .chain([place]),
            );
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
        let own = own_measures(self);
        let rows = self.entries.iter().map(|function @ Function { code, .. }| Flat {
            function,
            measures: Measure::all_of(Basis::Code)
                .map(|it| it.name)
                .chain(own.clone())
                .map(|name| (name, None))
                .chain(code.all_measures())
                .collect(),
            calls: code.body.calls.len(),
            inlined: code.body.inlined.len(),
        });
        if is_data(self) {
            return csv::fields(["unit", "symbol", DATA_BYTES, "programs", "fate"], rows);
        }
        let mut measures: Vec<_> = Measure::all_of(Basis::Code).map(|it| it.name).collect();
        // Programs may read the columns of earlier releases by their positions.
        let later = measures.split_off(3);
        let names = ["unit", "function", "file", "line"]
            .into_iter()
            .chain(measures)
            .chain(["calls", "inlined", "share"]);
        csv::fields(names.chain(later).chain(["programs", "fate"]).chain(own.clone()), rows)
    }
}

fn is_data(listing: &Listing<Function>) -> bool {
    listing.entries.first().is_some_and(|first| first.code.basis == Basis::Data)
}

/// The names of an embedder's measures.
fn own_measures(listing: &Listing<Function>) -> std::collections::BTreeSet<&'static str> {
    let own = listing.entries.iter().filter(|it| it.code.basis == Basis::Own);
    own.flat_map(|it| it.code.measures.iter().map(|measure| measure.0)).collect()
}
