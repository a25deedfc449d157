//! Parquet to columns, which are found by name.

use std::cell::Cell;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use bytes::Bytes;
use parquet::column::reader::ColumnReaderImpl;
use parquet::data_type::{BoolType, ByteArrayType, DataType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};

use super::dictionary::Dictionary;
use crate::data::{Place, Strings, Sym};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// Some rows of one row group. Each method gives one value for each of them.
pub(super) struct RowGroup<'g>(&'g dyn RowGroupReader, Range<usize>);

pub(super) fn each_row_group(bytes: Bytes, mut read: impl FnMut(&RowGroup) -> Result<()>) -> Result<()> {
    let file = guarded(|| SerializedFileReader::new(bytes))?;
    (0..file.num_row_groups()).try_for_each(|index| {
        let group = guarded(|| file.get_row_group(index))?;
        read(&RowGroup(&*group, 0..usize::try_from(group.metadata().num_rows())?))
    })
}

impl RowGroup<'_> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.position(name).is_ok()
    }

    /// From the first of its rows that is wanted to the last.
    pub(super) fn narrowed(&self, is_wanted: &[bool]) -> Option<Self> {
        let (first, last) = (is_wanted.iter().position(|&it| it)?, is_wanted.iter().rposition(|&it| it)?);
        Some(Self(self.0, self.1.start + first..self.1.start + last + 1))
    }

    /// Null is the default. `parse` is called once for each entry of a dictionary.
    pub(super) fn parsed<V: Clone + Default>(
        &self,
        name: &str,
        mut parse: impl FnMut(&str) -> Result<V>,
    ) -> Result<Vec<V>> {
        let Some(Dictionary { text, entries, indices }) =
            guarded(|| Dictionary::of(self.0, self.position(name)?))?
        else {
            return self.unique(name, parse);
        };
        let ((levels, indices), mut known) = (self.read(name, indices)?, vec![None; entries.len()]);
        for index in indices.iter().map(|&index| index as usize) {
            if known[index].is_none() {
                known[index] = Some(parse(std::str::from_utf8(&text[entries[index].clone()])?)?);
            }
        }
        Ok(spread(&levels, indices, |index| known[index as usize].clone().unwrap_or_default()))
    }

    /// For text that never repeats.
    pub(super) fn unique<V: Default>(
        &self,
        name: &str,
        mut parse: impl FnMut(&str) -> Result<V>,
    ) -> Result<Vec<V>> {
        let (levels, texts) = self.column::<ByteArrayType>(name)?;
        let values = texts.iter().map(|text| parse(text.as_utf8()?)).collect::<Result<_>>()?;
        Ok(spread(&levels, values, |value| value))
    }

    pub(super) fn syms(&self, name: &str, strings: &mut Strings) -> Result<Vec<Sym>> {
        self.parsed(name, |text| Ok(strings.intern(text)))
    }

    pub(super) fn unsigned(&self, name: &str) -> Result<Vec<Option<u64>>> {
        let (levels, numbers) = self.column::<Int64Type>(name)?;
        Ok(spread(&levels, numbers, |number| Some(number.cast_unsigned())))
    }

    /// Null is 0.
    pub(super) fn positions(&self, name: &str) -> Result<Vec<u32>> {
        let (levels, numbers) = self.column::<Int64Type>(name)?;
        let numbers = numbers.into_iter().map(u32::try_from).collect::<Result<_, _>>()?;
        Ok(spread(&levels, numbers, |number| number))
    }

    pub(super) fn flags(&self, name: &str) -> Result<Vec<Option<bool>>> {
        let (levels, flags) = self.column::<BoolType>(name)?;
        Ok(spread(&levels, flags, Some))
    }

    pub(super) fn places(&self, prefix: &str, strings: &mut Strings) -> Result<Vec<Place>> {
        let files = self.syms(&format!("{prefix}file"), strings)?;
        let numbers = self
            .positions(&format!("{prefix}line"))?
            .into_iter()
            .zip(self.positions(&format!("{prefix}column"))?);
        Ok(files
            .into_iter()
            .zip(numbers)
            .map(|(file, (line, column))| Place { file, line, column })
            .collect())
    }

    fn position(&self, name: &str) -> Result<usize> {
        self.0
            .metadata()
            .columns()
            .iter()
            .position(|column| column.column_descr().name() == name)
            .ok_or_else(|| missing(name))
    }

    fn column<T: DataType>(&self, name: &str) -> Result<(Vec<i16>, Vec<T::T>)> {
        let reader = guarded(|| self.0.get_column_reader(self.position(name)?))?;
        self.read(name, T::get_column_reader(reader).ok_or_else(|| missing(name))?)
    }

    /// For each row whether it has a value, and those values.
    fn read<T: DataType>(
        &self,
        name: &str,
        mut reader: ColumnReaderImpl<T>,
    ) -> Result<(Vec<i16>, Vec<T::T>)> {
        let (rows, mut levels, mut values) = (self.1.len(), Vec::new(), Vec::new());
        guarded(|| reader.skip_records(self.1.start))?;
        if guarded(|| reader.read_records(rows, Some(&mut levels), None, &mut values))?.0 != rows {
            return Err(missing(name));
        }
        // A required column has no levels.
        levels.resize(rows, 1);
        Ok((levels, values))
    }
}

fn spread<T, V: Default>(levels: &[i16], values: Vec<T>, present: impl Fn(T) -> V) -> Vec<V> {
    let mut values = values.into_iter().map(present);
    levels
        .iter()
        .map(|&level| if level == 0 { V::default() } else { values.next().unwrap_or_default() })
        .collect()
}

fn missing(column: &str) -> ParquetError {
    fault(format_args!("no column `{column}` of the right type and length"))
}

pub(super) fn fault(what: impl std::fmt::Display) -> ParquetError {
    ParquetError::General(format!("this part has {what}"))
}

/// The `parquet` crate panics on some malformed pages. The checksum keeps accidents from it, and this turns the
/// rest into errors.
fn guarded<T>(decode: impl FnOnce() -> Result<T>) -> Result<T> {
    IS_DECODING.set(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    IS_DECODING.set(false);
    result.unwrap_or_else(|_| Err(ParquetError::General("this part is malformed".to_owned())))
}

/// Whether a panic on this thread will be reported as a malformed part, so that a hook need not print it.
pub(crate) fn is_decoding() -> bool {
    IS_DECODING.get()
}
