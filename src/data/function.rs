//! One body in the machine code, with its measures and the calls that it still makes, or one piece of data.

use std::collections::BTreeMap;
use std::iter::successors;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::ids::UnitId;
use super::measure::Measure;
use super::measure::{BYTES, Basis, DATA_BYTES};
use super::site::Share;
use super::strings::Place;
use super::time::Spent;
use crate::names::symbol::is_system_file;

/// A symbol or a path. Empty where it is unknown.
pub(crate) type Text = Arc<str>;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) unit: UnitId,
    pub(crate) symbol: Text,
    pub(crate) at: Place<Text>,
    /// [`Basis::Code`], [`Basis::Data`] or [`Basis::Own`].
    pub(crate) basis: Basis,
    pub(crate) bytes: u64,
    /// Those that are known, by name.
    pub(crate) measures: Vec<(&'static str, u64)>,
    /// Equal for two functions whose instructions are, with addresses replaced by what they point to.
    pub(crate) digest: Option<u64>,
    pub(crate) body: Body,
    /// Its instructions, as [`Listing`](super::listing::Listing) writes them. They are read on request.
    pub(crate) listing: Text,
    /// The programs in which the linker kept it.
    pub(crate) programs: Vec<Text>,
    pub(crate) fate: Fate,
    /// Its own part of the run time, if a profile was given.
    pub(crate) share: Option<Share>,
    pub(crate) spent: Option<Arc<Spent>>,
}

/// What the linker did with a function or a variable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Fate {
    /// Also if it was never linked.
    #[default]
    Kept,
    /// Another entry stands for it: an identical function that it was folded into, or the link's own.
    Folded,
    Dropped,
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
    /// The bounds checks, each at the user's line.
    pub(crate) checks: Vec<Place<Text>>,
    /// Hashes of where its code stands within its own source, sorted. They stay when it is renamed or moved.
    pub(crate) marks: Vec<u16>,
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
    /// Its unit is yet to be set.
    pub(crate) fn new(basis: Basis, symbol: &str, bytes: u64) -> Self {
        let (at, digest, body, listing, programs, fate, share, spent) = Default::default();
        let measures = vec![(if basis == Basis::Data { DATA_BYTES } else { BYTES }, bytes)];
        let (unit, symbol) = (UnitId::new(0), symbol.into());
        Self { unit, symbol, at, basis, bytes, measures, digest, body, listing, programs, fate, share, spent }
    }

    pub(crate) fn is_code(&self) -> bool {
        self.basis == Basis::Code
    }

    pub(crate) fn measure(&self, name: &str) -> Option<u64> {
        self.measures.iter().find(|(known, _)| *known == name).map(|&(_, value)| value)
    }

    /// All that it could have, and `None` for those that are unknown.
    pub(crate) fn all_measures(&self) -> BTreeMap<&'static str, Option<u64>> {
        let listed = Measure::all_of(self.basis).map(|measure| (measure.name, None));
        listed.chain(self.measures.iter().map(|&(name, value)| (name, Some(value)))).collect()
    }

    pub(crate) fn set_measure(&mut self, name: &'static str, value: u64) {
        self.measures.retain(|(known, _)| *known != name);
        self.measures.push((name, value));
    }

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

    /// The last line of its own source that has code, or else its first.
    pub(crate) fn last_line(&self) -> u32 {
        let own = self.body.spans.iter().map(|span| self.body.place_in(None, span));
        own.flatten().filter(|at| *at.file == *self.at.file).map(|at| at.line).fold(self.at.line, u32::max)
    }
}

impl Body {
    pub(crate) fn span_at(&self, offset: u32) -> Option<usize> {
        self.spans.partition_point(|span| span.offset <= offset).checked_sub(1)
    }

    pub(crate) fn place_of(&self, span: &Span) -> Place<&str> {
        Place { file: &self.files[span.file as usize], line: span.line, column: 0 }
    }

    /// Where a span is in the source of the inlined call `frame`, or else of the function itself. `None` if it is
    /// outside that call.
    pub(crate) fn place_in(&self, frame: Option<u32>, span: &Span) -> Option<Place<&str>> {
        let call = || self.frames(span.within).find(|(_, inner)| inner.within == frame);
        if span.within == frame { Some(self.place_of(span)) } else { call().map(|(_, it)| it.at.borrowed()) }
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
