//! One call, loop or region.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::decision::{Argument, Decision, PlaceFields, Reason, UnitInfo, known};
use crate::data::function::Text;
use crate::data::{Place, Share, SiteId, UnitId, standing};
use crate::model::kinds;
use crate::{Location, Outcome};

/// One call, loop or region, with its history and one verdict. It displays as one line.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct Site {
    pub(crate) info: SiteInfo,
    #[serde(skip)]
    pub(crate) history: Vec<Decision>,
}

/// All of a site but its history. The fields mean what they do in [`crate::data::Site`].
#[derive(Clone)]
pub(crate) struct SiteInfo {
    pub(crate) id: SiteId,
    pub(crate) unit: Arc<UnitInfo>,
    pub(super) history_key: (UnitId, u64),
    pub(crate) reasons: SmallVec<[Arc<Reason>; 1]>,
    pub(crate) function: Text,
    pub(crate) callee: Text,
    pub(crate) names: [Text; 2],
    pub(crate) region: Text,
    /// An embedder's number for it, or 0.
    pub(crate) number: u32,
    pub(crate) at: Place<Text>,
    pub(crate) figures: Arc<[Argument]>,
    pub(crate) hotness: Option<u64>,
    pub(crate) is_accepted: bool,
    pub(crate) in_code: Option<bool>,
    pub(crate) evidence: Text,
    pub(crate) share: Option<Share>,
}

impl SiteInfo {
    /// The kind of the decision that stands.
    pub(crate) fn kind(&self) -> &Reason {
        &self.reasons[0]
    }

    pub(crate) fn outcome(&self) -> Outcome {
        if self.is_accepted { Outcome::Accepted } else { Outcome::Rejected }
    }

    pub(crate) fn is_call(&self) -> bool {
        !self.callee.is_empty()
    }

    /// It was rejected, and then optimised away: nobody pays for it.
    pub(crate) fn is_gone(&self) -> bool {
        !self.is_accepted && self.in_code == Some(false)
    }

    pub(crate) fn figure(&self, key: &str) -> Option<&str> {
        self.figures.iter().find(|arg| *arg.key == *key).map(|arg| &*arg.value)
    }

    /// The decision in its history that stands.
    pub(crate) fn standing<'h>(&self, history: &'h [Decision]) -> Option<&'h Decision> {
        let is_rejected_call = self.is_call() && self.kind().outcome != Outcome::Accepted;
        standing(history, is_rejected_call, |decision| decision.reason.id == self.kind().id)
    }
}

impl Site {
    /// What `optstat why` takes. It survives another compiler, folder, line and verdict. It goes by rank among
    /// equal sites, so it can pass to the next loop when an earlier one vanishes.
    pub fn id(&self) -> String {
        self.info.id.to_string()
    }

    /// The job that it was weighed for, such as `inline`.
    pub fn topic(&self) -> &str {
        self.info.kind().topic()
    }

    /// The function that it is in.
    pub fn function(&self) -> Option<&str> {
        known(&self.info.function)
    }

    /// The function that is called, if it is a call.
    pub fn callee(&self) -> Option<&str> {
        known(&self.info.callee)
    }

    /// Where it is in the source.
    pub fn location(&self) -> Option<Location> {
        self.info.at.location()
    }

    /// Whether it was optimised in the end. The machine code has the last word, where the run has it.
    pub fn is_accepted(&self) -> bool {
        self.info.is_accepted
    }

    /// The names of the kinds that stand. Only a rejected loop or region has several.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.info.reasons.iter().map(|kind| &*kind.name)
    }

    /// Whether the call or loop is still in the machine code, if that is known.
    pub fn in_code(&self) -> Option<bool> {
        self.info.in_code
    }

    /// What the machine code shows, as a sentence, where that adds to what the compiler said.
    pub fn evidence(&self) -> Option<&str> {
        known(&self.info.evidence)
    }

    /// Its part of the run time, from 0 to 1, in a run that was opened with a profile.
    pub fn share(&self) -> Option<f32> {
        self.info.share.map(|share| share.part)
    }

    /// The decision that stands.
    pub fn verdict(&self) -> Option<&Decision> {
        self.info.standing(&self.history)
    }

    /// Each attempt, in order.
    pub fn history(&self) -> impl Iterator<Item = Decision> {
        self.history.iter().cloned()
    }

    /// What would change a rejection.
    pub fn cures(&self) -> Vec<String> {
        if self.is_accepted() { Vec::new() } else { self.advice() }
    }
}

impl Site {
    /// The files that its decisions point at.
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        let places = self.history.iter().flat_map(|it| it.args.iter().map(|arg| &arg.at).chain([&it.at]));
        places.chain([&self.info.at]).filter_map(|at| known(&at.file))
    }

    /// What would change its verdict, a paragraph for each reason. It also serves an optimisation that is at fault.
    pub(crate) fn advice(&self) -> Vec<String> {
        let cure = |reason: &Arc<Reason>| {
            let brought =
                self.history.iter().filter(|it| it.reason.id == reason.id).find_map(|it| it.arg("cure"));
            brought.map(Into::into).or_else(|| kinds::cure(reason, &reason.origin))
        };
        let mut cures: Vec<_> = self.info.reasons.iter().filter_map(cure).collect();
        cures.retain(|cure| !cure.is_empty());
        cures.dedup();
        cures
    }
}

impl Serialize for SiteInfo {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Fields<'s> {
            id: SiteId,
            pass: &'s str,
            topic: &'s str,
            function: Option<&'s str>,
            callee: Option<&'s str>,
            #[serde(flatten)]
            at: PlaceFields<'s>,
            outcome: &'static str,
            kinds: Vec<String>,
            category: &'s str,
            in_code: Option<bool>,
            evidence: Option<&'s str>,
            share: Option<f32>,
            share_is_estimate: Option<bool>,
            hotness: Option<u64>,
            figures: BTreeMap<&'s str, &'s str>,
            unit: &'s str,
            origin: String,
        }
        let kind = self.kind();
        let fields = Fields {
            id: self.id,
            pass: &kind.pass,
            topic: kind.topic(),
            function: known(&self.function),
            callee: known(&self.callee),
            at: self.at.fields(),
            outcome: self.outcome().into(),
            kinds: self.reasons.iter().map(|kind| kind.full_name()).collect(),
            category: kind.category_name(),
            in_code: self.in_code,
            evidence: known(&self.evidence),
            share: self.share.map(|share| share.part),
            share_is_estimate: self.share.map(|share| share.is_estimate),
            hotness: self.hotness,
            figures: self.figures.iter().map(|arg| (&*arg.key, &*arg.value)).collect(),
            unit: &self.unit.name,
            origin: kind.origin.label(),
        };
        fields.serialize(to)
    }
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (SiteInfo { at, names: [function, callee], .. }, kinds) =
            (&self.info, Vec::from_iter(self.kinds()).join(", "));
        let into = if callee.is_empty() { "" } else { " into " };
        write!(f, "{at}: {}: {callee}{into}{function}: {} ({kinds})", self.topic(), self.info.outcome())
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Site({self})")
    }
}
