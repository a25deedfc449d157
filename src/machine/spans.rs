//! Joins what a function's instructions do with where the debug information says they came from.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::debug::{Debug, Row};
use super::flow::Flow;
use super::symbols::Body;
use crate::data::function::{self, Call, Function, Inlined, Span, Text};
use crate::data::{Place, UnitId};

/// Its unit is yet to be set.
pub(super) fn assemble(body: &Body, flow: Option<Flow>, debug: &Debug) -> Function {
    let (is_decoded, flow) = (flow.is_some(), flow.unwrap_or_default());
    let code = body.address..body.address + body.size;
    let (rows, ranges) = (debug.rows(code.clone()), debug.ranges(code.clone()));
    let offset = |address: u64| (address.clamp(code.start, code.end) - code.start) as u32;
    let place =
        |offset: u32| debug.row_at(code.start + u64::from(offset)).map(|row| row.at).unwrap_or_default();

    let mut cuts: Vec<u32> = rows.iter().map(|row| offset(row.address)).chain([0]).collect();
    cuts.extend(ranges.iter().flat_map(|(range, _)| [offset(range.start), offset(range.end)]));
    cuts.extend(flow.in_loop.iter().map(|&(offset, _)| offset));
    cuts.sort_unstable();
    cuts.dedup();
    cuts.pop_if(|last| u64::from(*last) == body.size);

    let (inlined, numbers) = frames(debug, ranges.iter().map(|&(_, frame)| frame));
    let (mut starting, mut open) = (ranges.iter().peekable(), BTreeMap::new());
    let mut files = IndexSet::<_, FxBuildHasher>::default();
    let span = |cut: u32| {
        while let Some((range, frame)) = starting.next_if(|(range, _)| offset(range.start) <= cut) {
            let end = open.entry(numbers[frame]).or_insert(0);
            *end = offset(range.end).max(*end);
        }
        // Inner frames come later, so the last that is still open is the innermost.
        while open.last_key_value().is_some_and(|(_, &end)| end <= cut) {
            open.pop_last();
        }
        let loops = &flow.in_loop[..flow.in_loop.partition_point(|&(start, _)| start <= cut)];
        let (within, in_loop) = (open.keys().next_back().copied(), loops.last().and_then(|last| last.1));
        let Place { file, line, .. } = place(cut);
        Span {
            offset: cut,
            file: files.insert_full(file).0 as u32,
            line,
            within,
            in_loop,
            has_vectors: false,
        }
    };
    let mut spans: Vec<_> = cuts.into_iter().map(span).collect();
    spans.dedup_by_key(|span| (span.file, span.line, span.within, span.in_loop));

    let mut inside = function::Body {
        is_merged: body.is_weak,
        is_decoded,
        aliases: body.names[1..].iter().map(|name| (**name).into()).collect(),
        calls: Vec::with_capacity(flow.calls.len()),
        inlined,
        loops: flow.loops,
        spans,
        files: files.into_iter().map(|file| debug.text(file)).collect(),
    };
    for (offset, callee) in flow.calls {
        let within = inside.span_at(offset).and_then(|index| inside.spans[index].within);
        inside.calls.push(Call {
            callee: callee.map(Into::into),
            at: debug.place(place(offset)),
            within,
            offset,
        });
    }
    for offset in flow.vectors {
        if let Some(index) = inside.span_at(offset) {
            inside.spans[index].has_vectors = true;
        }
    }
    let (symbol, at) = ((*body.names[0]).into(), Place { column: 0, ..opening(&inside, rows, debug) });
    let (unit, bytes, stack) = (UnitId::new(0), body.size, flow.stack);
    let mut function = Function { unit, symbol, at, bytes, stack, body: inside, share: None };
    measure_frames(&mut function);
    function
}

/// Where a function starts in the source. Its first instruction may be of a call that was inlined.
fn opening(body: &function::Body, rows: &[Row], debug: &Debug) -> Place<Text> {
    let first = debug.place(rows.iter().find(|row| row.at.line != 0).map(|row| row.at).unwrap_or_default());
    let span = body.spans.iter().find(|span| span.line != 0);
    let span = span.filter(|span| body.place_of(span) == Place { column: 0, ..first.borrowed() });
    span.and_then(|span| body.frames(span.within).last()).map_or(first, |(_, outermost)| outermost.at.clone())
}

/// These frames and all around them, and the index that each has in that list.
fn frames(debug: &Debug, with_code: impl Iterator<Item = u32>) -> (Vec<Inlined>, BTreeMap<u32, u32>) {
    let mut numbers = BTreeMap::new();
    for frame in with_code {
        let mut next = Some(frame);
        while let Some(frame) = next.filter(|&frame| numbers.insert(frame, 0).is_none()) {
            next = debug.frames[frame as usize].within;
        }
    }
    numbers.values_mut().zip(0..).for_each(|(number, next)| *number = next);
    let inlined = numbers.keys().map(|&frame| {
        let frame = debug.frames[frame as usize];
        Inlined {
            function: debug.text(frame.function),
            at: debug.place(frame.at),
            within: frame.within.map(|outer| numbers[&outer]),
            bytes: 0,
        }
    });
    (inlined.collect(), numbers)
}

fn measure_frames(function: &mut Function) {
    for index in 0..function.body.spans.len() {
        if let Some(frame) = function.body.spans[index].within {
            function.body.inlined[frame as usize].bytes += function.span_bytes(index);
        }
    }
    for frame in (0..function.body.inlined.len()).rev() {
        if let Inlined { within: Some(outer), bytes, .. } = function.body.inlined[frame] {
            function.body.inlined[outer as usize].bytes += bytes;
        }
    }
}
