//! Parquet to rows. Columns are found by name, and text is decoded only for row groups that need it.

use bytes::Bytes;
use parquet::data_type::{BoolType, ByteArrayType, DataType, Int64Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use rustc_hash::FxHashMap;

use super::decoder::guarded;
use crate::run::{ClassId, Matcher, Needs, OriginId, Place, Row, Run, Strings, Sym, UnitId};

/// The columns that together name a counter.
const CLASS_COLUMNS: [&str; 7] = ["origin", "pass", "kind", "detail", "outcome", "category", "role"];

/// Adds parts' rows to the run that their manifest gave.
pub(super) struct Reader<'r> {
    run: &'r mut Run,
    needs: &'r Needs,
    matcher: Matcher<'r>,
    classes: FxHashMap<[Sym; 7], ClassId>,
    units: FxHashMap<(OriginId, Sym, bool), UnitId>,
}

impl<'r> Reader<'r> {
    pub(super) fn new(run: &'r mut Run, needs: &'r Needs) -> Self {
        let (mut classes, mut units) = (FxHashMap::default(), FxHashMap::default());
        for (index, class) in run.counters.keys().enumerate() {
            let origin = run.origins[class.origin.index()].to_string();
            let detail = class.detail.as_deref().unwrap_or_default();
            let (outcome, category, role) = (class.outcome.into(), class.category.into(), class.role.into());
            let key: [&str; 7] = [&origin, &class.pass, &class.kind, detail, outcome, category, role];
            classes.insert(key.map(|text| run.strings.intern(text)), ClassId::new(index));
        }
        for (index, (origin, unit)) in run.units.iter().enumerate() {
            units
                .entry((*origin, run.strings.intern(&unit.name), unit.link_time))
                .or_insert(UnitId::new(index));
        }
        Self { matcher: needs.only.on(run), run, needs, classes, units }
    }

    pub(super) fn read(&mut self, bytes: Bytes) -> Result<()> {
        let file = guarded(|| SerializedFileReader::new(bytes))?;
        for index in 0..file.num_row_groups() {
            let group = Group(&*guarded(|| file.get_row_group(index))?);
            let mut rows = self.sites(&group)?;
            let keep: Vec<_> = rows.iter().map(|row| self.matcher.takes(self.run, row)).collect();
            if !keep.contains(&true) {
                continue;
            }
            if self.needs.text {
                let messages = group.syms("message", &mut self.run.strings, Some(&keep))?;
                let args = group.syms("args", &mut self.run.strings, Some(&keep))?;
                for (row, text) in rows.iter_mut().zip(messages.into_iter().zip(args)) {
                    (row.message, row.args) = text;
                }
            }
            let counts = group.column::<Int64Type>("count")?;
            for ((row, count), _) in rows.into_iter().zip(counts).zip(keep).filter(|(_, keep)| *keep) {
                let count = count.and_then(|count| u64::try_from(count).ok());
                let within = |count: &u64| self.run.tally(row.class).count >= *count;
                let count =
                    count.filter(within).ok_or_else(|| fault("a count that run.yaml does not cover"))?;
                self.run.push(row, count);
            }
        }
        Ok(())
    }

    /// The group's rows, without their messages and arguments.
    fn sites(&mut self, group: &Group) -> Result<Vec<Row>> {
        let mut syms = |name| group.syms(name, &mut self.run.strings, None);
        let class_keys = CLASS_COLUMNS.into_iter().map(&mut syms).collect::<Result<Vec<_>>>()?;
        let (unit, function, callee) = (syms("unit")?, syms("function")?, syms("callee")?);
        let (region, chain) = (syms("region")?, syms("chain")?);
        let at = group.places(syms("file")?, "line", "column")?;
        let site = group.places(syms("site_file")?, "site_line", "site_column")?;
        let (link_time, hotness) =
            (group.column::<BoolType>("link_time")?, group.column::<Int64Type>("hotness")?);
        let row = |n: usize| {
            let class = *self.classes.get(&std::array::from_fn(|column| class_keys[column][n]))?;
            let unit = *self.units.get(&(self.run[class].origin, unit[n], link_time[n]?))?;
            Some(Row {
                function: function[n],
                callee: callee[n],
                site: site[n],
                region: region[n],
                chain: chain[n],
                hotness: hotness[n].map(i64::cast_unsigned),
                ..Row::new(unit, class, at[n])
            })
        };
        let rows = (0..unit.len()).map(row).collect::<Option<_>>();
        rows.ok_or_else(|| fault("a decision whose kind or unit run.yaml does not list"))
    }
}

struct Group<'g>(&'g dyn RowGroupReader);

impl Group<'_> {
    /// One value for each row of the group.
    fn column<T: DataType>(&self, name: &str) -> Result<Vec<Option<T::T>>> {
        let metadata = self.0.metadata();
        let missing = || fault(&format!("no column `{name}` of the right type and length"));
        let index = metadata.columns().iter().position(|column| column.column_descr().name() == name);
        let reader = guarded(|| self.0.get_column_reader(index.ok_or_else(missing)?))?;
        let rows = usize::try_from(metadata.num_rows())?;
        let (mut levels, mut values) = (Vec::new(), Vec::new());
        let mut reader = T::get_column_reader(reader).ok_or_else(missing)?;
        if guarded(|| reader.read_records(rows, Some(&mut levels), None, &mut values))?.0 != rows {
            return Err(missing());
        }
        // A required column has no levels.
        levels.resize(rows, 1);
        let mut values = values.into_iter();
        Ok(levels.into_iter().map(|level| if level == 0 { None } else { values.next() }).collect())
    }

    fn syms(&self, name: &str, strings: &mut Strings, keep: Option<&[bool]>) -> Result<Vec<Sym>> {
        let column = self.column::<ByteArrayType>(name)?;
        let mut previous: (&[u8], Sym) = (&[], Sym::NONE);
        let mut syms = vec![Sym::NONE; column.len()];
        for (n, value) in column.iter().enumerate().filter(|(n, _)| keep.is_none_or(|keep| keep[*n])) {
            let Some(value) = value else { continue };
            if value.data() != previous.0 {
                previous = (value.data(), strings.intern(value.as_utf8()?));
            }
            syms[n] = previous.1;
        }
        Ok(syms)
    }

    fn places(&self, files: Vec<Sym>, line: &str, column: &str) -> Result<Vec<Place>> {
        let number = |value: Option<i64>| u32::try_from(value.unwrap_or(0));
        let numbers = self.column::<Int64Type>(line)?.into_iter().zip(self.column::<Int64Type>(column)?);
        let place = |(file, (line, column))| Ok(Place { file, line: number(line)?, column: number(column)? });
        files.into_iter().zip(numbers).map(place).collect()
    }
}

fn fault(what: &str) -> ParquetError {
    ParquetError::General(format!("this part has {what}"))
}
