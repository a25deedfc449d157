//! Follows a function's steps to its calls, its loops and the depth of its stack.
//!
//! Each step is a node of the graph. One more node, the hub, stands for all jump tables: it leads to every step
//! that nothing else reaches.

use rustc_hash::FxHashSet;

use super::arch::Decoder;
use super::arch::step::{Class, Goes, Stack, Step, Target};
use super::format::image::Image;
use super::format::symbols::Body;
use crate::data::function::Loop;
use crate::data::measure;
use crate::names::symbol::{is_bounds_failure, is_cold_part};
use crate::passes::analysis::{Cfg, Dominators, Loops};
use crate::passes::ir::BlockId;

/// How many steps are searched for what a register holds, before the call through it counts as indirect.
const MAX_SEARCH: usize = 4096;
/// How many steps may lie between the end of a frame and a tail call.
const EPILOGUE: usize = 4;

/// The measures that count one class of instruction.
const COUNTED: [(&str, Class); 4] = [
    (measure::CONDITIONAL_MOVES, Class::CONDITIONAL_MOVE),
    (measure::DIVISIONS, Class::DIVISION),
    (measure::VECTOR_INSTRUCTIONS, Class::VECTOR),
    (measure::STACK_ACCESSES, Class::STACK_ACCESS),
];

/// Offsets count from the function's start.
#[derive(Default)]
pub(super) struct Flow<'a> {
    /// The offset of each instruction, and whether it works on vectors.
    pub(super) instructions: Vec<(u32, bool)>,
    /// The offset of each call's last byte, and its callee unless it is indirect.
    pub(super) calls: Vec<(u32, Option<&'a str>)>,
    /// For each bounds check, the offsets of the instructions that may tell its place, the likelier first.
    pub(super) checks: Vec<[u32; 2]>,
    pub(super) stack: u64,
    pub(super) measures: Vec<(&'static str, u64)>,
    pub(super) loops: Vec<Loop>,
    /// The offsets at which the innermost loop changes.
    pub(super) in_loop: Vec<(u32, Option<u32>)>,
}

impl Flow<'_> {
    /// The innermost.
    pub(super) fn loop_at(&self, offset: u32) -> Option<u32> {
        self.in_loop[..self.in_loop.partition_point(|it| it.0 <= offset)].last().and_then(|last| last.1)
    }
}

pub(super) fn follow<'a>(
    image: &'a Image<'a>,
    body: &Body,
    steps: &[Step<'a>],
    decoder: Decoder,
) -> Flow<'a> {
    let steps: Vec<_> = steps.iter().filter(|step| step.is_instruction()).collect();
    let (graph, mut flow) = (Graph::new(body, &steps), Flow::default());
    let (mut indirect_jumps, mut indirect_calls) = (0, 0);
    for (index, step) in steps.iter().enumerate() {
        flow.instructions.push((graph.offset(index), step.class.contains(Class::VECTOR)));
        let (Goes::Call(target) | Goes::Jump(target) | Goes::Branch(target)) = step.goes else { continue };
        let is_call = matches!(step.goes, Goes::Call(_));
        if !is_call && graph.stays(index) {
            indirect_jumps += u64::from(!target.is_direct());
            continue;
        }
        let target = graph.resolve(index, target);
        let named = name(image, target, decoder);
        let callee = named.and_then(behind_thunk);
        let is_indirect = callee.is_none() && (named.is_some() || !target.is_direct());
        *(if is_call { &mut indirect_calls } else { &mut indirect_jumps }) += u64::from(is_indirect);
        // A function and its cold part jump into each other.
        if is_call || is_indirect || callee.is_some_and(|callee| !is_cold_part(callee)) {
            flow.calls.push((graph.offset(index) + step.length - 1, callee));
        }
        if callee.is_some_and(is_bounds_failure) {
            graph.find_checks(index, &mut flow);
        }
    }
    let count = |is_one: &dyn Fn(&Step) -> bool| steps.iter().filter(|step| is_one(step)).count() as u64;
    flow.measures = vec![
        (measure::BOUNDS_CHECKS, flow.checks.len() as u64),
        (measure::INSTRUCTIONS, steps.len() as u64),
        (measure::BRANCHES, count(&|step| matches!(step.goes, Goes::Branch(_)))),
        (measure::INDIRECT_JUMPS, indirect_jumps),
        (measure::INDIRECT_CALLS, indirect_calls),
    ];
    flow.measures.extend(COUNTED.map(|(name, class)| (name, count(&|step| step.class.contains(class)))));
    graph.find_loops(&mut flow);
    flow.stack = graph.stack(decoder.return_address, &flow);
    flow
}

