//! Where the difference between two ways through the passes arose.
//!
//! The two lists of steps are lined up by the names of their passes. A pass that only one side runs has a row to itself.
//!
//! With one compiler and one level of optimisation, both sides hold the very same text until some pass parts them. That
//! pass is the cause, and all later differences are its effects. If they come together again, the search starts anew.
//!
//! Two versions differ from the start, mostly in ways that come to nothing. So each sort of instruction, such as loads or
//! calls of `strlen`, is followed apart. A step is credited with the part of the final difference that arose in it and
//! never went away again. A later step that only carries the difference on gets nothing.
//!
//! Credit that falls to an inliner goes on to the callee if that differed before it was inlined.

use std::collections::{BTreeMap, BTreeSet};
use std::io;

use similar::{Algorithm, DiffOp};

use crate::compilers::pipeline::{CALLS, Dumps, Level, State, Step, Table};
use crate::data::function::Text;
use crate::data::measure::{INSTRUCTIONS, Measure};
use crate::model::diff::Both;

/// Two versions may do one thing a few steps apart. A difference that is undone within so many steps never was one.
const GRACE_STEPS: usize = 8;
const DEEPEST_CALLEE: usize = 4;
/// A suspect has at least this part of the first one's credit.
const LEAST_CREDIT: f64 = 0.2;
const WEIGHT_OF_CALL: f64 = 50.0;

/// One row of the two pipelines, with the function before and after it.
#[derive(Clone)]
pub(super) struct Row {
    /// `None` on a side that does not run the pass there.
    pub(super) steps: Both<Option<Step>>,
    pub(super) before: Both<std::sync::Arc<State>>,
}

pub(super) struct Blamed {
    pub(super) row: Row,
    /// The key of the inlined function that the row is of.
    pub(super) callee: Option<String>,
    /// The sort of instruction that shows the difference best.
    pub(super) sort: Text,
    credit: f64,
}

pub(super) struct Comparison<'c> {
    pub(super) table: &'c Table,
    pub(super) dumps: Both<&'c dyn Dumps>,
    /// Whether the two sides would print the same text for the same code.
    pub(super) is_one_compiler: bool,
}

impl Row {
    pub(super) fn step(&self) -> &Step {
        self.steps.iter().flatten().next_back().expect("a row has a step on some side")
    }

    pub(super) fn after(&self, side: usize) -> &State {
        self.steps[side].as_ref().map_or(&self.before[side], |step| &step.state)
    }

    /// Whether it is the first, which shows what the front end made.
    pub(super) fn is_front_end(&self) -> bool {
        self.before.iter().all(|state| **state == State::default())
    }

    /// By how much more the new side gained instructions of this sort here than the old.
    fn gain(&self, sort: &str) -> i64 {
        let [old, new] = [0, 1].map(|side| self.after(side).count(sort) - self.before[side].count(sort));
        new - old
    }

    fn sorts(&self) -> BTreeSet<&Text> {
        (0..2)
            .flat_map(|side| self.after(side).counts.keys().chain(self.before[side].counts.keys()))
            .collect()
    }
}

/// How much news one instruction of this sort is.
pub(super) fn weight(sort: &str) -> f64 {
    let measure = Measure::get(sort).or(Measure::get(INSTRUCTIONS)).map_or(1, |measure| measure.weight);
    if sort.starts_with(CALLS) { WEIGHT_OF_CALL } else { measure.into() }
}

