//! The way in for the fuzz target `pass_dumps`. A command would need a compiler to get there.

use std::path::Path;

use super::blame::Comparison;
use super::evidence::Evidence;
use crate::data::function::Text;

/// Has each compiler read the dumps in both folders, and blames the first of `symbols`.
pub fn compare_dumps(folders: [&Path; 2], symbols: &[&str], is_one_compiler: bool) {
    let watched = Vec::from_iter(symbols.iter().copied().map(Text::from));
    for pipeline in crate::compilers::recorders().map(|recorder| recorder.pipeline()) {
        let [Ok(old), Ok(new)] = folders.map(|folder| pipeline.read(folder, &watched)) else { continue };
        let comparison = Comparison { table: pipeline.table(), dumps: [&*old, &*new], is_one_compiler };
        for blamed in comparison.suspects([symbols[0]; 2]).into_iter().flatten().flatten() {
            let _ = Evidence::of(&blamed, pipeline.table());
        }
    }
}