/// A linker puts a thunk before a callee that is out of reach. `None` for the thunk that hardens an indirect call.
fn behind_thunk(symbol: &str) -> Option<&str> {
    let Some(rest) = symbol.strip_prefix("__") else { return Some(symbol) };
    let is_linkers =
        |(kind, _): &(&str, &str)| ["AArch64", "ARM", "Thumb"].iter().any(|start| kind.starts_with(start));
    let callee = rest
        .split_once("Thunk_")
        .filter(is_linkers)
        .map(|(_, callee)| callee)
        .or(rest.strip_suffix("_veneer"));
    (!rest.contains("_retpoline_") && !rest.starts_with("x86_indirect_thunk"))
        .then_some(callee.unwrap_or(symbol))
}

/// The symbol of the function that starts at a target, or that the stub there leads to.
pub(super) fn name<'a>(image: &'a Image, target: Target<'a>, decoder: Decoder) -> Option<&'a str> {
    let target = match target {
        Target::Address(address) => image
            .stub_at(address)
            .and_then(|stub| (decoder.through_stub)(image, address, stub))
            .unwrap_or(target),
        _ => target,
    };
    match target {
        Target::Named(name) => Some(name),
        Target::Address(address) => image.body_at(address).map(|body| &*body.names[0]),
        _ => None,
    }
}

struct Graph<'s, 'a> {
    steps: &'s [&'s Step<'a>],
    start: u64,
    cfg: Cfg,
    goes_back: bool,
}

impl<'s, 'a> Graph<'s, 'a> {
    fn new(body: &Body, steps: &'s [&'s Step<'a>]) -> Self {
        let hub = steps.len();
        let (mut edges, mut tables) = (Vec::with_capacity(hub + hub / 4), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            if !matches!(step.goes, Goes::Jump(_) | Goes::Nowhere) && index + 1 < hub {
                edges.push((index, index + 1));
            }
            match step.goes {
                Goes::Jump(Target::Address(to)) | Goes::Branch(Target::Address(to))
                    if to.wrapping_sub(body.address) < body.size =>
                {
                    edges.push((index, steps.partition_point(|step| step.address < to).min(hub - 1)));
                }
                Goes::Jump(Target::Register(_) | Target::Computed) if !ends_frame(&steps[..index]) => {
                    tables.push((index, hub))
                }
                _ => {}
            }
        }
        let mut is_reached = vec![false; hub];
        edges.iter().for_each(|&(_, to)| is_reached[to] = true);
        let cases = (1..hub).filter(|&index| !is_reached[index]).map(|index| (hub, index));
        if !tables.is_empty() && cases.clone().next().is_some() {
            edges.extend(tables.into_iter().chain(cases));
        }
        let goes_back = edges.iter().any(|(from, to)| to <= from);
        let edges: Vec<_> =
            edges.into_iter().map(|(from, to)| (BlockId::new(from), BlockId::new(to))).collect();
        Self { steps, start: body.address, cfg: Cfg::from_edges(hub + 1, BlockId::new(0), &edges), goes_back }
    }

    fn offset(&self, index: usize) -> u32 {
        (self.steps[index].address - self.start) as u32
    }

    /// Whether a jump or branch leads to a step of this function.
    fn stays(&self, index: usize) -> bool {
        let falls_on = matches!(self.steps[index].goes, Goes::Branch(_)) && index + 1 < self.steps.len();
        self.cfg.successors(BlockId::new(index)).len() > usize::from(falls_on)
    }

