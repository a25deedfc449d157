//! Follows a function's steps to its calls, its loops and the depth of its stack.
//!
//! Each step is a node of the graph. One more node, the hub, stands for all jump tables: it leads to every step
//! that nothing else reaches.

use rustc_hash::FxHashSet;

use super::arch::Decoder;
use super::arch::step::{Goes, Stack, Step, Target};
use super::image::Image;
use super::symbols::Body;
use crate::data::function::Loop;
use crate::passes::analysis::{Cfg, Dominators, Loops};
use crate::passes::ir::BlockId;

/// How many steps are searched for what a register holds, before the call through it counts as indirect.
const MAX_SEARCH: usize = 4096;
/// How many steps may lie between the end of a frame and a tail call.
const EPILOGUE: usize = 4;

/// Offsets count from the function's start.
#[derive(Default)]
pub(super) struct Flow<'a> {
    /// The offset of each call's last byte, and its callee unless it is indirect.
    pub(super) calls: Vec<(u32, Option<&'a str>)>,
    pub(super) stack: Option<u64>,
    pub(super) loops: Vec<Loop>,
    /// The offsets of the instructions on vectors.
    pub(super) vectors: Vec<u32>,
    /// The offsets at which the innermost loop changes.
    pub(super) in_loop: Vec<(u32, Option<u32>)>,
}

/// None if the body holds bytes that are no instruction.
pub(super) fn follow<'a>(image: &'a Image<'a>, body: &Body, decoder: Decoder) -> Option<Flow<'a>> {
    let steps = (decoder.steps)(image, body.address, image.code(body)?)?;
    let graph = Graph::new(body, &steps);
    let mut flow = Flow::default();
    for (index, step) in steps.iter().enumerate() {
        flow.vectors.extend(step.is_vector.then(|| graph.offset(index)));
        let (Goes::Call(target) | Goes::Jump(target) | Goes::Branch(target)) = step.goes else { continue };
        let is_call = matches!(step.goes, Goes::Call(_));
        if !is_call && graph.stays(index) {
            continue;
        }
        let target = graph.resolve(index, target);
        let callee = name(image, target, decoder);
        // A function and its cold part jump into each other.
        let is_tail_call =
            callee.map_or(!matches!(target, Target::Address(_)), |callee| !is_cold_part(callee));
        if is_call || is_tail_call {
            flow.calls.push((graph.offset(index) + u32::from(step.length) - 1, callee));
        }
    }
    // A cold part runs in the frame of its function.
    flow.stack = graph.stack(decoder.return_address).filter(|_| !is_cold_part(&body.names[0]));
    graph.find_loops(&mut flow);
    Some(flow)
}

fn is_cold_part(symbol: &str) -> bool {
    symbol.ends_with(".cold")
}

fn name<'a>(image: &'a Image<'a>, target: Target<'a>, decoder: Decoder) -> Option<&'a str> {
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
    steps: &'s [Step<'a>],
    start: u64,
    cfg: Cfg,
    goes_back: bool,
}

impl<'s, 'a> Graph<'s, 'a> {
    fn new(body: &Body, steps: &'s [Step<'a>]) -> Self {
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
    fn stack(&self, at_entry: i64) -> Option<u64> {
        let mut depths = vec![None; self.steps.len() + 1];
        let mut deepest = at_entry;
        for &node in self.cfg.reverse_postorder() {
            let before = depths[node.index()].unwrap_or(at_entry);
            let after = match self.steps.get(node.index()).map_or(Stack::SAME, |step| step.stack) {
                Stack::Grows(bytes) => before.saturating_add(bytes),
                Stack::Aligned(to) => {
                    (before as u64).checked_next_multiple_of(to as u64).map_or(before, |depth| depth as i64)
                }
                Stack::Restored => at_entry,
                Stack::Dynamic => return None,
            };
            deepest = deepest.max(after);
            for next in self.cfg.successors(node) {
                depths[next.index()].get_or_insert(after);
            }
        }
        Some(deepest as u64)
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
fn ends_frame(steps: &[Step]) -> bool {
    steps
        .iter()
        .rev()
        .take(EPILOGUE)
        .take_while(|step| step.goes == Goes::On)
        .any(|step| step.stack.shrinks())
}
