//! The kinds of both runs as one list, with their counts side by side.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Serialize;

use crate::data::{Catalog, Family, KindId, Role};
use crate::model::group::{Groups, Labels};
use crate::model::kinds;
use crate::model::spelling::Renames;
use crate::{Count, CountError, Outcome};

/// The compiler where a run has several, the family, the pass, the present name, and the outcome.
type Identity = (String, Family, String, String, Outcome);

pub(super) struct Kinds<'r> {
    /// The base if there is one, and then the run.
    runs: &'r [&'r Catalog],
    renames: Renames<'r>,
    has_several_compilers: bool,
    /// The latest run's kind for each identity.
    latest: FxHashMap<Identity, (usize, KindId)>,
    numbers: FxHashMap<(usize, KindId), usize>,
    /// With the count in each run.
    listed: IndexMap<Identity, Vec<Option<Count>>, FxBuildHasher>,
}

/// Counts are text, since they may not fit a script's numbers.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct KindEntry<'k> {
    origin: &'k str,
    topic: &'k str,
    pass: &'k str,
    name: &'k str,
    outcome: &'static str,
    category: &'k str,
    description: &'k str,
    cure: Option<String>,
    is_verdict: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    old_count: Option<String>,
}

impl<'r> Kinds<'r> {
    pub(super) fn new(runs: &'r [&'r Catalog]) -> Self {
        let (latest, numbers, listed) = Default::default();
        let has_several_compilers = runs.iter().any(|run| run.has_several_compilers());
        let mut kinds =
            Self { runs, renames: Renames::new(runs), has_several_compilers, latest, numbers, listed };
        let all = runs.iter().enumerate().flat_map(|(side, run)| run.kinds().map(move |(id, _)| (side, id)));
        kinds.latest = all.map(|(side, id)| (kinds.identity(side, id), (side, id))).collect();
        kinds
    }

    /// Of a kind in the run, or else in the base.
    pub(super) fn number(&mut self, is_of_base: bool, id: KindId) -> usize {
        let side = if is_of_base { 0 } else { self.runs.len() - 1 };
        if let Some(&number) = self.numbers.get(&(side, id)) {
            return number;
        }
        let number = self.list(self.identity(side, id));
        *self.numbers.entry((side, id)).or_insert(number)
    }

    /// `counts` has the groups of each run.
    pub(super) fn add_counts(&mut self, counts: &[Groups], with_zeros: bool) -> Result<(), CountError> {
        for (side, groups) in counts.iter().enumerate() {
            for (labels, totals) in groups.rows.iter().filter(|(_, totals)| with_zeros || totals.count > 0) {
                let Some(identity) = self.labelled(labels) else { continue };
                let number = self.list(identity);
                let count = &mut self.listed[number][side];
                *count = Some(count.unwrap_or_default().checked_add(totals.count)?);
            }
        }
        Ok(())
    }

    pub(super) fn entries(&self) -> Vec<KindEntry<'_>> {
        self.listed.iter().map(|(identity, counts)| self.entry(identity, counts)).collect()
    }

    fn entry<'k>(&'k self, identity: &'k Identity, counts: &[Option<Count>]) -> KindEntry<'k> {
        let ((origin, _, pass, name, outcome), (side, id)) = (identity, self.latest[identity]);
        let kind = &self.runs[side][id];
        let mut counts = counts.iter().rev().map(|count| count.map(|count| count.to_string()));
        KindEntry {
            origin,
            topic: kind.topic(),
            pass,
            name,
            outcome: outcome.into(),
            category: kind.category_name(),
            description: &kind.description,
            cure: kinds::cure(kind, self.runs[side].origin_of(id)).filter(|_| *outcome == Outcome::Rejected),
            is_verdict: kind.role == Role::Verdict,
            count: counts.next().flatten(),
            old_count: counts.next().flatten(),
        }
    }

    fn list(&mut self, identity: Identity) -> usize {
        let entry = self.listed.entry(identity);
        let number = entry.index();
        entry.or_insert_with(|| vec![None; self.runs.len()]);
        number
    }

    fn identity(&self, side: usize, id: KindId) -> Identity {
        let (kind, origin) = (&self.runs[side][id], self.runs[side].origin_of(id));
        self.spelt(
            origin.label(),
            origin.family,
            [&kind.pass, &kind.name],
            kind.detail.as_deref(),
            kind.outcome,
        )
    }

    fn labelled(&self, labels: &Labels) -> Option<Identity> {
        let names = [labels.pass.as_ref()?, labels.kind.as_ref()?];
        Some(self.spelt(
            labels.origin.clone()?,
            labels.family?,
            names,
            labels.detail.as_deref(),
            labels.outcome?,
        ))
    }

    fn spelt(
        &self,
        origin: String,
        family: Family,
        [pass, name]: [&String; 2],
        detail: Option<&str>,
        outcome: Outcome,
    ) -> Identity {
        let name = self.renames.present(family, pass, name);
        let name = detail.map_or_else(|| name.to_owned(), |detail| format!("{name}/{detail}"));
        (if self.has_several_compilers { origin } else { String::new() }, family, pass.clone(), name, outcome)
    }
}
