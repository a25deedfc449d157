//! `opt` and `profile merge` over files: reading the inputs, running the passes, and placing the outputs.
//! No input is ever written over.

mod bitcode;
mod error;
mod inputs;
mod optimise;
mod outputs;
mod profiles;
mod settings;

pub(crate) use inputs::Inputs;
pub(crate) use optimise::Modules;
pub(crate) use profiles::merge;
pub(crate) use settings::{Sweep, config};
