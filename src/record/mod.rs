//! Runs a build so that each compiler leaves its records and its machine code in a `spool`, and stores those.
//!
//! The build stays the user's build. A `shim` stands in for each compiler, and carries out the `plan` that a
//! pure function in `clang`, `gcc` or `rustc` makes of the call. Failing that, the call runs untouched.

mod again;
mod base;
mod build;
mod clang;
mod command;
mod effects;
mod error;
mod fingerprint;
mod gcc;
mod harvest;
mod home;
mod job;
mod ledger;
mod lines;
mod objects;
mod plan;
mod private;
mod probe;
mod request;
mod root;
mod rustc;
mod seal;
mod shadow;
mod shim;
mod sighting;
mod spool;
mod storing;
#[cfg(test)]
mod tests;
mod unseen;
mod words;

pub(crate) use again::Change;
pub(crate) use base::Base;
pub(crate) use build::Recording;
pub(crate) use command::UnitCommand;
pub(crate) use error::Error;
pub(crate) use fingerprint::Fingerprints;
pub(crate) use harvest::Census;
pub(crate) use home::{Scratch, scratch};
pub(crate) use ledger::Ledger;
pub(crate) use private::Commands;
pub(crate) use request::{Replay, Request};
pub(crate) use shim::run_as_shim;
pub(crate) use storing::Target;
