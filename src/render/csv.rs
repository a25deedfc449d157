//! CSV, whose columns are fields of the JSON. Text that a spreadsheet would run as a formula gets a leading apostrophe.

use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde_json::value::RawValue;

use super::page::{Cell, Sheet, Style};

/// A row for each value, with the fields of these names. Of two fields with one name, the later counts.
pub(super) fn fields<T: Serialize>(
    names: impl IntoIterator<Item = impl ToString>,
    values: impl IntoIterator<Item = T>,
) -> io::Result<Sheet> {
    let mut sheet = Sheet::new(names);
    for value in values {
        let json = serde_json::to_string(&value)?;
        let fields: FxHashMap<&str, &RawValue> = serde_json::from_str(&json)?;
        let row = sheet.header.iter().map(|name| cell(fields[&**name].get())).collect();
        sheet.rows.push(row);
    }
    Ok(sheet)
}

/// A list of words is written with spaces, and any other list as JSON.
fn cell(json: &str) -> Cell {
    match json.as_bytes()[0] {
        b'n' => Cell::default(),
        b'"' => Cell::plain(serde_json::from_str::<String>(json).unwrap_or_default()),
        b'[' => Cell::plain(
            serde_json::from_str::<Vec<String>>(json).map_or(json.to_owned(), |words| words.join(" ")),
        ),
        _ => Cell::number(Some(json)),
    }
}

pub(super) fn write(sheet: &Sheet, out: &mut dyn Write) -> io::Result<()> {
    let header: Vec<_> = sheet.header.iter().map(Cell::plain).collect();
    let mut csv = csv::Writer::from_writer(out);
    for row in [&header].into_iter().chain(&sheet.rows) {
        csv.write_record(row.iter().map(field)).map_err(|error| match error.into_kind() {
            // A closed pipe must stay recognisable.
            csv::ErrorKind::Io(error) => error,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    csv.flush()
}

fn field(cell: &Cell) -> String {
    let text = cell.text.split('\n').map(super::printable::printable).collect::<Vec<_>>().join("\n");
    let is_formula = cell.style != Style::Number && text.trim_start().starts_with(['=', '+', '-', '@']);
    if is_formula { format!("'{text}") } else { text }
}
