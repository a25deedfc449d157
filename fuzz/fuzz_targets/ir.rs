//! Any text is refused or goes through all passes.
#![no_main]

use optstat::Scope;
use optstat::passes::{Config, Pipeline};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let mut config = Config::default();
    config.set("regions.process-unprofitable", "true").unwrap();
    if text.len() % 2 == 1 {
        config.set("preset", "graal").unwrap();
        config.set("regions.keep-going", "true").unwrap();
    }
    let pipeline = Pipeline::new(Pipeline::DEFAULT_PASSES, &config).unwrap();
    let _ = Scope::collecting().enter(|| pipeline.rewrite("fuzz.ll", text));
});
