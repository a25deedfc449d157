//! `bisect --kind`: the candidates are the chances that an embedder's compiler has when all are granted.

use std::path::Path;
use std::{fs, io};

use indexmap::IndexSet;
use tempfile::TempDir;

use super::bisection::{Bisection, Unsited};
use super::search::{self, Answer, Progress, Stop};
use super::trial::{Trial, TrialError};
use crate::CountError;
use crate::compilers::embedder::{Chance, Trace};
use crate::compilers::reading::{Found, Wanted};
use crate::data::{Batch, FileError, Place, Roles, Row};
use crate::interrupt::Temporary;
use crate::model::{Resolver, Site, spelling};
use crate::registry::dump::{BISECT_VARIABLE, DUMP_VARIABLE, EVERY_CHANCE};
use crate::sites::{Depth, SiteBuilder};

const PLAN: &str = "plan";
const DUMPS: &str = "dumps";

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(
        "the command wrote no dump. It must run a compiler that embeds optstat, and pass on {DUMP_VARIABLE} and \
         {BISECT_VARIABLE} to it"
    )]
    NoDump,
    #[error("the command ran the compiler only the first time. It must build anew each time, past any cache")]
    NotRebuilt,
    #[error("the compiler has no kind `{kind}`{suggestion}")]
    UnknownKind { kind: String, suggestion: String },
    #[error("the compiler never called `allow()` on {0}, so there is nothing to switch off")]
    NoChance(String),
    #[error("cannot keep the dumps: {0}")]
    Scratch(#[from] io::Error),
    #[error(transparent)]
    Trial(#[from] TrialError),
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Count(#[from] CountError),
}

/// `kind` is `PASS.KIND`. Also returns the plan of the last failing run.
pub(crate) fn bisect(
    kind: &str,
    trial: &Trial,
    progress: &mut dyn FnMut(Progress),
) -> Result<(Bisection, String), Stop<Error>> {
    let (first, all) = survey(kind, trial).map_err(Stop::Test)?;
    let names: IndexSet<_> =
        all.iter().flat_map(|trace| &trace.chances).map(|chance| &*chance.name).collect();
    let (mut first, mut failing) = (Some(first), None);
    let mut test = |on: &[usize]| {
        let granted = on.iter().map(|&index| names[index]);
        let attempt = first.take().map_or_else(|| Attempt::run(kind, granted, trial), Ok)?;
        match (attempt.answer, on) {
            (Answer::Skip, _) => Ok(Answer::Skip),
            _ if attempt.dumps().next().is_none() => Err(Error::NotRebuilt),
            // Without those before it, the name may mean another decision, or none. Then passing proves nothing.
            (Answer::Good, &[only @ (1..)])
                if meaning(&attempt.traces()?, names[only]) != meaning(&all, names[only]) =>
            {
                Ok(Answer::Skip)
            }
            (Answer::Good, _) => Ok(Answer::Good),
            (Answer::Bad, _) => Ok(failing.insert(attempt).answer),
        }
    };
    let finding = search::search(names.len(), trial.repeats, &mut test, progress)?;
    let failing = failing.expect("a finding has a bad run");
    let culprits: Vec<_> = finding.culprits.iter().map(|&index| names[index]).collect();
    let bisection = Bisection::new(names.len(), finding);
    let described = failing.traces().and_then(|last| describe(bisection, &culprits, &all, &last));
    Ok((described.map_err(Stop::Test)?, failing.plan))
}

/// The run that grants every chance, and so lists them.
fn survey(kind: &str, trial: &Trial) -> Result<(Attempt, Vec<Trace>), Error> {
    let attempt = Attempt::run(kind, [EVERY_CHANCE], trial)?;
    let traces = attempt.traces()?;
    if traces.iter().any(|trace| !trace.chances.is_empty()) {
        return Ok((attempt, traces));
    }
    let kinds = traces.iter().flat_map(|trace| trace.run.kinds());
    let known: IndexSet<_> = kinds.map(|(_, known)| format!("{}.{}", known.pass, known.name)).collect();
    // Only a dump that has its end lists every kind.
    let is_unknown = !known.iter().any(|known| known.eq_ignore_ascii_case(kind))
        && traces.iter().any(|trace| !trace.run.warnings.incomplete);
    Err(match (traces.is_empty(), is_unknown) {
        (true, _) => Error::NoDump,
        (_, true) => {
            Error::UnknownKind { kind: kind.to_owned(), suggestion: spelling::suggestion(kind, known) }
        }
        _ => Error::NoChance(kind.to_owned()),
    })
}

/// One run of the command, and the dumps that it left.
struct Attempt {
    folder: TempDir,
    _removed_on_interrupt: Temporary,
    plan: String,
    answer: Answer,
}

impl Attempt {
    fn run<'n>(
        kind: &'n str,
        granted: impl IntoIterator<Item = &'n str>,
        trial: &Trial,
    ) -> Result<Self, Error> {
        let create = || tempfile::Builder::new().prefix("optstat-bisect-").tempdir();
        let (listed, folder) = Temporary::new(|| create().map(|folder| (folder.path().to_owned(), folder)))?;
        let plan: String = [kind].into_iter().chain(granted).flat_map(|line| [line, "\n"]).collect();
        fs::write(folder.path().join(PLAN), &plan)?;
        let mut command = trial.command();
        command.env(BISECT_VARIABLE, folder.path().join(PLAN));
        command.env(DUMP_VARIABLE, folder.path().join(DUMPS).join(""));
        Ok(Self { answer: trial.answer(&mut command)?, folder, _removed_on_interrupt: listed, plan })
    }

    fn dumps(&self) -> impl Iterator<Item = fs::DirEntry> {
        fs::read_dir(self.folder.path().join(DUMPS)).into_iter().flatten().flatten()
    }

    /// In an order that no process id changes.
    fn traces(&self) -> Result<Vec<Trace>, Error> {
        let read = |path: &Path| match Found::identify(path, "", false)? {
            Some(Found::Records(input)) => {
                crate::compilers::embedder::traces(&input, &Wanted::new(Roles::All, true))
            }
            _ => Ok(Vec::new()),
        };
        let mut traces = Vec::new();
        for file in self.dumps() {
            traces.extend(read(&file.path())?);
        }
        traces.sort_by_cached_key(|trace| {
            trace.chances.first().map(|first| (first.unit.clone(), first.name.clone()))
        });
        Ok(traces)
    }
}

/// Each process's chance of this name, with the decision that followed. Processes with one context share names.
fn chances<'t>(
    traces: &'t [Trace],
    name: &str,
) -> impl Iterator<Item = (&'t Trace, &'t Chance, Option<&'t Row>)> {
    traces.iter().filter_map(move |trace| {
        Some((trace, trace.chances.iter().find(|chance| chance.name == name)?, trace.granted.get(name)))
    })
}

