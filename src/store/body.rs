//! A function's body as JSON. Inlined calls and spans are many, so they are lists of numbers.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use crate::data::Place;
use crate::data::function::{Body, Call, Inlined, Loop, Span, Text};

/// Function, file, line, column, the entry that it is within, and bytes.
type PackedInlined = (usize, usize, u32, u32, Option<u32>, u64);
/// Offset, file, line, inlined call, loop, and 1 if it works on vectors.
type PackedSpan = (u32, u32, u32, Option<u32>, Option<u32>, u8);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Packed {
    is_merged: bool,
    is_decoded: bool,
    aliases: Vec<Text>,
    calls: Vec<Call>,
    loops: Vec<Loop>,
    files: Vec<Text>,
    checks: Vec<Place<Text>>,
    marks: Vec<u16>,
    /// The names and files of `inlined`.
    texts: Vec<Text>,
    inlined: Vec<PackedInlined>,
    spans: Vec<PackedSpan>,
}

impl Packed {
    pub(super) fn new(body: &Body) -> Self {
        let mut texts = IndexSet::<_, FxBuildHasher>::default();
        let inlined = body.inlined.iter().map(|Inlined { function, at, within, bytes }| {
            (
                texts.insert_full(function).0,
                texts.insert_full(&at.file).0,
                at.line,
                at.column,
                *within,
                *bytes,
            )
        });
        let span = |it: &Span| (it.offset, it.file, it.line, it.within, it.in_loop, it.has_vectors.into());
        Self {
            is_merged: body.is_merged,
            is_decoded: body.is_decoded,
            aliases: body.aliases.clone(),
            calls: body.calls.clone(),
            loops: body.loops.clone(),
            files: body.files.clone(),
            checks: body.checks.clone(),
            marks: body.marks.clone(),
            inlined: inlined.collect(),
            texts: texts.into_iter().cloned().collect(),
            spans: body.spans.iter().map(span).collect(),
        }
    }

    /// `None` if an entry refers to one that is not there.
    pub(super) fn unpack(self) -> Option<Body> {
        let Self {
            is_merged,
            is_decoded,
            aliases,
            calls,
            loops,
            files,
            checks,
            marks,
            texts,
            inlined,
            spans,
        } = self;
        let is_below = |index: Option<u32>, end: usize| index.is_none_or(|index| (index as usize) < end);
        let frames = inlined.len();
        let inlined =
            inlined.into_iter().enumerate().map(|(index, (name, file, line, column, within, bytes))| {
                let (function, file) = (texts.get(name)?.clone(), texts.get(file)?.clone());
                is_below(within, index).then_some(Inlined {
                    function,
                    at: Place { file, line, column },
                    within,
                    bytes,
                })
            });
        let spans = spans.into_iter().map(|(offset, file, line, within, in_loop, vectors)| {
            (is_below(Some(file), files.len()) && is_below(within, frames) && is_below(in_loop, loops.len()))
                .then_some(Span { offset, file, line, within, in_loop, has_vectors: vectors != 0 })
        });
        let (inlined, spans) = (inlined.collect::<Option<_>>()?, spans.collect::<Option<_>>()?);
        let is_whole = calls.iter().all(|call| is_below(call.within, frames))
            && loops.iter().all(|each| is_below(each.within, loops.len()));
        is_whole.then_some(Body {
            is_merged,
            is_decoded,
            aliases,
            calls,
            inlined,
            loops,
            spans,
            files,
            checks,
            marks,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_that_refers_to_nothing_is_refused() {
        for (json, is_whole) in [
            (
                r#"{"texts":["f"],"files":["a"],"inlined":[[0,0,1,1,null,4]],"spans":[[0,0,1,0,null,0]]}"#,
                true,
            ),
            (r#"{"texts":["f"],"inlined":[[0,0,1,1,0,4]]}"#, false),
            (r#"{"inlined":[[0,0,1,1,null,4]]}"#, false),
            (r#"{"files":["a"],"spans":[[0,0,1,null,0,0]]}"#, false),
            (r#"{"loops":[{"within":1,"branches":[]}]}"#, false),
        ] {
            assert_eq!(serde_json::from_str::<Packed>(json).unwrap().unpack().is_some(), is_whole, "{json}");
        }
    }
}
