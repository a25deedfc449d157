//! The lines that a patch touches, before it and after it.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashMap;

/// A function's attributes and return type may stand so many lines above the first that has code.
const HEAD_LINES: u32 = 3;

/// By a file's path from the repository's root.
pub(crate) type Lines = FxHashMap<String, Vec<RangeInclusive<u32>>>;

#[derive(Clone, Debug)]
pub(crate) struct Touched {
    /// The old side, and the new.
    pub(crate) sides: Arc<[Lines; 2]>,
    /// The side that the run at hand is of.
    pub(crate) side: usize,
}

impl Touched {
    pub(crate) fn has(&self, file: &str, first: u32, last: u32) -> bool {
        let is_in = |ranges: &Vec<RangeInclusive<u32>>| {
            ranges.iter().any(|it| *it.start() <= last && first <= *it.end())
        };
        // Imported records name a file as the compiler was given it, which may be from any folder.
        let is_tail =
            |long: &str, short: &str| long.strip_suffix(short).is_some_and(|rest| rest.ends_with('/'));
        let files = &self.sides[self.side];
        last != 0
            && match files.get(file) {
                Some(ranges) => is_in(ranges),
                None => files
                    .iter()
                    .any(|(path, ranges)| (is_tail(file, path) || is_tail(path, file)) && is_in(ranges)),
            }
    }

    /// For a function that has code from `first` to `last`.
    pub(crate) fn has_function(&self, file: &str, first: u32, last: u32) -> bool {
        self.has(file, first.saturating_sub(HEAD_LINES), last)
    }
}
