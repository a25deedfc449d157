//! Making LLVM inline as a run did, through `-cgscc-inline-replay`: wholly, or in part to find a culprit.

mod culprits;
mod reading;
mod replaying;
mod script;
mod units;

pub(crate) use culprits::bisect;
pub(crate) use replaying::Replaying;
