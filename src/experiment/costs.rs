//! The whole cost of the calls that clang gave up on. Asking for it during a recording could change the build.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::error::Error;
use super::units::Units;
use crate::data::{Detail, Needs, Rows, Run, UnitId};
use crate::query::near_misses::{self, Miss};
use crate::record::{Change, Request, UnitCommand};
use crate::store::Source;

/// So many units are compiled for one question.
const MOST_UNITS: usize = 64;

/// Gives the sites of `misses` their whole costs. Returns why some keep their lower bounds.
pub(crate) fn complete(
    source: &Source,
    misses: &mut Run,
    progress: &(dyn Fn(&str) + Sync),
) -> Result<Vec<String>, Error> {
    let (units, mut notes) = (Units::of(source)?, BTreeSet::new());
    let bounded =
        misses.sites.iter().filter(|site| Miss::of(misses, site).is_some_and(|miss| miss.is_lower_bound));
    let wanted: indexmap::IndexSet<_> = bounded.map(|site| site.unit).collect();
    let gone = units.why_gone().filter(|_| wanted.iter().any(|&unit| units.command(misses, unit).is_none()));
    notes.extend(gone.map(|cause| format!("cannot compute the full inline costs: {cause}")));
    let mut commands: Vec<_> =
        wanted.into_iter().filter_map(|unit| Some((unit, units.command(misses, unit)?))).collect();
    commands.retain(|(_, command)| command.source_file().is_some());
    if commands.iter().any(|(_, command)| !command.is_trusted()) {
        notes.insert(
            "units that you did not record on this machine are not compiled again for whole costs".to_owned(),
        );
        commands.retain(|(_, command)| command.is_trusted());
    }
    if commands.len() > MOST_UNITS {
        notes.insert(format!(
            "only {MOST_UNITS} of {} units are compiled again for whole costs; pick some with --unit",
            commands.len()
        ));
        commands.truncate(MOST_UNITS);
    }
    let compile = |&(unit, command): &(UnitId, &UnitCommand)| {
        let sites = misses.sites.iter().filter(|site| site.unit == unit);
        let files = sites
            .flat_map(|site| &site.history)
            .flat_map(|(row, _)| misses.strings[row.args].iter().map(|arg| arg.at.file).chain([row.at.file]));
        if let Some(change) = units.changes(command, files.filter_map(|file| misses.strings.get(file))).pop()
        {
            return Err(format!("{change}, so whole costs cannot be had"));
        }
        progress(&command.facts.unit.name);
        let request = Request { passes: vec!["inline".to_owned()], replay: None };
        let flags = crate::compilers::of(&command.facts.origin).whole_cost_flags(&command.facts.origin);
        let change = Change {
            flags: flags.into_iter().flatten().map(|&flag| flag.to_owned()).collect(),
            edit: None,
            request,
        };
        let again = command.compile_again(&change, Needs::of_sites(Rows::Verdicts, Detail::Identity));
        again.map(|again| (unit, again)).map_err(|_| {
            format!("{} does not compile now, so whole costs cannot be had", command.facts.unit.name)
        })
    };
    for compiled in commands.par_iter().map(compile).collect::<Vec<_>>() {
        match compiled {
            Ok((unit, again)) => near_misses::take_whole_costs(misses, unit, &again),
            Err(note) => drop(notes.insert(note)),
        }
    }
    Ok(notes.into_iter().collect())
}
