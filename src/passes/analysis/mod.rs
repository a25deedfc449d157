//! Facts about one function body. An analysis changes nothing, and is stale once the body changes.
//!
//! Each takes near-linear time, and none recurses on the machine stack with the input's depth.

mod address;
pub(crate) mod algebra;
mod alias;
mod borders;
mod budget;
pub(crate) mod calls;
mod cfg;
mod comparison;
pub(crate) mod debug_info;
mod dominators;
mod evolution;
mod facts;
mod frequency;
mod frontiers;
mod implication;
mod lists;
mod loops;
mod memory;
mod non_null;
mod odds;
mod post_dominators;
mod region_tree;
#[cfg(test)]
mod tests;

pub(crate) use address::{Address, alignment_at};
pub(crate) use alias::{Aliasing, Tags};
pub(crate) use budget::Budget;
pub(crate) use cfg::Cfg;
pub(crate) use dominators::Dominators;
pub(crate) use evolution::Evolution;
pub(crate) use facts::Facts;
pub(crate) use frequency::Frequencies;
pub(crate) use frontiers::Frontiers;
pub(crate) use implication::decided_branches;
pub(crate) use loops::LoopId;
#[cfg(feature = "cli")]
pub(crate) use loops::Loops;
pub(crate) use memory::{Hazard, Memory};
pub(crate) use non_null::{NonNull, null_test};
pub(crate) use region_tree::{Region, RegionId, RegionTree};
