//! How often each block runs for one entry of its function, from branch weights where there are any
//! and from the shape of the code elsewhere (Wu and Larus, "Static Branch Frequency and Program
//! Profile Analysis", 1994).

use rustc_hash::FxHashMap;

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use super::loops::{LoopId, Loops};
use super::odds::{Edges, Odds};
use crate::passes::ir::{BlockId, Body, InstId, Module, Opcode, Value};

/// How often a loop runs that seems never to end.
const ENDLESS: f64 = 4096.0;

/// More ways than any scope has to be left by.
const MAX_CONSTANTS: usize = 16;

pub(crate) struct Frequencies(Vec<f64>);

impl Frequencies {
    pub(crate) fn new(module: &Module, body: &Body) -> Self {
        if body.blocks.len() == 1 {
            return Self(vec![1.0]);
        }
        let cfg = Cfg::new(body);
        let loops = Loops::new(&cfg, &Dominators::new(&cfg));
        let odds = Odds::new(module, body, &cfg, &loops);
        // Level 0 is the function. A loop's header is a member of the level around it too.
        let level = |id: Option<LoopId>| id.map_or(0, |id| id.index() + 1);
        let members = cfg.reverse_postorder().iter().flat_map(|&block| {
            let around = loops.headed_by(block).map(|id| (level(loops.parent(id)), block));
            around.into_iter().chain([(level(loops.innermost(block)), block)])
        });
        let members = Lists::group(loops.len() + 1, members);
        let mut flow = Flow {
            body,
            loops: &loops,
            edges: vec![Edges::new(); body.blocks.len()],
            constants: FxHashMap::default(),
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
struct Flow<'f, 'a> {
    body: &'f Body<'a>,
    loops: &'f Loops,
    edges: Vec<Edges>,
    /// For a phi of constants, how likely each is.
    constants: FxHashMap<InstId, Vec<(i64, f64)>>,
    blocks: Vec<f64>,
    /// By loop: how often it is entered, how often its header then runs, and where it leaves to.
    entries: Vec<f64>,
    iterations: Vec<f64>,
    exits: Vec<Vec<(BlockId, f64)>>,
}

impl Flow<'_, '_> {
    /// Sends one unit from the header through a loop whose inner loops are done.
    fn distribute(&mut self, odds: &Odds, level: Option<LoopId>, members: &[BlockId]) {
        let loops = self.loops;
        let inner = |block| loops.headed_by(block).filter(|&id| Some(id) != level);
        let mut exits: Vec<(BlockId, f64)> = Vec::new();
        self.blocks[members[0].index()] = 1.0;
        for &block in members {
            let (amount, edges) = match inner(block) {
                Some(id) => (self.entries[id.index()], std::mem::take(&mut self.exits[id.index()]).into()),
                None => {
                    self.note_constants(block);
                    self.edges[block.index()] = odds.edges(block, self.tested_constants(block));
                    (self.blocks[block.index()], self.edges[block.index()].clone())
                }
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

    /// clang leaves a scope by noting a number, running the scope's cleanups, and switching on that
    /// number. Such a switch has no weights even in a profile, and goes as the flow into it came.
    fn note_constants(&mut self, block: BlockId) {
        for (id, phi) in self.body.phis(block) {
            let mut constants: Vec<(i64, f64)> = Vec::new();
            let all_known = phi.incoming().all(|(value, from)| {
                let Some(mut arriving) = self.arriving(value, from, block) else { return false };
                let total: f64 = arriving.iter().map(|constant| constant.1).sum();
                let amount = self.edge_amount(from, block) / total.max(f64::MIN_POSITIVE);
                for (value, share) in arriving.drain(..) {
                    match constants.iter_mut().find(|known| known.0 == value) {
                        Some(known) => known.1 += share * amount,
                        None => constants.push((value, share * amount)),
                    }
                }
                constants.len() <= MAX_CONSTANTS
            });
            self.constants.extend(all_known.then_some((id, constants)));
        }
    }

    /// The constants that `value` can be on the edge from `from` to `to`.
    fn arriving(&self, value: Value, from: BlockId, to: BlockId) -> Option<Vec<(i64, f64)>> {
        let mut constants = match value {
            Value::Int(constant) => vec![(constant, 1.0)],
            _ => self.constants.get(&value.as_inst()?)?.clone(),
        };
        let branch = self.body.terminator(from);
        if branch.op == Opcode::Switch && branch.operand(0) == value {
            constants.retain(|&(constant, _)| branch.successors().nth(branch.edge_for(constant)) == Some(to));
        }
        Some(constants)
    }

    fn tested_constants(&self, block: BlockId) -> &[(i64, f64)] {
        let tested = self.body.terminator(block).operands.first().and_then(|operand| operand.value.as_inst());
        tested.and_then(|phi| self.constants.get(&phi)).map_or(&[], Vec::as_slice)
    }

    /// How often an edge is taken, for one run of the header of the loop around its target.
    fn edge_amount(&self, from: BlockId, to: BlockId) -> f64 {
        let share: f64 = self.edges[from.index()].iter().filter(|edge| edge.0 == to).map(|edge| edge.1).sum();
        let around = std::iter::successors(self.loops.innermost(from), |&id| self.loops.parent(id));
        let left = around.take_while(|&id| !self.loops.contains(id, to));
        left.fold(share * self.blocks[from.index()], |amount, id| {
            amount * self.entries[id.index()] * self.iterations[id.index()]
        })
    }
}
