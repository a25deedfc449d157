//! The places at which a caller's blocks are to be split, all in one walk, after many splices.

use rustc_hash::FxHashMap;

use crate::passes::ir::{BlockId, Body, Inst, InstId, MetaId};
use crate::passes::transform::blocks;

#[derive(Default)]
pub(super) struct Splits {
    /// By the instruction at whose place its block is to be split.
    pub(super) places: FxHashMap<InstId, Split>,
    /// For each landing pad that a `resume` has joined, the block after the pad.
    pub(super) handlers: FxHashMap<BlockId, BlockId>,
}

pub(super) struct Split {
    /// Where the first half jumps to.
    pub(super) target: BlockId,
    /// Where the second half goes, after the phis that are there.
    pub(super) rest: BlockId,
    pub(super) location: Option<MetaId>,
}

impl Splits {
    pub(super) fn apply(&mut self, body: &mut Body) {
        let mut is_rest = vec![false; body.blocks.len()];
        self.places.values().for_each(|split| is_rest[split.rest.index()] = true);
        let mut last_part: Vec<BlockId> = body.block_ids().collect();
        for block in body.block_ids().filter(|block| !is_rest[block.index()]) {
            if body.insts_of(block).all(|(_, inst)| inst.block == block) {
                continue;
            }
            let mut current = block;
            for id in std::mem::take(&mut body[block].insts) {
                if let Some(split) = self.places.remove(&id) {
                    body.append(current, Inst::jump(split.target).at(split.location));
                    current = split.rest;
                } else {
                    body[id].block = current;
                    body[current].insts.push(id);
                }
            }
            last_part[block.index()] = current;
        }
        blocks::rename_sources(body, &last_part);
        self.handlers.clear();
    }
}
