//! Rows to Parquet. A part names everything in full, so that SQL engines need no other file.

use std::sync::Arc;

use parquet::basic::{Compression, ZstdLevel};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use crate::run::{Class, Row, Run, Sym};

/// Format 1's columns. `write_group` fills them in this order.
const SCHEMA: &str = "message decision {
    required binary origin (STRING);
    required binary family (STRING);
    required binary pass (STRING);
    required binary topic (STRING);
    required binary kind (STRING);
    optional binary detail (STRING);
    required binary outcome (STRING);
    required binary category (STRING);
    required binary role (STRING);
    required binary unit (STRING);
    required boolean link_time;
    optional binary function (STRING);
    optional binary callee (STRING);
    optional binary file (STRING);
    optional binary site_file (STRING);
    optional binary region (STRING);
    optional binary chain (STRING);
    optional binary message (STRING);
    optional binary args (STRING);
    optional int64 line;
    optional int64 column;
    optional int64 site_line;
    optional int64 site_column;
    optional int64 hotness (INTEGER(64, false));
    required int64 count;
}";

const GROUP_ROWS: usize = 1 << 16;
/// Values are handed to the encoder this many at a time, which keeps them in the cache.
const BATCH_ROWS: usize = 1 << 12;

type OfClass<'r> = &'r dyn Fn(&Class) -> Option<String>;
type Counted<'r> = (&'r Row, &'r u64);

pub(super) fn encode(run: &Run, rows: &[Counted]) -> Result<Vec<u8>> {
    let mut properties = WriterProperties::builder()
        .set_compression(Compression::ZSTD(ZstdLevel::try_new(1)?))
        .set_statistics_enabled(EnabledStatistics::None);
    // These rarely repeat whole, and compress better than a dictionary holds them.
    for column in ["message", "args"] {
        properties = properties.set_column_dictionary_enabled(column.into(), false);
    }
    let schema = Arc::new(parse_message_type(SCHEMA)?);
    let mut file = SerializedFileWriter::new(Vec::new(), schema, Arc::new(properties.build()))?;
    let mut texts = vec![None; run.strings.len()];
    for rows in rows.chunks(GROUP_ROWS) {
        let mut group = Group { writer: file.next_row_group()?, rows };
        write_group(run, &mut group, &mut texts)?;
        group.writer.close()?;
    }
    file.into_inner()
}

fn write_group(run: &Run, group: &mut Group, texts: &mut [Option<ByteArray>]) -> Result<()> {
    let of_class: [OfClass; 9] = [
        &|class| Some(run[class.origin].to_string()),
        &|class| Some(run[class.origin].family.to_string()),
        &|class| Some(class.pass.clone()),
        &|class| Some(class.topic.clone()),
        &|class| Some(class.kind.clone()),
        &|class| class.detail.clone(),
        &|class| Some(class.outcome.to_string()),
        &|class| Some(class.category.to_string()),
        &|class| Some(class.role.to_string()),
    ];
    for text in of_class {
        let values: Vec<_> =
            run.counters.keys().map(|class| text(class).map(|t| t.into_bytes().into())).collect();
        group.column::<ByteArrayType>(|(row, _)| Option::clone(&values[row.class.index()]))?;
    }
    let units: Vec<ByteArray> = run.units.iter().map(|(_, unit)| unit.name.as_str().into()).collect();
    group.column::<ByteArrayType>(|(row, _)| Some(units[row.unit.index()].clone()))?;
    group.column::<BoolType>(|(row, _)| Some(run[row.unit].link_time))?;

    let syms: [fn(&Row) -> Sym; 8] = [
        |row| row.function,
        |row| row.callee,
        |row| row.at.file,
        |row| row.site.file,
        |row| row.region,
        |row| row.chain,
        |row| row.message,
        |row| row.args,
    ];
    for sym in syms {
        group.column::<ByteArrayType>(|(row, _)| {
            let text = run.strings.get(sym(row))?;
            Some(texts[sym(row).index()].get_or_insert_with(|| text.into()).clone())
        })?;
    }
    let numbers: [fn(&Row) -> u32; 4] =
        [|row| row.at.line, |row| row.at.column, |row| row.site.line, |row| row.site.column];
    for number in numbers {
        group.column::<Int64Type>(|(row, _)| Some(number(row).into()).filter(|&known| known != 0))?;
    }
    group.column::<Int64Type>(|(row, _)| row.hotness.map(u64::cast_signed))?;
    group.column::<Int64Type>(|(_, count)| Some(count.cast_signed()))
}

struct Group<'w, 'r> {
    writer: SerializedRowGroupWriter<'w, Vec<u8>>,
    rows: &'r [Counted<'r>],
}

impl Group<'_, '_> {
    /// Writes the next column. `None` is null.
    fn column<T: DataType>(&mut self, mut value: impl FnMut(Counted) -> Option<T::T>) -> Result<()> {
        let column = self.writer.next_column()?;
        let mut column =
            column.ok_or_else(|| ParquetError::General("more columns than the schema".into()))?;
        let (mut values, mut levels) = (Vec::new(), Vec::new());
        for batch in self.rows.chunks(BATCH_ROWS) {
            values.clear();
            levels.clear();
            for value in batch.iter().map(|&row| value(row)) {
                levels.push(i16::from(value.is_some()));
                values.extend(value);
            }
            column.typed::<T>().write_batch(&values, Some(&levels), None)?;
        }
        column.close()
    }
}
