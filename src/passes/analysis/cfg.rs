//! A function's control-flow graph, frozen. Any edit to a terminator makes it stale.

use super::lists::Lists;
use crate::passes::ir::{BlockId, Body};

/// Successors and predecessors, with one entry per edge.
#[derive(Clone, Debug)]
pub(crate) struct Cfg {
    successors: Lists<BlockId>,
    predecessors: Lists<BlockId>,
    reverse_postorder: Vec<BlockId>,
    reachable: Vec<bool>,
}

impl Cfg {
    pub(crate) fn new(body: &Body) -> Self {
        let mut edges = Vec::with_capacity(body.blocks.len() * 2);
        for block in body.block_ids() {
            edges.extend(body.successors(block).map(|to| (block, to)));
        }
        Self::from_edges(body.blocks.len(), BlockId::ENTRY, &edges)
    }

    pub(crate) fn from_edges(blocks: usize, entry: BlockId, edges: &[(BlockId, BlockId)]) -> Self {
        let mut cfg = Self {
            successors: Lists::group(blocks, edges.iter().map(|&(from, to)| (from.index(), to))),
            predecessors: Lists::group(blocks, edges.iter().map(|&(from, to)| (to.index(), from))),
            reverse_postorder: Vec::with_capacity(blocks),
            reachable: vec![false; blocks],
        };
        cfg.walk_from(entry);
        cfg
    }

    fn walk_from(&mut self, entry: BlockId) {
        self.reachable[entry.index()] = true;
        let mut path = vec![(entry, self.successors.of(entry.index()).iter())];
        while let Some((block, rest)) = path.last_mut() {
            if let Some(&next) = rest.find(|next| !self.reachable[next.index()]) {
                self.reachable[next.index()] = true;
                path.push((next, self.successors.of(next.index()).iter()));
            } else {
                self.reverse_postorder.push(*block);
                path.pop();
            }
        }
        self.reverse_postorder.reverse();
    }

    /// One more than the largest block index.
    pub(crate) fn block_count(&self) -> usize {
        self.reachable.len()
    }

    pub(crate) fn entry(&self) -> BlockId {
        self.reverse_postorder[0]
    }

    /// Every block, in the order of the text.
    pub(crate) fn blocks(&self) -> impl Iterator<Item = BlockId> + Clone + use<> {
        (0..self.block_count()).map(BlockId::new)
    }

    /// In the order of the terminator's operands.
    pub(crate) fn successors(&self, block: BlockId) -> &[BlockId] {
        self.successors.of(block.index())
    }

    /// Unreachable ones too.
    pub(crate) fn predecessors(&self, block: BlockId) -> &[BlockId] {
        self.predecessors.of(block.index())
    }

    /// The reachable blocks, each before its successors except along back edges.
    pub(crate) fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    pub(crate) fn is_reachable(&self, block: BlockId) -> bool {
        self.reachable[block.index()]
    }
}
