//! `try`: which sites the user means, whether their commands may be run, and what changed since the run.

use std::sync::Arc;

use super::bench::{Bench, Progress};
use super::effect::{Effect, NEEDS};
use crate::data::{Needs, Role, Run, Site};
use crate::experiment::error::Error;
use crate::experiment::units::Units;
use crate::query::target::Target;
use crate::record::UnitCommand;
use crate::store::Source;

pub(crate) struct Plan {
    /// Holds the sites: the rejected ones, or else all that match.
    found: Run,
    /// By site. One that is accepted needs none.
    commands: Vec<Option<UnitCommand>>,
    /// How many more sites match.
    pub(crate) left_out: usize,
    /// What is other than when the run was recorded.
    pub(crate) warnings: Vec<String>,
}

/// One site, and all that was tried on it.
pub(crate) struct Case {
    pub(crate) run: Arc<Run>,
    pub(crate) site: Site,
    pub(crate) state: State,
}

pub(crate) enum State {
    /// In the run.
    Accepted,
    /// Rejected in the run, and accepted when the unit is compiled today.
    Healed,
    /// It does not come up when the unit is compiled by itself today.
    Absent,
    Tried(Vec<Effect>),
}

impl Case {
    pub(crate) fn effects(&self) -> &[Effect] {
        if let State::Tried(effects) = &self.state { effects } else { &[] }
    }

    /// Of the first cure that works by an edit alone.
    pub(crate) fn patch(&self) -> Option<Vec<u8>> {
        let mut edits =
            self.effects().iter().filter(|effect| effect.works() && effect.remedy.flags.is_empty());
        edits.find_map(|effect| Some(effect.remedy.patch.as_ref()?.unified()))
    }
}

impl Plan {
    pub(crate) const NEEDS: Needs = NEEDS;

    /// Nothing is compiled yet. `code` is what the user was shown beside a stranger's commands.
    pub(crate) fn new(
        source: &Source,
        target: &Target,
        limit: usize,
        code: Option<&str>,
    ) -> Result<Self, Error> {
        let mut found = target.find(source, Needs { functions: false, ..NEEDS }, &[Role::Verdict])?;
        if found.sites.is_empty() {
            return Err(Error::NoSite(target.text.clone()));
        }
        let mut sites = std::mem::take(&mut found.sites);
        if sites.iter().any(|site| !site.is_accepted) {
            sites.retain(|site| !site.is_accepted);
        }
        // A site that some cure fits goes before one like a call into another unit.
        sites.sort_by_key(|site| {
            (site.is_gone(), found[site.kind()].category == crate::Category::NoDefinition)
        });
        let left_out = sites.len().saturating_sub(limit);
        sites.truncate(limit);

        let units = Units::of(source)?;
        let command = |site: &Site| {
            let unit = found[site.unit].name.clone();
            units.command(&found, site.unit).cloned().ok_or_else(|| match units.why_gone() {
                Some(cause) => Error::CommandGone { unit, cause },
                None => Error::NoCommand(unit),
            })
        };
        let mut commands = sites
            .iter()
            .map(|site| (!site.is_accepted).then(|| command(site)).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        Units::consent(commands.iter_mut().flatten().collect(), code)?;
        let mut warnings = Vec::new();
        for (site, command) in
            sites.iter().zip(&commands).filter_map(|(site, command)| Some((site, command.as_ref()?)))
        {
            let arguments = site.history.iter().flat_map(|(row, _)| &found.strings[row.args]);
            let files = arguments
                .map(|arg| arg.at.file)
                .chain([site.key.at.file])
                .filter_map(|file| found.strings.get(file));
            let changes: Vec<_> = units
                .changes(command, files)
                .into_iter()
                .filter(|change| !warnings.contains(change))
                .collect();
            warnings.extend(changes);
        }
        found.sites = sites;
        Ok(Self { found, commands, left_out, warnings })
    }

    /// `only` is a part of the names of the cures to try. None means all.
    pub(crate) fn run(&self, only: &[String], progress: Progress) -> Result<Vec<Case>, Error> {
        let (found, mut benches, mut cases) = (Arc::new(self.found.clone()), Vec::new(), Vec::new());
        let topics: Vec<_> = found.sites.iter().map(|site| found[site.kind()].topic()).collect();
        for (site, command) in found.sites.iter().zip(&self.commands) {
            let as_recorded = |state| Case { run: found.clone(), site: site.clone(), state };
            let Some(command) = command else {
                cases.push(as_recorded(State::Accepted));
                continue;
            };
            if benches.iter().all(|(unit, _)| *unit != site.unit) {
                benches.push((site.unit, Bench::new(command, &topics, progress)?));
            }
            let Some((_, bench)) = benches.iter().find(|(unit, _)| *unit == site.unit) else { continue };
            cases.push(match today(&found, site, &bench.before) {
                None => as_recorded(State::Absent),
                Some(now) => {
                    let state =
                        if now.is_accepted { State::Healed } else { State::Tried(bench.treat(now, only)?) };
                    Case { run: bench.before.clone(), site: now.clone(), state }
                }
            });
        }
        let is_empty = |case: &Case| matches!(&case.state, State::Tried(effects) if effects.is_empty());
        if !only.is_empty() && cases.iter().all(is_empty) {
            return Err(Error::NoSuchCure(only.join("` or `")));
        }
        Ok(cases)
    }
}

/// The site in the unit as it compiles today: by its id, which survives edits, and best at its old place too.
fn today<'n>(run: &Run, site: &Site, now: &'n Run) -> Option<&'n Site> {
    let likeness = |other: &Site| {
        let is_in_place = now.strings.place(other.key.at) == run.strings.place(site.key.at)
            && now[other.kind()].topic() == run[site.kind()].topic()
            && (0..2).all(|name| now.strings[other.names[name]] == run.strings[site.names[name]]);
        (other.id == site.id, is_in_place)
    };
    now.sites.iter().filter(|other| likeness(other) != (false, false)).max_by_key(|other| likeness(other))
}