/// A site's key in words, which compare across runs: its names, its place and its number.
type Spelt<'t> = ([&'t str; 4], Place<&'t str>, u32);

/// Which sites a name stands for.
fn meaning<'t>(traces: &'t [Trace], name: &str) -> Vec<Option<Spelt<'t>>> {
    let of = |(Trace { run, .. }, _, row): (&'t Trace, _, Option<&Row>)| {
        let key = row?.site;
        let names = [key.function, key.callee, key.region, key.via].map(|sym| &run.strings[sym]);
        Some((names, run.strings.place(key.at), key.number))
    };
    let mut sites: Vec<_> = chances(traces, name).map(of).collect();
    sites.sort_unstable();
    sites
}

fn describe(
    mut found: Bisection,
    culprits: &[&str],
    all: &[Trace],
    last: &[Trace],
) -> Result<Bisection, Error> {
    for name in culprits {
        // An id counts a site's equals, so only the run with all on has the ids of the user's own build.
        let traces = if meaning(all, name) == meaning(last, name) { all } else { last };
        for (trace, chance, row) in chances(traces, name) {
            match row.map(|row| site_of(&trace.run, row)).transpose()?.flatten() {
                Some(site) => found.sites.push(site),
                None => found.unsited.push(unsited(trace, chance, row)),
            }
        }
    }
    // One site may have had several chances.
    let mut seen = IndexSet::new();
    found.sites.retain(|site| seen.insert((site.info.unit.name.clone(), site.info.id)));
    Ok(found)
}

fn site_of(run: &Batch, row: &Row) -> Result<Option<Site>, CountError> {
    let mut builder = SiteBuilder::new(Depth::Histories);
    builder.add(run.clone())?;
    let run = builder.take()?;
    let wanted = (row.unit, row.site, &run[row.kind].pass);
    let site = run.sites.iter().find(|site| (site.unit, site.key, &run[site.kind()].pass) == wanted);
    Ok(site.map(|site| Resolver::new(&run).site(site)))
}

fn unsited(trace: &Trace, chance: &Chance, note: Option<&Row>) -> Unsited {
    let Chance { name, unit, function } = chance.clone();
    let before = trace.chances.iter().take_while(|other| other.name != name);
    let rank = 1 + before.filter(|other| (&other.unit, &other.function) == (&unit, &function)).count();
    let at = note.map(|note| trace.run.strings.place(note.at)).filter(|at| !at.file.is_empty());
    let at = at.map(|Place { file, line, column }| Place { file: file.to_owned(), line, column });
    Unsited { name, unit, function, rank, at }
}
