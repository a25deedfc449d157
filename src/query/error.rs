//! Why a question has no answer.

use crate::CountError;
use crate::data::FileError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum QueryError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Count(#[from] CountError),
    #[error(transparent)]
    Pattern(#[from] regex::Error),
    #[error("there is no {what} `{name}`{suggestion}")]
    Unknown { what: &'static str, name: String, suggestion: String },
    /// The runs lack what the question is about, or the question asks nothing.
    #[error("{0}")]
    Unanswerable(String),
}
