//! Why an experiment came to nothing.

use std::io;
use std::path::PathBuf;

use super::trial::TrialError;
use crate::data::FileError;
use crate::model::QueryError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Query(#[from] QueryError),
    #[error(transparent)]
    Record(#[from] crate::record::Error),
    #[error(transparent)]
    Trial(#[from] TrialError),
    #[error("cannot write to a temporary folder: {0}")]
    Setup(io::Error),

    #[error("{}: this run lists no inlining decisions; record it with the pass `inline`", .0.display())]
    NoInlining(PathBuf),
    #[error(
        "{}: this is a run of GCC, which has no way to replay inlining decisions; \
         `optstat bisect` and `optstat explain` work with it",
        .0.display()
    )]
    NoReplay(PathBuf),
    #[error(
        "{}: its decisions do not say where in a function each call is; compile with -gline-tables-only or -g",
        .0.display()
    )]
    NoFrames(PathBuf),
    #[error("inlining is not the cause: no call is inlined in one run and refused in the other")]
    NothingChanged,
    #[error("the command succeeds as the new run was built, so there is no failure to look for")]
    GoodAsNew,
    #[error(
        "inlining is not the cause: the command also fails when the new compiler inlines as the old run did{}",
        if *not_forced > 0 { format!(", but for the calls that it is not legal to inline now: {not_forced}") } else { String::new() }
    )]
    BadAsOld { not_forced: usize },
    #[error(
        "the command compiled {0}; it must build afresh each time, as with `make -B` or after `cargo clean`"
    )]
    NotBuilt(String),

    #[error("no decision matches {0}; `optstat why` shows the nearest")]
    NoSite(String),
    #[error("the run has no command for {0}; this needs a run that `optstat record` made")]
    NoCommand(String),
    #[error("the command of {unit} is gone: {cause}")]
    CommandGone { unit: String, cause: String },
    #[error(
        "this run was not recorded by you on this machine, or was changed since. It would run:\n\n{shown}\n\n\
         If you trust all of that, add --trust {code}"
    )]
    Untrusted { shown: String, code: String },
    #[error("the compiler {0} is gone, so the run's commands cannot be run again")]
    CompilerGone(String),
    #[error("cannot write the reproducer: {0}")]
    NoReproducer(String),
    #[error("cannot compile a unit as the old run did: {0}")]
    OldCommand(String),
    #[error(
        "inlining is not the cause, and neither is any unit: the command also fails when each is compiled as in the old run. Look at the link and the libraries"
    )]
    BadWithOldUnits,
    #[error(
        "--from is for C and C++. For Rust, build again with cargo, as in: \
         CARGO_TARGET_DIR=$(mktemp -d) RUSTFLAGS='...' optstat record -o new -- cargo +TOOLCHAIN build --release"
    )]
    NotC,
    #[error("no cure for this site has `{0}` in its name")]
    NoSuchCure(String),
}
