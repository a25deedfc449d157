//! What a bisection found, whatever its candidates were.

use super::search::Finding;
use crate::data::Place;
use crate::model::Site;
use crate::model::diff::unlike::ChangedFunction;

pub(crate) struct Bisection {
    /// The culprits.
    pub(crate) sites: Vec<Site>,
    pub(crate) unsited: Vec<Unsited>,
    /// The culprits, if the candidates were units.
    pub(crate) units: Vec<GuiltyUnit>,
    pub(crate) candidates: usize,
    /// How many calls were never forced, since inlining them is not legal in the new build.
    pub(crate) not_forced: usize,
    pub(crate) finding: Finding,
}

impl Bisection {
    /// Its culprits are yet to be described.
    pub(super) fn new(candidates: usize, finding: Finding) -> Self {
        Self { sites: Vec::new(), unsited: Vec::new(), units: Vec::new(), candidates, not_forced: 0, finding }
    }
}

pub(crate) struct GuiltyUnit {
    pub(crate) name: String,
    /// The most unlike first.
    pub(crate) functions: Vec<ChangedFunction>,
}

/// A culprit that no verdict followed: the compiler crashed first, or only counted it.
pub(crate) struct Unsited {
    /// The chance's name.
    pub(crate) name: String,
    pub(crate) unit: Option<String>,
    pub(crate) function: Option<String>,
    /// Among the chances of that context, from 1.
    pub(crate) rank: usize,
    /// That of a note that followed it.
    pub(crate) at: Option<Place<String>>,
}
