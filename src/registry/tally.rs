//! The counts of one enum: wide totals, plus what threads hold in their one-word cells.
//!
//! A cell is written only by its thread. Whatever moves between a cell and a total moves through
//! `&mut Tally`, so under the ledger's lock, and no reader sees half of a carry.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::Count;

/// A word that one thread writes and any reads. A trait, so that loom can stand in for it.
pub(super) trait Cell: 'static {
    fn get(&self) -> u64;
    fn set(&self, value: u64);

    /// The fastest path, one instruction. It takes 2^63 of these to use up the room that
    /// [`Cell::try_add`] leaves: over a century, at two in a nanosecond.
    #[inline]
    fn increment(&self) {
        self.set(self.get().wrapping_add(1));
    }

    /// False if the cell would be more than half full.
    #[inline]
    fn try_add(&self, amount: u64) -> bool {
        self.get().checked_add(amount).filter(|&sum| sum <= u64::MAX / 2).map(|sum| self.set(sum)).is_some()
    }
}

impl Cell for AtomicU64 {
    #[inline]
    fn get(&self) -> u64 {
        self.load(Relaxed)
    }

    #[inline]
    fn set(&self, value: u64) {
        self.store(value, Relaxed);
    }
}

pub(super) struct Tally<C: Cell = AtomicU64> {
    totals: Vec<Count>,
    shards: Vec<Attached<C>>,
}

struct Attached<C: Cell> {
    cells: &'static [C],
    /// How much of each cell is in the totals already.
    seen: Vec<u64>,
}

impl<C: Cell> Tally<C> {
    pub(super) fn new(kinds: usize) -> Self {
        Self { totals: vec![Count::ZERO; kinds], shards: Vec::new() }
    }

    pub(super) fn attach(&mut self, cells: &'static [C]) {
        self.shards.push(Attached { cells, seen: vec![0; cells.len()] });
    }

    /// Takes over the counts of a shard whose thread is done with it.
    pub(super) fn detach(&mut self, cells: &'static [C]) {
        if let Some(at) = self.position(cells) {
            self.shards.swap_remove(at).settle(&mut self.totals);
        }
    }

    /// Empties a full cell into its total. Only the cell's own thread may call this.
    pub(super) fn carry(&mut self, cells: &'static [C], index: usize) {
        if let Some(at) = self.position(cells) {
            let shard = &mut self.shards[at];
            shard.settle(&mut self.totals);
            shard.cells[index].set(0);
            shard.seen[index] = 0;
        }
    }

    pub(super) fn add(&mut self, index: usize, amount: Count) {
        accumulate(&mut self.totals[index], amount);
    }

    pub(super) fn raise(&mut self, index: usize, value: Count) {
        self.totals[index] = self.totals[index].max(value);
    }

    /// The counts as of now. Clearing them leaves every later increment counted.
    pub(super) fn totals(&mut self) -> &mut [Count] {
        self.shards.iter_mut().for_each(|shard| shard.settle(&mut self.totals));
        &mut self.totals
    }

    fn position(&self, cells: &'static [C]) -> Option<usize> {
        self.shards.iter().position(|shard| std::ptr::eq(shard.cells, cells))
    }
}

impl<C: Cell> Attached<C> {
    fn settle(&mut self, totals: &mut [Count]) {
        for ((cell, seen), total) in self.cells.iter().zip(&mut self.seen).zip(totals) {
            let now = cell.get();
            accumulate(total, Count::from(now - *seen));
            *seen = now;
        }
    }
}

fn accumulate(total: &mut Count, amount: Count) {
    // Amounts arrive as `u64`, so it takes 2^64 calls to get near the top.
    *total = total.checked_add(amount).unwrap_or(Count::MAX);
}

#[cfg(test)]
mod tests {
    use loom::sync::atomic::AtomicU64 as ModelCell;
    use loom::sync::{Arc, Mutex};

    use super::*;

    impl Cell for ModelCell {
        fn get(&self) -> u64 {
            self.load(Relaxed)
        }

        fn set(&self, value: u64) {
            self.store(value, Relaxed);
        }
    }

    #[test]
    fn no_interleaving_shows_half_a_carry() {
        const STEP: u64 = u64::MAX / 4 + 1;
        loom::model(|| {
            let cells: &[ModelCell] = Vec::leak(vec![ModelCell::new(0)]);
            let tally = Arc::new(Mutex::new(Tally::new(1)));
            tally.lock().unwrap().attach(cells);
            let shared = tally.clone();
            let counter = loom::thread::spawn(move || {
                cells[0].increment();
                for _ in 0..5 {
                    if !cells[0].try_add(STEP) {
                        let mut tally = shared.lock().unwrap();
                        tally.carry(cells, 0);
                        tally.add(0, STEP.into());
                    }
                }
                shared.lock().unwrap().detach(cells);
            });
            let read = || tally.lock().unwrap().totals()[0].to_u128();
            let (first, second) = (read(), read());
            counter.join().unwrap();
            let all = 5 * u128::from(STEP) + 1;
            assert!(first <= second && second <= all, "{first}, {second}");
            assert_eq!(read(), all);
        });
    }
}
