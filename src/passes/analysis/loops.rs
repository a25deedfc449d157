//! The forest of natural loops. A cycle with several entries is no loop.
//!
//! Inner loops are found first and collapsed with a union-find, as in Tarjan, "Testing Flow Graph
//! Reducibility", JCSS 9(3), 1974, so the time is near linear at any depth of nesting.

use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use crate::passes::ir::BlockId;

/// A loop of one function. Loops are numbered in preorder: a loop's nest directly follows it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct LoopId(u32);

impl LoopId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Loops {
    loops: Vec<Loop>,
    innermost: Vec<Option<LoopId>>,
    own_blocks: Lists<BlockId>,
}

#[derive(Clone, Copy, Debug)]
struct Loop {
    header: BlockId,
    parent: Option<LoopId>,
    depth: u32,
    /// This loop and all within it.
    nest_size: u32,
}

impl Loops {
    pub(crate) fn new(cfg: &Cfg, dominators: &Dominators) -> Self {
        let (found, mut innermost) = discover(cfg, dominators);
        let mut loops = found.clone();
        let mut renamed = vec![LoopId(0); found.len()];
        let mut next_inside = vec![0; found.len()];
        let mut next_outermost = 0;
        for (old, each) in found.iter().enumerate().rev() {
            let next = each.parent.map_or(&mut next_outermost, |p| &mut next_inside[p.index()]);
            let id = LoopId(*next);
            *next += each.nest_size;
            next_inside[old] = id.0 + 1;
            renamed[old] = id;
            let parent = each.parent.map(|parent| renamed[parent.index()]);
            let depth = parent.map_or(1, |parent| loops[parent.index()].depth + 1);
            loops[id.index()] = Loop { parent, depth, ..*each };
        }
        for id in innermost.iter_mut().flatten() {
            *id = renamed[id.index()];
        }
        let order = cfg.reverse_postorder().iter();
        let members = order.filter_map(|&block| Some((innermost[block.index()]?.index(), block)));
        Self { own_blocks: Lists::group(loops.len(), members), loops, innermost }
    }

    pub(crate) fn len(&self) -> usize {
        self.loops.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Every loop, outer ones before those within them.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = LoopId> + Clone + use<> {
        (0..self.loops.len() as u32).map(LoopId)
    }

    pub(crate) fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block.index()]
    }

    /// The loops around `block`, innermost first.
    pub(crate) fn around(&self, block: BlockId) -> impl Iterator<Item = LoopId> {
        std::iter::successors(self.innermost(block), |&id| self.parent(id))
    }

    /// The loop whose header is `block`.
    pub(crate) fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self.header(id) == block)
    }

    pub(crate) fn header(&self, id: LoopId) -> BlockId {
        self.loops[id.index()].header
    }

    pub(crate) fn parent(&self, id: LoopId) -> Option<LoopId> {
        self.loops[id.index()].parent
    }

    /// 1 for an outermost loop.
    pub(crate) fn depth(&self, id: LoopId) -> u32 {
        self.loops[id.index()].depth
    }

    pub(crate) fn contains(&self, id: LoopId, block: BlockId) -> bool {
        self.innermost(block).is_some_and(|inner| self.encloses(id, inner))
    }

    /// Whether `inner` is `outer` or lies within it.
    pub(crate) fn encloses(&self, outer: LoopId, inner: LoopId) -> bool {
        inner.0.wrapping_sub(outer.0) < self.loops[outer.index()].nest_size
    }

    /// The loop and all within it, in preorder.
    pub(crate) fn nest(&self, id: LoopId) -> impl ExactSizeIterator<Item = LoopId> + use<> {
        (id.0..id.0 + self.loops[id.index()].nest_size).map(LoopId)
    }

    /// The blocks of the loop that are in no inner loop, in reverse postorder.
    pub(crate) fn own_blocks(&self, id: LoopId) -> &[BlockId] {
        self.own_blocks.of(id.index())
    }
}

/// The loops, inner ones first and without their depth, and each block's innermost one.
fn discover(cfg: &Cfg, dominators: &Dominators) -> (Vec<Loop>, Vec<Option<LoopId>>) {
    let mut loops: Vec<Loop> = Vec::new();
    let mut innermost = vec![None; cfg.block_count()];
    let mut outermost: Vec<LoopId> = Vec::new();
    let mut pending = Vec::new();
    for &header in dominators.preorder().iter().rev() {
        let is_latch = |&block: &BlockId| cfg.is_reachable(block) && dominators.dominates(header, block);
        pending.extend(cfg.predecessors(header).iter().copied().filter(is_latch));
        if pending.is_empty() {
            continue;
        }
        let id = LoopId(loops.len() as u32);
        loops.push(Loop { header, parent: None, depth: 0, nest_size: 1 });
        outermost.push(id);
        innermost[header.index()] = Some(id);
        while let Some(block) = pending.pop() {
            match innermost[block.index()].map(|inner| find(&mut outermost, inner)) {
                None if cfg.is_reachable(block) => {
                    innermost[block.index()] = Some(id);
                    pending.extend(cfg.predecessors(block));
                }
                Some(inner) if inner != id => {
                    outermost[inner.index()] = id;
                    loops[inner.index()].parent = Some(id);
                    loops[id.index()].nest_size += loops[inner.index()].nest_size;
                    pending.extend(cfg.predecessors(loops[inner.index()].header));
                }
                _ => {}
            }
        }
    }
    (loops, innermost)
}

/// The outermost loop found so far around `id`, halving the path to it.
fn find(outermost: &mut [LoopId], mut id: LoopId) -> LoopId {
    while outermost[id.index()] != id {
        outermost[id.index()] = outermost[outermost[id.index()].index()];
        id = outermost[id.index()];
    }
    id
}
