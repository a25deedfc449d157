//! A batch's index: a Bloom filter of its sites' ids, the last words of its names, and the components of its
//! paths. It may say that a batch holds what it does not, and never the opposite.

use parquet::bloom_filter::Sbbf;
use parquet::errors::Result;
use rustc_hash::FxHashSet;

use crate::data::{Batch, Filter};
use crate::names::{Pattern, pattern, symbol};

const FALSE_POSITIVES: f64 = 0.002;
const BLOCK_BYTES: usize = 32;

pub(super) struct Index(Sbbf);

pub(super) fn encode(run: &Batch) -> Result<Vec<u8>> {
    let words = words(run);
    let mut index = Sbbf::new_with_ndv_fpp((words.len() + run.sites.len()) as u64, FALSE_POSITIVES)?;
    words.iter().for_each(|word| index.insert(word.as_str()));
    run.sites.iter().for_each(|site| index.insert(&site.id.0));
    let mut bytes = Vec::new();
    index.write_bitset(&mut bytes).map(|()| bytes)
}

fn words(run: &Batch) -> FxHashSet<String> {
    let (mut names, mut files) = (vec![false; run.strings.len()], vec![false; run.strings.len()]);
    let (mut symbols, mut paths) = (FxHashSet::<&str>::default(), FxHashSet::<&str>::default());
    let of_rows = run.rows.keys().map(|row| ([row.function, row.callee], [row.at.file, row.site.at.file]));
    let of_sites = run.sites.iter().map(|site| ([site.key.function, site.key.callee], [site.key.at.file; 2]));
    for (named, placed) in of_rows.chain(of_sites) {
        let is_new = |seen: &mut bool| !std::mem::replace(seen, true);
        symbols.extend(
            named.into_iter().filter(|sym| is_new(&mut names[sym.index()])).map(|sym| &run.strings[sym]),
        );
        paths.extend(
            placed.into_iter().filter(|sym| is_new(&mut files[sym.index()])).map(|sym| &run.strings[sym]),
        );
    }
    symbols.extend(run.tallies.iter().map(|tally| &run.strings[tally.function]));
    for function in &run.functions {
        symbols.extend(
            function.body.calls.iter().filter_map(|call| call.callee.as_deref()).chain([&*function.symbol]),
        );
        symbols.extend(function.body.inlined.iter().map(|call| &*call.function));
        paths.extend(function.body.files.iter().map(|file| &**file));
        paths.extend(function.body.inlined.iter().map(|call| &*call.at.file).chain([&*function.at.file]));
    }
    let last_words = symbols.into_iter().map(|name| symbol::last_word(&symbol::bare(name)).to_owned());
    last_words.chain(paths.into_iter().flat_map(pattern::components).map(str::to_owned)).collect()
}

impl Index {
    pub(super) fn decode(bytes: &[u8]) -> Option<Self> {
        (!bytes.is_empty() && bytes.len().is_multiple_of(BLOCK_BYTES)).then(|| Self(Sbbf::new(bytes)))
    }

    /// Whether an index could rule out a batch for this filter.
    pub(super) fn helps(filter: &Filter) -> bool {
        filter.id.is_some() || words_of(filter).next().is_some()
    }

    pub(super) fn may_match(&self, filter: &Filter) -> bool {
        filter.id.is_none_or(|id| self.0.check(&id.0))
            && words_of(filter).all(|words| words.iter().any(|word| self.0.check(*word)))
    }
}

/// For each field that can be looked up, the words of which a match has one.
fn words_of(filter: &Filter) -> impl Iterator<Item = Vec<&str>> {
    let names =
        [&filter.functions, &filter.callees].map(|names| names.iter().map(Pattern::last_word).collect());
    let files: Option<Vec<_>> = filter.files.iter().map(Pattern::component).collect();
    names.into_iter().chain([files]).flatten().filter(|words: &Vec<_>| !words.is_empty())
}
