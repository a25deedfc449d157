//! Columns to Parquet. A table is a list of named columns, each a function of a row.

use std::hash::Hash;
use std::sync::Arc;

use parquet::errors::Result;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use rustc_hash::FxHashMap;

use super::pages::{Chunk, Encoder, GROUP_ROWS, pack, with_length};
use crate::data::{Arg, Args, Json, Place, Strings, Sym};

type Fill<'t, R> = Box<dyn FnMut(&[R], &mut Chunk) + 't>;

pub(super) struct Columns<'t, R> {
    schema: String,
    fills: Vec<Fill<'t, R>>,
}

impl<'t, R: 't> Columns<'t, R> {
    pub(super) fn new() -> Self {
        Self { schema: String::new(), fills: Vec::new() }
    }

    /// Text that seldom repeats. `None` is null.
    pub(super) fn text(&mut self, name: &str, mut value: impl FnMut(&R) -> Option<String> + 't) {
        self.add(&text_type(name), move |rows, chunk| {
            for value in rows.iter().map(&mut value) {
                chunk.levels.push(put_text(value.as_deref(), &mut chunk.values).into());
            }
        });
    }

    /// Text that many rows share. `spell` is called once for each handle in a row group.
    pub(super) fn shared<H: Copy + Eq + Hash + 't>(
        &mut self,
        name: &str,
        handle: impl Fn(&R) -> H + 't,
        spell: impl Fn(H) -> Option<String> + 't,
    ) {
        self.dictionary(&text_type(name), handle, move |handle, to| put_text(spell(handle).as_deref(), to));
    }

    /// As JSON. Lists repeat less often than the arguments in them, so each of those is spelt once.
    pub(super) fn args(&mut self, name: &str, strings: &'t Strings, args: impl Fn(&R) -> Args + 't) {
        let (mut spelt, mut text) = (FxHashMap::default(), Vec::new());
        let mut write = move |args: &[Arg], to: &mut Vec<u8>| {
            for (index, &arg) in args.iter().enumerate() {
                let range = spelt.entry(arg).or_insert_with(|| {
                    let start = text.len();
                    serde_json::to_writer(&mut text, &Json(strings, arg)).expect("strings always serialise");
                    start..text.len()
                });
                to.push(if index == 0 { b'[' } else { b',' });
                to.extend_from_slice(&text[range.clone()]);
            }
            to.push(b']');
        };
        self.dictionary(&text_type(name), args, move |args, to| {
            (args != Args::default()).then(|| with_length(to, |to| write(&strings[args], to))).is_some()
        });
    }

    pub(super) fn sym(&mut self, name: &str, strings: &'t Strings, sym: impl Fn(&R) -> Sym + 't) {
        self.dictionary(&text_type(name), sym, |sym, to| put_text(strings.get(sym), to));
    }

    pub(super) fn number(&mut self, name: &str, value: impl Fn(&R) -> Option<i64> + 't) {
        self.dictionary(&format!("int64 {name}"), value, put_number);
    }

    pub(super) fn unsigned(&mut self, name: &str, value: impl Fn(&R) -> Option<u64> + 't) {
        let signed = move |row: &R| value(row).map(u64::cast_signed);
        self.dictionary(&format!("int64 {name} (INTEGER(64, false))"), signed, put_number);
    }

    /// A number that never repeats.
    pub(super) fn hash(&mut self, name: &str, value: impl Fn(&R) -> u64 + 't) {
        self.add(&format!("int64 {name}"), move |rows, chunk| {
            chunk.levels.resize(rows.len(), 1);
            chunk.values.extend(rows.iter().flat_map(|row| value(row).to_le_bytes()));
        });
    }

    /// A line, a column or the like, where 0 is null.
    pub(super) fn position(&mut self, name: &str, value: impl Fn(&R) -> u32 + 't) {
        let put = |known: u32, to: &mut _| put_number((known != 0).then_some(known.into()), to);
        self.dictionary(&format!("int64 {name}"), value, put);
    }

    pub(super) fn flag(&mut self, name: &str, value: impl Fn(&R) -> Option<bool> + 't) {
        self.add(&format!("boolean {name}"), move |rows, chunk| {
            let flags = rows.iter().map(&value).inspect(|flag| chunk.levels.push(flag.is_some().into()));
            pack(&flags.flatten().map(u16::from).collect::<Vec<_>>(), 1, &mut chunk.values);
        });
    }

    /// `PREFIXfile`, `PREFIXline` and `PREFIXcolumn`.
    pub(super) fn place(
        &mut self,
        prefix: &str,
        strings: &'t Strings,
        place: impl Fn(&R) -> Place + Copy + 't,
    ) {
        self.sym(&format!("{prefix}file"), strings, move |row| place(row).file);
        self.position(&format!("{prefix}line"), move |row| place(row).line);
        self.position(&format!("{prefix}column"), move |row| place(row).column);
    }

    pub(super) fn encode(self, rows: &[R]) -> Result<Vec<u8>> {
        self.encode_groups([rows])
    }

    /// Each of `groups` starts a row group.
    pub(super) fn encode_groups<'r>(mut self, groups: impl IntoIterator<Item = &'r [R]>) -> Result<Vec<u8>>
    where
        R: 'r,
    {
        let schema = Arc::new(parse_message_type(&format!("message row {{ {} }}", self.schema))?);
        let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::default())?;
        let (columns, mut encoder) = (file.schema_descr().columns().to_vec(), Encoder::new()?);
        for rows in groups.into_iter().flat_map(|rows| rows.chunks(GROUP_ROWS)) {
            let mut group = file.next_row_group()?;
            for (fill, column) in self.fills.iter_mut().zip(&columns) {
                fill(rows, &mut encoder.chunk);
                encoder.append(column.clone(), &mut group)?;
            }
            group.close()?;
        }
        file.into_inner()
    }

    /// `put` appends a handle's value, and tells whether it has one.
    fn dictionary<H: Copy + Eq + Hash + 't>(
        &mut self,
        declaration: &str,
        handle: impl Fn(&R) -> H + 't,
        mut put: impl FnMut(H, &mut Vec<u8>) -> bool + 't,
    ) {
        self.add(declaration, move |rows, chunk| {
            let mut known = FxHashMap::default();
            // Most columns have long runs of one value.
            for run in rows.chunk_by(|a, b| handle(a) == handle(b)) {
                let index = *known.entry(handle(&run[0])).or_insert_with_key(|&handle| {
                    let index = put(handle, &mut chunk.values).then_some(chunk.entries as u16);
                    chunk.entries += u32::from(index.is_some());
                    index
                });
                chunk.levels.extend(run.iter().map(|_| u16::from(index.is_some())));
                index.inspect(|&index| chunk.indices.extend(run.iter().map(|_| index)));
            }
        });
    }

    fn add(&mut self, declaration: &str, fill: impl FnMut(&[R], &mut Chunk) + 't) {
        self.schema += &format!("optional {declaration};");
        self.fills.push(Box::new(fill));
    }
}

