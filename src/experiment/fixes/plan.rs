//! `try`: which sites the user means, whether their commands may be run, and what changed since the run.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;

use indexmap::IndexSet;

use super::bench::Bench;
use super::effect::Effect;
use super::remedy::Library;
use crate::Category;
use crate::compilers::{self, Language};
use crate::data::Filter;
use crate::data::Role;
use crate::experiment::Progress;
use crate::experiment::error::Error;
use crate::experiment::units::{Units, sites_today};
use crate::model::target::Target;
use crate::model::{Resolver, Site};
use crate::record::UnitCommand;
use crate::store::Question;
use crate::store::Source;

pub(crate) struct Plan<'s> {
    source: &'s Source,
    /// The rejected ones, or else all that match.
    sites: Vec<Site>,
    /// By site.
    commands: Vec<(UnitCommand, Option<Library>)>,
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
    /// Its verdict is the other one when the unit is compiled today.
    Turned,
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
        let mut edits = self.effects().iter().filter(|effect| effect.works && effect.remedy.flags.is_empty());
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
        // A line also finds the loops whose reasons point at it.
        if sites.iter().any(|site| target.is_on_line(site)) {
            sites.retain(|site| target.is_on_line(site));
        }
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
            let command = units.needed_command(&source.catalog, site.info.unit.id)?.clone();
            Ok((command, library(source, &units, site)?))
        };
        let mut commands = sites.iter().map(command).collect::<Result<Vec<_>, Error>>()?;
        let all = commands
            .iter_mut()
            .flat_map(|(own, library)| [own].into_iter().chain(library.as_mut().map(|it| &mut it.command)));
        Units::consent(all.collect(), code)?;
        let mut warnings =
            IndexSet::<_>::from_iter(Units::compiler_changes(commands.iter().map(|it| &it.0))?);
        warnings.extend(
            sites.iter().zip(&commands).flat_map(|(site, it)| units.source_changes(&it.0, site.files())),
        );
        Ok(Self { source, sites, commands, left_out, warnings: warnings.into_iter().collect() })
    }

    /// `only` is a part of the names of the cures to try. None means all.
    pub(crate) fn run(&self, only: &[String], progress: Progress) -> Result<Vec<Case>, Error> {
        let (mut benches, mut cases) = (BTreeMap::new(), Vec::new());
        let topics: Vec<_> = self.sites.iter().map(Site::topic).collect();
        for (site, (command, library)) in self.sites.iter().zip(&self.commands) {
            let (unit, as_recorded) = (site.info.unit.id, |state| Case { site: site.clone(), state });
            if let Entry::Vacant(entry) = benches.entry(unit) {
                let bench = Bench::new(command, &topics, progress)?;
                entry.insert((sites_today(self.source, unit, &bench.before)?, bench));
            }
            let (today, bench) = &benches[&unit];
            cases.push(match today.get(&site.info.id) {
                None => as_recorded(State::Absent),
                Some(now) => {
                    let state = match now.is_accepted == site.is_accepted() {
                        true => State::Tried(bench.try_fixes(now, library.as_ref(), only)?),
                        false => State::Turned,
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

/// The recorded crate that has the callee of a call whose body was not at hand.
fn library(source: &Source, units: &Units, Site { info, .. }: &Site) -> Result<Option<Library>, Error> {
    let mut found = None;
    if info.kind().category == Category::NoDefinition
        && compilers::of(&info.kind().origin).language() == Language::Rust
    {
        source.each(&[Question::Functions], &[Filter::default()], |run| {
            let callee = run.functions.iter().find(|it| it.symbol == info.callee && it.unit != info.unit.id);
            found = found.take().or(callee.map(|it| (it.unit, it.at.clone())));
            Ok::<_, Error>(())
        })?;
    }
    Ok(found.and_then(|(unit, callee)| {
        Some(Library { command: units.command(&source.catalog, unit)?.clone(), callee })
    }))
}
