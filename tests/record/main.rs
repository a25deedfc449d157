//! `optstat record` around real builds.
#![cfg(all(feature = "cli", unix))]

mod advice;
mod builds;
mod cures;
mod explain;
mod generated;
mod harmless;
mod incremental;
mod instructions;
mod layouts;
mod leftovers;
mod machine_code;
mod project;
mod replay;
#[path = "../cli/sandbox.rs"]
mod sandbox;
mod storing;
mod suites;
mod verdicts;
mod whole;
