//! What can stop `opt` or `profile merge`.

use crate::CountError;
use crate::data::FileError;
use crate::passes::{ConfigError, IrError};

#[derive(Debug, thiserror::Error)]
pub(crate) enum DriveError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Ir(#[from] IrError),
    #[error(transparent)]
    Count(#[from] CountError),
    #[error("{flag}: {cause}")]
    Setting { flag: &'static str, cause: ConfigError },
    #[error("{flag} {text}: expected {form}")]
    Form { flag: &'static str, text: String, form: &'static str },
    #[error("--runs names {file}, which {fault}")]
    Runs { file: String, fault: &'static str },
}

impl DriveError {
    /// For `map_err`: blames the value of `flag`.
    pub(super) fn of(flag: &'static str) -> impl Fn(ConfigError) -> Self {
        move |cause| Self::Setting { flag, cause }
    }
}
