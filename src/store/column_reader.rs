//! Parquet to columns, which are found by name.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use bytes::Bytes;
use parquet::data_type::{BoolType, ByteArrayType, DataType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use rustc_hash::FxHashMap;

use crate::data::{Place, Strings, Sym};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// One row group. Each method gives one value for each of its rows.
pub(super) struct RowGroup<'g>(&'g dyn RowGroupReader);

pub(super) fn each_row_group(bytes: Bytes, mut read: impl FnMut(&RowGroup) -> Result<()>) -> Result<()> {
    let file = guarded(|| SerializedFileReader::new(bytes))?;
    (0..file.num_row_groups()).try_for_each(|index| read(&RowGroup(&*guarded(|| file.get_row_group(index))?)))
}

impl RowGroup<'_> {
    pub(super) fn has(&self, name: &str) -> bool {
        self.position(name).is_some()
    }

    pub(super) fn len(&self) -> Result<usize> {
        Ok(usize::try_from(self.0.metadata().num_rows())?)
    }

    /// Null is the default. `parse` is called once for each entry of a dictionary.
    pub(super) fn parsed<V: Clone + Default>(
        &self,
        name: &str,
        mut parse: impl FnMut(&str) -> Result<V>,
    ) -> Result<Vec<V>> {
        let (levels, texts) = self.column::<ByteArrayType>(name)?;
        // Roles that share an entry share its address.
        let (mut known, mut previous) = (FxHashMap::default(), None);
        let mut values = Vec::with_capacity(texts.len());
        for text in &texts {
            let address = (text.data().as_ptr(), text.len());
            let value: V =
                match (values.last().filter(|_| previous == Some(address))).or_else(|| known.get(&address)) {
                    Some(value) => V::clone(value),
                    None => known.entry(address).insert_entry(parse(text.as_utf8()?)?).get().clone(),
                };
            values.push(value);
            previous = Some(address);
        }
        Ok(spread(&levels, values, |value| value))
    }

    /// For text that never repeats.
    pub(super) fn unique<V: Default>(&self, name: &str, parse: impl Fn(&str) -> Result<V>) -> Result<Vec<V>> {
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

    fn position(&self, name: &str) -> Option<usize> {
        self.0.metadata().columns().iter().position(|column| column.column_descr().name() == name)
    }

    /// For each row whether it has a value, and those values.
    fn column<T: DataType>(&self, name: &str) -> Result<(Vec<i16>, Vec<T::T>)> {
        let missing = || fault(format_args!("no column `{name}` of the right type and length"));
        let reader = guarded(|| self.0.get_column_reader(self.position(name).ok_or_else(missing)?))?;
        let (rows, mut levels, mut values) = (self.len()?, Vec::new(), Vec::new());
        let mut reader = T::get_column_reader(reader).ok_or_else(missing)?;
        if guarded(|| reader.read_records(rows, Some(&mut levels), None, &mut values))?.0 != rows {
            return Err(missing());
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
