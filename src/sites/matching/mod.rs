//! The one matcher: which unit, function and site of one run is which of another. `diff`, `try`, `explain`, `asm`, replay
//! and `bisect` all ask it.
//!
//! 1. **Units** pair by name, and then by file name without folder or ending.
//! 2. **Functions** pair by signature and file. Those that are left were renamed or moved, or else came or went, and they
//!    pair by content: by their instructions, or by marks of where their code stands in their own source, which an
//!    optimisation that was lost hardly changes.
//! 3. **Sites** pair within a pair of units. Only those of one topic, file, function and callee can flip. Among those it
//!    goes by place, after allowing for how the file's lines moved. Sites that are left pair only if their verdicts are
//!    equal, so a guess can hide a move, and never invents a flip. The sites of a function that step 2 followed to another
//!    name or file are then paired in the same way, without regard to either.
//! 4. A replay needs more than sites: each copy of a **call**, by the chain of calls that it was inlined through.
//!
//! Swapping the runs only swaps the result.

#[cfg(unix)]
pub(crate) mod calls;
pub(crate) mod functions;
mod pairing;
mod shifts;
mod sites;
mod units;

pub(crate) use pairing::Both;
pub(crate) use sites::{Alone, Matcher};
pub(crate) use units::UnitPairs;
