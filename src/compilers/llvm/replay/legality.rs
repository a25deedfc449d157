//! Keeps a replay from forcing a call that is illegal to inline.
//!
//! LLVM inlines whatever a replay file names, be it a weak function or one that calls `va_start`. So the unit is first
//! compiled without the replay and with each callee analysed to its end. Only the calls that LLVM then inlines, or
//! rejects for their cost alone, stay in the file.

use std::path::{Path, PathBuf};
use std::{fs, io};

use rustc_hash::FxHashMap;

use crate::compilers::calls::job::Job;
use crate::compilers::llvm;
use crate::compilers::llvm::call_sites::{self, Frame};
use crate::compilers::reading::{Found, Wanted};
use crate::data::Roles;
use crate::names::symbol;
use crate::{Category, Outcome};

/// Without it, LLVM stops at the threshold and never sees what is in the rest of the callee.
pub(crate) const WHOLE_ANALYSIS: &str = llvm::WHOLE_COST;

/// Whether it is legal to inline each call, by its callee and column. A replay file counts lines from the start of
/// each function, and so they cannot be compared.
#[derive(Default)]
pub(crate) struct Legality(FxHashMap<(String, u32), bool>);

impl Legality {
    /// From the records of a job that was compiled with [`WHOLE_ANALYSIS`]. Without any, no call is known to be legal.
    pub(crate) fn of(job: &Job) -> Self {
        let read = |file: PathBuf| match Found::identify(&file, "", false) {
            Ok(Some(Found::Records(input))) => input.read(&Wanted::new(Roles::Verdicts, false)).ok(),
            _ => None,
        };
        let mut calls = Self::default();
        for run in job.recorder().record_files(job).into_iter().filter_map(read) {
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
    pub(crate) fn filter(&self, from: &Path, to: &Path) -> io::Result<usize> {
        let (text, mut kept, mut illegal) = (fs::read_to_string(from)?, String::new(), Vec::new());
        for line in text.split_inclusive('\n') {
            let Some((callee, frames)) = forced(line) else {
                kept.push_str(line);
                continue;
            };
            match self.0.get(&(symbol::original(callee).to_owned(), frames.first().map_or(0, |it| it.column)))
            {
                Some(true) => kept.push_str(line),
                Some(false) => illegal.push((callee, frames)),
                None => {}
            }
        }
        // A call of C++ has two lines in a row, which name its functions in two ways.
        let positions = |frames: &[Frame<&str>]| Vec::from_iter(frames.iter().map(|it| (it.line, it.column)));
        illegal.dedup_by(|a, b| a != b && (a.0, positions(&a.1)) == (b.0, positions(&b.1)));
        fs::write(to, kept).map(|()| illegal.len())
    }
}

/// The callee and the frames of a line that orders an inlining.
fn forced(line: &str) -> Option<(&str, Vec<Frame<&str>>)> {
    let (order, frames) = call_sites::split(line);
    Some((order.split_once(": '")?.1.split_once("' inlined into '")?.0, call_sites::frames(frames?)))
}
