//! `try`: compiles a site's unit again with each cure that fits, and reports only what it saw.

mod bench;
mod effect;
mod patch;
mod plan;
mod remedy;

pub(crate) use effect::{Effect, Flip, QUESTIONS, Verdict};
pub(crate) use plan::{Case, Plan, State};
