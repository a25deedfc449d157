//! A function's way through a compiler's passes, read from the dumps that the compiler can print after each.
//!
//! The dumps stay on disk. A step holds only a few counts, a hash, and where its text is.

mod table;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use table::{Level, Table, Tally};

use crate::data::function::Text;
use crate::names::symbol;

/// The name of a count of calls is this, and then the callee's [`key`].
pub(crate) const CALLS: &str = "calls ";

pub(crate) trait Pipeline: Sync {
    fn table(&self) -> &'static Table;

    /// Opens the dumps that a watched compilation left in `folder`.
    fn read(&self, folder: &Path, symbols: &[Text]) -> io::Result<Box<dyn Dumps>>;
}

pub(crate) trait Dumps: Send + Sync {
    /// The steps of the function with this [`key`]. The first is the front end's. Empty if it was not seen.
    fn trace(&self, key: &str) -> io::Result<Vec<Step>>;

    /// The whole unit that holds the function, as the front end made it, if the dumps have that.
    fn first_input(&self, _key: &str) -> Option<&Passage> {
        None
    }
}

/// One run of one pass, whether or not it changed the function.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// As the compiler's options name it.
    pub(crate) pass: Text,
    pub(crate) level: Level,
    /// The function after it.
    pub(crate) state: Arc<State>,
    /// A step that inlines sees each callee as it is after the steps of no later time.
    pub(crate) time: u64,
    /// The code before and after it, where the compiler printed that.
    pub(crate) code: [Option<Passage>; 2],
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct State {
    /// Of its instructions, by their sort. The sorts mean the same at every level.
    pub(crate) counts: BTreeMap<Text, i64>,
    /// Equal for two texts that differ only in the names of their values and blocks.
    pub(crate) hash: u64,
}

/// A part of a dump.
#[derive(Clone, Debug)]
pub(crate) struct Passage {
    pub(crate) file: Arc<Path>,
    pub(crate) bytes: Range<u64>,
}

/// What a function is called in both of two builds.
pub(crate) fn key(symbol: &str) -> String {
    symbol::stable(symbol::original(symbol)).into_owned()
}

impl State {
    pub(crate) fn count(&self, sort: &str) -> i64 {
        self.counts.get(sort).copied().unwrap_or(0)
    }

    /// Adds what `to` has more than `from`.
    pub(crate) fn shift(&mut self, from: &Self, to: &Self) {
        for (state, sign) in [(from, -1), (to, 1)] {
            for (sort, count) in &state.counts {
                *self.counts.entry(sort.clone()).or_default() += sign * count;
            }
        }
        self.counts.retain(|_, count| *count != 0);
    }
}

impl Passage {
    /// A byte that is not UTF-8 becomes `?`, so an offset in the text is one in the passage.
    pub(crate) fn text(&self) -> io::Result<String> {
        let mut bytes = vec![0; (self.bytes.end - self.bytes.start) as usize];
        File::open(&self.file)?.read_exact_at(&mut bytes, self.bytes.start)?;
        Ok(bytes
            .utf8_chunks()
            .map(|chunk| chunk.valid().to_owned() + &"?".repeat(chunk.invalid().len()))
            .collect())
    }
}
