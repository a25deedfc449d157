//! The table of decisions.

use parquet::errors::Result;

use super::column_reader::{RowGroup, fault};
use super::column_writer::{Columns, json};
use super::format_1;
use super::kind_columns::Names;
use crate::data::{Batch, Chain, Json, Row, SiteKey, Sym};

pub(super) fn encode(run: &Batch, rows: &[(&Row, &u64)]) -> Result<Vec<u8>> {
    let (strings, mut columns) = (&run.strings, Columns::<(&Row, &u64)>::new());
    columns.kind(run, |(row, _)| row.kind);
    columns.unit(run, |(row, _)| row.unit);
    columns.sym("function", strings, |(row, _)| row.function);
    columns.sym("callee", strings, |(row, _)| row.callee);
    columns.place("", strings, |(row, _)| row.at);
    let unless = |sym: Sym, usual: Sym| if sym == usual { Sym::NONE } else { sym };
    columns.sym("site_function", strings, move |(row, _)| unless(row.site.function, row.function));
    columns.sym("site_callee", strings, |(row, _)| row.site.callee);
    columns.place("site_", strings, |(row, _)| row.site.at);
    columns.sym("region", strings, |(row, _)| row.site.region);
    columns.sym("site_via", strings, |(row, _)| row.site.via);
    columns.position("site_number", |(row, _)| row.site.number);
    columns.shared(
        "chain",
        |(row, _)| row.chain,
        |chain| json(chain != Chain::default(), Json(strings, chain)),
    );
    columns.sym("message", strings, |(row, _)| row.message);
    columns.args("args", strings, |(row, _)| row.args);
    columns.unsigned("hotness", |(row, _)| row.hotness);
    columns.number("count", |(_, count)| Some(count.cast_signed()));
    columns.encode(rows)
}

/// Adds a row group to `run`, with messages and arguments if `with_text`.
pub(super) fn decode(group: &RowGroup, names: &Names, run: &mut Batch, with_text: bool) -> Result<()> {
    let mut rows = named_rows(group, names, run)?;
    let strings = &mut run.strings;
    let is_format_1 = format_1::is_its(group);
    if with_text || is_format_1 {
        let chains = group.parsed("chain", |json| strings.parse_chain(json).map_err(fault))?;
        rows.iter_mut().zip(chains).for_each(|(row, chain)| row.chain = chain);
    }
    if with_text {
        let args = group.parsed("args", |json| strings.parse_args(json).map_err(fault))?;
        let texts = group.syms("message", strings)?.into_iter().zip(args);
        rows.iter_mut().zip(texts).for_each(|(row, text)| (row.message, row.args) = text);
    }
    run.rows.reserve(rows.len());
    for (row, count) in rows.into_iter().zip(group.unsigned("count")?) {
        let count = count.filter(|&count| count <= i64::MAX as u64 && run.counted(row.kind) >= count);
        let count = count.ok_or_else(|| fault("a count that run.yaml does not cover"))?;
        if is_format_1 { format_1::push(run, row, count) } else { run.push(row, count) }
    }
    Ok(())
}

/// The rows without their text.
fn named_rows(group: &RowGroup, names: &Names, run: &mut Batch) -> Result<Vec<Row>> {
    let kinds = names.kinds(group)?;
    let units = names.units(group, |row, origin| run.origin_of(kinds[row]) == &run[origin])?;
    let strings = &mut run.strings;
    let (function, callee) = (group.syms("function", strings)?, group.syms("callee", strings)?);
    let (at, site_at) = (group.places("", strings)?, group.places("site_", strings)?);
    let (region, hotness) = (group.syms("region", strings)?, group.unsigned("hotness")?);
    let row = |n: usize| {
        let row = Row::new(units[n], kinds[n], function[n], callee[n], at[n]);
        let callee = if region[n] == Sym::NONE { callee[n] } else { Sym::NONE };
        Row {
            site: SiteKey { callee, at: site_at[n], region: region[n], ..row.site },
            hotness: hotness[n],
            ..row
        }
    };
    let mut rows: Vec<_> = (0..kinds.len()).map(row).collect();
    if !format_1::is_its(group) {
        let (function, callee) = (group.syms("site_function", strings)?, group.syms("site_callee", strings)?);
        let (via, number) = (group.syms("site_via", strings)?, group.positions("site_number")?);
        for (n, row) in rows.iter_mut().enumerate() {
            let function = function[n].or(row.function);
            row.site = SiteKey { function, callee: callee[n], via: via[n], number: number[n], ..row.site };
        }
    }
    Ok(rows)
}
