//! The frames of refused calls. LLVM reports frames only with a success, so they are worked out from those.
//!
//! It may give a call frames that it never had. That is harmless: LLVM meets no such call.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::compilers::replay::{Call, Frame, Text};
use crate::data::Place;
use crate::names::symbol;

/// Bounds on the work for one function. A refusal that lies beyond them gets no frames.
const MOST_BODIES: usize = 4096;
const DEEPEST: usize = 64;

/// Where each function's definition starts, by its symbol.
pub(crate) type Starts = FxHashMap<Text, Place<Text>>;

/// The inlinings of one unit.
pub(crate) struct Inlinings<'c> {
    by_caller: FxHashMap<&'c str, Vec<&'c Call>>,
    starts: &'c Starts,
    bodies: FxHashMap<Text, Rc<[Body]>>,
}

/// One copy of a function's source within a caller.
#[derive(Clone)]
struct Body {
    function: Text,
    file: Text,
    start: u32,
    /// The frames that lead to it.
    outer: Vec<Frame>,
}

impl<'c> Inlinings<'c> {
    pub(crate) fn new(calls: &'c [Call], starts: &'c Starts) -> Self {
        let mut by_caller = FxHashMap::<_, Vec<_>>::default();
        for call in calls.iter().filter(|call| call.is_inlined && !call.frames.is_empty()) {
            by_caller.entry(&*call.caller).or_default().push(call);
        }
        Self { by_caller, starts, bodies: FxHashMap::default() }
    }

    /// `refused` once for each copy of the function that it is written in.
    pub(crate) fn copies(&mut self, refused: &Call) -> Vec<Call> {
        let (bodies, at) = (self.bodies(&refused.caller, 0), &refused.at);
        let before = || bodies.iter().filter(|body| body.file == at.file && body.start <= at.line);
        // The nearest start may be that of a lambda which has ended.
        let nearest = before().map(|body| body.start).max();
        let next = before().map(|body| body.start).filter(|&start| Some(start) != nearest).max();
        let copy = |body: &Body| {
            let (function, line) = (body.function.clone(), at.line - body.start);
            let own = Frame { function, line, column: at.column, discriminator: None };
            Call { frames: [&[own], &body.outer[..]].concat(), ..refused.clone() }
        };
        before()
            .filter(|body| body.outer.is_empty() || [nearest, next].contains(&Some(body.start)))
            .map(copy)
            .collect()
    }

    fn bodies(&mut self, function: &Text, depth: usize) -> Rc<[Body]> {
        if let Some(known) = self.bodies.get(function) {
            return known.clone();
        }
        let inlined =
            self.by_caller.get(&**function).filter(|_| depth < DEEPEST).cloned().unwrap_or_default();
        let name = inlined.first().and_then(|call| call.frames.last()).map(|frame| frame.function.clone());
        let own = |at: &Place<Text>| Body {
            function: name.unwrap_or_else(|| symbol::original(function).into()),
            file: at.file.clone(),
            start: at.line,
            outer: Vec::new(),
        };
        let mut bodies: Vec<_> = self.starts.get(function).map(own).into_iter().collect();
        // What a cycle of calls finds when it comes back here.
        self.bodies.insert(function.clone(), bodies.clone().into());
        for call in inlined {
            // rustc inlines before LLVM does, and such a body shows only in the frames.
            let (frame, outer) = (&call.frames[0], &call.frames[1..]);
            if let Some(start) = call.at.line.checked_sub(frame.line)
                && !bodies.iter().any(|body| body.start == start && body.outer == outer)
            {
                bodies.push(Body {
                    function: frame.function.clone(),
                    file: call.at.file.clone(),
                    start,
                    outer: outer.to_vec(),
                });
            }
            let within =
                |body: &Body| Body { outer: [&body.outer[..], &call.frames].concat(), ..body.clone() };
            bodies.extend(self.bodies(&call.callee, depth + 1).iter().map(within));
            if bodies.len() >= MOST_BODIES {
                break;
            }
        }
        bodies.truncate(MOST_BODIES);
        self.bodies.insert(function.clone(), bodies.into());
        self.bodies[function].clone()
    }
}
