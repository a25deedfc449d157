//! A module's `target datalayout`, and the room that it gives a type.

use rustc_hash::FxHashMap;

/// The entries of the layout string, by letter and width. A pointer's "width" is its address space.
#[derive(Debug)]
pub(super) struct DataLayout {
    pub(super) entries: FxHashMap<(char, u64), Vec<u64>>,
    /// The address space of allocas.
    pub(super) stack_space: u64,
}

impl DataLayout {
    pub(super) fn parse(text: &str) -> Self {
        const DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32";
        let mut layout = Self { entries: FxHashMap::default(), stack_space: 0 };
        for entry in DEFAULTS.split('-').chain(text.split('-')) {
            let mut letters = entry.chars();
            let letter = letters.next();
            let mut numbers = letters.as_str().split(':').map(|number| number.parse().unwrap_or(0));
            let key = numbers.next().unwrap_or(0);
            match letter {
                Some('A') => layout.stack_space = key,
                Some(letter) => drop(layout.entries.insert((letter, key), numbers.collect())),
                None => {}
            }
        }
        layout
    }

    pub(super) fn field(&self, letter: char, key: u64, index: usize) -> Option<u64> {
        self.entries.get(&(letter, key))?.get(index).copied()
    }

    pub(super) fn pointer(&self, space: u32, index: usize) -> u64 {
        self.field('p', space.into(), index).or(self.field('p', 0, index)).unwrap_or(64)
    }

    /// An integer without an entry aligns as the next wider one, or else as the widest.
    pub(super) fn integer_align(&self, bits: u64) -> Option<u64> {
        let widths = || self.entries.keys().filter(|key| key.0 == 'i').map(|key| key.1);
        self.field('i', widths().filter(|&width| width >= bits).min().or(widths().max())?, 0)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Extent {
    /// Without the padding that follows it in an array.
    pub(super) stored: u64,
    pub(super) align: u64,
    pub(super) offsets: Box<[u64]>,
}

impl Extent {
    pub(super) fn allocated(&self) -> Option<u64> {
        self.stored.checked_next_multiple_of(self.align)
    }
}
