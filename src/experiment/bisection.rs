//! What a bisection found, whatever its candidates were.

use super::search::Finding;
use crate::data::Place;
use crate::model::Site;

pub(crate) struct Bisection {
    /// The culprits.
    pub(crate) sites: Vec<Site>,
    pub(crate) unsited: Vec<Unsited>,
    pub(crate) candidates: usize,
    /// How many calls were never forced, since inlining them is not legal in the new build.
    pub(crate) not_forced: usize,
    pub(crate) finding: Finding,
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