impl Comparison<'_> {
    /// The likeliest first, each pass once. `None` if a side's dumps do not follow the function to its end.
    pub(super) fn suspects(&self, keys: Both<&str>) -> io::Result<Option<Vec<Blamed>>> {
        let traces = [self.dumps[0].trace(keys[0])?, self.dumps[1].trace(keys[1])?];
        if traces.iter().any(|trace| trace.last().is_none_or(|last| last.level != Level::Machine)) {
            return Ok(None);
        }
        let mut by_pass = BTreeMap::<_, (f64, Blamed)>::new();
        for blamed in self.blame(&traces, 0)? {
            let pass = self.table.stem(&blamed.row.step().pass).to_owned();
            let (sum, best) = match by_pass.remove(&pass) {
                Some((sum, best)) => {
                    (sum + blamed.credit, if best.credit < blamed.credit { blamed } else { best })
                }
                None => (blamed.credit, blamed),
            };
            by_pass.insert(pass, (sum, best));
        }
        let mut ranked = Vec::from_iter(by_pass.into_values());
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let least = ranked.first().map_or(0.0, |first| first.0 * LEAST_CREDIT);
        Ok(Some(ranked.into_iter().filter(|it| it.0 >= least).map(|it| it.1).collect()))
    }

    fn blame(&self, traces: &Both<Vec<Step>>, depth: usize) -> io::Result<Vec<Blamed>> {
        let rows = self.rows(traces);
        let mut all = Vec::new();
        for blamed in if self.is_one_compiler { parting(&rows) } else { lasting(&rows) } {
            let inner = match self.table.inlines(&blamed.row.step().pass) && depth < DEEPEST_CALLEE {
                true => self.in_callees(&blamed, depth)?,
                false => Vec::new(),
            };
            let total: f64 = inner.iter().map(|it| it.credit).sum();
            let passed_on =
                inner.into_iter().map(|it| Blamed { credit: blamed.credit * it.credit / total, ..it });
            all.extend(passed_on.collect::<Vec<_>>());
            all.extend((total == 0.0).then_some(blamed));
        }
        Ok(all)
    }

    /// What made the callees differ that the row inlined.
    fn in_callees(&self, Blamed { row, sort, .. }: &Blamed, depth: usize) -> io::Result<Vec<Blamed>> {
        let is_inlined =
            |sort: &&Text| (0..2).any(|side| row.after(side).count(sort) < row.before[side].count(sort));
        // Between versions, a call that only one side inlines is the inliner's own doing.
        if !self.is_one_compiler && sort.starts_with(CALLS) && is_inlined(&sort) {
            return Ok(Vec::new());
        }
        let mut pending: Vec<_> = row.sorts().into_iter().filter(is_inlined).cloned().collect();
        let (mut seen, mut found) = (BTreeSet::from_iter(pending.clone()), Vec::new());
        while let Some(call) = pending.pop() {
            let Some(callee) = call.strip_prefix(CALLS) else { continue };
            let time = |side: usize| row.steps[side].as_ref().map_or(u64::MAX, |step| step.time);
            let mut traces = [self.dumps[0].trace(callee)?, self.dumps[1].trace(callee)?];
            for (side, trace) in traces.iter_mut().enumerate() {
                trace.retain(|step| step.level == Level::Middle && step.time <= time(side));
            }
            let Some((last, _)) = traces[0].last().zip(traces[1].last()) else { continue };
            // One step may also inline what the callee calls.
            let further =
                last.state.counts.keys().filter(|sort| (0..2).any(|side| row.after(side).count(sort) == 0));
            pending.extend(further.filter(|sort| seen.insert((*sort).clone())).cloned());
            let named =
                |it: Blamed| Blamed { callee: it.callee.clone().or_else(|| Some(callee.to_owned())), ..it };
            found.extend(self.blame(&traces, depth + 1)?.into_iter().map(named));
        }
        Ok(found)
    }

    fn rows(&self, traces: &Both<Vec<Step>>) -> Vec<Row> {
        let mut pairs = Vec::new();
        for level in [Level::Middle, Level::Machine] {
            let mut sides = traces
                .each_ref()
                .map(|trace| Vec::from_iter(trace.iter().filter(|step| step.level == level)));
            // Each level starts with the same job, whatever its name.
            if sides.iter().all(|side| !side.is_empty()) {
                pairs.push(sides.each_mut().map(|side| Some(side.remove(0))));
            }
            let [old, new] =
                sides.each_ref().map(|side| Vec::from_iter(side.iter().map(|it| self.table.stem(&it.pass))));
            for part in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
                let (old, new) = (&sides[0][part.old_range()], &sides[1][part.new_range()]);
                match part {
                    DiffOp::Equal { .. } => {
                        pairs.extend(old.iter().zip(new).map(|(a, b)| [Some(*a), Some(*b)]))
                    }
                    _ => pairs.extend(
                        old.iter().map(|it| [Some(*it), None]).chain(new.iter().map(|it| [None, Some(*it)])),
                    ),
                }
            }
        }
        let mut before = Both::<std::sync::Arc<State>>::default();
        let row = |steps: Both<Option<&Step>>| {
            let row = Row { steps: steps.map(Option::<&Step>::cloned), before: before.clone() };
            before = [0, 1].map(|side| steps[side].map_or(&before[side], |step| &step.state).clone());
            row
        };
        pairs.into_iter().map(row).collect()
    }
}

