//! What a kind of decision is, and the vocabulary that all compilers' kinds share.

use strum::{Display, EnumString, IntoStaticStr, VariantArray};

/// One reason, as declared by [`reasons!`](crate::reasons).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Kind {
    /// The pass that decides.
    pub pass: &'static str,
    /// The variant's name.
    pub name: &'static str,
    /// The first paragraph of the variant's doc comment, on one line.
    pub description: String,
    /// The rest of the doc comment, as Markdown.
    pub explanation: String,
    /// What a decision of this kind means for its site.
    pub outcome: Outcome,
    /// The family of reasons that it belongs to.
    pub category: Category,
    /// How two counts of it combine.
    pub merge: Merge,
}

/// What a decision means for its site.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Outcome {
    /// The optimisation was applied.
    Accepted,
    /// The optimisation was refused.
    Rejected,
    /// A fact, and no verdict.
    Note,
}

/// A family of reasons, the same for every compiler.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Category {
    /// The callee's body is not in this unit.
    NoDefinition,
    /// The cost of this one site is over its limit.
    TooCostly,
    /// A limit on a whole function, unit or analysis was reached.
    Budget,
    /// The site rarely or never runs.
    Cold,
    /// The call is recursive.
    Recursive,
    /// An attribute or a linkage forbids it.
    Attribute,
    /// The callee is not known.
    Indirect,
    /// Caller and callee disagree on how they are called or compiled.
    Incompatible,
    /// The code holds something that the pass cannot handle.
    Unsupported,
    /// The shape of the control flow is in the way.
    ControlFlow,
    /// The number of iterations cannot be computed.
    TripCount,
    /// An index or a condition is not affine.
    NonAffine,
    /// A call is in the way.
    Call,
    /// Two accesses may touch the same memory.
    Alias,
    /// Iterations depend on each other.
    Dependence,
    /// It is legal, and not worth doing.
    Unprofitable,
    /// None of the above.
    Other,
}

/// How two counts of one kind combine.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr, VariantArray,
)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Merge {
    /// They add up.
    Sum,
    /// The larger one stands.
    Max,
}

/// A variant as the macro sees it. Each method is one of the tags that may follow its name.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    docs: &'static [&'static str],
    outcome: Outcome,
    category: Category,
    merge: Merge,
}

impl Declaration {
    pub const fn new(docs: &'static [&'static str]) -> Self {
        Self { docs, outcome: Outcome::Note, category: Category::Other, merge: Merge::Sum }
    }

    pub const fn accepted(self) -> Self {
        Self { outcome: Outcome::Accepted, ..self }
    }

    pub const fn rejected(self, category: Category) -> Self {
        Self { outcome: Outcome::Rejected, category, ..self }
    }

    pub const fn note(self, category: Category) -> Self {
        Self { category, ..self }
    }

    pub const fn max(self) -> Self {
        Self { merge: Merge::Max, ..self }
    }

    pub const fn is_max(&self) -> bool {
        matches!(self.merge, Merge::Max)
    }

    pub(super) fn to_kind(self, pass: &'static str, name: &'static str) -> Kind {
        let mut lines = self.docs.iter().map(|line| line.strip_prefix(' ').unwrap_or(line));
        let summary: Vec<_> = lines.by_ref().map(str::trim).take_while(|line| !line.is_empty()).collect();
        Kind {
            pass,
            name,
            description: summary.join(" "),
            explanation: lines.collect::<Vec<_>>().join("\n"),
            outcome: self.outcome,
            category: self.category,
            merge: self.merge,
        }
    }
}
