//! Work that is spread over threads, yet counted as if done in order by the thread that forked it.

use std::sync::Arc;

use super::Decision;
use super::ledger::Ledger;
use super::thread::{self, Visit};

/// The scope that was current where it was made.
pub(crate) struct Fork(Arc<Ledger>);

/// What one piece of work counted and recorded. Dropping it forgets both.
pub(crate) struct Branch(Arc<Ledger>);

impl Fork {
    pub(crate) fn here() -> Self {
        Self(thread::current())
    }

    /// Runs `work`, on any thread, holding back what it counts.
    pub(crate) fn run<T>(&self, work: impl FnOnce() -> T) -> (T, Branch) {
        let ledger =
            Arc::new(if self.0.decisions.is_some() { Ledger::collecting() } else { Ledger::default() });
        let _visit = Visit::begin(ledger.clone());
        (work(), Branch(ledger))
    }

    /// Adds a branch to the scope. `amend` sees each of its decisions first.
    pub(crate) fn join(&self, branch: Branch, amend: impl FnMut(&mut Decision)) {
        branch.0.drain_into(&self.0);
        if let (Some(from), Some(to)) = (&branch.0.decisions, &self.0.decisions) {
            let mut decisions = from.lock();
            decisions.iter_mut().for_each(amend);
            to.lock().append(&mut decisions);
        }
    }
}
