//! The tables of the functions and of the data in the machine code.

use parquet::errors::Result;

use super::body::Packed;
use super::column_reader::{RowGroup, fault};
use super::column_writer::{Columns, json};
use super::format_2;
use super::kind_columns::Names;
use crate::data::function::{Body, Text};
use crate::data::measure::{Basis, Measure};
use crate::data::{Batch, Function, Place};
use crate::names::symbol;

pub(super) fn encode(run: &Batch, basis: Basis) -> Result<Vec<u8>> {
    let mut columns = Columns::<&Function>::new();
    columns.unit_with_origin(run, |function| function.unit);
    columns.text(symbol_column(basis), |function| Some(function.symbol.to_string()));
    columns.text(&format!("{}_name", symbol_column(basis)), |function| Some(symbol::bare(&function.symbol)));
    for measure in Measure::all_of(basis) {
        columns.number(&column(measure), |function| function.measure(measure.name).map(u64::cast_signed));
    }
    columns.flag("merged", |function| Some(function.body.is_merged));
    columns.shared("fate", |function| <&str>::from(function.fate), |fate| Some(fate.to_owned()));
    columns.text("programs", |function| json(!function.programs.is_empty(), &function.programs));
    if basis == Basis::Code {
        columns.text("file", |function| Some(function.at.file.to_string()).filter(|file| !file.is_empty()));
        columns.position("line", |function| function.at.line);
        columns.text("digest", |function| function.digest.map(|digest| format!("{digest:016x}")));
        columns.text("body", |function| json(true, Packed::new(&function.body)));
        columns.text("code", |function| Some(function.listing.to_string()).filter(|code| !code.is_empty()));
    }
    columns.encode(&Vec::from_iter(run.functions.iter().filter(|function| function.basis == basis)))
}

pub(super) fn decode(
    group: &RowGroup,
    names: &Names,
    run: &mut Batch,
    basis: Basis,
    with_listings: bool,
) -> Result<()> {
    let texts = |name| group.parsed(name, |text| Ok(Text::from(text)));
    let named = names.units_by_name(group)?.into_iter().zip(texts(symbol_column(basis))?);
    let mut all: Vec<_> = named
        .map(|(unit, symbol)| Function { unit, measures: Vec::new(), ..Function::new(basis, &symbol, 0) })
        .collect();
    for measure in Measure::all_of(basis).filter(|measure| group.has(&column(measure))) {
        fill(&mut all, group.unsigned(&column(measure))?, |it, value| {
            it.measures.extend(value.map(|value| (measure.name, value)))
        });
    }
    // Its size is the first measure of either.
    all.iter_mut().for_each(|it| it.bytes = it.measures.first().map_or(0, |size| size.1));
    if basis == Basis::Code {
        let places = texts("file")?.into_iter().zip(group.positions("line")?);
        fill(&mut all, places, |it, (file, line)| it.at = Place { file, line, column: 0 });
        fill(&mut all, group.unique("body", body)?, |it, body| it.body = body);
    }
    if format_2::is_its(group) {
        all.iter_mut().for_each(format_2::complete);
    } else {
        fill(&mut all, group.flags("merged")?, |it, is_merged| it.body.is_merged = is_merged == Some(true));
        fill(&mut all, group.parsed("fate", |fate| fate.parse().map_err(fault))?, |it, fate| it.fate = fate);
        fill(
            &mut all,
            group.parsed("programs", |json| serde_json::from_str(json).map_err(fault))?,
            |it, all| it.programs = all,
        );
    }
    if group.has("digest") {
        let digests = group.unique("digest", |hex| u64::from_str_radix(hex, 16).map(Some).map_err(fault))?;
        fill(&mut all, digests, |it, digest| it.digest = digest);
    }
    if with_listings && group.has("code") {
        fill(&mut all, texts("code")?, |it, code| it.listing = code);
    }
    run.functions.append(&mut all);
    Ok(())
}

fn fill<T>(all: &mut [Function], column: impl IntoIterator<Item = T>, set: impl Fn(&mut Function, T)) {
    all.iter_mut().zip(column).for_each(|(function, value)| set(function, value));
}

fn body(json: &str) -> Result<Body> {
    let packed: Packed = serde_json::from_str(json).map_err(fault)?;
    packed.unpack().ok_or_else(|| fault("a function's body refers to an entry that it does not have"))
}

fn symbol_column(basis: Basis) -> &'static str {
    if basis == Basis::Data { "symbol" } else { "function" }
}

fn column(measure: &Measure) -> String {
    measure.name.replace('-', "_")
}
