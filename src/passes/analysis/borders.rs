//! Tests whether two blocks bound a single-entry single-exit region, in logarithmic time.
//!
//! Dominance frontiers can be quadratic. Sums over the edges that leave each subtree of the
//! dominator tree are linear, and tell as much.

use std::ops::Range;

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use crate::passes::ir::BlockId;

#[derive(Debug)]
pub(super) struct Borders {
    depth: Vec<i64>,
    /// The edges from what each block dominates to what it does not.
    leaving: Vec<Edges>,
    /// Each block's predecessors, by their ascending place in the dominator tree's preorder.
    sources: Lists<u32>,
}

/// How the blocks from an entry up to an exit are connected to the rest.
pub(super) enum Fit {
    /// Only through those two.
    Sealed,
    /// An edge leaves them at the side, so only the block that it leads to can be an exit. That is
    /// given if all edges that leave the entry's subtree agree on it.
    SideExit(Option<BlockId>),
    Open,
}

/// A set of edges, summed up.
#[derive(Clone, Copy, Debug, Default)]
struct Edges {
    count: i64,
    /// Of their targets' depths in the dominator tree.
    depths: i64,
    /// Of their targets' indices.
    targets: i64,
}

impl Edges {
    fn add(&mut self, other: Self, times: i64) {
        self.count += times * other.count;
        self.depths += times * other.depths;
        self.targets += times * other.targets;
    }
}

impl Borders {
    pub(super) fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let order = dominators.preorder();
        let mut depth = vec![0; cfg.block_count()];
        for &block in order {
            depth[block.index()] = dominators.idom(block).map_or(0, |above| depth[above.index()] + 1);
        }
        // An edge leaves the subtrees from its source up to the first one that holds its target.
        let mut leaving = vec![Edges::default(); cfg.block_count()];
        for &from in order.iter().rev() {
            for &to in cfg.successors(from) {
                let holder = dominators.idom(to).filter(|_| !dominators.dominates(to, from)).unwrap_or(to);
                let edge = Edges { count: 1, depths: depth[to.index()], targets: to.index() as i64 };
                leaving[from.index()].add(edge, 1);
                leaving[holder.index()].add(edge, -1);
            }
            if let Some(above) = dominators.idom(from) {
                let below = leaving[from.index()];
                leaving[above.index()].add(below, 1);
            }
        }
        let places = order.iter().zip(0..);
        let edges =
            places.flat_map(|(&from, place)| cfg.successors(from).iter().map(move |to| (to.index(), place)));
        Self { depth, leaving, sources: Lists::group(cfg.block_count(), edges) }
    }

    /// The places of `target`'s predecessors that lie in a span of the dominator tree's preorder.
    pub(super) fn sources(&self, target: BlockId, span: Range<u32>) -> &[u32] {
        let all = self.sources.of(target.index());
        let before = |bound| all.partition_point(|&place| place < bound);
        &all[before(span.start)..before(span.end)]
    }

    /// `exit` post-dominates `entry`.
    pub(super) fn fit(&self, dominators: &Dominators, entry: BlockId, exit: BlockId) -> Fit {
        let edges_into = |target, root| self.sources(target, dominators.span(root)).len() as i64;
        let leaving = self.leaving[entry.index()];
        if !dominators.dominates(entry, exit) {
            return if leaving.count == edges_into(exit, entry) { Fit::Sealed } else { Fit::Open };
        }
        // Only the edges that leave `exit`'s subtree may leave `entry`'s, and all of them must, or
        // else go back to `entry`. A side exit and a side entry could cancel out in the count, but
        // not in the depths: the one ends no deeper than `entry`, and the other deeper.
        let mut excess = leaving;
        excess
            .add(Edges { count: 1, depths: self.depth[entry.index()], targets: 0 }, edges_into(entry, exit));
        excess.add(self.leaving[exit.index()], -1);
        match (excess.count, excess.depths) {
            (0, 0) => Fit::Sealed,
            (1.., _) => {
                let mean = BlockId::new((leaving.targets / leaving.count.max(1)) as usize);
                Fit::SideExit((edges_into(mean, entry) == leaving.count).then_some(mean))
            }
            _ => Fit::Open,
        }
    }
}
