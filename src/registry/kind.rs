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
    /// A category that the embedder named itself. `category` is then [`Category::Other`].
    pub own_category: Option<&'static str>,
    /// What earlier versions of the compiler called it.
    pub former_names: &'static [&'static str],
    pub(super) form: Form,
}

/// What is kept of the amounts that a kind is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Sum,
    Max,
    Timer,
    Histogram,
    /// A sum that a dump also keeps by function.
    Measure(Better),
}

/// The direction in which a measure improves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[cfg_attr(feature = "yaml", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "kebab-case"))]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Better {
    Less,
    More,
}

impl Kind {
    /// What would change the decision: the explanation's last paragraph, on one line. It may be empty.
    pub fn cure(&self) -> String {
        let after_example = self.explanation.rsplit("```").next().unwrap_or_default();
        let paragraph = after_example.trim().rsplit("\n\n").next().unwrap_or_default();
        paragraph.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether `name` is its `PASS.KIND`, in any letter case.
    pub(crate) fn is_named(&self, name: &str) -> bool {
        name.rsplit_once('.').is_some_and(|(pass, name)| {
            pass.eq_ignore_ascii_case(self.pass) && name.eq_ignore_ascii_case(self.name)
        })
    }

    /// `None` unless it is a measure.
    pub(super) fn better(&self) -> Option<Better> {
        if let Form::Measure(better) = self.form { Some(better) } else { None }
    }

    /// Whether it is a timer or a histogram, and so has no counter.
    pub(crate) fn is_distribution(&self) -> bool {
        matches!(self.form, Form::Timer | Form::Histogram)
    }

    /// Whether counts of both can be added. Two versions of a crate may word one kind differently.
    pub(super) fn means_the_same_as(&self, other: &Self) -> bool {
        let meaning = |kind: &Self| (kind.outcome, kind.category, kind.own_category, kind.form);
        meaning(self) == meaning(other)
    }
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
