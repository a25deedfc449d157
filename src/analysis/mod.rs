//! Facts about one function body. An analysis changes nothing, and is stale once the body changes.
//!
//! Each takes near-linear time, and none recurses on the machine stack with the input's depth.

pub(crate) mod algebra;
mod alias;
mod borders;
mod budget;
mod cfg;
mod dominators;
mod evolution;
mod facts;
mod frequency;
mod frontiers;
mod lists;
mod loops;
mod odds;
mod post_dominators;
mod region_tree;
#[cfg(test)]
mod tests;

pub(crate) use alias::{Aliasing, Tags};
pub(crate) use budget::Budget;
pub(crate) use cfg::Cfg;
pub(crate) use dominators::Dominators;
pub(crate) use evolution::Evolution;
pub(crate) use facts::Facts;
pub(crate) use frequency::Frequencies;
pub(crate) use frontiers::Frontiers;
pub(crate) use lists::Lists;
pub(crate) use loops::{LoopId, Loops};
pub(crate) use post_dominators::PostDominators;
pub(crate) use region_tree::{Region, RegionId, RegionTree};
