//! The post-dominator tree: dominators of the reversed graph, below one virtual exit.
//!
//! Every block without successors leads to that exit. So does one block of each endless loop,
//! chosen as LLVM chooses it, because the choice decides which regions such a loop has.

use super::budget::Budget;
use super::cfg::Cfg;
use super::dominators::Dominators;
use crate::passes::ir::BlockId;

#[derive(Debug)]
pub(crate) struct PostDominators {
    tree: Dominators,
    exit: BlockId,
}

impl PostDominators {
    /// `None` if finding the ends of endless loops spends the budget.
    pub(crate) fn new(cfg: &Cfg, budget: &Budget) -> Option<Self> {
        let exit = BlockId::new(cfg.block_count());
        let mut edges: Vec<_> = ends(cfg, budget)?.into_iter().map(|end| (exit, end)).collect();
        for block in cfg.blocks() {
            edges.extend(cfg.successors(block).iter().map(|&next| (next, block)));
        }
        let reversed = Cfg::from_edges(cfg.block_count() + 1, exit, &edges);
        Some(Self { tree: Dominators::new(&reversed), exit })
    }

    /// Whether `later` post-dominates `block`.
    pub(crate) fn follows(&self, later: BlockId, block: BlockId) -> bool {
        self.tree.dominates(later, block)
    }

    /// The first block that every path from `block` to an end of the function passes.
    pub(crate) fn immediate(&self, block: BlockId) -> Option<BlockId> {
        self.tree.idom(block).filter(|&next| next != self.exit)
    }
}

/// Blocks such that every block reaches one of them.
fn ends(cfg: &Cfg, budget: &Budget) -> Option<Vec<BlockId>> {
    let mut ends: Vec<_> = cfg.blocks().filter(|&b| cfg.successors(b).is_empty()).collect();
    let mut leads_out = vec![false; cfg.block_count()];
    mark_ancestors(cfg, ends.clone(), &mut leads_out);
    if cfg.blocks().all(|block| leads_out[block.index()]) {
        return Some(ends);
    }

    let mut endless = Vec::new();
    for block in cfg.blocks() {
        if !leads_out[block.index()] {
            let furthest = *descendants(cfg, block, &mut leads_out, budget)?.last()?;
            endless.push(furthest);
            mark_ancestors(cfg, vec![furthest], &mut leads_out);
        }
    }

    // A block that reaches the end chosen for a later loop is no end itself.
    let mut is_end = vec![false; cfg.block_count()];
    endless.iter().for_each(|end| is_end[end.index()] = true);
    let mut seen = vec![false; cfg.block_count()];
    for end in endless {
        if descendants(cfg, end, &mut seen, budget)?[1..].iter().any(|b| is_end[b.index()]) {
            is_end[end.index()] = false;
        } else {
            ends.push(end);
        }
    }
    Some(ends)
}

fn mark_ancestors(cfg: &Cfg, mut pending: Vec<BlockId>, marked: &mut [bool]) {
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut marked[block.index()], true) {
            pending.extend(cfg.predecessors(block));
        }
    }
}

/// What `start` reaches without passing a `barred` block, depth first and later blocks first.
/// Leaves `barred` as it was.
fn descendants(cfg: &Cfg, start: BlockId, barred: &mut [bool], budget: &Budget) -> Option<Vec<BlockId>> {
    let (mut found, mut pending) = (Vec::new(), vec![start]);
    while let Some(block) = pending.pop() {
        budget.spend(1)?;
        if !std::mem::replace(&mut barred[block.index()], true) {
            found.push(block);
            let first = pending.len();
            pending.extend(cfg.successors(block));
            pending[first..].sort_unstable();
        }
    }
    found.iter().for_each(|block| barred[block.index()] = false);
    Some(found)
}
