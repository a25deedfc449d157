//! Keeps a replay from forcing a call that is illegal to inline.
//!
//! LLVM inlines whatever a replay file names, be it a weak function or one that calls `va_start`. So the unit is first
//! compiled without the replay and with each callee analysed to its end. Only the calls that LLVM then inlines, or
//! rejects for their cost alone, stay in the file.

use std::fs;
use std::io;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use super::attempt::Attempt;
use super::call::Call;
use crate::import::Found;
use crate::record::harvest::record_files;
use crate::record::job::{Compiler, Job};
use crate::record::plan::Plan;
use crate::run::{Needs, Rows, symbol};
use crate::{Category, Outcome};

/// Without it, LLVM stops at the threshold and never sees what is in the rest of the callee.
pub(super) const WHOLE_ANALYSIS: &str = "-inline-cost-full";

/// Whether it is legal to inline each call, by its callee and column. A replay file counts lines from the start of
/// each function, and so they cannot be compared.
#[derive(Default)]
pub(super) struct Legality(FxHashMap<(String, u32), bool>);

impl Legality {
    /// For each job of `plan`, which asks for the inliner's remarks. If that fails, no call is known to be legal.
    pub(super) fn of_jobs(call: &Call, plan: &Plan) -> Vec<Self> {
        // The real compilation of a crate would tell cargo that it is done.
        let _ = match &plan.survey {
            Some(survey) => Attempt::survey(call, survey),
            None if plan.jobs.iter().any(|job| job.compiler == Compiler::Rustc) => Ok(()),
            None => Attempt::make(call, plan).map(drop),
        };
        plan.jobs.iter().map(Self::of).collect()
    }

    fn of(job: &Job) -> Self {
        let read = |file: PathBuf| match Found::identify(&file, "", false) {
            Ok(Some(Found::Records(input))) => input.read(&Needs::new(Rows::Verdicts, false)).ok(),
            _ => None,
        };
        let mut calls = Self::default();
        for run in record_files(job).into_iter().filter_map(read) {
            for (row, kind) in run.rows.keys().map(|row| (row, &run[row.kind])) {
                // A link may have the body that a compilation lacked, and ThinLTO imports it only for some callers.
                if row.site.is_call()
                    && kind.outcome != Outcome::Note
                    && kind.category != Category::NoDefinition
                {
                    let key = (symbol::original(&run.strings[row.callee]).to_owned(), row.at.column);
                    let is_legal = kind.outcome == Outcome::Accepted || kind.category == Category::TooCostly;
                    *calls.0.entry(key).or_insert(true) &= is_legal;
                }
            }
        }
        calls
    }

    /// Copies a replay file without the inlinings that are not known to be legal. Returns how many calls are illegal.
    pub(super) fn filter(&self, from: &PathBuf, to: &PathBuf) -> io::Result<usize> {
        let (text, mut kept, mut illegal) = (fs::read_to_string(from)?, String::new(), Vec::new());
        for line in text.split_inclusive('\n') {
            match forced(line)
                .map(|(callee, column)| self.0.get(&(symbol::original(callee).to_owned(), column)))
            {
                None | Some(Some(true)) => kept.push_str(line),
                Some(Some(false)) => illegal.push(without_names(line)),
                Some(None) => {}
            }
        }
        // A call of C++ has two lines in a row, which name its functions in two ways.
        illegal.dedup_by(|(later, key), (earlier, other)| key == other && later != earlier);
        fs::write(to, kept).map(|()| illegal.len())
    }
}

/// The callee and the column of a line that orders an inlining.
fn forced(line: &str) -> Option<(&str, u32)> {
    let (callee, rest) = line.split_once(": '")?.1.split_once("' inlined into '")?;
    let innermost = rest.split_once(" at callsite ")?.1.split([';', '@']).next()?.trim_end();
    Some((callee, innermost.rsplit(':').next()?.split('.').next()?.parse().unwrap_or(u32::MAX)))
}

/// A line, and its callee and positions alone.
fn without_names(line: &str) -> (&str, Vec<&str>) {
    let (callee, frames) = line.split_once(" at callsite ").unwrap_or_default();
    let positions = frames.split(" @ ").flat_map(|frame| frame.rsplit(':').take(2));
    (line, positions.chain([callee]).collect())
}
