//! Reading the global registry, and scopes that count apart from it.

use std::fmt;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use super::ledger::{GLOBAL, Ledger};
use super::thread::Visit;
use super::{Decision, Snapshot};

/// The global counts: all that was counted outside any scope, and in scopes since dropped.
///
/// # Panics
///
/// If two enums declare one kind of one pass. The message names both declarations.
pub fn snapshot() -> Snapshot {
    GLOBAL.snapshot()
}

/// Sets the global counts to zero and returns what they were. No concurrent increment is lost.
///
/// # Panics
///
/// As [`snapshot`] does.
pub fn reset() -> Snapshot {
    GLOBAL.reset()
}

/// The counts of one compilation, kept apart from those that run beside it.
///
/// Dropping a scope adds its counts to the global registry.
#[derive(Default)]
pub struct Scope(Arc<Ledger>);

impl Scope {
    /// A scope that only counts.
    pub fn new() -> Self {
        Self::default()
    }

    /// A scope that also keeps each [`Decision`] given to [`Reason::record`](crate::Reason::record).
    pub fn collecting() -> Self {
        Self(Arc::new(Ledger::collecting()))
    }

    /// Runs `work`, with this thread's counts going to this scope alone.
    ///
    /// Any number of threads may be inside at once. A task handed to another thread, as by rayon,
    /// has to enter the scope itself.
    pub fn enter<T>(&self, work: impl FnOnce() -> T) -> T {
        let _visit = Visit::begin(self.0.clone());
        work()
    }

    /// The counts so far. Panics as [`snapshot`] does.
    pub fn snapshot(&self) -> Snapshot {
        self.0.snapshot()
    }

    /// Sets the counts to zero and returns what they were. Panics as [`snapshot`] does.
    pub fn reset(&self) -> Snapshot {
        self.0.reset()
    }

    /// Hands over the decisions recorded so far, in order.
    pub fn take_decisions(&self) -> Vec<Decision> {
        self.0.decisions.as_ref().map(|list| std::mem::take(&mut *list.lock())).unwrap_or_default()
    }

    /// Ends the scope without adding its counts to the global registry.
    pub fn discard(self) {
        self.0.drain_into(&Ledger::default());
    }
}

impl Drop for Scope {
    fn drop(&mut self) {
        self.0.drain_into(&GLOBAL);
    }
}

// No code of the user's runs under the ledger's lock, so a panic cannot leave it half changed.
impl UnwindSafe for Scope {}
impl RefUnwindSafe for Scope {}

impl fmt::Debug for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scope").finish_non_exhaustive()
    }
}
