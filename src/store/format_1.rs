//! Reading a run of format 1. It has only decisions, in one batch, so its sites are built when it is opened.

use super::column_reader::RowGroup;
use crate::Outcome;
use crate::data::{Batch, Family, Role, Row, Sym};

/// A macro that makes more calls than this is taken for damage.
const MAX_REPEATS: u64 = 1 << 20;

pub(super) fn is_its(decisions: &RowGroup) -> bool {
    !decisions.has("site_number")
}

/// Format 1 has no keys for the sites of our passes, which decide each call once: each emission is a site.
pub(super) fn push(run: &mut Batch, mut row: Row, count: u64) {
    let kind = &run[row.kind];
    let is_verdict = kind.role == Role::Verdict && kind.outcome != Outcome::Note;
    if run.origin_of(row.kind).family != Family::REGISTRY || !is_verdict || count > MAX_REPEATS {
        return run.push(row, count);
    }
    row.site.via = run.strings.via(row.chain);
    if row.site.region != Sym::NONE {
        return run.push(row, count);
    }
    for _ in 0..count {
        row.site.number = run.rows.len() as u32;
        run.push(row, 1);
    }
}
