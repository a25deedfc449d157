//! What changed between two runs: at the sites, in the machine code, and in the counters.

mod caveats;
pub(crate) mod changes;
mod compare;
pub(crate) mod counters;
mod equal_units;
pub(crate) mod functions;
pub(crate) mod gate;
pub(crate) mod measures;
pub(crate) mod programs;
pub(crate) mod public;
mod strays;
pub(crate) mod time;
pub(crate) mod unlike;
pub(crate) mod waivers;
mod walk;

#[cfg(unix)]
pub(crate) use caveats::SIDES;
pub(crate) use compare::{Diff, diff, open};

pub(crate) use crate::sites::Both;
