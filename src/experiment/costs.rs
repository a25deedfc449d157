//! The full cost of the calls that clang gave up on. Asking for it during a recording could change the build.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::error::Error;
use super::units::{Units, sites_today};
use crate::data::{Batch, Roles, UnitId};
use crate::model::near_misses::Miss;
use crate::model::{Resolver, Site};
use crate::record::{Change, Request, UnitCommand};
use crate::store::{Question, Source};

/// So many units are compiled for one question.
const MOST_UNITS: usize = 64;
const CANNOT: &str = "cannot compute the full inline costs";

/// Gives the sites of `misses` their full costs. Returns why some keep their lower bounds.
pub(crate) fn complete(
    source: &Source,
    misses: &mut Vec<Site>,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Vec<String>, Error> {
    let (units, mut notes) = (Units::of(source)?, BTreeSet::new());
    let bounded = misses.iter().filter(|site| Miss::of(&site.info).is_some_and(|miss| miss.is_lower_bound));
    let (wanted, catalog) =
        (indexmap::IndexSet::<_>::from_iter(bounded.map(|site| site.info.unit.id)), &source.catalog);
    let gone = wanted.iter().find_map(|&unit| match units.needed_command(catalog, unit) {
        Err(Error::CommandGone { cause, .. }) => Some(cause),
        _ => None,
    });
    notes.extend(gone.map(|cause| format!("{CANNOT}: {cause}")));
    let mut commands: Vec<_> =
        wanted.into_iter().filter_map(|unit| Some((unit, units.command(catalog, unit)?))).collect();
    commands.retain(|(_, command)| command.source_file().is_some());
    if commands.iter().any(|(_, command)| !command.is_trusted()) {
        notes.insert(
            "units that you did not record on this machine are not compiled again for full costs".to_owned(),
        );
        commands.retain(|(_, command)| command.is_trusted());
    }
    if commands.len() > MOST_UNITS {
        notes.insert(format!(
            "only {MOST_UNITS} of {} units are compiled again for full costs; pick some with --unit",
            commands.len()
        ));
        commands.truncate(MOST_UNITS);
    }
    let compile = |&(unit, command): &(UnitId, &UnitCommand)| {
        let files = misses.iter().filter(|site| site.info.unit.id == unit).flat_map(Site::files);
        if let Some(change) = units.source_changes(command, files).pop().or_else(|| command.compiler_change())
        {
            return Err(format!("{CANNOT}: {change}"));
        }
        progress(&command.facts.unit.name);
        let request = Request { passes: vec!["inline".to_owned()], ..Request::default() };
        let flags = crate::compilers::of(&command.facts.origin).whole_cost_flags(&command.facts.origin);
        let change = Change {
            flags: flags.into_iter().flatten().map(|&flag| flag.to_owned()).collect(),
            request,
            ..Change::default()
        };
        let again = command.compile_again(&change, &[Question::Sites(Roles::Verdicts)]);
        again
            .map(|again| (unit, again))
            .map_err(|_| format!("{CANNOT}: {} does not compile now", command.facts.unit.name))
    };
    for compiled in commands.par_iter().map(compile).collect::<Vec<_>>() {
        match compiled {
            Ok((unit, again)) => take_costs(source, misses, unit, &again)?,
            Err(note) => drop(notes.insert(note)),
        }
    }
    Ok(notes.into_iter().collect())
}

/// Drops the sites that turn out to be refused for something other than their cost.
fn take_costs(source: &Source, misses: &mut Vec<Site>, unit: UnitId, again: &Batch) -> Result<(), Error> {
    let (today, mut resolver) = (sites_today(source, unit, again)?, Resolver::new(again));
    misses.retain_mut(|site| {
        // A link weighs the call anew, with more to go by.
        let is_of_unit = site.verdict().is_some_and(|decision| decision.unit.id == unit);
        let Some(now) = today.get(&site.info.id).filter(|now| is_of_unit && !now.is_accepted) else {
            return true;
        };
        Miss::of(&resolver.info(now)).map(|miss| miss.complete(&mut site.info)).is_some()
    });
    Ok(())
}
