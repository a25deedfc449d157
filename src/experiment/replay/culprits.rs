//! `bisect OLD NEW`: the fewest changed inlining decisions that make a command fail.
//!
//! A candidate is a site. It is on if it is decided as in the new run, and off if as in the old. Every other call
//! is held to its verdict, so that one change does not set off others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use super::reading::{self, TOPIC};
use super::script::{Script, require_replayable};
use crate::compilers::replay::Call;
use crate::data::{FileError, Roles, Row};
use crate::experiment::bisection::Bisection;
use crate::experiment::error::Error;
use crate::experiment::search::{Answer, Progress, Stop, search};
use crate::experiment::trial::Trial;
use crate::model::{Resolver, Site};
use crate::record::{Recording, Request, scratch};
use crate::sites::Both;
use crate::sites::matching::calls::Paired;
use crate::store::{Question, Source};

const HISTORIES: Question = Question::Histories(Roles::Verdicts);

/// The calls of one site whose verdict changed.
struct Candidate<'s> {
    units: &'s [String],
    call: &'s Call,
    /// Where they are in the script.
    positions: Vec<Both<usize>>,
}

/// Looks among the inlining decisions, and then among the units. `made` gains the files that the trials build otherwise
/// than the build does. `code` is what the user was shown beside a stranger's commands.
pub(crate) fn bisect(
    paths: Both<&Path>,
    trial: &Trial,
    code: Option<&str>,
    made: &mut BTreeSet<PathBuf>,
    progress: &mut dyn FnMut(Progress),
) -> Result<Bisection, Stop<Error>> {
    let [old, new] = paths
        .map(|path| Source::open(&[path.to_owned()], &[reading::QUESTION, HISTORIES, Question::Functions]));
    let (old, new) =
        (old.map_err(|error| Stop::Test(error.into()))?, new.map_err(|error| Stop::Test(error.into()))?);
    let mut runs = 0;
    let replayable = require_replayable(paths[0], &old).and_then(|()| require_replayable(paths[1], &new));
    let found = replayable.map_err(Stop::Test).and_then(|()| {
        among_calls([&old, &new], trial, made, &mut |step| {
            runs = step.run;
            progress(step);
        })
    });
    match found {
        Err(Stop::Test(
            cause @ (Error::NothingChanged
            | Error::BadAsOld { .. }
            | Error::NoReplay(_)
            | Error::NoInlining(_)),
        )) => {
            let found = super::units::bisect([&old, &new], trial, code, made, &mut |step| {
                progress(Progress { run: runs + step.run, ..step })
            })?;
            let mut found = found.ok_or(Stop::Test(cause))?;
            found.finding.runs += runs;
            Ok(found)
        }
        found => found,
    }
}

fn among_calls(
    [old, new]: Both<&Source>,
    trial: &Trial,
    made: &mut BTreeSet<PathBuf>,
    progress: &mut dyn FnMut(Progress),
) -> Result<Bisection, Stop<Error>> {
    let script = Script::new(old, Some(new)).map_err(|error| Stop::Test(error.into()))?;
    let candidates = candidates(&script);
    if candidates.is_empty() {
        return Err(Stop::Test(Error::NothingChanged));
    }
    let (mut built, mut not_forced) = (BTreeSet::new(), 0);
    let mut test = |on: &[usize]| {
        let on: FxHashSet<_> = on.iter().flat_map(|&index| &candidates[index].positions).collect();
        let verdict = |position, paired: &Paired| {
            let [old, new] = paired.verdicts;
            if on.contains(&position) { new } else { old.or(new) }
        };
        let files = scratch().map_err(Error::Setup)?;
        let replay = script.write(files.path(), verdict).map_err(Error::Setup)?;
        let request = Request { passes: vec![TOPIC.to_owned()], replay: Some(replay), ..Request::default() };
        let (answer, steered) = Recording::steer(trial.command(), request, |build| trial.answer(build))?;
        made.extend(steered.files);
        not_forced = not_forced.max(steered.not_forced);
        let answer = answer?;
        check_built(answer, &steered.units, &candidates, &mut built).map(|()| answer)
    };
    let finding =
        search(candidates.len(), trial.repeats, &mut test, progress).map_err(|stop| match stop {
            Stop::GoodWithAll => Stop::Test(Error::GoodAsNew),
            Stop::BadWithNone => Stop::Test(Error::BadAsOld { not_forced }),
            stop => stop,
        })?;
    let culprits: Vec<_> = finding.culprits.iter().map(|&index| &candidates[index]).collect();
    let sites = sites_of(new, &culprits).map_err(|error| Stop::Test(error.into()))?;
    Ok(Bisection { sites, not_forced, ..Bisection::new(candidates.len(), finding) })
}

/// In the order in which the new compiler decided them, since a decision depends on those before it.
fn candidates(script: &Script) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::<Candidate>::new();
    for (number, part) in script.parts.iter().enumerate() {
        let mut known = BTreeMap::new();
        for (index, paired) in part.calls.iter().enumerate() {
            if paired.is_changed() && !paired.call.frames.is_empty() {
                let candidate = *known.entry(paired.call.site()).or_insert_with(|| {
                    candidates.push(Candidate {
                        units: &part.units,
                        call: &paired.call,
                        positions: Vec::new(),
                    });
                    candidates.len() - 1
                });
                candidates[candidate].positions.push([number, index]);
            }
        }
    }
    candidates
}

/// An object that is left from an earlier step would make the answer one about other decisions.
fn check_built(
    answer: Answer,
    steered: &BTreeSet<String>,
    candidates: &[Candidate],
    built: &mut BTreeSet<String>,
) -> Result<(), Error> {
    if answer == Answer::Skip {
        return Ok(());
    } else if steered.is_empty() {
        return Err(Error::NotBuilt("no unit of these runs with clang or rustc".to_owned()));
    }
    // A build that fails may stop early.
    let stale = built.difference(steered).next().filter(|_| answer == Answer::Good);
    if let Some(unit) = stale {
        return Err(Error::NotBuilt(format!("{unit} before, and not this time")));
    }
    built.extend(
        steered
            .iter()
            .filter(|unit| candidates.iter().any(|candidate| candidate.units.contains(unit)))
            .cloned(),
    );
    Ok(())
}

fn sites_of(new: &Source, culprits: &[&Candidate]) -> Result<Vec<Site>, FileError> {
    let mut found = Vec::new();
    new.each(&[HISTORIES], &reading::filter(), |run| {
        let is_culprit = |(row, _): &(Row, u64)| {
            let (strings, at) = (&run.strings, row.at);
            culprits.iter().any(|Candidate { units, call, .. }| {
                (at.line, at.column) == (call.at.line, call.at.column)
                    && [&strings[at.file], &strings[row.function], &strings[row.callee]]
                        == [&*call.at.file, &call.caller, &call.callee]
                    && units.contains(&run[row.unit].name)
            })
        };
        let blamed = run.sites.iter().filter(|site| run.history(site).into_iter().flatten().any(is_culprit));
        let mut resolver = Resolver::new(run);
        found.extend(blamed.map(|site| resolver.site(site)));
        Ok::<_, FileError>(())
    })?;
    Ok(found)
}
