//! `bisect OLD NEW` where inlining is not the cause: the fewest units that make a command fail when the new compiler
//! compiles them. The build is the new one. A unit that is off is compiled once more, by the old run's command.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::data::{Filter, UnitId};
use crate::experiment::bisection::{Bisection, GuiltyUnit};
use crate::experiment::error::Error;
use crate::experiment::search::{Answer, Progress, Stop, search};
use crate::experiment::trial::Trial;
use crate::experiment::units::Units;
use crate::model::diff::functions::side_by_side;
use crate::model::diff::unlike::ChangedFunction;
use crate::record::{Recording, Request, StandIn};
use crate::sites::Both;
use crate::store::Source;

/// `None` if the old run has no command of a C or C++ unit that the new one has too.
pub(super) fn bisect(
    sources: Both<&Source>,
    trial: &Trial,
    code: Option<&str>,
    made: &mut BTreeSet<PathBuf>,
    progress: &mut dyn FnMut(Progress),
) -> Result<Option<Bisection>, Stop<Error>> {
    let stand_ins = stand_ins(sources, code).map_err(Stop::Test)?;
    let names = Vec::from_iter(stand_ins.iter().map(|it| &it.unit).collect::<BTreeSet<_>>());
    if names.is_empty() {
        return Ok(None);
    }
    let mut test = |on: &[usize]| {
        let is_off = |it: &&StandIn| {
            names.binary_search(&&it.unit).is_ok_and(|index| on.binary_search(&index).is_err())
        };
        let request =
            Request { stand_ins: stand_ins.iter().filter(is_off).cloned().collect(), ..Request::code_only() };
        let (answer, steered) = Recording::steer(trial.command(), request, |build| trial.answer(build))?;
        made.extend(steered.files);
        match (answer?, steered.refused.first()) {
            (_, Some(cause)) => Err(Error::OldCommand(cause.clone())),
            (Answer::Good | Answer::Bad, _) if steered.units.is_empty() && on.len() < names.len() => {
                Err(Error::NotBuilt("no unit of these runs".to_owned()))
            }
            (answer, _) => Ok(answer),
        }
    };
    let finding = search(names.len(), trial.repeats, &mut test, progress).map_err(|stop| match stop {
        Stop::GoodWithAll => Stop::Test(Error::GoodAsNew),
        Stop::BadWithNone => Stop::Test(Error::BadWithOldUnits),
        stop => stop,
    })?;
    let pairs = side_by_side(sources, [&Filter::default(); 2]).map_err(|error| Stop::Test(error.into()))?;
    let guilty = |&index: &usize| {
        let is_its = |side: usize, unit: UnitId| sources[side].catalog[unit].name == *names[index];
        let its = pairs.iter().filter(|pair| {
            (0..2).any(|side| pair.0[side].as_ref().is_some_and(|it| it.is_code() && is_its(side, it.unit)))
        });
        let mut functions: Vec<_> =
            its.filter(|pair| pair.is_same() != Some(true)).map(ChangedFunction::of).collect();
        functions.sort_by_key(|function| std::cmp::Reverse(function.weight));
        GuiltyUnit { name: names[index].clone(), functions }
    };
    let units = finding.culprits.iter().map(guilty).collect();
    Ok(Some(Bisection { units, ..Bisection::new(names.len(), finding) }))
}

fn stand_ins([old, new]: Both<&Source>, code: Option<&str>) -> Result<Vec<StandIn>, Error> {
    let (units, names) =
        (Units::of(old)?, BTreeSet::from_iter(new.catalog.units.iter().map(|(_, unit)| &unit.name)));
    let shared =
        units.all()?.iter().filter(|it| names.contains(&it.facts.unit.name) && it.driver_call().is_some());
    let mut commands: Vec<_> = shared.cloned().collect();
    Units::consent(commands.iter_mut().collect(), code)?;
    Units::compiler_changes(&commands)?;
    match commands.iter().flat_map(|command| units.source_changes(command, [].into_iter())).next() {
        Some(change) => Err(Error::OldCommand(change)),
        None => Ok(commands.iter().filter_map(StandIn::of).collect()),
    }
}
