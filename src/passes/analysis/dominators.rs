//! The dominator tree, in near-linear time and without recursion.
//!
//! The algorithm is semi-NCA: Georgiadis, Tarjan and Werneck, "Finding Dominators in Practice",
//! JGAA 10(1), 2006. Its last step climbs the tree by jump pointers (Myers, "An Applicative
//! Random-Access Stack", 1983), which removes the quadratic worst case.

use super::cfg::Cfg;
use crate::passes::ir::BlockId;

const NONE: u32 = u32::MAX;

/// Who dominates whom. An unreachable block is in no tree: it dominates only itself, and every
/// block dominates it.
#[derive(Clone, Debug)]
pub(crate) struct Dominators {
    nodes: Vec<Node>,
    preorder: Vec<BlockId>,
}

/// A block's place in the tree. Its subtree is `first..first + size` of the preorder.
#[derive(Clone, Copy, Debug)]
struct Node {
    parent: Option<BlockId>,
    first: u32,
    size: u32,
}

impl Dominators {
    pub(crate) fn new(cfg: &Cfg) -> Self {
        let search = Search::new(cfg);
        let parents = immediate_dominators(cfg, &search);
        let blocks = &search.blocks;

        let unreachable = Node { parent: None, first: NONE, size: 0 };
        let mut nodes = vec![unreachable; cfg.block_count()];
        let mut sizes = vec![1_u32; blocks.len()];
        for v in (1..blocks.len()).rev() {
            sizes[parents[v] as usize] += sizes[v];
        }
        let mut next_free = vec![1_u32; blocks.len()];
        let mut preorder = blocks.clone();
        nodes[blocks[0].index()] = Node { parent: None, first: 0, size: sizes[0] };
        for v in 1..blocks.len() {
            let parent = parents[v] as usize;
            let first = next_free[parent];
            next_free[parent] += sizes[v];
            next_free[v] = first + 1;
            preorder[first as usize] = blocks[v];
            nodes[blocks[v].index()] = Node { parent: Some(blocks[parent]), first, size: sizes[v] };
        }
        Self { nodes, preorder }
    }

    /// The immediate dominator. The entry and unreachable blocks have none.
    pub(crate) fn idom(&self, block: BlockId) -> Option<BlockId> {
        self.nodes[block.index()].parent
    }

    /// Whether every path from the entry to `b` passes `a`. A block dominates itself.
    pub(crate) fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        let (a, b) = (self.nodes[a.index()], self.nodes[b.index()]);
        b.first == NONE || b.first.wrapping_sub(a.first) < a.size
    }

    pub(crate) fn strictly_dominates(&self, a: BlockId, b: BlockId) -> bool {
        a != b && self.dominates(a, b)
    }

    /// The reachable blocks, each directly followed by all that it dominates. Siblings come in
    /// depth-first order of the graph.
    pub(crate) fn preorder(&self) -> &[BlockId] {
        &self.preorder
    }

    /// Where `block` and all that it dominates stand in the preorder. Empty if it is unreachable.
    pub(crate) fn span(&self, block: BlockId) -> std::ops::Range<u32> {
        let node = self.nodes[block.index()];
        node.first..node.first + node.size
    }
}

/// A depth-first spanning tree. Vertices are numbered in the order of their discovery.
struct Search {
    blocks: Vec<BlockId>,
    parents: Vec<u32>,
    numbers: Vec<u32>,
}

impl Search {
    fn new(cfg: &Cfg) -> Self {
        let reachable = cfg.reverse_postorder().len();
        let mut search = Self {
            blocks: Vec::with_capacity(reachable),
            parents: Vec::with_capacity(reachable),
            numbers: vec![NONE; cfg.block_count()],
        };
        let mut pending = vec![(cfg.entry(), 0)];
        while let Some((block, parent)) = pending.pop() {
            if search.numbers[block.index()] != NONE {
                continue;
            }
            let number = search.blocks.len() as u32;
            search.numbers[block.index()] = number;
            search.blocks.push(block);
            search.parents.push(parent);
            pending.extend(cfg.successors(block).iter().rev().map(|&next| (next, number)));
        }
        search
    }
}

/// Each vertex's immediate dominator, by vertex number.
fn immediate_dominators(cfg: &Cfg, search: &Search) -> Vec<u32> {
    let semi = semidominators(cfg, search);
    let mut parents = search.parents.clone();
    // Per vertex: its depth, and a far ancestor.
    let mut jumps = vec![(0_u32, 0_u32); parents.len()];
    for v in 1..parents.len() {
        let mut parent = parents[v];
        while parent > semi[v] {
            let far = jumps[parent as usize].1;
            parent = if far > semi[v] { far } else { parents[parent as usize] };
        }
        parents[v] = parent;
        let (depth, far) = jumps[parent as usize];
        let (far_depth, farther) = jumps[far as usize];
        let equal_strides = depth - far_depth == far_depth - jumps[farther as usize].0;
        jumps[v] = (depth + 1, if equal_strides { farther } else { parent });
    }
    parents
}

fn semidominators(cfg: &Cfg, search: &Search) -> Vec<u32> {
    let count = search.blocks.len();
    let mut semi = search.parents.clone();
    // A forest over the finished vertices, with the least semidominator on each compressed path.
    let mut ancestors = search.parents.clone();
    let mut least: Vec<u32> = (0..count as u32).collect();
    let mut path = Vec::new();
    for w in (1..count).rev() {
        for before in cfg.predecessors(search.blocks[w]) {
            let v = search.numbers[before.index()];
            if v == NONE {
                continue;
            }
            let mut top = v as usize;
            while top > w && ancestors[top] as usize > w {
                path.push(top);
                top = ancestors[top] as usize;
            }
            while let Some(below) = path.pop() {
                least[below] = least[below].min(least[top]);
                ancestors[below] = ancestors[top];
                top = below;
            }
            semi[w] = semi[w].min(least[v as usize]);
        }
        least[w] = semi[w];
    }
    semi
}
