//! What is known of a function's regions before any is checked, and is shared by all checks.

use super::effects::{self, Effect};
use super::options::Options;
use crate::passes::analysis::calls::only_sets_errno;
use crate::passes::analysis::{Aliasing, Evolution, Facts, LoopId, Region, RegionTree};
use crate::passes::ir::{BlockId, Inst, Opcode};

pub(super) struct Survey<'f, 'a> {
    pub(super) facts: &'f Facts<'f, 'a>,
    pub(super) tree: &'f RegionTree,
    pub(super) options: &'f Options,
    pub(super) evolution: Evolution<'f, 'a>,
    pub(super) aliasing: Aliasing<'f, 'a>,
    /// How many loop headers precede each place in the dominator tree's preorder.
    headers_before: Vec<u32>,
    ignores_errno: bool,
    may_be_rare: Vec<Option<bool>>,
    marks: Vec<Mark>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    OnPath,
    Done,
}

/// The blocks of a region, depth first.
pub(super) struct Walk {
    pub(super) blocks: Vec<BlockId>,
    /// A block with an edge that closes a cycle, and whose target does not dominate it.
    pub(super) irreducible: Option<BlockId>,
}

impl<'f, 'a> Survey<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'f, 'a>, tree: &'f RegionTree, options: &'f Options) -> Self {
        let mut headers_before = vec![0];
        headers_before.extend(facts.dominators.preorder().iter().scan(0, |headers, &block| {
            *headers += u32::from(facts.loops.headed_by(block).is_some());
            Some(*headers)
        }));
        Self {
            facts,
            tree,
            options,
            evolution: Evolution::new(facts, options.canonicalizes()),
            aliasing: Aliasing::new(facts),
            headers_before,
            ignores_errno: options.ignore_errno == Some(true) && !effects::uses_errno(facts),
            may_be_rare: vec![None; facts.cfg.block_count()],
            marks: vec![Mark::Unseen; facts.cfg.block_count()],
        }
    }

    pub(super) fn walk(&mut self, region: Region) -> Walk {
        let Facts { cfg, dominators, budget, .. } = self.facts;
        let mut walk = Walk { blocks: vec![region.entry], irreducible: None };
        let mut path = vec![(region.entry, cfg.successors(region.entry).iter())];
        self.marks[region.entry.index()] = Mark::OnPath;
        let mut edges = 0;
        while let Some((block, rest)) = path.last_mut() {
            edges += 1;
            let Some(&next) = rest.next() else {
                self.marks[block.index()] = Mark::Done;
                path.pop();
                continue;
            };
            match self.marks[next.index()] {
                Mark::Unseen if next != region.exit => {
                    self.marks[next.index()] = Mark::OnPath;
                    walk.blocks.push(next);
                    path.push((next, cfg.successors(next).iter()));
                }
                Mark::OnPath if !dominators.dominates(next, *block) => {
                    _ = walk.irreducible.get_or_insert(*block)
                }
                _ => {}
            }
        }
        budget.spend(edges);
        walk.blocks.iter().for_each(|block| self.marks[block.index()] = Mark::Unseen);
        walk
    }

    /// Whether the loop's header and all the blocks that leave it are in the region.
    pub(super) fn holds_loop(&self, region: Region, id: LoopId) -> bool {
        let (facts, header) = (self.facts, self.facts.loops.header(id));
        let holds = |block| region.contains(&facts.dominators, block);
        if header != region.entry {
            return holds(header);
        }
        // A region is left only through its exit, so a loop that goes on there has no exit before.
        facts.exits(id).first().is_none_or(|&(from, _)| holds(from))
    }

    /// The loop that the region starts with, and holds.
    pub(super) fn leading_loop(&self, region: Region) -> Option<LoopId> {
        self.facts.loops.headed_by(region.entry).filter(|&id| self.holds_loop(region, id))
    }

    pub(super) fn has_loop(&self, region: Region) -> bool {
        let Facts { dominators, loops, .. } = self.facts;
        let headers_below = |block| {
            let span = dominators.span(block);
            self.headers_before[span.end as usize] - self.headers_before[span.start as usize]
        };
        let after =
            if dominators.dominates(region.entry, region.exit) { headers_below(region.exit) } else { 0 };
        let partial = loops.headed_by(region.entry).is_some_and(|id| !self.holds_loop(region, id));
        headers_below(region.entry) - after > u32::from(partial)
    }

    /// The loops that the region holds, given its blocks.
    pub(super) fn loops_in(&self, region: Region, blocks: &[BlockId]) -> Vec<LoopId> {
        let headed = blocks.iter().filter_map(|&block| self.facts.loops.headed_by(block));
        headed.filter(|&id| self.holds_loop(region, id)).collect()
    }

    pub(super) fn effect(&self, call: &Inst) -> Effect {
        match effects::of_call(self.facts, call) {
            Effect::Opaque if self.ignores_errno && only_sets_errno(self.facts.module, call) => Effect::None,
            Effect::Opaque if self.options.infers_purity && effects::only_computes(self.facts, call) => {
                Effect::None
            }
            effect => effect,
        }
    }

    /// Whether the block is an error block in any region that can avoid it.
    pub(super) fn may_be_rare(&mut self, block: BlockId) -> bool {
        if let Some(known) = self.may_be_rare[block.index()] {
            return known;
        }
        let (facts, is_rotated) = (self.facts, self.options.canonicalizes());
        // Rotation would make a loop's body its header.
        let is_body = |id| {
            let dominates =
                |latch| facts.budget.spend(1).is_some() && facts.dominators.dominates(block, latch);
            is_rotated && facts.latches(id).all(dominates)
        };
        let mut calls = facts.body.insts_of(block).filter(|(_, inst)| inst.op == Opcode::Call);
        let may_be_rare = calls.any(|(_, call)| self.effect(call) == Effect::Opaque)
            && facts.loops.headed_by(block).is_none()
            && !facts.loops.innermost(block).is_some_and(is_body);
        *self.may_be_rare[block.index()].insert(may_be_rare)
    }
}
