//! Folds constants and constant branches, merges blocks and removes dead code, until little changes.

use super::rewrites::Rewrites;
use super::{blocks, dead_code, fold};
use crate::passes::ir::{BlockId, Body, InstId, Module, Opcode, Value};

/// A round sees through any acyclic code, and only a loop can ask for another. The bound keeps a
/// long chain of loops from taking quadratic time.
const MAX_ROUNDS: usize = 8;

/// What [`simplify`] did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Simplified {
    pub(crate) folded_values: usize,
    pub(crate) folded_branches: usize,
    pub(crate) merged_blocks: usize,
    pub(crate) dead_blocks: usize,
    pub(crate) dead_insts: usize,
}

impl Simplified {
    pub(crate) fn changed_anything(&self) -> bool {
        *self != Self::default()
    }
}

/// The body ends up compact, and is untouched if nothing could be done.
pub(crate) fn simplify(module: &Module, body: &mut Body) -> Simplified {
    let mut done = Simplified::default();
    let mut order = blocks::layout(body);
    done.dead_blocks += blocks::prune(body, &order);
    for _ in 0..MAX_ROUNDS {
        let branches = done.folded_branches;
        let folded_phi = Round::new(module, body, &order).run(&order, &mut done);
        if done.folded_branches > branches {
            order = blocks::layout(body);
            done.dead_blocks += blocks::prune(body, &order);
        } else if !folded_phi {
            break;
        }
    }
    done.merged_blocks += blocks::merge(body, &mut order);
    done.dead_insts += dead_code::remove_dead_insts(module, body);
    if done.changed_anything() || body.placed().count() < body.insts.len() {
        blocks::compact(body, order);
    }
    done
}

/// One walk in reverse postorder.
struct Round<'r, 'm, 'a> {
    module: &'r Module<'m>,
    body: &'r mut Body<'a>,
    rewrites: Rewrites,
    /// For each block, the edges into it that may still be taken.
    live_edges: Vec<u32>,
    /// For each block whose branch was folded, where it goes.
    only_target: Vec<Option<BlockId>>,
}

impl<'r, 'm, 'a> Round<'r, 'm, 'a> {
    fn new(module: &'r Module<'m>, body: &'r mut Body<'a>, order: &[BlockId]) -> Self {
        let mut live_edges = blocks::edge_counts(body, order);
        live_edges[BlockId::ENTRY.index()] = 1;
        let only_target = vec![None; body.blocks.len()];
        Self { module, rewrites: Rewrites::new(body), body, live_edges, only_target }
    }

    /// Returns whether a phi that the walk had passed can now be folded.
    fn run(mut self, order: &[BlockId], done: &mut Simplified) -> bool {
        let before = done.folded_values;
        for &block in order {
            if self.live_edges[block.index()] == 0 {
                self.body.successors(block).for_each(|to| self.live_edges[to.index()] -= 1);
                continue;
            }
            for position in 0..self.body[block].insts.len() {
                done.folded_values += usize::from(self.fold_value(self.body[block].insts[position]));
            }
            done.folded_branches += usize::from(self.fold_branch(block));
        }
        if done.folded_values == before {
            return false;
        }
        let Self { rewrites, body, .. } = self;
        rewrites.apply(body);
        let mut phis = order.iter().flat_map(|&block| body.phis(block));
        phis.any(|(id, phi)| only_value(id, phi.incoming().map(|(value, _)| value)).is_some())
    }

    fn fold_value(&mut self, id: InstId) -> bool {
        self.rewrites.update(&mut self.body[id]);
        let inst = &self.body[id];
        let value = if inst.op == Opcode::Phi {
            let is_live = |from: BlockId| {
                self.live_edges[from.index()] > 0
                    && self.only_target[from.index()].is_none_or(|to| to == inst.block)
            };
            only_value(id, inst.incoming().filter(|&(_, from)| is_live(from)).map(|(value, _)| value))
        } else {
            fold::value(self.module, self.body, inst)
        };
        value.map(|value| self.rewrites.replace(id, value)).is_some()
    }

    fn fold_branch(&mut self, block: BlockId) -> bool {
        let id = self.body.terminator_id(block);
        let branch = &mut self.body[id];
        let Some(target) = fold::target(branch) else { return false };
        self.live_edges[target.index()] += 1;
        branch.successors().for_each(|to| self.live_edges[to.index()] -= 1);
        *branch = branch.as_jump(target);
        self.only_target[block.index()] = Some(target);
        true
    }
}

/// The one value that a phi has, other than itself.
fn only_value(phi: InstId, values: impl Iterator<Item = Value>) -> Option<Value> {
    let mut others = values.filter(|&value| value != Value::Inst(phi));
    others.next().filter(|&first| others.all(|value| value == first))
}
