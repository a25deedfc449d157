//! A kind's total.

use crate::model::group::{Labels, Totals};
use crate::{Count, Outcome};

/// A kind's total in one compiler.
#[derive(Clone, Debug)]
pub struct Counter {
    pub(crate) labels: Labels,
    pub(crate) totals: Totals,
}

impl Counter {
    /// The compiler and its version.
    pub fn origin(&self) -> &str {
        self.labels.origin.as_deref().unwrap_or_default()
    }

    /// The pass that counts it.
    pub fn pass(&self) -> &str {
        self.labels.pass.as_deref().unwrap_or_default()
    }

    /// The kind's name.
    pub fn kind(&self) -> &str {
        self.labels.kind.as_deref().unwrap_or_default()
    }

    /// A finer reason, where the compiler's text gives one.
    pub fn detail(&self) -> Option<&str> {
        self.labels.detail.as_deref()
    }

    /// The kind's outcome.
    pub fn outcome(&self) -> Outcome {
        self.labels.outcome.unwrap_or(Outcome::Note)
    }

    /// The kind's category, which may be an embedder's own.
    pub fn category(&self) -> &str {
        self.labels.category.as_deref().unwrap_or_default()
    }

    /// The emissions that the filter takes.
    pub fn count(&self) -> Count {
        self.totals.count
    }
}
