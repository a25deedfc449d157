//! The table of what was counted or sampled in each unit and function, beside the decisions.

use parquet::errors::Result;
use rustc_hash::FxHashMap;

use super::column_reader::{RowGroup, fault};
use super::column_writer::Columns;
use super::kind_columns::Names;
use crate::data::Batch;
use crate::data::distribution::Stored;
use crate::data::tally::{Tallied, Tally};

pub(super) fn encode(run: &Batch) -> Result<Vec<u8>> {
    fn samples(tally: &Tally) -> Option<&crate::Distribution> {
        if let Tallied::Samples(samples) = &tally.value { Some(samples) } else { None }
    }
    let name = |tally: &Tally| match &tally.value {
        Tallied::Count(kind, _) => [&run[*kind].pass, &run[*kind].name].map(String::clone),
        Tallied::Samples(samples) => [samples.pass.clone(), samples.kind.clone()],
    };
    let mut columns = Columns::<Tally>::new();
    columns.unit_with_origin(run, |tally| tally.unit);
    columns.sym("function", &run.strings, |tally| tally.function);
    for (index, column) in ["pass", "kind"].into_iter().enumerate() {
        columns.text(column, move |tally| name(tally).into_iter().nth(index));
    }
    columns.unsigned("count", |tally| match &tally.value {
        Tallied::Count(_, count) => Some(*count),
        Tallied::Samples(samples) => samples.count().to_u64().ok(),
    });
    columns.unsigned("sum", |tally| samples(tally)?.sum().to_u64().ok());
    columns.unsigned("self_time", |tally| samples(tally)?.self_time()?.to_u64().ok());
    columns.text("samples", |tally| serde_json::to_string(&Stored(samples(tally)?.clone())).ok());
    columns.encode(&run.tallies)
}

pub(super) fn decode(group: &RowGroup, names: &Names, run: &mut Batch) -> Result<()> {
    let kinds = run.counters.keys().zip(run.kinds());
    let kinds: FxHashMap<_, _> =
        kinds.map(|((origin, it), (id, _))| ((*origin, it.pass.clone(), it.name.clone()), id)).collect();
    let texts = |column| group.parsed(column, |text| Ok(text.to_owned()));
    let samples =
        group.unique("samples", |json| serde_json::from_str::<Stored>(json).map(Some).map_err(fault))?;
    let places = names.units_by_name(group)?.into_iter().zip(group.syms("function", &mut run.strings)?);
    let values = texts("pass")?.into_iter().zip(texts("kind")?).zip(group.unsigned("count")?).zip(samples);
    for ((unit, function), (((pass, kind), count), samples)) in places.zip(values) {
        let value = match (samples, kinds.get(&(run.units[unit.index()].0, pass, kind))) {
            (Some(Stored(samples)), _) => Tallied::Samples(samples.into()),
            (None, Some(&kind)) => Tallied::Count(kind, count.unwrap_or(0)),
            (None, None) => return Err(fault("a row whose kind run.yaml does not list")),
        };
        run.tallies.push(Tally { unit, function, value });
    }
    Ok(())
}
