//! The table of sites, sorted by unit, and in a unit so that sites which may be each other are together.

use parquet::errors::Result;

use super::column_reader::{RowGroup, fault};
use super::column_writer::Columns;
use super::kind_columns::Names;
use crate::data::Reach;
use crate::data::{Batch, Site, SiteKey, Verdict};
use crate::sites::Depth;

/// A row group ends with the unit that fills it. A diff decodes only the groups in which a unit changed.
const LEAST_GROUP: usize = 4000;

pub(super) fn encode(run: &Batch) -> Result<Vec<u8>> {
    let (strings, mut columns) = (&run.strings, Columns::<Site>::new());
    columns.text("id", |site| Some(site.id.to_string()));
    columns.flag("accepted", |site| Some(site.is_accepted));
    columns.flag("in_code", |site| site.in_code);
    columns.reasons(run, |site| &site.reasons);
    columns.unit_with_origin(run, |site| site.unit);
    columns.sym("function", strings, |site| site.key.function);
    columns.sym("callee", strings, |site| site.key.callee);
    columns.sym("function_name", strings, |site| site.names[0]);
    columns.sym("callee_name", strings, |site| site.names[1]);
    columns.place("", strings, |site| site.key.at);
    columns.sym("region", strings, |site| site.key.region);
    columns.sym("via", strings, |site| site.key.via);
    columns.position("number", |site| site.key.number);
    columns.args("figures", strings, |site| site.figures);
    columns.sym("evidence", strings, |site| site.evidence);
    columns.sym("reach_file", strings, |site| site.reach.file);
    columns.position("reach_first_line", |site| site.reach.first);
    columns.position("reach_last_line", |site| site.reach.last);
    columns.unsigned("hotness", |site| site.hotness);
    columns.hash("attempts", |site| site.attempts);
    let mut rest = &run.sites[..];
    columns.encode_groups(std::iter::from_fn(|| {
        let last = rest.get(LEAST_GROUP).or(rest.last())?.unit;
        rest.split_off(..rest.partition_point(|site| site.unit <= last))
    }))
}

pub(super) fn decode(group: &RowGroup, names: &Names, run: &mut Batch, depth: Depth) -> Result<()> {
    let strings = &mut run.strings;
    let (reasons, units) = (names.reasons(group)?, names.units_by_name(group)?);
    let (function, callee) = (group.syms("function", strings)?, group.syms("callee", strings)?);
    let (at, region) = (group.places("", strings)?, group.syms("region", strings)?);
    let (via, number) = (group.syms("via", strings)?, group.positions("number")?);
    let (accepted, in_code, hotness) =
        (group.flags("accepted")?, group.flags("in_code")?, group.unsigned("hotness")?);
    let verdicts = reasons.into_iter().enumerate().map(|(n, reasons)| {
        let (function, callee, at, region, via, number) =
            (function[n], callee[n], at[n], region[n], via[n], number[n]);
        let (key, is_accepted) =
            (SiteKey { function, callee, at, region, via, number }, accepted[n] == Some(true));
        Verdict {
            unit: units[n],
            key,
            reasons,
            hotness: hotness[n],
            is_accepted,
            in_code: in_code[n],
            share: None,
        }
    });
    if depth == Depth::Verdicts {
        run.verdicts.extend(verdicts);
        return Ok(());
    }
    let (ids, attempts) = (group.unique("id", |id| id.parse().map_err(fault))?, group.unsigned("attempts")?);
    let names = [group.syms("function_name", strings)?, group.syms("callee_name", strings)?];
    let figures = group.parsed("figures", |json| strings.parse_args(json).map_err(fault))?;
    let evidence = group.syms("evidence", strings)?;
    let mut reaches = Vec::new();
    if group.has("reach_file") {
        let lines = group.positions("reach_first_line")?.into_iter().zip(group.positions("reach_last_line")?);
        let files = group.syms("reach_file", strings)?.into_iter();
        reaches.extend(files.zip(lines).map(|(file, (first, last))| Reach { file, first, last }));
    }
    run.sites.extend(verdicts.enumerate().map(|(n, verdict)| Site {
        verdict,
        id: ids[n],
        attempts: attempts[n].unwrap_or(0),
        names: [names[0][n], names[1][n]],
        figures: figures[n],
        evidence: evidence[n],
        reach: reaches.get(n).copied().unwrap_or_default(),
    }));
    Ok(())
}