pub(super) fn json(is_there: bool, value: impl serde::Serialize) -> Option<String> {
    is_there.then(|| serde_json::to_string(&value).expect("lists of strings always serialise"))
}

fn text_type(name: &str) -> String {
    format!("binary {name} (STRING)")
}

fn put_text(text: Option<&str>, to: &mut Vec<u8>) -> bool {
    text.map(|text| with_length(to, |to| to.extend_from_slice(text.as_bytes()))).is_some()
}

fn put_number(number: Option<i64>, to: &mut Vec<u8>) -> bool {
    number.map(|number| to.extend(number.to_le_bytes())).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::column_reader::each_row_group;

    /// The reader is the `parquet` crate's own.
    #[test]
    fn every_width_of_index_and_every_length_of_run_reads_back() {
        let numbers = [0, 1, 2, 3, 5, 17, 256, 257, 1 << 16]
            .into_iter()
            .flat_map(|distinct| [(distinct, 1), (distinct, 37)]);
        let small = numbers.map(|(distinct, run)| (distinct, run, 1003));
        for (distinct, run, count) in small.chain([(u64::MAX, 1, GROUP_ROWS as u64 + 9)]) {
            let value =
                |row: u64| (row / run).checked_rem(distinct).filter(|_| count > 1003 || row % 101 > 2);
            let rows: Vec<_> = (0..count).map(value).collect();
            let mut columns = Columns::<Option<u64>>::new();
            columns.unsigned("number", |row| *row);
            columns.flag("flag", |row| row.map(|number| number % 3 == 0));
            columns.text("text", |row| row.map(|number| number.to_string()));
            let mut read = Vec::new();
            each_row_group(columns.encode(&rows).unwrap().into(), |group| {
                let texts = group.unique("text", |text| Ok(text.parse::<u64>().ok()))?;
                read.extend(group.unsigned("number")?.into_iter().zip(group.flags("flag")?).zip(texts));
                Ok(())
            })
            .unwrap();
            let written = rows.iter().map(|&row| ((row, row.map(|number| number % 3 == 0)), row));
            assert!(read.into_iter().eq(written), "{distinct} values in runs of {run}");
        }
    }
}
