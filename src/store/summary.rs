//! A batch's summary: its decisions and sites, counted by unit and kind, and a digest of each unit's sites.
//!
//! A row stands for all that a filter on kinds and units cannot tell apart. It is read back as one decision or one
//! verdict with a count, so the code that counts a summary is the code that counts a batch.

use indexmap::IndexMap;
use parquet::errors::Result;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::column_reader::{RowGroup, fault};
use super::column_writer::Columns;
use super::kind_columns::Names;
use crate::data::{Batch, KindId, Place, Row, SiteKey, Sym, UnitId, Verdict};
use crate::sites::{self, SystemHeaders};

/// The file of all that a summary counts as in a system header.
const SYSTEM_FILE: &str = "/usr/include/summary.h";

pub(crate) struct Summary {
    /// Has only decisions, without names and places.
    pub(crate) decisions: Batch,
    /// Each with the number of sites that it stands for. Its hotness is their sum.
    pub(crate) verdicts: Vec<(Verdict, u64)>,
    /// Equal for two units in which a diff would find no site changed or moved. A unit without sites has none.
    pub(crate) digests: FxHashMap<UnitId, u64>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Class {
    unit: UnitId,
    reasons: SmallVec<[KindId; 4]>,
    is_in_system: bool,
    /// `None` for decisions.
    is_accepted: Option<bool>,
    in_code: Option<bool>,
}

/// The count, and the sum of the hotness.
type Sums = (u128, Option<u128>);

/// The summary's rows. There are none if a sum does not fit its column.
pub(super) fn classes(run: &Batch) -> Vec<(Class, Sums)> {
    let (mut classes, mut headers) =
        (IndexMap::<Class, Sums, FxBuildHasher>::default(), SystemHeaders::default());
    for (row, count) in run.rows.iter().map(|(row, count)| (*row, *count)).chain(run.tallied_rows()) {
        let (reasons, is_in_system) = (smallvec![row.kind], headers.hold(&run.strings, &row.site));
        let class = Class { unit: row.unit, reasons, is_in_system, is_accepted: None, in_code: None };
        classes.entry(class).or_default().0 += u128::from(count);
    }
    for site in &run.sites {
        let (reasons, is_in_system) = (site.reasons.clone(), headers.hold(&run.strings, &site.key));
        let class = Class {
            unit: site.unit,
            reasons,
            is_in_system,
            is_accepted: Some(site.is_accepted),
            in_code: site.in_code,
        };
        let (count, hotness) = classes.entry(class).or_default();
        *count += 1;
        *hotness = site.hotness.map(|more| hotness.unwrap_or(0) + u128::from(more)).or(*hotness);
    }
    let fits =
        classes.values().all(|(count, hotness)| i64::try_from(hotness.unwrap_or(0).max(*count)).is_ok());
    classes.into_iter().filter(|_| fits).collect()
}

pub(super) fn encode(run: &Batch, classes: &[(Class, Sums)]) -> Result<Vec<u8>> {
    let (digests, mut columns) = (sites::digests(run), Columns::<(Class, Sums)>::new());
    columns.reasons(run, |(class, _)| &class.reasons);
    columns.unit_with_origin(run, |(class, _)| class.unit);
    columns.flag("in_system_header", |(class, _)| Some(class.is_in_system));
    columns.flag("accepted", |(class, _)| class.is_accepted);
    columns.flag("in_code", |(class, _)| class.in_code);
    columns.unsigned("count", |(_, sums)| Some(sums.0 as u64));
    columns.unsigned("hotness", |(_, sums)| sums.1.map(|sum| sum as u64));
    columns.unsigned("digest", move |(class, _)| digests.get(&class.unit).copied());
    columns.encode(classes)
}

pub(super) fn decode(group: &RowGroup, names: &Names, summary: &mut Summary) -> Result<()> {
    let (run, units) = (&mut summary.decisions, names.units_by_name(group)?);
    let (system_file, is_in_system) = (run.strings.intern(SYSTEM_FILE), group.flags("in_system_header")?);
    let (accepted, in_code) = (group.flags("accepted")?, group.flags("in_code")?);
    let (counts, hotness) = (group.unsigned("count")?, group.unsigned("hotness")?);
    for (n, reasons) in names.reasons(group)?.into_iter().enumerate() {
        let at = Place {
            file: if is_in_system[n] == Some(true) { system_file } else { Sym::NONE },
            ..Place::default()
        };
        let (unit, count, key) = (units[n], counts[n].unwrap_or(0), SiteKey { at, ..SiteKey::default() });
        match accepted[n] {
            Some(is_accepted) => {
                let verdict = Verdict {
                    unit,
                    key,
                    reasons,
                    hotness: hotness[n],
                    is_accepted,
                    in_code: in_code[n],
                    share: None,
                };
                summary.verdicts.push((verdict, count));
            }
            None if run.counted(reasons[0]) < count => {
                return Err(fault("a count that run.yaml does not cover"));
            }
            None => run.push(Row::new(unit, reasons[0], Sym::NONE, Sym::NONE, at), count),
        }
    }
    let digests = units.into_iter().zip(group.unsigned("digest")?);
    summary.digests.extend(digests.filter_map(|(unit, digest)| Some((unit, digest?))));
    Ok(())
}
