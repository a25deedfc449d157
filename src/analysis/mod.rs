//! Facts about one function body. An analysis changes nothing, and is stale once the body changes.
//!
//! Each takes near-linear time, and none recurses on the machine stack with the input's depth.

mod cfg;
mod dominators;
mod lists;
mod loops;

pub(crate) use cfg::Cfg;
pub(crate) use dominators::Dominators;
pub(crate) use lists::Lists;
pub(crate) use loops::{LoopId, Loops};
