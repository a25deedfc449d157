//! The registry: kinds declared once, counted from any thread, and read as snapshots.
//!
//! Each thread counts into one-word cells that only it writes (`thread`). The rest of each count
//! lives in the `ledger` of a scope or of the process, under the lock that snapshots take (`tally`).

mod decision;
#[cfg(feature = "passes")]
mod fork;
mod group;
mod kind;
mod ledger;
mod reason;
mod scope;
mod snapshot;
mod table;
mod tally;
mod thread;

pub use decision::{Decision, Frame, Location};
#[cfg(feature = "passes")]
pub(crate) use fork::Fork;
pub use group::Group;
pub use kind::{Category, Declaration, Kind, Merge, Outcome};
pub use reason::{Reason, Sealed};
pub use scope::{Scope, reset, snapshot};
pub use snapshot::{Counter, Snapshot, SnapshotError};
