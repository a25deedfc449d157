//! Joins what a function's instructions do with where the debug information says they came from.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxBuildHasher;

use super::flow::Flow;
use super::format::debug::Debug;
use super::format::symbols::Body;
use crate::data::function::{Call, Inlined, Span, Text};
use crate::data::{Function, Place};

/// A function keeps so many of its marks, the smallest hashes, which are a fair sample of all.
const MARKS: usize = 48;

/// An instruction's offset, its place, and the inlined call that it belongs to.
type Placed = (u32, Place<Text>, Option<u32>);

/// Fills in the function's place and its body.
pub(super) fn add(
    function: &mut Function,
    symbols: &Body,
    flow: Option<Flow>,
    mut debug: Option<&mut Debug>,
) {
    let (start, body) = (symbols.address, &mut function.body);
    (body.is_merged, body.is_decoded) = (symbols.is_weak, flow.is_some());
    body.aliases = symbols.names[1..].iter().map(|name| (**name).into()).collect();
    let flow = flow.unwrap_or_else(|| {
        let rows = debug.iter().flat_map(|debug| debug.rows(start..start + symbols.size));
        let offsets = BTreeSet::from_iter(rows.map(|address| (address - start) as u32).chain([0]));
        Flow { instructions: offsets.into_iter().map(|offset| (offset, false)).collect(), ..Flow::default() }
    });
    let (mut inlined, mut files) =
        (IndexMap::<_, _, FxBuildHasher>::default(), IndexSet::<_, FxBuildHasher>::default());
    let (mut frames, mut placed) = (Vec::new(), Vec::<Placed>::with_capacity(flow.instructions.len()));
    for &(offset, has_vectors) in &flow.instructions {
        debug.iter_mut().for_each(|debug| debug.frames(start + u64::from(offset), &mut frames));
        let within = frames.windows(2).rev().fold(None, |within, pair| {
            let entry = inlined.entry((within, pair[0].key));
            let index = entry.index() as u32;
            entry.or_insert_with(|| Inlined {
                function: pair[0].function.clone(),
                at: pair[1].at.clone(),
                within,
                bytes: 0,
            });
            Some(index)
        });
        let at = frames.first().map(|frame| frame.at.clone()).unwrap_or_default();
        let in_loop = flow.loop_at(offset);
        let span = Span {
            offset,
            file: files.insert_full(at.file.clone()).0 as u32,
            line: at.line,
            within,
            in_loop,
            has_vectors,
        };
        let key = |span: &Span| (span.file, span.line, span.within, span.in_loop);
        match body.spans.last_mut() {
            Some(last) if key(last) == key(&span) => last.has_vectors |= has_vectors,
            last => {
                let offset = last.map_or(0, |_| offset);
                body.spans.push(Span { offset, ..span });
            }
        }
        placed.push((offset, at, within));
    }
    (body.inlined, body.files, body.loops) =
        (inlined.into_values().collect(), files.into_iter().collect(), flow.loops);
    let at = |offset: u32| &placed[placed.partition_point(|it| it.0 <= offset) - 1];
    let call = |(offset, callee): (u32, Option<&str>)| Call {
        callee: callee.map(Into::into),
        at: at(offset).1.clone(),
        within: at(offset).2,
        offset,
    };
    body.calls = flow.calls.into_iter().map(call).collect();
    let check = |offsets: &[u32; 2]| {
        let users = offsets
            .iter()
            .map(|&offset| at(offset))
            .find_map(|(_, at, within)| body.users_place(at.borrowed(), *within));
        users.map_or_else(|| at(offsets[0]).1.clone(), Place::owned)
    };
    body.checks = flow.checks.iter().map(check).collect();
    place_in_source(function, &placed, debug.and_then(|debug| debug.first_line(start)));
    measure_frames(function);
}

/// Sets where the function starts, and its marks. `first_line` may be that of a call which was inlined at its start.
fn place_in_source(function: &mut Function, placed: &[Placed], first_line: Option<u32>) {
    let body = &function.body;
    let own = placed
        .iter()
        .map(|(_, at, within)| body.frames(*within).last().map_or(at, |(_, outermost)| &outermost.at));
    let own: Vec<_> = own.filter(|at| at.line != 0).collect();
    let Some(&first) = own.first() else { return };
    let is_inlined = |line: &u32| {
        placed.iter().find(|it| it.1.line != 0).is_some_and(|it| it.2.is_some() && it.1.line == *line)
    };
    let line = first_line.filter(|line| *line <= first.line && !is_inlined(line)).unwrap_or(first.line);
    let places: BTreeSet<_> = own
        .iter()
        .filter(|at| at.file == first.file && at.line >= line)
        .map(|at| (at.line, at.column))
        .collect();
    let last = places.last().map_or(line, |place| place.0);
    // A new name moves the columns of the first line, and a new line moves only those that count from one of the ends.
    let margin = places.iter().take_while(|place| place.0 == line).last().map_or(0, |place| place.1);
    let marks = places.iter().flat_map(|&(at, column)| {
        let column = if at == line { margin - column } else { column };
        [[0, at - line, column], [1, last - at, column]]
            .map(|mark| twox_hash::XxHash64::oneshot(0, mark.map(u32::to_le_bytes).as_flattened()) as u16)
    });
    let marks = BTreeSet::from_iter(marks).into_iter().take(MARKS).collect();
    (function.at, function.body.marks) = (Place { file: first.file.clone(), line, column: 0 }, marks);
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
