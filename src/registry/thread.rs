//! Where this thread's counts go: its current ledger, and the shards that it has leased from it.
//!
//! A thread has no cells at an enum's first use, and none while it exits. Both end in [`add_slowly`],
//! as does a carry.

use std::cell::RefCell;
use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::Arc;

use super::group::{Group, Shard};
use super::ledger::{GLOBAL, Ledger};

thread_local! {
    /// Has no destructor, so that other thread-locals' destructors can still enter a scope.
    static ENTERED: ManuallyDrop<RefCell<Option<Arc<Ledger>>>> =
        const { ManuallyDrop::new(RefCell::new(None)) };
    static LEASES: RefCell<Vec<Lease>> = const { RefCell::new(Vec::new()) };
}

/// The ledger of the innermost entered scope, or else the global one.
pub(super) fn current() -> Arc<Ledger> {
    ENTERED.with(|entered| entered.borrow().clone()).unwrap_or_else(|| GLOBAL.clone())
}

#[inline]
pub(super) fn is_collecting() -> bool {
    ENTERED.with(|entered| entered.borrow().as_ref().is_some_and(|ledger| ledger.decisions.is_some()))
}

#[cold]
#[inline(never)]
pub(super) fn add_slowly(group: &'static Group, index: usize, amount: u64) {
    let ledger = current();
    let mut tally = ledger.tally(group);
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
                leases.push(Lease { group, shard, ledger: ledger.clone() });
            }
        }
    });
}

/// A shard that this thread counts into. Dropping it hands the counts to the ledger.
struct Lease {
    group: &'static Group,
    shard: Shard,
    ledger: Arc<Ledger>,
}

impl Drop for Lease {
    fn drop(&mut self) {
        (self.group.point_at)(&[]);
        self.ledger.tally(self.group).detach(self.shard);
        self.group.recycle(self.shard);
    }
}

/// This thread's stay in a scope. Dropping it, in a panic too, restores what was before.
pub(super) struct Visit {
    outer_ledger: Option<Arc<Ledger>>,
    outer_leases: Vec<Lease>,
}

impl Visit {
    pub(super) fn begin(ledger: Arc<Ledger>) -> Self {
        let outer_leases = LEASES.try_with(RefCell::take).unwrap_or_default();
        outer_leases.iter().for_each(|lease| (lease.group.point_at)(&[]));
        Self { outer_ledger: ENTERED.with(|entered| entered.replace(Some(ledger))), outer_leases }
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        ENTERED.with(|entered| entered.replace(self.outer_ledger.take()));
        let _ = LEASES.try_with(|leases| {
            drop(leases.replace(mem::take(&mut self.outer_leases)));
            leases.borrow().iter().for_each(|lease| (lease.group.point_at)(lease.shard));
        });
    }
}
