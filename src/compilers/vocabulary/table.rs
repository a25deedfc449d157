//! The shape of each family's `vocabulary.yaml`.

use once_cell::sync::OnceCell;
use regex::Regex;
use serde::Deserialize;

use crate::compilers::Language;
use crate::data::Role;
use crate::data::yaml::word;
use crate::{Category, Outcome};

/// The passes that do one job.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Topic {
    pub(crate) topic: String,
    pub(crate) passes: Vec<String>,
    /// The role of its kinds, listed or not, unless they name their own.
    pub(crate) role: Option<Role>,
    /// Set where the passes decide nothing, whatever their remarks' tags say.
    #[serde(default)]
    pub(crate) only_notes: bool,
    /// Set where a loop's reasons come in a group: which end of the group names the loop.
    pub(crate) named_by: Option<GroupEnd>,
    /// An analysis with such a text is a reason for a rejection, even if no entry lists it.
    pub(crate) reasons: Option<Pattern>,
    #[serde(default)]
    pub(crate) kinds: Vec<Entry>,
}

/// The remark that stands before or after the reasons of one loop.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum GroupEnd {
    Opens,
    Closes,
}

/// A kind, or one of its finer reasons.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Entry {
    pub(crate) name: String,
    /// Its names in earlier versions.
    #[serde(default)]
    pub(crate) was: Vec<String>,
    /// Recognises it in a message. Named groups become arguments.
    pub(crate) text: Option<Pattern>,
    outcome: Option<Word<Outcome>>,
    category: Option<Word<Category>>,
    pub(crate) role: Option<Role>,
    pub(crate) group: Option<GroupEnd>,
    /// It is reported at its loop, outside any group.
    #[serde(default)]
    pub(crate) stands_alone: bool,
    /// A later stage decides again, so any other rejection of the site says more.
    #[serde(default)]
    provisional: bool,
    /// After it, the loop is no loop any more.
    #[serde(default)]
    pub(crate) removes_loop: bool,
    /// No remark has it. It is the kind of the sites that only the machine code shows in this way.
    pub(crate) shown_by_code: Option<Shown>,
    #[serde(default)]
    pub(crate) measures: Vec<Measure>,
    pub(crate) about: String,
    /// For C and C++, with the flags of the table's own driver.
    #[serde(default)]
    pub(crate) cure: String,
    /// `cure` names no flag or keyword, and so holds for Rust and Swift too.
    #[serde(default)]
    any_language: bool,
    #[serde(default)]
    rustc: String,
    #[serde(default)]
    swift: String,
    #[serde(default)]
    pub(crate) details: Vec<Entry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Shown {
    InlinedCall,
    BoundsCheck,
    ScalarLoop,
}

/// An argument that is a figure of a loop or a function.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Measure {
    /// Without one, the remark shows that the figure was reported, and is 0 unless another remark gives it.
    pub(crate) argument: Option<String>,
    pub(crate) name: String,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(bound = "T: std::str::FromStr")]
struct Word<T>(#[serde(deserialize_with = "word::deserialize")] T);

/// Compiled on first use, since most runs need few of them.
#[derive(Debug, Deserialize)]
#[serde(from = "String")]
pub(crate) struct Pattern(String, OnceCell<Regex>);

impl Entry {
    /// What the table itself says. Where it is silent, a remark's tag decides.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        self.outcome.map(|word| word.0).or(self.category.map(|_| Outcome::Rejected))
    }

    pub(crate) fn category(&self) -> Option<Category> {
        self.category.map(|word| word.0)
    }

    pub(crate) fn is_provisional(&self) -> bool {
        self.provisional
    }

    /// Each piece of advice, after the language that it is for. An empty name stands for all.
    pub(crate) fn cures(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let own = if self.any_language { "" } else { "C and C++" };
        [(own, &self.cure), ("Rust", &self.rustc), ("Swift", &self.swift)]
            .into_iter()
            .filter_map(|(language, text)| (!text.is_empty()).then_some((language, text.as_str())))
    }

    pub(crate) fn cure_for(&self, language: Language) -> Option<&str> {
        let language = match language {
            Language::Rust => "Rust",
            Language::Swift => "Swift",
            Language::C => "C and C++",
        };
        [language, ""]
            .iter()
            .find_map(|wanted| self.cures().find(|cure| cure.0 == *wanted))
            .map(|cure| cure.1)
    }

    pub(crate) fn is_in(&self, message: &str) -> bool {
        self.text.as_ref().is_some_and(|text| text.regex().is_match(message))
    }
}

impl Pattern {
    pub(crate) fn regex(&self) -> &Regex {
        self.1.get_or_init(|| Regex::new(&self.0).expect("a test compiles every pattern"))
    }
}

impl From<String> for Pattern {
    fn from(source: String) -> Self {
        Self(source, OnceCell::new())
    }
}
