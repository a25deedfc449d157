//! The page's data, in blocks that its script unpacks one by one: JSON, gzipped, as base64.
//!
//! Base64 has no character that means anything in HTML, so no text of the user's can leave a block.

use std::io::{BufWriter, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use rayon::prelude::*;
use serde::Serialize;

#[derive(Default)]
pub(super) struct Blocks(pub(super) Vec<String>);

/// Where the entries of a list are.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spread {
    blocks: Vec<usize>,
    per_block: usize,
}

impl Blocks {
    /// Returns the block's number.
    pub(super) fn add(&mut self, value: &(impl Serialize + ?Sized)) -> usize {
        self.0.push(packed(value));
        self.0.len() - 1
    }

    pub(super) fn spread<T: Serialize + Sync>(&mut self, entries: &[T], per_block: usize) -> Spread {
        self.spread_with(entries, per_block, |entry| entry)
    }

    /// The same, with each entry as `make` gives it. Only a block's worth of those is in memory at once on a thread.
    pub(super) fn spread_with<'e, T: Sync, U: Serialize>(
        &mut self,
        entries: &'e [T],
        per_block: usize,
        make: impl Fn(&'e T) -> U + Sync,
    ) -> Spread {
        let first = self.0.len();
        self.0.par_extend(
            entries.par_chunks(per_block).map(|chunk| packed(&Vec::from_iter(chunk.iter().map(&make)))),
        );
        Spread { blocks: (first..self.0.len()).collect(), per_block }
    }
}

fn packed(value: &(impl Serialize + ?Sized)) -> String {
    let mut bytes = Vec::new();
    let mut out = BufWriter::new(GzEncoder::new(&mut bytes, Compression::default()));
    let written = serde_json::to_writer(&mut out, value).map_err(Into::into).and_then(|()| out.flush());
    written.expect("keys are text, and memory takes every write");
    drop(out);
    BASE64_STANDARD.encode(bytes)
}

/// A field at its default is left out, and the script reads it as `undefined`.
pub(super) fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
