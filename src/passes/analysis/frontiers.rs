//! Dominance frontiers (Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", 2001).

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use crate::passes::ir::BlockId;

/// For each block, the joins at which its dominance ends.
pub(crate) struct Frontiers(Lists<BlockId>);

impl Frontiers {
    pub(crate) fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let mut pairs = Vec::new();
        let mut last_join = vec![None; cfg.block_count()];
        for &join in cfg.reverse_postorder().iter().filter(|&&block| cfg.predecessors(block).len() > 1) {
            for &from in cfg.predecessors(join).iter().filter(|&&from| cfg.is_reachable(from)) {
                let mut runner = Some(from);
                while runner != dominators.idom(join)
                    && let Some(block) = runner
                    && last_join[block.index()].replace(join) != Some(join)
                {
                    pairs.push((block.index(), join));
                    runner = dominators.idom(block);
                }
            }
        }
        Self(Lists::group(cfg.block_count(), pairs.iter().copied()))
    }

    pub(crate) fn of(&self, block: BlockId) -> &[BlockId] {
        self.0.of(block.index())
    }
}
