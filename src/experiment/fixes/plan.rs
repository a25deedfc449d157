//! `try`: which sites the user means, whether their commands may be run, and what changed since the run.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use indexmap::IndexSet;

use super::bench::{Bench, Progress};
use super::effect::Effect;
use crate::Category;
use crate::data::Role;
use crate::experiment::error::Error;
use crate::experiment::units::{Units, sites_today};
use crate::model::target::Target;
use crate::model::{Resolver, Site};
use crate::record::UnitCommand;
use crate::store::Source;

pub(crate) struct Plan<'s> {
    source: &'s Source,
    /// The rejected ones, or else all that match.
    sites: Vec<Site>,
    /// By site. One that is accepted needs none.
    commands: Vec<Option<UnitCommand>>,
    /// How many more sites match.
    pub(crate) left_out: usize,
    /// What is other than when the run was recorded.
    pub(crate) warnings: Vec<String>,
}

/// One site, and all that was tried on it.
pub(crate) struct Case {
    pub(crate) site: Site,
    pub(crate) state: State,
}

pub(crate) enum State {
    /// In the run.
    Accepted,
    /// Rejected in the run, and accepted when the unit is compiled today.
    AlreadyAccepted,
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

impl<'s> Plan<'s> {
    /// Nothing is compiled yet. `code` is what the user was shown beside a stranger's commands.
    pub(crate) fn new(
        source: &'s Source,
        target: &Target,
        limit: usize,
        code: Option<&str>,
    ) -> Result<Self, Error> {
        let mut sites = target.find(source, &[Role::Verdict])?;
        if sites.is_empty() {
            return Err(Error::NoSite(target.text.clone()));
        } else if sites.iter().any(|site| !site.is_accepted()) {
            sites.retain(|site| !site.is_accepted());
        }
        // A site that some cure fits goes before one like a call into another unit.
        sites.sort_by_key(|site| (site.info.is_gone(), site.info.kind().category == Category::NoDefinition));
        let left_out = sites.len().saturating_sub(limit);
        sites.truncate(limit);

        let units = Units::of(source)?;
        let command = |site: &Site| {
            let unit = site.info.unit.name.clone();
            units.command(&source.catalog, site.info.unit.id).cloned().ok_or_else(|| match units.why_gone() {
                Some(cause) => Error::CommandGone { unit, cause },
                None => Error::NoCommand(unit),
            })
        };
        let mut commands = sites
            .iter()
            .map(|site| (!site.is_accepted()).then(|| command(site)).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        Units::consent(commands.iter_mut().flatten().collect(), code)?;
        let commanded =
            sites.iter().zip(&commands).filter_map(|(site, command)| Some((site, command.as_ref()?)));
        let warnings: IndexSet<_> =
            commanded.flat_map(|(site, command)| units.changes(command, site.files())).collect();
        Ok(Self { source, sites, commands, left_out, warnings: warnings.into_iter().collect() })
    }

    /// `only` is a part of the names of the cures to try. None means all.
    pub(crate) fn run(&self, only: &[String], progress: Progress) -> Result<Vec<Case>, Error> {
        let (mut benches, mut cases) = (BTreeMap::new(), Vec::new());
        let topics: Vec<_> = self.sites.iter().map(Site::topic).collect();
        for (site, command) in self.sites.iter().zip(&self.commands) {
            let (unit, as_recorded) = (site.info.unit.id, |state| Case { site: site.clone(), state });
            let Some(command) = command else {
                cases.push(as_recorded(State::Accepted));
                continue;
            };
            if let Entry::Vacant(entry) = benches.entry(unit) {
                let bench = Bench::new(command, &topics, progress)?;
                entry.insert((sites_today(self.source, unit, &bench.before)?, bench));
            }
            let (today, bench) = &benches[&unit];
            cases.push(match today.get(&site.info.id) {
                None => as_recorded(State::Absent),
                Some(now) => {
                    let state = if now.is_accepted {
                        State::AlreadyAccepted
                    } else {
                        State::Tried(bench.try_fixes(now, only)?)
                    };
                    Case { site: Resolver::new(&bench.before).site(now), state }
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
