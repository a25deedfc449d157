//! Why a recording, or a second compilation, came to nothing.

use std::io;
use std::path::PathBuf;

use crate::data::FileError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(
        "this needs a program that can stand in for a compiler: run the `optstat` command, \
         or call `optstat::cli::main` and not `run`"
    )]
    NoShim,
    #[error("this build is being recorded already; `record` does not work inside `record`")]
    Nested,
    #[error("invalid pass name `{0}`; `optstat kinds` lists them")]
    Pass(String),
    #[error("cannot set up the recording: {0}")]
    Setup(io::Error),
    #[error("cannot run {program}: {cause}")]
    Start { program: String, cause: io::Error },
    #[error("nothing was stored: {0}")]
    Nothing(String),
    #[error("GCC has no way to replay inlining decisions, and the build used no other compiler")]
    NoReplay,
    #[error("{cause}\nThe records are kept. When that is mended, store them with: {command}\nThen delete {}", folder.display())]
    Kept { cause: FileError, folder: PathBuf, command: String },
    #[error("the command of {0} was not recorded by this user on this machine")]
    Untrusted(String),
    #[error("{0} is a link, and only a compilation can be repeated")]
    Link(String),
    #[error("{unit} does not compile:\n{messages}")]
    Compile { unit: String, messages: String },
    #[error(transparent)]
    File(#[from] FileError),
}
