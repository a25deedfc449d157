//! The columns that name a row's kind and unit. A part names them in full, so that SQL needs no other file.

use parquet::errors::Result;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::column_reader::{RowGroup, fault};
use super::column_writer::{Columns, json};
use crate::data::{Batch, Catalog, KindId, OriginId, UnitId};

/// Together they name a counter.
const KIND_COLUMNS: [&str; 7] = ["origin", "pass", "detail", "outcome", "category", "role", "kind"];

/// A kind's value for each of `KIND_COLUMNS`.
type KindName = [String; 7];

fn kind_name(run: &Catalog, id: KindId) -> KindName {
    let (origin, kind) = (run.origin_of(id).to_string(), &run[id]);
    let detail = kind.detail.as_deref().unwrap_or_default();
    [&origin, &kind.pass, detail, kind.outcome.into(), kind.category_name(), kind.role.into(), &kind.name]
        .map(str::to_owned)
}

impl<'t, R: 't> Columns<'t, R> {
    pub(super) fn kind(&mut self, run: &'t Batch, kind: impl Fn(&R) -> KindId + Copy + 't) {
        for (index, name) in KIND_COLUMNS.into_iter().enumerate() {
            let is_known = move |text: &String| name != "detail" || !text.is_empty();
            self.shared(name, kind, move |id| Some(kind_name(run, id)[index].clone()).filter(is_known));
        }
        self.shared("family", kind, |id| Some(run.origin_of(id).family.to_string()));
        self.shared("topic", kind, |id| Some(run[id].topic().to_owned()));
    }

    /// The first is the row's kind, and a loop's other reasons are a list.
    pub(super) fn reasons(&mut self, run: &'t Batch, reasons: fn(&R) -> &[KindId]) {
        self.kind(run, move |row| reasons(row)[0]);
        self.text("more_reasons", move |row| {
            let more: Vec<_> = reasons(row)[1..].iter().map(|&kind| kind_name(run, kind)).collect();
            json(!more.is_empty(), more)
        });
    }

    pub(super) fn unit(&mut self, run: &'t Batch, unit: impl Fn(&R) -> UnitId + Copy + 't) {
        self.shared("unit", unit, |id| Some(run[id].name.clone()));
        self.flag("link_time", move |row| Some(run[unit(row)].link_time));
    }
}

/// Finds the kinds and units that the parts of one batch name.
pub(super) struct Names<'r> {
    run: &'r Catalog,
    /// The columns that tell the run's kinds apart. The others need not be read.
    telling: Vec<usize>,
    /// Each text of those columns has a number from 1.
    numbers: FxHashMap<String, u32>,
    kinds: FxHashMap<[u32; 7], KindId>,
    units: FxHashMap<&'r str, Vec<UnitId>>,
}

impl<'r> Names<'r> {
    pub(super) fn new(run: &'r Catalog, batch: &[UnitId]) -> Self {
        let names: Vec<_> = run.kinds().map(|(id, _)| kind_name(run, id)).collect();
        let mut found = Self {
            run,
            telling: telling_columns(&names),
            numbers: FxHashMap::from_iter([(String::new(), 0)]),
            kinds: FxHashMap::default(),
            units: FxHashMap::default(),
        };
        for (index, name) in names.iter().enumerate() {
            for text in name {
                let next = found.numbers.len() as u32;
                found.numbers.entry(text.clone()).or_insert(next);
            }
            found.kinds.insert(found.key(name), KindId::new(index));
        }
        batch.iter().for_each(|&unit| found.units.entry(&run[unit].name).or_default().push(unit));
        found
    }

    pub(super) fn reasons(&self, group: &RowGroup) -> Result<Vec<SmallVec<[KindId; 4]>>> {
        let more = group.parsed("more_reasons", |json| {
            let more: Vec<KindName> = serde_json::from_str(json).map_err(fault)?;
            more.iter()
                .map(|name| self.kinds.get(&self.key(name)).copied().ok_or_else(unlisted))
                .collect::<Result<Vec<_>>>()
        })?;
        Ok(self
            .kinds(group)?
            .into_iter()
            .zip(more)
            .map(|(first, more)| [first].into_iter().chain(more).collect())
            .collect())
    }

    pub(super) fn kinds(&self, group: &RowGroup) -> Result<Vec<KindId>> {
        let read = |&column: &usize| group.parsed(KIND_COLUMNS[column], |text| Ok(self.number(text)));
        let columns = self.telling.iter().map(read).collect::<Result<Vec<_>>>()?;
        let kind = |row: usize| {
            let key = std::array::from_fn(|index| columns.get(index).map_or(0, |column| column[row]));
            self.kinds.get(&key).copied().ok_or_else(unlisted)
        };
        (0..columns.first().map_or(0, Vec::len)).map(kind).collect()
    }

    /// `is_by` tells whether a row is of this origin.
    pub(super) fn units(
        &self,
        group: &RowGroup,
        is_by: impl Fn(usize, OriginId) -> bool,
    ) -> Result<Vec<UnitId>> {
        let named = group.parsed("unit", |name| Ok(self.units.get(name).map_or(&[][..], Vec::as_slice)))?;
        let unit = |(row, (named, link_time)): (usize, (&[UnitId], Option<bool>))| {
            let fits = |unit: &&UnitId| {
                let (origin, unit) = &self.run.units[unit.index()];
                Some(unit.link_time) == link_time && (named.len() == 1 || is_by(row, *origin))
            };
            named.iter().find(fits).copied().ok_or_else(unlisted)
        };
        named.into_iter().zip(group.flags("link_time")?).enumerate().map(unit).collect()
    }

    /// For a table whose rows need not have the origin of their kind: the units, by its column `unit_origin`.
    pub(super) fn units_by_name(&self, group: &RowGroup) -> Result<Vec<UnitId>> {
        if self.units.values().all(|named| named.len() == 1) {
            return self.units(group, |_, _| true);
        }
        let origin = |text: &str| Ok(self.run.origins.iter().position(|origin| origin.to_string() == text));
        let origins = group.parsed("unit_origin", origin)?;
        self.units(group, |row, origin| origins[row] == Some(origin.index()))
    }

    fn key(&self, name: &KindName) -> [u32; 7] {
        std::array::from_fn(|index| self.telling.get(index).map_or(0, |&column| self.number(&name[column])))
    }

    fn number(&self, text: &str) -> u32 {
        self.numbers.get(text).copied().unwrap_or(u32::MAX)
    }
}

impl<'t, R: 't> Columns<'t, R> {
    /// For [`Names::units_by_name`].
    pub(super) fn unit_with_origin(&mut self, run: &'t Batch, unit: impl Fn(&R) -> UnitId + Copy + 't) {
        self.unit(run, unit);
        self.shared(
            "unit_origin",
            move |row| run.units[unit(row).index()].0,
            |origin| Some(run[origin].to_string()),
        );
    }
}

/// The last column, the kind's name, is always among them.
fn telling_columns(names: &[KindName]) -> Vec<usize> {
    let mut telling: Vec<_> = (0..KIND_COLUMNS.len()).collect();
    for column in (0..KIND_COLUMNS.len() - 1).rev() {
        let others: Vec<_> = telling.iter().copied().filter(|&other| other != column).collect();
        let keys = names.iter().map(|name| others.iter().map(|&other| &name[other]).collect::<Vec<_>>());
        if keys.collect::<rustc_hash::FxHashSet<_>>().len() == names.len() {
            telling = others;
        }
    }
    telling
}

fn unlisted() -> parquet::errors::ParquetError {
    fault("a row whose kind or unit run.yaml does not list")
}
