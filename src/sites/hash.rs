//! Hashes that are stored, and so must never change: XXH3 over text, and over lists of such hashes.

use twox_hash::XxHash3_64;

use crate::data::{Strings, Sym};

pub(super) fn of_text(text: &str) -> u64 {
    XxHash3_64::oneshot(text.as_bytes())
}

pub(super) fn of_all<const N: usize>(words: [u64; N]) -> u64 {
    XxHash3_64::oneshot(words.map(u64::to_le_bytes).as_flattened())
}

/// The hash of some part of each string, computed once.
pub(super) struct Hashes {
    part: fn(&str) -> &str,
    known: Vec<u64>,
}

impl Hashes {
    pub(super) fn new(part: fn(&str) -> &str) -> Self {
        Self { part, known: Vec::new() }
    }

    pub(super) fn of(&mut self, strings: &Strings, sym: Sym) -> u64 {
        if self.known.len() <= sym.index() {
            self.known.resize(strings.len(), 0);
        }
        let known = &mut self.known[sym.index()];
        if *known == 0 {
            *known = of_text((self.part)(&strings[sym]));
        }
        *known
    }
}
