//! Runs a build so that each compiler leaves its records and its machine code in a `spool`, and stores those.
//!
//! The build stays the user's build. A `shim` stands in for each compiler, and carries out the plan that the compiler's
//! recorder makes of the call. Failing that, the call runs untouched.

mod again;
mod base;
mod build;
mod command;
mod effects;
mod error;
mod fingerprint;
mod harvest;
mod home;
mod ledger;
mod lines;
mod link_calls;
mod private;
mod programs;
mod rebuild;
mod request;
mod root;
mod seal;
mod shadow;
mod shim;
mod sighting;
mod spool;
mod storing;
mod unseen;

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
pub(crate) use rebuild::Rebuild;
pub(crate) use request::{Request, StandIn};
pub(crate) use shim::run_as_shim;
pub(crate) use storing::Target;
