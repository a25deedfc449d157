//! Our own passes over LLVM IR text. Every decision is counted in the current [`Scope`](crate::Scope).
//!
//! ```
//! use optstat::Scope;
//! use optstat::passes::{Config, Pipeline};
//!
//! let ir = "define i32 @one() {\n  ret i32 1\n}\n\
//!           define i32 @main() {\n  %n = call i32 @one()\n  ret i32 %n\n}\n";
//! let pipeline = Pipeline::new("inline", &Config::default())?;
//! let scope = Scope::collecting();
//! let output = scope.enter(|| pipeline.rewrite("demo.ll", ir))?;
//! assert!(output.ir.unwrap().ends_with("@main() {\n  ret i32 1\n}\n"));
//! assert_eq!(scope.take_decisions()[0].kind.name, "Inlined");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod analysis;
mod cleanup;
mod config;
#[cfg(feature = "cli")]
pub(crate) mod drive;
mod inline;
pub(crate) mod ir;
mod pipeline;
mod regions;
#[cfg(feature = "cli")]
pub(crate) mod rescale;
mod transform;

pub use config::{Config, ConfigError};
pub use inline::{Candidate, Policy, Verdict};
pub use pipeline::{Output, Pipeline};

pub use crate::passes::ir::IrError;
