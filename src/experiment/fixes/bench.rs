//! Trying each cure on one site: singly, and in pairs where one only uncovers the next obstacle.

use std::sync::Arc;

use rayon::prelude::*;

use super::effect::{Effect, NEEDS, Verdict};
use super::remedy::{Patient, Remedy};
use crate::data::{Run, Site};
use crate::experiment::error::Error;
use crate::record::{self, Change, Request, UnitCommand};

/// Besides the site's own, the topics whose flips are reported.
const WATCHED: [&str; 2] = ["inline", "loop-vectorize"];
const MOST_PAIRS: usize = 8;

/// Is told the name of each compilation as it starts.
pub(crate) type Progress<'p> = &'p (dyn Fn(&str) + Sync);

/// One unit, as it compiles today.
pub(super) struct Bench<'b> {
    command: &'b UnitCommand,
    passes: Vec<String>,
    pub(super) before: Arc<Run>,
    progress: Progress<'b>,
}

impl<'b> Bench<'b> {
    pub(super) fn new(
        command: &'b UnitCommand,
        topics: &[&str],
        progress: Progress<'b>,
    ) -> Result<Self, Error> {
        let passes = WATCHED.iter().chain(topics).map(|&topic| topic.to_owned()).collect();
        let mut bench = Self { command, passes, before: Arc::default(), progress };
        progress(&format!("{} as it is", command.facts.unit.name));
        bench.before = bench.compile(Change::default())?;
        Ok(bench)
    }

    /// `site` is one of `before`. `only` is a part of the names of the cures to try.
    pub(super) fn treat(&self, site: &Site, only: &[String]) -> Result<Vec<Effect>, Error> {
        let patient = Patient { command: self.command, run: &self.before, site };
        let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
        let cures = patient.cures(&self.before, site).into_iter().filter(|cure| is_wanted(&cure.name()));
        let mut effects = self.apply_all(patient, cures.map(|cure| patient.remedies(cure)).collect())?;
        if effects.iter().any(Effect::works) {
            return Ok(effects);
        }
        let mut pairs = Vec::new();
        for Effect { remedy: first, result, .. } in &effects {
            let Verdict::Rejected(after, now) = result else { continue };
            if now
                .reasons
                .iter()
                .map(|&kind| &after[kind])
                .eq(site.reasons.iter().map(|&kind| &self.before[kind]))
            {
                continue;
            }
            for cure in patient.cures(after, now).into_iter().filter(|cure| is_wanted(&cure.name())) {
                let seconds = patient.remedies(cure).into_iter().filter(|second| second != first);
                pairs.extend(
                    Some(seconds.filter_map(|second| first.and(&second)).collect::<Vec<_>>())
                        .filter(|pair| !pair.is_empty()),
                );
            }
        }
        // The mildest first.
        pairs.sort_by_key(|pair| pair[0].caveats.len());
        pairs.truncate(MOST_PAIRS);
        effects.extend(self.apply_all(patient, pairs)?);
        Ok(effects)
    }

    /// Of each list, the first remedy that works, or else the last.
    fn apply_all(&self, patient: Patient, lists: Vec<Vec<Remedy>>) -> Result<Vec<Effect>, Error> {
        let first_that_works = |remedies: Vec<Remedy>| {
            let mut last = None;
            for remedy in remedies {
                if last.insert(self.apply(patient, remedy)?).works() {
                    break;
                }
            }
            Ok(last)
        };
        let effects: Vec<_> = lists.into_par_iter().map(first_that_works).collect::<Result<_, Error>>()?;
        Ok(effects.into_iter().flatten().collect())
    }

    fn apply(&self, patient: Patient, remedy: Remedy) -> Result<Effect, Error> {
        (self.progress)(&remedy.name);
        let edit = remedy.patch.as_ref().map(|patch| (patch.file.clone(), patch.text()));
        match self.compile(Change { flags: remedy.flags.clone(), edit, ..Change::default() }) {
            Ok(after) => Effect::new(patient, &self.before, remedy, &after),
            Err(record::Error::Compile { messages, .. }) => {
                Ok(Effect::failed(&self.before, remedy, &messages))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn compile(&self, change: Change) -> Result<Arc<Run>, record::Error> {
        let change = Change { request: Request::new(self.passes.clone())?, ..change };
        self.command.compile_again(&change, NEEDS).map(Arc::new)
    }
}
