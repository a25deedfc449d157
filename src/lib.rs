//! Counts every optimisation decision of a compiler by its exact reason.
//!
//! ```
//! use optstat::{Reason, Scope};
//!
//! optstat::reasons! {
//!     pub enum Unroll in "unroll" {
//!         /// The loop was unrolled.
//!         Unrolled: accepted,
//!         /// The trip count is not known.
//!         UnknownTripCount: rejected(TripCount),
//!     }
//! }
//!
//! Unroll::UnknownTripCount.count();
//! Unroll::Unrolled.add(3);
//! assert_eq!(optstat::snapshot().get(Unroll::Unrolled), 3);
//! println!("{}", optstat::snapshot());
//!
//! // A scope keeps one compilation apart from the others.
//! let scope = Scope::new();
//! scope.enter(|| Unroll::Unrolled.count());
//! assert_eq!(scope.snapshot().get(Unroll::Unrolled), 1);
//! ```

#![cfg_attr(target_os = "none", no_std)]

// `reasons!` names this crate by its path, here as in an embedder.
extern crate self as optstat;

#[cfg(target_os = "none")]
mod bare;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod compilers;
#[cfg(feature = "yaml")]
mod data;
#[cfg(feature = "cli")]
mod experiment;
#[cfg(feature = "cli")]
mod interrupt;
#[cfg(feature = "cli")]
mod machine;
#[cfg(feature = "cli")]
pub mod model;
#[cfg(feature = "cli")]
mod names;
#[cfg(feature = "passes")]
pub mod passes;
#[cfg(feature = "cli")]
mod profile;
#[cfg(all(feature = "cli", unix))]
mod record;
#[cfg(not(target_os = "none"))]
mod registry;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "cli")]
mod sites;
#[cfg(feature = "yaml")]
mod store;

#[cfg(target_os = "none")]
pub use bare::{Context, ContextGuard, Decision, Reason, Timer, context};
#[cfg(feature = "yaml")]
pub use data::FileError;
#[cfg(fuzzing)]
pub use experiment::explain::fuzzing::compare_dumps;
#[cfg(feature = "tracing")]
pub use registry::SpanContext;
#[cfg(not(target_os = "none"))]
pub use registry::count::{Count, CountError};
#[cfg(not(target_os = "none"))]
pub use registry::dump::{DumpOnExit, dump_on_exit, flush, name_compiler, name_options};
#[cfg(not(target_os = "none"))]
pub use registry::{
    Category, Context, ContextGuard, Counter, Decision, Distribution, Frame, Hook, Kind, Location, Merge,
    Outcome, Reason, Scope, Snapshot, SnapshotError, Timer, context, on_decision, reset, snapshot,
};

/// What `reasons!` expands to. Not for direct use, and not stable.
#[cfg(not(target_os = "none"))]
#[doc(hidden)]
pub mod __private {
    pub use std::thread_local;

    pub use {inventory, strum};

    pub use crate::registry::{Attribute, Declaration, Group, Sealed};
}

/// The Rust in the manual runs as tests.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/embedding.md")]
struct Manual;
