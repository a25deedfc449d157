//! What is known of a function's regions before any is checked, and is shared by all checks.

use super::{Options, effects};
use crate::analysis::{Aliasing, Evolution, Facts, LoopId, Region, RegionTree};
use crate::ir::{BlockId, Opcode};

pub(super) struct Survey<'f, 'a> {
    pub(super) facts: &'f Facts<'f, 'a>,
    pub(super) tree: &'f RegionTree,
    pub(super) options: &'f Options,
    pub(super) evolution: Evolution<'f, 'a>,
    pub(super) aliasing: Aliasing<'f, 'a>,
    /// How many loop headers precede each place in the dominator tree's preorder.
    headers_before: Vec<u32>,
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

    /// Whether the block is an error block in any region that can avoid it.
    pub(super) fn may_be_rare(&mut self, block: BlockId) -> bool {
        let (facts, is_rotated) = (self.facts, self.options.canonicalizes());
        *self.may_be_rare[block.index()].get_or_insert_with(|| {
            // Rotation would make a loop's body its header.
            let is_body = |id| {
                let dominates =
                    |latch| facts.budget.spend(1).is_some() && facts.dominators.dominates(block, latch);
                is_rotated && facts.latches(id).all(dominates)
            };
            let mut calls = facts.body.insts_of(block).filter(|(_, inst)| inst.op == Opcode::Call);
            calls.any(|(_, call)| effects::of_call(facts, call) == effects::Effect::Opaque)
                && facts.loops.headed_by(block).is_none()
                && !facts.loops.innermost(block).is_some_and(is_body)
        })
    }
}
