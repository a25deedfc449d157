//! A run that questions are put to. The command line reads it only once the question is known, and no more of it
//! than that question needs.

use std::path::PathBuf;

use once_cell::sync::OnceCell;

use super::error::QueryError;
use crate::data::Catalog;
use crate::store::{Question, SharedProgress, Source};

pub(crate) struct Handle {
    source: OnceCell<Source>,
    opening: Option<Opening>,
}

/// How to open a run.
pub(crate) struct Opening {
    pub(crate) paths: Vec<PathBuf>,
    pub(crate) profile: Option<PathBuf>,
    pub(crate) progress: SharedProgress,
    /// Called with the catalog before any question is answered. It may refuse the run.
    pub(crate) vet: Box<Vet>,
}

type Vet = dyn Fn(&Catalog) -> Result<(), String> + Send + Sync;

impl Handle {
    /// The first call names all the questions that will be put to it.
    pub(crate) fn source(&self, questions: &[Question]) -> Result<&Source, QueryError> {
        self.source.get_or_try_init(|| {
            let Opening { paths, profile, progress, vet } =
                self.opening.as_ref().expect("it is open or can be opened");
            let source = Source::open_with(paths, questions, profile.as_deref(), progress.clone())?;
            vet(&source.catalog).map_err(QueryError::Unanswerable).map(|()| source)
        })
    }
}

impl From<Source> for Handle {
    fn from(source: Source) -> Self {
        Self { source: source.into(), opening: None }
    }
}

impl From<Opening> for Handle {
    fn from(opening: Opening) -> Self {
        Self { source: OnceCell::new(), opening: Some(opening) }
    }
}
