//! One call, loop or region, with its one verdict. The module `sites` makes these.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use smallvec::SmallVec;

use super::ids::{KindId, UnitId};
use super::row::{Row, SiteKey};
use super::strings::{Args, Copier, Sym};
use crate::Outcome;

/// Decisions with their emissions, in order.
pub(crate) type History = Vec<(Row, u64)>;

/// What became of a site. It is all that counting sites takes.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    /// The unit that it was first compiled in.
    pub(crate) unit: UnitId,
    /// Its decisions' key. The machine code may know the function and the place better.
    pub(crate) key: SiteKey,
    /// The kinds that stand, the verdict's first. Only a rejected loop or region has several.
    pub(crate) reasons: SmallVec<[KindId; 4]>,
    pub(crate) hotness: Option<u64>,
    /// The machine code may overrule the verdict's kind.
    pub(crate) is_accepted: bool,
    /// Whether the call or loop is still in the machine code.
    pub(crate) in_code: Option<bool>,
    /// Its part of the run time, if a profile was given.
    pub(crate) share: Option<Share>,
}

#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) verdict: Verdict,
    pub(crate) id: SiteId,
    /// A hash of the topic and of the key as the decisions give it, by which they are found again.
    pub(crate) attempts: u64,
    /// The source names of the function and of the callee.
    pub(crate) names: [Sym; 2],
    /// The arguments that bear on the verdict.
    pub(crate) figures: Args,
    /// What the machine code shows, as a sentence, where that adds to what the compiler said.
    pub(crate) evidence: Sym,
    pub(crate) reach: Reach,
}

/// The lines that a site's verdict depends on beside its own: a loop's body, or a call's callee. 0 is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Reach<File = Sym> {
    pub(crate) file: File,
    pub(crate) first: u32,
    pub(crate) last: u32,
}

/// A hash of what a person would use to point at a site. It displays as 16 hexadecimal digits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SiteId(pub(crate) u64);

/// A part of a whole profile, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Share {
    pub(crate) part: f32,
    pub(crate) is_estimate: bool,
}

impl Verdict {
    /// The kind of the decision that stands.
    pub(crate) fn kind(&self) -> KindId {
        self.reasons[0]
    }

    pub(crate) fn outcome(&self) -> Outcome {
        if self.is_accepted { Outcome::Accepted } else { Outcome::Rejected }
    }

    /// It was rejected, and then optimised away: nobody pays for it.
    pub(crate) fn is_gone(&self) -> bool {
        !self.is_accepted && self.in_code == Some(false)
    }
}

impl Site {
    pub(crate) fn history_key(&self) -> (UnitId, u64) {
        (self.unit, self.attempts)
    }

    pub(super) fn copied(&self, copier: &mut Copier) -> Self {
        Self {
            verdict: Verdict { key: self.key.copied(copier), ..self.verdict.clone() },
            names: self.names.map(|name| copier.sym(name)),
            figures: copier.args(self.figures),
            evidence: copier.sym(self.evidence),
            reach: Reach { file: copier.sym(self.reach.file), ..self.reach },
            ..*self
        }
    }
}

impl std::ops::Deref for Site {
    type Target = Verdict;

    fn deref(&self) -> &Verdict {
        &self.verdict
    }
}

/// Of a site's attempts, the one that stands: the last of the verdict's kind at a rejected call, and otherwise the first.
pub(crate) fn standing<T>(
    history: &[T],
    is_rejected_call: bool,
    is_of_kind: impl Fn(&T) -> bool,
) -> Option<&T> {
    let mut of_kind = history.iter().filter(|attempt| is_of_kind(attempt));
    if is_rejected_call { of_kind.next_back() } else { of_kind.next() }.or(history.last())
}

impl fmt::Display for SiteId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for SiteId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        u64::from_str_radix(if text.len() == 16 { text } else { "" }, 16).map(Self)
    }
}

impl serde::Serialize for SiteId {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
