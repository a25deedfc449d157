//! The table of functions in the machine code.

use parquet::errors::Result;

use super::body::Packed;
use super::column_reader::{RowGroup, fault};
use super::column_writer::Columns;
use super::decisions::json;
use super::kind_columns::Names;
use crate::data::function::Text;
use crate::data::{Batch, Function, Place};
use crate::names::symbol;

pub(super) fn encode(run: &Batch) -> Result<Vec<u8>> {
    let mut columns = Columns::<Function>::new();
    columns.unit_with_origin(run, |function| function.unit);
    columns.text("function", |function| Some(function.symbol.to_string()));
    columns.text("function_name", |function| Some(symbol::bare(&function.symbol)));
    columns.text("file", |function| Some(function.at.file.to_string()).filter(|file| !file.is_empty()));
    columns.position("line", |function| function.at.line);
    columns.number("bytes", |function| Some(function.bytes.cast_signed()));
    columns.number("stack", |function| function.stack.map(u64::cast_signed));
    columns.text("body", |function| json(true, Packed::new(&function.body)));
    columns.encode(&run.functions)
}

pub(super) fn decode(group: &RowGroup, names: &Names, run: &mut Batch) -> Result<()> {
    let units = names.units_by_name(group)?;
    let texts = |name| group.parsed(name, |text| Ok(Text::from(text)));
    let (symbols, files, lines) = (texts("function")?, texts("file")?, group.positions("line")?);
    let (bytes, stack) = (group.unsigned("bytes")?, group.unsigned("stack")?);
    let bodies = group.unique("body", |json| {
        let packed: Packed = serde_json::from_str(json).map_err(fault)?;
        packed.unpack().ok_or_else(|| fault("a function's body refers to an entry that it does not have"))
    })?;
    run.functions.extend(bodies.into_iter().enumerate().map(|(n, body)| Function {
        unit: units[n],
        symbol: symbols[n].clone(),
        at: Place { file: files[n].clone(), line: lines[n], column: 0 },
        bytes: bytes[n].unwrap_or(0),
        stack: stack[n],
        body,
        share: None,
    }));
    Ok(())
}