/// The row after the last one that leaves both sides the same. The first row that parts them is a suspect too, since not
/// all that it changed may show in the text, and it leads if only one side runs its pass.
fn parting(rows: &[Row]) -> Vec<Blamed> {
    let first =
        rows.iter().rposition(|row| row.after(0).hash == row.after(1).hash).map_or(0, |same| same + 1);
    let blame = |row: &Row| {
        let size = |sort: &&Text| (weight(sort) * row.gain(sort).abs() as f64) as u64;
        let sort = row
            .sorts()
            .into_iter()
            .filter(|it| size(it) > 0)
            .max_by_key(size)
            .cloned()
            .unwrap_or_else(|| INSTRUCTIONS.into());
        // Among callees, the one that ends most unlike counts most.
        let last = &rows[rows.len() - 1];
        let credit = 1.0
            + last
                .sorts()
                .iter()
                .map(|it| last.after(0).count(it).abs_diff(last.after(1).count(it)) as f64)
                .sum::<f64>();
        Blamed { row: row.clone(), callee: None, sort, credit }
    };
    let earlier =
        rows.iter().take(first).find(|row| row.after(0).hash != row.after(1).hash && !row.is_front_end());
    let weighed = |row: &Row| {
        let (blamed, is_one_sided) = (blame(row), row.steps.iter().any(Option::is_none));
        Blamed { credit: blamed.credit * if is_one_sided { 2.0 } else { 0.5 }, ..blamed }
    };
    rows.get(first)
        .into_iter()
        .flat_map(|last| [blame(last)].into_iter().chain(earlier.map(weighed)))
        .collect()
}

/// The rows in which the final difference arose.
fn lasting(rows: &[Row]) -> Vec<Blamed> {
    let mut credits = BTreeMap::<usize, Vec<(f64, &Text)>>::new();
    let Some(last) = rows.last() else { return Vec::new() };
    for sort in last.sorts() {
        let [old, new] = [0, 1].map(|side| last.after(side).count(sort));
        let gains = rows.iter().map(|row| row.gain(sort) * (new - old).signum()).collect();
        // As in a diff, a change counts for more the larger a part it is of its figure.
        let each = weight(sort) * (old.abs_diff(new) as f64 / old.max(new).max(1) as f64).sqrt();
        for (index, amount) in surviving(gains) {
            credits.entry(index).or_default().push((each * amount as f64, sort));
        }
    }
    let blame = |(index, parts): (usize, Vec<(f64, &Text)>)| {
        let sort = parts.iter().max_by(|a, b| a.0.total_cmp(&b.0))?.1.clone();
        Some(Blamed {
            row: rows[index].clone(),
            callee: None,
            sort,
            credit: parts.iter().map(|part| part.0).sum(),
        })
    };
    credits.into_iter().filter_map(blame).collect()
}

/// Of gains and losses in order, the gains that are left at the end. A loss takes from those right after it, and then
/// from the latest before it.
fn surviving(mut gains: Vec<i64>) -> Vec<(usize, i64)> {
    let (mut left, mut debt) = (Vec::<(usize, i64)>::new(), 0);
    for index in 0..gains.len() {
        for later in index + 1..gains.len().min(index + 1 + GRACE_STEPS) {
            let undone = (-gains[index]).min(gains[later]).max(0);
            gains[index] += undone;
            gains[later] -= undone;
        }
        let mut amount = gains[index] - std::mem::take(&mut debt);
        while amount < 0
            && let Some((earlier, held)) = left.pop()
        {
            left.extend((held + amount > 0).then_some((earlier, held + amount)));
            amount = (held + amount).min(0);
        }
        left.extend((amount > 0).then_some((index, amount)));
        debt = (-amount).max(0);
    }
    left
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_lasts_is_credited() {
        let spread =
            |gains: &[i64]| Vec::from_iter(gains.iter().flat_map(|&gain| [gain].into_iter().chain([0; 9])));
        // What came and went, and what made up for an earlier loss, is no cause.
        assert_eq!(surviving(spread(&[-2, 2, 5, 9, -9, -1])), [(20, 4)]);
        // A dip of a few steps does not move the blame.
        assert_eq!(surviving(vec![5, 0, -5, 0, 5]), [(0, 5)]);
    }
}
