//! What some functions hold, listed by name and by source line.
//!
//! Remarks and debug information may spell folders differently, so a file is known by its base name.

use std::cell::OnceCell;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::name::Name;
use crate::data::Place;
use crate::data::function::Fate;
use crate::data::function::{Function, Text};
use crate::names::symbol::{bare, base_name, last_word};

/// An entry of one of a function's lists: the index of the function, and that of the entry.
pub(crate) type Item = (usize, usize);

/// It holds indices into the functions that it was made from.
#[derive(Default)]
pub(super) struct Index {
    pub(super) bodies: ByWord<usize>,
    pub(super) calls_to: ByWord<Item>,
    pub(super) calls_at: ByLine<Item>,
    pub(super) frames_at: ByLine<Item>,
    /// With the span of the branch. A loop of the standard library is also listed at the user's line.
    pub(super) loops_at: ByLine<(Item, usize)>,
    /// The first span that each function and frame has on the line.
    pub(super) spans_at: ByLine<Item>,
    pub(super) files: FxHashSet<Text>,
    pub(super) undecoded: Vec<usize>,
    /// Of every symbol in the functions, each worked out at its first use.
    bare_names: FxHashMap<Text, OnceCell<String>>,
}

/// By the last word of a bare name, which is all that every notation has.
#[derive(Default)]
pub(super) struct ByWord<T>(FxHashMap<u64, Vec<T>>);

#[derive(Default)]
pub(super) struct ByLine<T>(FxHashMap<(u64, u32), Vec<T>>);

impl Index {
    pub(super) fn new(functions: &[Function]) -> Self {
        let mut all = Self::default();
        let code = functions.iter().enumerate().filter(|(_, function)| function.is_code());
        code.for_each(|(index, function)| all.add(index, function));
        all
    }

    fn add(&mut self, index: usize, function: &Function) {
        let body = &function.body;
        self.files.extend(body.files.iter().chain(body.inlined.iter().map(|frame| &frame.at.file)).cloned());
        if function.fate == Fate::Dropped {
            return;
        }
        self.undecoded.extend((!body.is_decoded).then_some(index));
        for symbol in [&function.symbol].into_iter().chain(&body.aliases) {
            let word = self.word(symbol);
            let listed = self.bodies.0.entry(word).or_default();
            listed.extend((listed.last() != Some(&index)).then_some(index));
        }
        for (entry, call) in body.calls.iter().enumerate() {
            self.calls_at.list(call.at.borrowed()).push((index, entry));
            if let Some(word) = call.callee.as_ref().map(|callee| self.word(callee)) {
                self.calls_to.0.entry(word).or_default().push((index, entry));
            }
        }
        for (entry, frame) in body.inlined.iter().enumerate() {
            self.frames_at.list(frame.at.borrowed()).push((index, entry));
            self.bare_names.entry(frame.function.clone()).or_default();
        }
        for (entry, span) in body.spans.iter().enumerate() {
            let listed = self.spans_at.list(body.place_of(span));
            if listed
                .last()
                .is_none_or(|&(last, first)| last != index || body.spans[first].within != span.within)
            {
                listed.push((index, entry));
            }
        }
        for (entry, each) in body.loops.iter().enumerate() {
            for span in each.branches.iter().filter_map(|&offset| body.span_at(offset)) {
                let at = body.place_of(&body.spans[span]);
                let users = body.users_place(at, body.spans[span].within).filter(|users| *users != at);
                users
                    .into_iter()
                    .chain([at])
                    .for_each(|at| self.loops_at.list(at).push(((index, entry), span)));
            }
        }
    }

    fn word(&mut self, symbol: &Text) -> u64 {
        word(self.bare_names.entry(symbol.clone()).or_default().get_or_init(|| bare(symbol)))
    }

    /// Of a symbol in the functions.
    pub(super) fn bare(&self, symbol: &str) -> &str {
        self.bare_names.get(symbol).map_or("", |known| known.get_or_init(|| bare(symbol)))
    }
}

impl<T: Copy> ByWord<T> {
    pub(super) fn get(&self, name: Name) -> impl Iterator<Item = T> + use<'_, T> {
        self.0.get(&word(name.bare)).into_iter().flatten().copied()
    }
}

impl<T: Copy> ByLine<T> {
    fn list(&mut self, at: Place<&str>) -> &mut Vec<T> {
        self.0.entry(line(at)).or_default()
    }

    /// Nothing is at line 0.
    pub(super) fn get(&self, at: Place<&str>) -> &[T] {
        self.0.get(&line(at)).filter(|_| at.line != 0).map_or(&[], Vec::as_slice)
    }
}

fn word(bare: &str) -> u64 {
    FxBuildHasher.hash_one(last_word(bare))
}

fn line(at: Place<&str>) -> (u64, u32) {
    (FxBuildHasher.hash_one(base_name(at.file)), at.line)
}

/// Whether two places are one, as far as their columns are known.
pub(crate) fn is_at(a: Place<&str>, b: Place<&str>) -> bool {
    a.line != 0
        && a.line == b.line
        && (a.column == b.column || a.column == 0 || b.column == 0)
        && base_name(a.file) == base_name(b.file)
}
