//! The filters of the command line, as a builder.

use super::error::Error;
use super::view::View;
use super::{QueryError, spelling, written};
use crate::{Outcome, data};

/// Picks what a question is about. A new one takes everything.
///
/// Each method means what the flag of that name does. Different methods must all match, and of several calls of
/// one method, any one. In a name or a path, `*` is any text.
///
/// ```
/// use optstat::{Outcome, model::Filter};
///
/// let filter = Filter::new().pass("inline").outcome(Outcome::Rejected).exclude(Filter::new().file("tests"));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Filter {
    words: Vec<(&'static str, String)>,
    line: Option<u32>,
    excluded: Vec<Filter>,
}

macro_rules! by_word {
    ($($(#[$doc:meta])* $method:ident => $key:literal,)*) => {$(
        $(#[$doc])*
        pub fn $method(mut self, text: &str) -> Self {
            self.words.push(($key, text.to_owned()));
            self
        }
    )*};
}

impl Filter {
    /// Takes everything.
    pub fn new() -> Self {
        Self::default()
    }

    by_word! {
        /// A pass, or the job that several passes do, such as `inline`.
        pass => "pass",
        /// A kind, as in `TooCostly` or `NeverInline/recursive`.
        kind => "kind",
        /// A category, as in `too-costly`.
        category => "category",
        /// In this function, by its symbol or its name in the source.
        function => "function",
        /// Calls of this function.
        callee => "callee",
        /// In this source file or folder.
        file => "file",
        /// In this unit.
        unit => "unit",
        /// In this linked program or library.
        program => "program",
        /// In functions of this Rust crate.
        in_crate => "crate",
        /// Decided by this compiler, as in `gcc` or `clang 19*`.
        origin => "origin",
        /// The site with this id.
        site => "site",
    }

    /// With this outcome.
    pub fn outcome(mut self, outcome: Outcome) -> Self {
        self.words.push(("outcome", outcome.to_string()));
        self
    }

    /// At this line.
    pub fn line(self, line: u32) -> Self {
        Self { line: Some(line), ..self }
    }

    /// Leaves out what `other` takes.
    pub fn exclude(mut self, other: Self) -> Self {
        self.excluded.push(other);
        self
    }

    /// As programs see a run: with nothing hidden.
    pub(super) fn view(&self) -> Result<View, Error> {
        let mut filter = self.parsed().map_err(Error)?;
        spelling::add_renamed(&mut filter);
        Ok(View { filter, everything: true, with_system: true })
    }

    fn parsed(&self) -> Result<data::Filter, QueryError> {
        let excluded = self.excluded.iter().map(Self::parsed).collect::<Result<_, _>>()?;
        let mut filter = data::Filter { line: self.line, excluded, ..data::Filter::default() };
        self.words.iter().try_for_each(|(key, value)| written::set(&mut filter, key, value))?;
        Ok(filter)
    }
}
