//! The one error of the model.

use crate::{CountError, FileError};

/// A run could not be read or written, or a filter names a pass, kind or category that does not exist.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct Error(pub(super) QueryError);

impl Error {
    /// The file at fault, if there is one.
    pub fn file(&self) -> Option<&FileError> {
        if let QueryError::File(error) = &self.0 { Some(error) } else { None }
    }
}

#[doc(hidden)]
impl From<QueryError> for Error {
    fn from(error: QueryError) -> Self {
        Self(error)
    }
}

impl From<FileError> for Error {
    fn from(error: FileError) -> Self {
        Self(error.into())
    }
}

impl From<CountError> for Error {
    fn from(error: CountError) -> Self {
        Self(error.into())
    }
}

/// Why a question has no answer.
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
