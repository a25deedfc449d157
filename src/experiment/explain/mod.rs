//! `explain`: the pass that made a function differ between two builds.
//!
//! `subjects` picks the functions. Each unit is compiled again on both sides with its dumps on (`watch`). `blame`
//! compares the two ways through the passes, `confirm` tries the switches of the suspects, and `evidence` quotes the dumps.

mod blame;
mod confirm;
mod evidence;
#[cfg(fuzzing)]
pub(crate) mod fuzzing;
mod reproducer;
mod subjects;
mod watch;

use std::collections::BTreeMap;

pub(crate) use confirm::Attempt;
pub(crate) use evidence::Evidence;
use serde::Serialize;
pub(crate) use subjects::Inquiry;

use crate::data::Place;
use crate::data::function::Text;
use crate::model::diff::Both;

pub(crate) struct Explanations {
    /// What matters most comes first.
    pub(crate) functions: Vec<Explanation>,
    /// What the changes are in: bytes, or the unit of the profiles.
    pub(crate) unit: String,
    /// The sum of the sizes of all functions' changes, whichever their direction. `None` if the user named one.
    pub(crate) whole: Option<f64>,
}

#[derive(Serialize)]
pub(crate) struct Explanation {
    pub(crate) function: Text,
    #[serde(flatten)]
    pub(crate) at: Place<Text>,
    pub(crate) change: f64,
    #[serde(skip)]
    pub(crate) changed: crate::model::diff::unlike::ChangedFunction,
    #[serde(flatten)]
    pub(crate) cause: Cause,
    /// The likeliest first. Empty unless the cause is a pass.
    pub(crate) passes: Vec<Suspect>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case", tag = "cause", content = "why")]
pub(crate) enum Cause {
    /// The code is the same.
    None,
    Pass,
    /// This file differs.
    Source(String),
    /// The function differs before any pass has run.
    FrontEnd,
    Unknown(String),
}

#[derive(Serialize)]
pub(crate) struct Suspect {
    pub(crate) pass: Text,
    /// The function that it made the difference in, if that was then inlined.
    pub(crate) in_callee: Option<String>,
    /// Whether one of its switches takes most of the difference away.
    pub(crate) confirmed: bool,
    pub(crate) evidence: Option<Evidence>,
    pub(crate) attempts: Vec<Attempt>,
}

impl Suspect {
    /// The part of the difference that its best switch leaves, if that confirms it.
    fn left(&self) -> Option<f64> {
        self.attempts.iter().filter(|it| it.works).filter_map(|it| it.left).reduce(f64::min)
    }
}

/// One cause's part of the whole change.
#[derive(Default)]
pub(crate) struct Share {
    pub(crate) functions: usize,
    /// With its direction.
    pub(crate) change: f64,
    /// The parts of the whole that it made, and that are confirmed.
    pub(crate) parts: Both<f64>,
}

impl Explanations {
    /// By cause, the largest first. A function counts for its likeliest pass. What is left is unexplained.
    pub(crate) fn shares(&self) -> Vec<(&str, Share)> {
        let mut shares = BTreeMap::<_, Share>::new();
        for function in &self.functions {
            let name = match (&function.cause, function.passes.first()) {
                (Cause::Source(_), _) => "(the source)",
                (Cause::FrontEnd, _) => "(the front end)",
                (_, Some(first)) => &first.pass,
                _ => continue,
            };
            let (share, part) =
                (shares.entry(name).or_default(), function.change.abs() / self.whole.unwrap_or(1.0).max(1.0));
            share.functions += 1;
            share.change += function.change;
            share.parts[0] += part;
            share.parts[1] += if function.passes.first().is_some_and(|it| it.confirmed) { part } else { 0.0 };
        }
        let mut shares = Vec::from_iter(shares);
        shares.sort_by(|a, b| b.1.parts[0].total_cmp(&a.1.parts[0]));
        shares
    }
}
