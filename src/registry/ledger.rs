//! The counts of one scope, or of the whole process, and where they go when it ends.
//!
//! Counts move between ledgers only under the lock of `LIVE`, so a dump sees each exactly once.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use once_cell::sync::Lazy;
use parking_lot::{Mutex, MutexGuard};

use super::books::{Books, Transfer};
use super::{Decision, Snapshot, switch};

pub(super) static GLOBAL: Lazy<Arc<Ledger>> = Lazy::new(|| Ledger::open(None, None));
/// The books of every ledger that has not been dropped or discarded, by its number.
static LIVE: Mutex<BTreeMap<u64, Arc<Mutex<Books>>>> = Mutex::new(BTreeMap::new());
/// What `reset` took.
static CLEARED: Lazy<Mutex<Books>> = Lazy::new(Mutex::default);

pub(super) struct Ledger {
    pub(super) number: u64,
    books: Arc<Mutex<Books>>,
    /// Only the global ledger has none.
    parent: Option<Arc<Ledger>>,
    is_discarded: AtomicBool,
    /// Present if someone collects decisions.
    pub(super) decisions: Option<Mutex<Vec<Decision>>>,
    /// A child needs none, since it keeps its parent alive.
    _switch: Option<switch::Held>,
}

/// Whether to count what `reset` has taken. A dump that holds the decisions must also hold their counts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cleared {
    Included,
    LeftOut,
}

/// The global counts, with those of all scopes that are still alive.
pub(crate) fn process_books(cleared: Cleared) -> Books {
    let mut all = Books::default();
    let live = LIVE.lock();
    live.values().for_each(|books| all.absorb(&mut books.lock(), Transfer::Copy));
    if cleared == Cleared::Included {
        all.absorb(&mut CLEARED.lock(), Transfer::Copy);
    }
    drop(live);
    all
}

impl Ledger {
    pub(super) fn collecting() -> Arc<Self> {
        Self::open(Some(GLOBAL.clone()), Some(switch::Held::new()))
    }

    /// It collects decisions if its parent does.
    pub(super) fn child(self: &Arc<Self>) -> Arc<Self> {
        Self::open(Some(self.clone()), None)
    }

    fn open(parent: Option<Arc<Self>>, switch: Option<switch::Held>) -> Arc<Self> {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let (number, books) = (NEXT.fetch_add(1, Relaxed), Arc::<Mutex<Books>>::default());
        LIVE.lock().insert(number, books.clone());
        let collects = switch.is_some() || parent.as_ref().is_some_and(|parent| parent.decisions.is_some());
        let decisions = collects.then(Mutex::default);
        Arc::new(Self {
            number,
            books,
            parent,
            is_discarded: AtomicBool::new(false),
            decisions,
            _switch: switch,
        })
    }

    pub(super) fn books(&self) -> MutexGuard<'_, Books> {
        self.books.lock()
    }

    /// The numbers of this scope and of those around it.
    pub(super) fn scopes(&self) -> Vec<u64> {
        let ledgers = std::iter::successors(Some(self), |ledger| ledger.parent.as_deref());
        ledgers.filter(|ledger| ledger.parent.is_some()).map(|ledger| ledger.number).collect()
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let snapshot = self.books().snapshot();
        snapshot.unwrap_or_else(|clash| panic!("optstat: {clash}"))
    }

    pub(super) fn reset(&self) -> Snapshot {
        let mut taken = Books::default();
        let live = LIVE.lock();
        taken.absorb(&mut self.books(), Transfer::Move);
        CLEARED.lock().absorb(&mut taken, Transfer::Copy);
        drop(live);
        taken.snapshot().unwrap_or_else(|clash| panic!("optstat: {clash}"))
    }

    pub(super) fn discard(&self) {
        self.is_discarded.store(true, Relaxed);
        LIVE.lock().remove(&self.number);
    }

    /// Moves all counts and decisions to the parent, in one step for those who read it.
    pub(super) fn hand_over(&self) {
        let Some(parent) = self.parent.as_ref().filter(|_| !self.is_discarded.load(Relaxed)) else { return };
        let live = LIVE.lock();
        parent.books().absorb(&mut self.books(), Transfer::Move);
        drop(live);
        if let (Some(from), Some(to)) = (&self.decisions, &parent.decisions) {
            to.lock().append(&mut from.lock());
        }
    }
}

/// A child or a context can outlive the scope. What they counted after its end goes up from here.
impl Drop for Ledger {
    fn drop(&mut self) {
        self.hand_over();
        LIVE.lock().remove(&self.number);
    }
}
