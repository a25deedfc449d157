//! How often each block runs for one entry of its function, from branch weights where there are any
//! and from the shape of the code elsewhere (Wu and Larus, "Static Branch Frequency and Program
//! Profile Analysis", 1994).

use smallvec::SmallVec;

use super::{Cfg, Dominators, Lists, LoopId, Loops};
use crate::ir::{BlockId, Body, Inst, Module, Opcode, Predicate, Value};

/// The odds of staying in a loop against leaving it, so that a plain loop runs ten times.
const STAYS: f64 = 10.0;
/// The odds of a path that throws, aborts, or is marked as unexpected.
const RARE: f64 = 1.0 / 2000.0;
/// How often a loop runs that seems never to end.
const ENDLESS: f64 = 4096.0;

pub(crate) struct Frequencies(Vec<f64>);

impl Frequencies {
    pub(crate) fn new(module: &Module, body: &Body) -> Self {
        if body.blocks.len() == 1 {
            return Self(vec![1.0]);
        }
        let cfg = Cfg::new(body);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let odds = Odds { module, body, loops: &loops, is_rare: rare_blocks(module, body, &cfg) };
        // Level 0 is the function. A loop's header is a member of the level around it too.
        let level = |id: Option<LoopId>| id.map_or(0, |id| id.index() + 1);
        let members = cfg.reverse_postorder().iter().flat_map(|&block| {
            let around = loops.headed_by(block).map(|id| (level(loops.parent(id)), block));
            around.into_iter().chain([(level(loops.innermost(block)), block)])
        });
        let members = Lists::group(loops.len() + 1, members);
        let mut flow = Flow {
            blocks: vec![0.0; body.blocks.len()],
            entries: vec![0.0; loops.len()],
            iterations: vec![1.0; loops.len()],
            exits: vec![Vec::new(); loops.len()],
        };
        for id in loops.iter().rev().map(Some).chain([None]) {
            flow.distribute(&odds, id, members.of(level(id)));
        }
        let mut scales = vec![1.0_f64; loops.len() + 1];
        for id in loops.iter() {
            let scale =
                scales[level(loops.parent(id))] * flow.entries[id.index()] * flow.iterations[id.index()];
            scales[level(Some(id))] = scale.min(u64::MAX as f64);
        }
        Self(
            cfg.blocks()
                .map(|block| flow.blocks[block.index()] * scales[level(loops.innermost(block))])
                .collect(),
        )
    }

    pub(crate) fn of(&self, block: BlockId) -> f64 {
        self.0[block.index()]
    }
}

/// Each figure is for one run of the header of the innermost loop around it.
struct Flow {
    blocks: Vec<f64>,
    /// By loop: how often it is entered, how often its header then runs, and where it leaves to.
    entries: Vec<f64>,
    iterations: Vec<f64>,
    exits: Vec<Vec<(BlockId, f64)>>,
}

impl Flow {
    /// Sends one unit from the header through a loop whose inner loops are done.
    fn distribute(&mut self, odds: &Odds, level: Option<LoopId>, members: &[BlockId]) {
        let loops = odds.loops;
        let inner = |block| loops.headed_by(block).filter(|&id| Some(id) != level);
        let mut exits: Vec<(BlockId, f64)> = Vec::new();
        self.blocks[members[0].index()] = 1.0;
        for &block in members {
            let (amount, edges) = match inner(block) {
                Some(id) => (self.entries[id.index()], std::mem::take(&mut self.exits[id.index()]).into()),
                None => (self.blocks[block.index()], odds.edges(block)),
            };
            for (to, share) in edges.into_iter().filter(|&(to, _)| to != members[0]) {
                match inner(to) {
                    _ if level.is_some_and(|id| !loops.contains(id, to)) => exits.push((to, amount * share)),
                    Some(id) => self.entries[id.index()] += amount * share,
                    None => self.blocks[to.index()] += amount * share,
                }
            }
        }
        let Some(id) = level else { return };
        exits.sort_by_key(|exit| exit.0);
        exits.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0.0 };
            next.0 == kept.0
        });
        let leaving: f64 = exits.iter().map(|exit| exit.1).sum();
        let iterations = if leaving > f64::EPSILON { 1.0 / leaving } else { ENDLESS };
        exits.iter_mut().for_each(|exit| exit.1 *= iterations);
        (self.iterations[id.index()], self.exits[id.index()]) = (iterations, exits);
    }
}

struct Odds<'o, 'm, 'a> {
    module: &'o Module<'m>,
    body: &'o Body<'a>,
    loops: &'o Loops,
    is_rare: Vec<bool>,
}

impl Odds<'_, '_, '_> {
    /// Each edge out of a block, with its probability.
    fn edges(&self, block: BlockId) -> SmallVec<[(BlockId, f64); 2]> {
        let branch = self.body.terminator(block);
        let mut edges: SmallVec<[_; 2]> = branch.successors().map(|to| (to, 1.0)).collect();
        if edges.len() < 2 {
            return edges;
        }
        let weights = self.module.metadata.branch_weights(branch.attachments);
        if weights.len() == edges.len() && weights.iter().any(|&weight| weight > 0) {
            edges.iter_mut().zip(weights).for_each(|(edge, weight)| edge.1 = weight as f64);
        } else if let Some(taken) = self.expected(branch) {
            edges[usize::from(taken)].1 = RARE;
        } else {
            let around = self.loops.innermost(block);
            for (to, weight) in &mut edges {
                if self.is_rare[to.index()] {
                    *weight = RARE;
                } else if around.is_some_and(|id| self.loops.contains(id, *to)) {
                    *weight = STAYS;
                }
            }
        }
        let total: f64 = edges.iter().map(|edge| edge.1).sum();
        edges.iter_mut().for_each(|edge| edge.1 /= total);
        edges
    }

    /// What `__builtin_expect` says a branch's condition will be.
    fn expected(&self, branch: &Inst) -> Option<bool> {
        let hint = |value: Value| {
            let call = &self.body[value.as_inst()?];
            let is_hint = self.module.callee(call)?.name.starts_with("llvm.expect.i");
            call.args().get(1).filter(|_| is_hint).map(|expected| expected.value)
        };
        let condition = (branch.op == Opcode::Br).then(|| branch.operand(0))?;
        let test = &self.body[condition.as_inst()?];
        match test.predicate {
            Some(Predicate::Eq) => Some(hint(test.operand(0))? == test.operand(1)),
            Some(Predicate::Ne) => Some(hint(test.operand(0))? != test.operand(1)),
            _ => Some(hint(condition)? != Value::Int(0)),
        }
    }
}

/// The blocks from which every path throws, aborts or calls a cold function.
fn rare_blocks(module: &Module, body: &Body, cfg: &Cfg) -> Vec<bool> {
    let is_sign = |inst: &Inst| match inst.op {
        Opcode::Unreachable | Opcode::Resume | Opcode::LandingPad => true,
        op => op.is_call() && module.call_attribute(inst, "cold").is_some(),
    };
    let mut is_rare = vec![false; body.blocks.len()];
    for &block in cfg.reverse_postorder().iter().rev() {
        let next = cfg.successors(block);
        is_rare[block.index()] = !next.is_empty() && next.iter().all(|to| is_rare[to.index()])
            || body.insts_of(block).any(|(_, inst)| is_sign(inst));
    }
    is_rare
}
