//! The tree of canonical single-entry single-exit regions: those that are no sequence of others.
//!
//! These are the refined regions of Grosser, "Enabling Polyhedral Optimizations in LLVM", 2011,
//! whose entry and exit are blocks.

use std::ops::Range;

use super::borders::{Borders, Fit};
use super::budget::Budget;
use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use super::post_dominators::PostDominators;
use crate::passes::ir::BlockId;

/// The blocks from `entry` up to `exit`, which is not one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) entry: BlockId,
    pub(crate) exit: BlockId,
}

impl Region {
    pub(crate) fn contains(self, dominators: &Dominators, block: BlockId) -> bool {
        !dominators.span(block).is_empty()
            && dominators.dominates(self.entry, block)
            && !(dominators.dominates(self.exit, block) && dominators.dominates(self.entry, self.exit))
    }
}

/// A canonical region. The whole function is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct RegionId(u32);

impl RegionId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug)]
pub(crate) struct RegionTree {
    nodes: Vec<Node>,
    /// The children of each region, then those of the whole function.
    children: Lists<RegionId>,
    smallest: Vec<Option<RegionId>>,
    largest_from: Vec<Option<RegionId>>,
    borders: Borders,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    region: Region,
    parent: Option<RegionId>,
}

impl RegionTree {
    /// `None` if the budget is spent.
    pub(crate) fn new(cfg: &Cfg, dominators: &Dominators, budget: &Budget) -> Option<Self> {
        let mut tree = Self {
            nodes: Vec::new(),
            children: Lists::group(0, std::iter::empty()),
            smallest: vec![None; cfg.block_count()],
            largest_from: vec![None; cfg.block_count()],
            borders: Borders::new(cfg, dominators),
        };
        tree.find_regions(cfg, dominators, budget)?;
        tree.nest(dominators);
        Some(tree)
    }

    /// Finds the regions of each entry, and nests those that share it.
    fn find_regions(&mut self, cfg: &Cfg, dominators: &Dominators, budget: &Budget) -> Option<()> {
        let after = PostDominators::new(cfg, budget)?;
        // The end of the longest sequence of regions that starts at a block.
        let mut sequence_end: Vec<_> = (0..cfg.block_count()).map(BlockId::new).collect();
        for &entry in dominators.preorder().iter().rev() {
            let mut candidate = after.immediate(entry);
            while let Some(exit) = candidate {
                budget.spend(1)?;
                match self.borders.fit(dominators, entry, exit) {
                    Fit::Sealed => {
                        sequence_end[entry.index()] = sequence_end[exit.index()];
                        if cfg.successors(entry) != [exit] {
                            self.add(Region { entry, exit });
                        }
                    }
                    Fit::SideExit(target) if !target.is_some_and(|it| after.follows(it, entry)) => break,
                    _ => {}
                }
                let goes_on = dominators.dominates(entry, exit);
                candidate = after.immediate(sequence_end[exit.index()]).filter(|_| goes_on);
            }
        }
        Some(())
    }

    fn add(&mut self, region: Region) {
        let id = RegionId(self.nodes.len() as u32);
        self.nodes.push(Node { region, parent: None });
        match self.largest_from[region.entry.index()].replace(id) {
            Some(smaller) => self.nodes[smaller.index()].parent = Some(id),
            None => self.smallest[region.entry.index()] = Some(id),
        }
    }

    /// Hangs each entry's regions, and each other block, into the region around it.
    fn nest(&mut self, dominators: &Dominators) {
        let shares_entry = |(id, node): (usize, &Node)| Some((node.parent?.index(), RegionId(id as u32)));
        let mut edges: Vec<_> = self.nodes.iter().enumerate().filter_map(shares_entry).collect();
        for &block in dominators.preorder() {
            let mut around = dominators.idom(block).and_then(|above| self.smallest[above.index()]);
            while let Some(left) = around.filter(|&id| self.region(id).exit == block) {
                around = self.parent(left);
            }
            match self.largest_from[block.index()] {
                Some(id) => {
                    self.nodes[id.index()].parent = around;
                    edges.push((around.map_or(self.nodes.len(), RegionId::index), id));
                }
                None => self.smallest[block.index()] = around,
            }
        }
        self.children = Lists::group(self.nodes.len() + 1, edges.iter().copied());
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn region(&self, id: RegionId) -> Region {
        self.nodes[id.index()].region
    }

    pub(crate) fn parent(&self, id: RegionId) -> Option<RegionId> {
        self.nodes[id.index()].parent
    }

    /// The regions directly within `id`, or within the function. Each precedes those it dominates.
    pub(crate) fn children(&self, id: Option<RegionId>) -> &[RegionId] {
        self.children.of(id.map_or(self.nodes.len(), RegionId::index))
    }

    pub(crate) fn smallest_around(&self, block: BlockId) -> Option<RegionId> {
        self.smallest[block.index()]
    }

    pub(crate) fn largest_from(&self, entry: BlockId) -> Option<RegionId> {
        self.largest_from[entry.index()]
    }

    /// The least span of the dominator tree's preorder that holds every block that leaves `region`.
    pub(crate) fn leaving(&self, dominators: &Dominators, region: Region) -> Range<u32> {
        let within = self.borders.sources(region.exit, dominators.span(region.entry));
        let beyond = dominators.dominates(region.entry, region.exit).then(|| dominators.span(region.exit));
        let mut inside =
            within.iter().filter(|place| !beyond.as_ref().is_some_and(|span| span.contains(place)));
        let first = inside.next().copied().unwrap_or(0);
        first..inside.next_back().copied().unwrap_or(first) + 1
    }
}