    /// For a register, the one value that it was given on every path to this step.
    fn resolve(&self, index: usize, target: Target<'a>) -> Target<'a> {
        let Target::Register(register) = target else { return target };
        let (mut pending, mut seen) = (vec![(BlockId::new(index), register)], FxHashSet::default());
        let mut found = None;
        while let Some((node, register)) = pending.pop() {
            if node.index() == 0 || seen.len() > MAX_SEARCH {
                return Target::Unknown;
            }
            for &before in
                self.cfg.predecessors(node).iter().filter(|&&before| seen.insert((before, register)))
            {
                let written = self.steps.get(before.index()).and_then(|step| step.writes);
                match written.filter(|written| written.0 == register).map(|written| written.1) {
                    None => pending.push((before, register)),
                    Some(Target::Register(source)) => pending.push((before, source)),
                    Some(value @ (Target::Address(_) | Target::Named(_)))
                        if *found.get_or_insert(value) == value => {}
                    Some(_) => return Target::Unknown,
                }
            }
        }
        found.unwrap_or(Target::Unknown)
    }

    /// Compiled code reaches a step at the same depth on every path, so the first path will do.
    fn stack(&self, at_entry: i64, flow: &Flow) -> u64 {
        let mut depths = vec![None; self.steps.len() + 1];
        let mut deepest = at_entry;
        for &node in self.cfg.reverse_postorder() {
            let before = depths[node.index()].unwrap_or(at_entry);
            let after = match self.steps.get(node.index()).map_or(Stack::SAME, |step| step.stack) {
                // A loop that probes a page at a time says elsewhere how far it goes, if that is fixed.
                Stack::Grows(4096 | 65536) if flow.loop_at(self.offset(node.index())).is_some() => before,
                Stack::Grows(bytes) => before.saturating_add(bytes),
                Stack::Aligned(to) => {
                    (before as u64).checked_next_multiple_of(to as u64).map_or(before, |depth| depth as i64)
                }
                Stack::Restored => at_entry,
            };
            deepest = deepest.max(after);
            for next in self.cfg.successors(node) {
                depths[next.index()].get_or_insert(after);
            }
        }
        deepest as u64
    }

    /// The checks that fail at this call are the branches that lead straight to it. Several may share the call.
    fn find_checks(&self, call: usize, flow: &mut Flow) {
        let (mut pending, mut seen, mut branches) =
            (vec![BlockId::new(call)], FxHashSet::default(), Vec::new());
        while let Some(node) = pending.pop() {
            match self.steps.get(node.index()).map(|step| step.goes) {
                Some(Goes::Branch(_)) => branches.push(self.offset(node.index())),
                Some(Goes::Call(_)) if node.index() != call => {}
                _ => {
                    pending.extend(self.cfg.predecessors(node).iter().filter(|&&before| seen.insert(before)))
                }
            }
        }
        branches.sort_unstable();
        // A branch often has the line of the loop around it, and a shared call has none.
        let (call, is_shared) = (self.offset(call), branches.len() > 1);
        flow.checks.extend(
            branches.into_iter().map(|branch| if is_shared { [branch, call] } else { [call, branch] }),
        );
    }

    fn find_loops(&self, flow: &mut Flow) {
        if !self.goes_back {
            return;
        }
        let loops = Loops::new(&self.cfg, &Dominators::new(&self.cfg));
        let within = |id| loops.parent(id).map(|outer| outer.index() as u32);
        flow.loops = loops.iter().map(|id| Loop { within: within(id), branches: Vec::new() }).collect();
        for index in 0..self.steps.len() {
            let node = BlockId::new(index);
            let innermost = loops.innermost(node);
            let number = innermost.map(|id| id.index() as u32);
            if flow.in_loop.last().and_then(|last| last.1) != number {
                flow.in_loop.push((self.offset(index), number));
            }
            let (Some(id), Goes::Jump(_) | Goes::Branch(_)) = (innermost, self.steps[index].goes) else {
                continue;
            };
            if self.cfg.successors(node).iter().any(|&to| to == loops.header(id) || !loops.contains(id, to)) {
                flow.loops[id.index()].branches.push(self.offset(index));
            }
        }
    }
}

/// Whether these steps end by giving up the frame, which makes the jump after them a tail call.
fn ends_frame(steps: &[&Step]) -> bool {
    steps
        .iter()
        .rev()
        .take(EPILOGUE)
        .take_while(|step| step.goes == Goes::On)
        .any(|step| step.stack.shrinks())
}
