//! The analyses against their definitions, and against LLVM's, on generated functions.

mod graphs;
mod values;

use proptest::test_runner::{Config, RngSeed};

use super::{Budget, Facts};
use crate::passes::ir::{Module, Source};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Analyses the first function of `ir`.
fn with_facts<T>(ir: &str, look: impl FnOnce(&Facts) -> T) -> T {
    let source = Source::new("test.ll", ir);
    let module = Module::read(&source).unwrap_or_else(|error| panic!("{error}\n{ir}"));
    let function = module.functions.iter().find(|function| function.is_definition()).unwrap();
    let body = module.read_body(function).unwrap_or_else(|error| panic!("{error}\n{ir}"));
    look(&Facts::new(&module, function, &body, Budget::new(u64::MAX)))
}
