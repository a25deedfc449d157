//! One body in the machine code, with its measures and the calls that it still makes.

use std::iter::successors;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ids::UnitId;
use super::site::Share;
use super::strings::Place;
use crate::names::symbol::is_system_file;

/// What Rust calls to report an index or a range that is out of bounds.
const BOUNDS_FAILURES: [&str; 5] = [
    "panic_bounds_check",
    "slice_index_fail",
    "slice_start_index_len_fail",
    "slice_end_index_len_fail",
    "slice_index_order_fail",
];

/// A symbol or a path. Empty where it is unknown.
pub(crate) type Text = Arc<str>;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) unit: UnitId,
    pub(crate) symbol: Text,
    pub(crate) at: Place<Text>,
    pub(crate) bytes: u64,
    /// With the return address, where a call pushes one. `None` if it is known only at run time.
    pub(crate) stack: Option<u64>,
    pub(crate) body: Body,
    /// Its own part of the run time, if a profile was given.
    pub(crate) share: Option<Share>,
}

/// What a function holds. Offsets count from its first byte.
#[derive(Clone, Debug, Default)]
pub(crate) struct Body {
    /// Many units may hold a copy, of which the linker keeps one.
    pub(crate) is_merged: bool,
    /// If not, its calls and loops are unknown.
    pub(crate) is_decoded: bool,
    /// Its other symbols.
    pub(crate) aliases: Vec<Text>,
    /// By offset.
    pub(crate) calls: Vec<Call>,
    /// Each comes after the one that it is within.
    pub(crate) inlined: Vec<Inlined>,
    pub(crate) loops: Vec<Loop>,
    /// By offset. Each ends where the next starts.
    pub(crate) spans: Vec<Span>,
    /// Those of the spans.
    pub(crate) files: Vec<Text>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Call {
    /// `None` if it is indirect.
    pub(crate) callee: Option<Text>,
    pub(crate) at: Place<Text>,
    /// The entry of `inlined` that makes the call.
    pub(crate) within: Option<u32>,
    /// Of its last byte.
    pub(crate) offset: u32,
}

/// A call that was inlined.
#[derive(Clone, Debug)]
pub(crate) struct Inlined {
    /// A symbol, or only a short name such as `next<u32>`.
    pub(crate) function: Text,
    /// Where it was called.
    pub(crate) at: Place<Text>,
    pub(crate) within: Option<u32>,
    pub(crate) bytes: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Loop {
    /// The loop around it.
    pub(crate) within: Option<u32>,
    /// The offsets of the jumps that repeat it or leave it.
    pub(crate) branches: Vec<u32>,
}

/// Instructions in a row that are of one line, one inlined call and one loop.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub(crate) offset: u32,
    /// An entry of `files`.
    pub(crate) file: u32,
    pub(crate) line: u32,
    pub(crate) within: Option<u32>,
    pub(crate) in_loop: Option<u32>,
    pub(crate) has_vectors: bool,
}

impl Function {
    pub(crate) fn symbols(&self) -> impl Iterator<Item = &str> {
        [&self.symbol].into_iter().chain(&self.body.aliases).map(|symbol| &**symbol)
    }

    pub(crate) fn has_lines(&self) -> bool {
        self.at.line != 0
    }

    pub(crate) fn span_bytes(&self, span: usize) -> u64 {
        let end = self.body.spans.get(span + 1).map_or(self.bytes, |next| next.offset.into());
        end.saturating_sub(self.body.spans[span].offset.into())
    }

    /// Where a call is, as the user would point at it.
    pub(crate) fn users_place(&self, call: &Call) -> Place<Text> {
        self.body.users_place(call.at.borrowed(), call.within).map_or_else(|| call.at.clone(), Place::owned)
    }

    /// The calls by which Rust reports an index that is out of bounds.
    pub(crate) fn bounds_checks(&self) -> impl Iterator<Item = &Call> {
        let is_failure = |callee: &Text| {
            callee.contains("4core") && BOUNDS_FAILURES.iter().any(|name| callee.contains(name))
        };
        self.body.calls.iter().filter(move |call| call.callee.as_ref().is_some_and(is_failure))
    }
}

impl Body {
    pub(crate) fn span_at(&self, offset: u32) -> Option<usize> {
        self.spans.partition_point(|span| span.offset <= offset).checked_sub(1)
    }

    pub(crate) fn place_of(&self, span: &Span) -> Place<&str> {
        Place { file: &self.files[span.file as usize], line: span.line, column: 0 }
    }

    /// The inlined call `within` and those around it, with their indices.
    pub(crate) fn frames(&self, within: Option<u32>) -> impl Iterator<Item = (u32, &Inlined)> {
        let frame = |index: Option<u32>| index.map(|index| (index, &self.inlined[index as usize]));
        successors(frame(within), move |(_, inner)| frame(inner.within))
    }

    /// The loop `innermost` and those around it.
    pub(crate) fn nest(&self, innermost: Option<u32>) -> impl Iterator<Item = u32> {
        successors(innermost, |&inner| self.loops[inner as usize].within).take(self.loops.len())
    }

    /// `at`, or else the innermost of the calls that it was inlined through, whichever is first in no library.
    pub(crate) fn users_place<'a>(
        &'a self,
        at: Place<&'a str>,
        within: Option<u32>,
    ) -> Option<Place<&'a str>> {
        let mut outward = [at].into_iter().chain(self.frames(within).map(|(_, frame)| frame.at.borrowed()));
        outward.find(|at| at.line != 0 && !is_system_file(at.file))
    }
}

impl Place<Text> {
    pub(crate) fn borrowed(&self) -> Place<&str> {
        Place { file: &self.file, line: self.line, column: self.column }
    }
}

impl Place<&str> {
    pub(crate) fn owned(self) -> Place<Text> {
        Place { file: self.file.into(), line: self.line, column: self.column }
    }
}
