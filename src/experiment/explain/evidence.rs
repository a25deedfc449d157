//! What a pass did on each side: a count before and after it, and a few of the instructions that it changed.

use std::io;

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blame::Blamed;
use crate::compilers::pipeline::{Passage, Step, Table};
use crate::data::function::Text;

/// So many instructions are quoted of those that went, and as many of those that came.
const QUOTED: usize = 4;

#[derive(Serialize)]
pub(crate) struct Evidence {
    /// A sort of instruction, as the compiler's own code has them at that pass.
    pub(crate) measure: Text,
    pub(crate) old: Work,
    pub(crate) new: Work,
}

#[derive(Serialize)]
pub(crate) struct Work {
    /// Whether this side runs the pass at that point.
    pub(crate) runs: bool,
    pub(crate) before: i64,
    pub(crate) after: i64,
    /// Each starts with `-` or `+`.
    pub(crate) code: Vec<String>,
}

impl Evidence {
    pub(super) fn of(Blamed { row, sort, .. }: &Blamed, table: &Table) -> io::Result<Self> {
        let work = |side: usize| {
            let code = row.steps[side].as_ref().map(|step| excerpt(step, sort, table)).transpose()?;
            let (before, after) = (row.before[side].count(sort), row.after(side).count(sort));
            io::Result::Ok(Work { runs: code.is_some(), before, after, code: code.unwrap_or_default() })
        };
        Ok(Self { measure: sort.clone(), old: work(0)?, new: work(1)? })
    }
}

/// The instructions that are more often on one side of the step than on the other, those of `sort` first.
fn excerpt(step: &Step, sort: &str, table: &Table) -> io::Result<Vec<String>> {
    let [before, after] = step.code.each_ref().map(|code| code.as_ref().map(Passage::text).transpose());
    let texts = [before?, after?].map(Option::unwrap_or_default);
    let sides = texts.each_ref().map(|text| table.instructions(text, step.level));
    let mut lines = Vec::new();
    for (side, sign) in ["-", "+"].into_iter().enumerate() {
        let mut others = FxHashMap::<_, i64>::default();
        sides[1 - side].iter().for_each(|(_, shape)| *others.entry(shape).or_default() += 1);
        let mut own = sides[side].iter().collect::<Vec<_>>();
        own.retain(|(_, shape)| *others.entry(shape).and_modify(|count| *count -= 1).or_insert(-1) < 0);
        own.sort_by_key(|(line, _)| !table.is_of_sort(line, step.level, sort));
        lines.extend(own.iter().take(QUOTED).map(|(line, _)| format!("{sign} {line}")));
    }
    Ok(lines)
}
