//! Those who see decisions and chances as they happen: remarks, limits, hooks, the dump, a collecting scope.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

use once_cell::sync::Lazy;
use parking_lot::RwLock;

use super::listener::{Listener, listener};
use super::settings::{Limits, Remarks, warn};
use super::thread::{self, Place};
use super::{Decision, Group, Kind, switch};

struct Environment {
    remarks: Remarks,
    limits: Limits,
    listener: Option<&'static dyn Listener>,
}

static ENVIRONMENT: Lazy<Environment> = Lazy::new(|| {
    let (remarks, limits) = (Remarks::from_environment(), Limits::from_environment());
    let listener = listener();
    if remarks.is_empty() && limits.is_empty() && listener.is_none() {
        switch::dismiss_environment();
    }
    Environment { remarks, limits, listener }
});

type Callback = Arc<dyn Fn(&Decision) + Send + Sync>;

static HOOKS: RwLock<Vec<Callback>> = RwLock::new(Vec::new());

thread_local! {
    static IS_IN_HOOK: Cell<bool> = const { Cell::new(false) };
}

/// Calls `hook` with each decision of the process, on the thread that takes it, until the guard is dropped.
///
/// It is for a compiler's own diagnostics. Decisions that a hook itself records reach no hook.
///
/// ```
/// let _hook = optstat::on_decision(|decision| {
///     if decision.kind.outcome == optstat::Outcome::Rejected {
///         eprintln!("{decision}\n  help: {}", decision.kind.cure());
///     }
/// });
/// ```
pub fn on_decision(hook: impl Fn(&Decision) + Send + Sync + 'static) -> Hook {
    let callback: Callback = Arc::new(hook);
    HOOKS.write().push(callback.clone());
    Hook { callback, _switch: switch::Held::new() }
}

/// The guard that [`on_decision`] returns.
#[must_use = "the hook is removed when this is dropped: bind it, as in `let _hook = ...`"]
pub struct Hook {
    callback: Callback,
    _switch: switch::Held,
}

impl Drop for Hook {
    fn drop(&mut self) {
        HOOKS.write().retain(|callback| !Arc::ptr_eq(callback, &self.callback));
    }
}

impl fmt::Debug for Hook {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Hook").finish_non_exhaustive()
    }
}

/// A decision in this thread's context, if anyone wants it.
pub(super) fn begin(kind: &'static Kind) -> Option<Decision> {
    let is_watched = ENVIRONMENT.listener.is_some() || ENVIRONMENT.remarks.include(kind);
    thread::with_place(|place| {
        let is_wanted = is_watched || place.ledger().decisions.is_some() || !HOOKS.read().is_empty();
        (is_wanted && !kind.is_distribution()).then(|| Decision {
            unit: place.unit.as_deref().map(str::to_owned),
            function: place.function.as_deref().map(str::to_owned),
            ..Decision::new(kind)
        })
    })
}

pub(super) fn publish(decision: Decision) {
    let ledger = thread::current();
    if let Some(listener) = ENVIRONMENT.listener {
        listener.decided(&decision, &ledger.scopes());
    }
    if ENVIRONMENT.remarks.include(decision.kind) {
        warn(&decision);
    }
    call_hooks(&decision);
    if let Some(decisions) = &ledger.decisions {
        decisions.lock().push(decision);
    }
}

fn call_hooks(decision: &Decision) {
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            IS_IN_HOOK.set(false);
        }
    }
    // A copy, so that no lock is held while the embedder's code runs.
    let hooks = HOOKS.read().clone();
    if !hooks.is_empty() && !IS_IN_HOOK.replace(true) {
        let _leave = Leave;
        hooks.iter().for_each(|hook| hook(decision));
    }
}

#[cold]
#[inline(never)]
pub(super) fn allow(group: &'static Group, index: usize) -> bool {
    let kind = &group.kinds()[index];
    let Environment { limits, listener, .. } = &*ENVIRONMENT;
    let ask = |listener: &dyn Listener| {
        thread::with_place(|Place { unit, function, .. }| {
            listener.allows(kind, unit.as_deref(), function.as_deref())
        })
    };
    let is_allowed = limits.allow(kind) && listener.is_none_or(ask);
    if !is_allowed {
        let ledger = thread::current();
        let mut books = ledger.books();
        books.tally(group);
        books.refuse(kind, 1);
    }
    is_allowed
}

pub(super) fn discarded(scope: u64) {
    if let Some(listener) = Lazy::get(&ENVIRONMENT).and_then(|environment| environment.listener) {
        listener.discarded(scope);
    }
}
