//! One reason of one pass, whether it was declared in Rust, listed in the vocabulary or read from a file.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::origin::{Role, is_default};
use super::yaml::word;
use crate::registry::Better;
use crate::{Category, Counter, Merge, Outcome};

/// Two kinds are equal whatever their description, cure and former names say.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) struct Kind {
    pub(crate) pass: String,
    /// The pass's job, where it has another name than the pass. [`Self::topic`] gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) topic: Option<String>,
    #[serde(rename = "kind")]
    pub(crate) name: String,
    /// A finer reason, found in the text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) detail: Option<String>,
    #[serde(with = "word")]
    pub(crate) outcome: Outcome,
    #[serde(with = "word")]
    pub(crate) category: Category,
    /// An embedder's own category, which is shown in place of `category`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) own_category: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub(crate) role: Role,
    #[serde(with = "word")]
    pub(crate) merge: Merge,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) description: String,
    /// What an embedder advises. Other compilers' cures are in the vocabulary.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) cure: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) former_names: Vec<String>,
    /// `None` unless it is a measure.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) better: Option<Better>,
}

impl Kind {
    /// A note that adds up.
    pub(crate) fn new(pass: &str, name: &str) -> Self {
        Self {
            pass: pass.to_owned(),
            topic: None,
            name: name.to_owned(),
            detail: None,
            outcome: Outcome::Note,
            category: Category::Other,
            own_category: None,
            role: Role::Verdict,
            merge: Merge::Sum,
            description: String::new(),
            cure: String::new(),
            former_names: Vec::new(),
            better: None,
        }
    }

    /// The pass's job, named alike for all compilers: GCC's `einline` and `inline` are both `inline`.
    pub(crate) fn topic(&self) -> &str {
        self.topic.as_deref().unwrap_or(&self.pass)
    }

    pub(crate) fn category_name(&self) -> &str {
        self.own_category.as_deref().unwrap_or(self.category.into())
    }

    /// With its finer reason, as in `NeverInline/recursive`.
    #[cfg(feature = "cli")]
    pub(crate) fn full_name(&self) -> String {
        match &self.detail {
            Some(detail) => format!("{}/{detail}", self.name),
            None => self.name.clone(),
        }
    }

    fn identity(&self) -> impl Hash + Eq {
        let Self { pass, name, detail, outcome, role, .. } = self;
        (pass, self.topic(), name, detail, outcome, self.category_name(), role)
    }
}

impl PartialEq for Kind {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Kind {}

impl Hash for Kind {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl From<&Counter> for Kind {
    fn from(counter: &Counter) -> Self {
        Self {
            outcome: counter.outcome,
            category: counter.category,
            own_category: counter.own_category.clone(),
            merge: counter.merge,
            description: counter.description.clone(),
            cure: counter.cure.clone(),
            better: counter.better,
            former_names: counter.former_names.clone(),
            ..Self::new(&counter.pass, &counter.kind)
        }
    }
}

#[cfg(feature = "cli")]
impl From<&crate::Kind> for Kind {
    fn from(declared: &crate::Kind) -> Self {
        Self::from(&Counter::of(declared, crate::Count::ZERO))
    }
}
