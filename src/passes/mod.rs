//! Our own passes over LLVM IR text. Every decision is counted in the current [`Scope`](crate::Scope).
//!
//! ```
//! use optstat::Scope;
//! use optstat::passes::{Config, Pipeline};
//!
//! let ir = "define i32 @one() {\n  ret i32 1\n}\n\
//!           define i32 @main() {\n  %n = call i32 @one()\n  ret i32 %n\n}\n";
//! let pipeline = Pipeline::new("none", &Config::default())?;
//! let scope = Scope::collecting();
//! let output = scope.enter(|| pipeline.rewrite("demo.ll", ir))?;
//! assert_eq!(output.ir.unwrap(), ir);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod config;
mod pipeline;
mod regions;

pub use config::{Config, ConfigError};
pub use pipeline::{Output, Pipeline};

pub use crate::ir::IrError;
