//! The registry: kinds declared once, counted from any thread, and read as snapshots.
//!
//! Each thread counts into one-word cells that only it writes (`thread`). The rest of each count
//! lives in the `ledger` of a scope or of the process, under the lock that snapshots take (`tally`).
//! Decisions are built only while something watches (`switch`, `watch`).

mod books;
mod context;
pub(crate) mod count;
mod decision;
mod declaration;
mod distribution;
pub(crate) mod dump;
mod group;
mod kind;
mod ledger;
mod listener;
mod macros;
mod reason;
mod scope;
mod settings;
mod snapshot;
#[cfg(feature = "tracing")]
mod spans;
mod switch;
mod table;
mod tally;
mod thread;
mod timer;
mod watch;

pub(crate) use books::UnitCounts;
pub use context::{Context, ContextGuard, context};
pub use decision::{Decision, Frame, Location};
pub use declaration::{Attribute, Declaration};
pub use distribution::Distribution;
pub(crate) use distribution::Samples;
pub use group::Group;
pub(crate) use kind::Better;
pub use kind::{Category, Kind, Merge, Outcome};
pub(crate) use ledger::{Cleared, process_books};
pub(crate) use listener::{Listener, Tap};
pub use reason::{Reason, Sealed};
pub use scope::{Scope, reset, snapshot};
pub(crate) use settings::warn;
pub use snapshot::{Counter, Snapshot, SnapshotError};
#[cfg(feature = "tracing")]
pub use spans::SpanContext;
pub(crate) use switch::IS_COMPILED_IN;
pub use timer::Timer;
pub use watch::{Hook, on_decision};
