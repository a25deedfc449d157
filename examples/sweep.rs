//! The passes as a library: tries several values of one setting, each in a scope of its own.
//!
//! ```sh
//! cargo run --example sweep
//! ```

use std::error::Error;

use optstat::passes::{Config, Pipeline};
use optstat::{Count, Scope};

/// The calls inlined and the regions accepted at one `inline.max-weight`.
fn accepted(max_weight: &str) -> Result<[Count; 2], Box<dyn Error>> {
    let mut config = Config::default();
    config.set("inline.max-weight", max_weight)?;
    let pipeline = Pipeline::new(Pipeline::DEFAULT_PASSES, &config)?;
    let scope = Scope::new();
    scope.enter(|| pipeline.analyse("image.ll", include_str!("demo/image.ll")))?;
    let counts = scope.snapshot();
    let count = |pass, kind| counts.find(pass, kind).map_or(Count::ZERO, |counter| counter.count);
    Ok([count("inline", "Inlined"), count("regions", "Accepted")])
}

fn main() -> Result<(), Box<dyn Error>> {
    for max_weight in ["0", "0.2", "1"] {
        let [calls, regions] = accepted(max_weight)?;
        println!("max-weight {max_weight:3}: {calls} calls inlined, {regions} regions accepted");
    }
    Ok(())
}

#[test]
fn inlining_more_finds_more_regions() -> Result<(), Box<dyn Error>> {
    assert_eq!(accepted("0.2")?, [1, 0]);
    assert_eq!(accepted("1")?, [3, 2]);
    Ok(())
}
