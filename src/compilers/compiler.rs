//! What optstat needs to know of a compiler. The defaults suit one that has nothing particular.

use std::ops::RangeInclusive;
use std::path::Path;

#[cfg(unix)]
use super::calls::recorder::Recorder;
use super::reading::input::Reader;
use super::reading::log::LogFormat;
use super::vocabulary::Vocabulary;
use crate::data::Place;
use crate::data::{Family, Origin};
use crate::machine::{Lookup, Name};

/// The language that a compiler compiles, which decides the advice that fits and how its source is edited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Language {
    C,
    Rust,
    Swift,
}

pub(crate) trait Compiler: Sync {
    /// As [`Origin::compiler`] has it.
    fn name(&self) -> &'static str;

    /// Whose passes and kinds it has. The first compiler of a family in the list stands for that family.
    fn family(&self) -> Family;

    /// The family's name for people.
    fn title(&self) -> &'static str {
        self.name()
    }

    /// What the family's remarks mean.
    fn vocabulary(&self) -> &'static Vocabulary {
        static NONE: Vocabulary = Vocabulary(Vec::new());
        &NONE
    }

    /// The formats of the files that it writes.
    fn readers(&self) -> &'static [&'static Reader] {
        &[]
    }

    /// The formats of the lines that it prints into a build's log.
    fn log_formats(&self) -> Vec<Box<dyn LogFormat>> {
        Vec::new()
    }

    /// For a record file that is known by its name to be this compiler's: how long the unit's part of that name is.
    fn unit_in_name(&self, _name: &str) -> Option<usize> {
        None
    }

    /// How its builds are recorded.
    #[cfg(unix)]
    fn recorder(&self) -> Option<&'static dyn Recorder> {
        None
    }

    fn language(&self) -> Language {
        Language::C
    }

    /// A decision's message without the parts that are only for programs.
    fn readable<'m>(&self, message: &'m str) -> &'m str {
        message
    }

    /// If it stopped adding up the cost of a rejected call at the threshold: the flags that make it go on.
    fn whole_cost_flags(&self, _origin: &Origin) -> Option<&'static [&'static str]> {
        None
    }

    /// Whether it has an inliner of its own that leaves no remarks.
    fn inlines_silently(&self) -> bool {
        false
    }

    /// The first and last lines of the loops that its remarks place in a library, as the source `file` has them in the
    /// function `name` that starts at `line`.
    fn loops_in_source(&self, _file: &Path, _line: u32, _name: &str) -> Vec<RangeInclusive<u32>> {
        Vec::new()
    }

    /// Whether [`super::replay`] can repeat its inlining decisions.
    fn is_replayable(&self) -> bool {
        false
    }

    /// The whole path of a file that its remarks name by a part, if `code` tells. `owner` is the symbol of the function
    /// that is written there.
    fn whole_path<'c>(
        &self,
        _code: &'c Lookup,
        _function: Name,
        _owner: &str,
        _at: Place<&str>,
    ) -> Option<&'c str> {
        None
    }
}
