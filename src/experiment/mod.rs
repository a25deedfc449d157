//! Replay, `try`, `explain` and `bisect`: builds that are run again to test a claim.

pub(crate) mod bisection;
pub(crate) mod chances;
#[cfg(unix)]
pub(crate) mod costs;
#[cfg(unix)]
mod error;
#[cfg(unix)]
pub(crate) mod explain;
#[cfg(unix)]
pub(crate) mod fixes;
#[cfg(unix)]
mod progress;
#[cfg(unix)]
pub(crate) mod replay;
pub(crate) mod search;
#[cfg(unix)]
pub(crate) mod stored_build;
pub(crate) mod trial;
#[cfg(unix)]
mod units;

#[cfg(unix)]
pub(crate) use progress::Progress;
