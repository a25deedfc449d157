//! Where this thread's counts go: what it has entered, and the shards and pools that it has leased there.
//!
//! A thread has no cells at an enum's first use, and none while it exits. Both end in [`add_slowly`],
//! as does a carry.

use std::cell::RefCell;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::Arc;

use super::books::Pool;
use super::group::{Group, Shard};
use super::kind::{Form, Kind};
use super::ledger::{GLOBAL, Ledger};
use super::listener::listener;

thread_local! {
    /// Innermost last. It has no destructor, so that other thread-locals' destructors can still enter a scope.
    static ENTERED: ManuallyDrop<RefCell<Vec<(u64, Place)>>> =
        const { ManuallyDrop::new(RefCell::new(Vec::new())) };
    static LEASES: RefCell<Vec<Lease>> = const { RefCell::new(Vec::new()) };
    static POOLS: RefCell<Vec<(&'static Kind, Pool)>> = const { RefCell::new(Vec::new()) };
}

/// A scope and a context. On entering, what is `None` stays as it was on the thread.
#[derive(Clone, Default)]
pub(super) struct Place {
    pub(super) ledger: Option<Arc<Ledger>>,
    pub(super) unit: Option<Arc<str>>,
    pub(super) function: Option<Arc<str>>,
}

impl Place {
    pub(super) fn ledger(&self) -> &Arc<Ledger> {
        self.ledger.as_ref().unwrap_or_else(|| &GLOBAL)
    }

    /// The unit whose counts are kept apart. Only a dump can show that.
    fn account(&self) -> Option<&Arc<str>> {
        self.unit.as_ref().filter(|_| listener().is_some())
    }

    /// Whether both count into the same books.
    fn is_in_the_scope_of(&self, other: &Self) -> bool {
        self.ledger.as_ref().map(Arc::as_ptr) == other.ledger.as_ref().map(Arc::as_ptr)
            && self.account() == other.account()
    }
}

/// Looks at where this thread is. `look` must not enter or leave anything.
pub(super) fn with_place<T>(look: impl FnOnce(&Place) -> T) -> T {
    ENTERED.with(|entered| match entered.borrow().last() {
        Some((_, place)) => look(place),
        None => look(&Place::default()),
    })
}

/// The ledger of the innermost entered scope, or else the global one.
pub(super) fn current() -> Arc<Ledger> {
    with_place(|place| place.ledger().clone())
}

#[cold]
#[inline(never)]
pub(super) fn add_slowly(group: &'static Group, index: usize, amount: u64) {
    let kind = &group.kinds()[index];
    // Asked first, so that a process that only counts has a dump too.
    let (is_dumping, place) = (listener().is_some(), with_place(Place::clone));
    match kind.form {
        Form::Sum => add_to_total(&place, group, index, amount),
        Form::Measure(_) => {
            add_to_total(&place, group, index, amount);
            if let Some(function) = place.function.clone().filter(|_| is_dumping) {
                place.ledger().books().of(place.account()).measure(function, kind, amount);
            }
        }
        Form::Max => place.ledger().books().tally(group).raise(index, amount.into()),
        Form::Histogram => sample(group, kind, amount, 0),
        Form::Timer => sample(group, kind, amount, amount),
    }
}

fn add_to_total(place: &Place, group: &'static Group, index: usize, amount: u64) {
    let (ledger, unit) = (place.ledger(), place.account());
    let mut books = ledger.books();
    let tally = books.of(unit).tally(group);
    tally.add(index, amount.into());
    // An exiting thread has no leases any more, and comes here every time.
    let _ = LEASES.try_with(|leases| {
        let mut leases = leases.borrow_mut();
        match leases.iter().find(|lease| ptr::eq(lease.group, group)) {
            Some(lease) => tally.carry(lease.shard, index),
            None => {
                let shard = group.take_shard();
                tally.attach(shard);
                (group.point_at)(shard);
                leases.push(Lease { group, shard, ledger: ledger.clone(), unit: unit.cloned() });
            }
        }
    });
}

pub(super) fn sample(group: &'static Group, kind: &'static Kind, value: u64, self_time: u64) {
    let added = POOLS.try_with(|pools| {
        let pools = pools.borrow();
        pools
            .iter()
            .find(|(known, _)| ptr::eq(*known, kind))
            .map(|(_, pool)| pool.lock().add(value, self_time))
    });
    if added != Ok(Some(())) {
        let (_, place) = (listener().is_some(), with_place(Place::clone));
        let unit = place.account();
        let pool = place.ledger().books().of(unit).lease_pool(group, kind);
        pool.lock().add(value, self_time);
        let _ = POOLS.try_with(|pools| pools.borrow_mut().push((kind, pool)));
    }
}

/// A shard that this thread counts into. Dropping it hands the counts to the ledger.
struct Lease {
    group: &'static Group,
    shard: Shard,
    ledger: Arc<Ledger>,
    unit: Option<Arc<str>>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        (self.group.point_at)(&[]);
        self.ledger.books().of(self.unit.as_ref()).tally(self.group).detach(self.shard);
        self.group.recycle(self.shard);
    }
}

/// The next count leases anew, from the ledger that is current then.
fn end_leases() {
    let _ = LEASES.try_with(|leases| leases.borrow_mut().clear());
    let _ = POOLS.try_with(|pools| pools.borrow_mut().clear());
}

/// This thread's stay in a place. Stays may end in any order, and in a panic.
#[derive(Debug)]
pub(super) struct Visit {
    ticket: u64,
    _stays_on_its_thread: PhantomData<*const ()>,
}

impl Visit {
    pub(super) fn begin(place: &Place) -> Self {
        let (inner, is_same_scope) = with_place(|outer| {
            let inner = Place {
                ledger: place.ledger.as_ref().or(outer.ledger.as_ref()).cloned(),
                unit: place.unit.as_ref().or(outer.unit.as_ref()).cloned(),
                function: place.function.as_ref().or(outer.function.as_ref()).cloned(),
            };
            let is_same_scope = inner.is_in_the_scope_of(outer);
            (inner, is_same_scope)
        });
        if !is_same_scope {
            end_leases();
        }
        ENTERED.with(|entered| {
            let mut entered = entered.borrow_mut();
            let ticket = entered.last().map_or(0, |(ticket, _)| ticket + 1);
            entered.push((ticket, inner));
            Self { ticket, _stays_on_its_thread: PhantomData }
        })
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let left = ENTERED.with(|entered| {
            let mut entered = entered.borrow_mut();
            let at = entered.iter().rposition(|(ticket, _)| *ticket == self.ticket)?;
            let (_, left) = entered.remove(at);
            if entered.is_empty() {
                // No destructor will free it.
                entered.shrink_to_fit();
            }
            Some(left)
        });
        if left.is_some_and(|left| !with_place(|place| place.is_in_the_scope_of(&left))) {
            end_leases();
        }
    }
}
