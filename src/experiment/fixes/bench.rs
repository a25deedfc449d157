//! Trying each cure on one site: singly, and in pairs where one only uncovers the next obstacle.

use std::sync::Arc;

use rayon::prelude::*;

use super::effect::{Effect, QUESTIONS, Verdict};
use super::remedy::{Library, Remedy, TargetSite};
use crate::data::{Batch, Site};
use crate::experiment::Progress;
use crate::experiment::error::Error;
use crate::model::Resolver;
use crate::record::{self, Change, Request, UnitCommand};

/// Besides the site's own, the topics whose flips are reported.
const WATCHED: [&str; 2] = ["inline", "loop-vectorize"];
const MOST_PAIRS: usize = 8;

/// One unit, as it compiles today.
pub(super) struct Bench<'b> {
    command: &'b UnitCommand,
    passes: Vec<String>,
    pub(super) before: Arc<Batch>,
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
    pub(super) fn try_fixes(
        &self,
        site: &Site,
        library: Option<&Library>,
        only: &[String],
    ) -> Result<Vec<Effect>, Error> {
        let resolved = &Resolver::new(&self.before).site(site);
        let target = TargetSite { command: self.command, run: &self.before, site, resolved, library };
        let is_wanted = |name: &str| only.is_empty() || only.iter().any(|part| name.contains(part));
        let cures = target.cures(resolved).into_iter().filter(|cure| is_wanted(&cure.name()));
        let mut effects = self.apply_all(target, cures.map(|cure| target.remedies(cure)).collect())?;
        if site.is_accepted || effects.iter().any(|effect| effect.works) {
            return Ok(effects);
        }
        let mut pairs = Vec::new();
        for Effect { remedy: first, result, .. } in &effects {
            let Verdict::Rejected(now) = result else { continue };
            if now.info.reasons.iter().map(|it| &it.kind).eq(resolved.info.reasons.iter().map(|it| &it.kind))
            {
                continue;
            }
            for cure in target.cures(now).into_iter().filter(|cure| is_wanted(&cure.name())) {
                let seconds = target.remedies(cure).into_iter().filter(|second| second != first);
                pairs.extend(
                    Some(seconds.filter_map(|second| first.and(&second)).collect::<Vec<_>>())
                        .filter(|pair| !pair.is_empty()),
                );
            }
        }
        // The mildest first.
        pairs.sort_by_key(|pair| pair[0].caveats.len());
        pairs.truncate(MOST_PAIRS);
        effects.extend(self.apply_all(target, pairs)?);
        Ok(effects)
    }

    /// Of each list, the first remedy that works, or else the last.
    fn apply_all(&self, target: TargetSite, lists: Vec<Vec<Remedy>>) -> Result<Vec<Effect>, Error> {
        let first_that_works = |remedies: Vec<Remedy>| {
            let mut last = None;
            for remedy in remedies {
                if last.insert(self.apply(target, remedy)?).works {
                    break;
                }
            }
            Ok(last)
        };
        let effects: Vec<_> = lists.into_par_iter().map(first_that_works).collect::<Result<_, Error>>()?;
        Ok(effects.into_iter().flatten().collect())
    }

    fn apply(&self, target: TargetSite, remedy: Remedy) -> Result<Effect, Error> {
        (self.progress)(&remedy.name);
        let edit = remedy.patch.as_ref().map(|patch| (patch.file.clone(), patch.text()));
        let has_edit =
            |library: &&Library| edit.as_ref().is_some_and(|(file, _)| **file == *library.callee.file);
        let library = target.library.filter(has_edit).map(|library| library.command.clone());
        match self.compile(Change { flags: remedy.flags.clone(), edit, library, ..Change::default() }) {
            Ok(after) => Effect::new(target, &self.before, remedy, &after),
            Err(record::Error::Compile { messages, .. }) => {
                Ok(Effect::failed(&self.before, remedy, &messages))
            }
            Err(error) => Err(error.into()),
        }
    }

    fn compile(&self, change: Change) -> Result<Arc<Batch>, record::Error> {
        let change = Change { request: Request::new(self.passes.clone())?, ..change };
        self.command.compile_again(&change, &QUESTIONS)
    }
}
