//! A table that gives equal keys one index, and grows while bodies are read in parallel.
//!
//! Indices depend on the order in which threads arrive, so no output may depend on their order.

use std::hash::Hash;

use parking_lot::RwLock;
use rustc_hash::FxHashMap;

pub(super) struct Interner<K, V> {
    indices: RwLock<FxHashMap<K, usize>>,
    values: boxcar::Vec<V>,
}

impl<K, V> Default for Interner<K, V> {
    fn default() -> Self {
        Self { indices: RwLock::default(), values: boxcar::Vec::new() }
    }
}

impl<K: Hash + Eq, V> Interner<K, V> {
    /// `make` runs without the lock, so it may intern too.
    pub(super) fn intern(&self, key: K, make: impl FnOnce(&K) -> V) -> usize {
        if let Some(&index) = self.indices.read().get(&key) {
            return index;
        }
        let value = make(&key);
        *self.indices.write().entry(key).or_insert_with(|| self.values.push(value))
    }

    pub(super) fn get(&self, index: usize) -> &V {
        &self.values[index]
    }
}
