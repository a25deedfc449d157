//! From the jobs of a build that has ended to the files to read, each with its compiler and unit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::command::{UnitCommand, version};
use crate::compilers::calls::arguments::path;
use crate::compilers::calls::job::{Job, State};
use crate::compilers::calls::probe::was_probe;
use crate::compilers::reading::{Found, Input};
use crate::data::Warnings;
use crate::names::path::Layout;

/// What became of a build's jobs.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Census {
    pub(crate) compiled: usize,
    pub(crate) with_records: usize,
    pub(crate) links: usize,
    pub(crate) missed: usize,
    pub(crate) probes: usize,
    pub(crate) unoptimised: usize,
    pub(crate) dumps: usize,
    /// Units that were taken from the base.
    pub(crate) carried: usize,
}

#[derive(Default)]
pub(super) struct Harvest {
    pub(super) inputs: Vec<Input>,
    /// All but the probes and those that failed. One that left no records is missed.
    pub(super) jobs: Vec<(Job, UnitCommand)>,
    /// The names of the units that did not compile.
    pub(super) failed: BTreeSet<String>,
    pub(super) notes: Warnings,
    pub(super) census: Census,
}

impl Harvest {
    pub(super) fn of(jobs: &[Job], root: &Path, passes: &[String]) -> Self {
        let is_probe = |job: &&Job| {
            job.state == State::Probe || job.library.is_none() && was_probe(&job.path_of(&job.name))
        };
        let (probes, jobs): (Vec<_>, Vec<_>) = jobs.iter().partition(is_probe);
        let (failed, mut jobs): (Vec<_>, Vec<_>) =
            jobs.into_iter().partition(|job| job.state == State::Failed);
        jobs.sort_by_cached_key(|job| {
            (job.is_link(), job.unit_name(root), job.options.clone(), job.product.clone())
        });
        let mut makers = FxHashMap::<_, usize>::default();
        jobs.iter().for_each(|job| *makers.entry(job.path_of(&job.product)).or_default() += 1);
        let code = |job: &&Job| match job.state {
            State::Recorded => job.recorder().machine_code(job, makers[&job.path_of(&job.product)] == 1),
            _ => Ok(Vec::new()),
        };
        let code: Vec<_> = jobs.par_iter().map(code).collect();

        let (mut harvest, mut versions) = (Self::default(), FxHashMap::default());
        harvest.census.probes = probes.iter().filter(|job| !job.is_link()).count();
        harvest.failed = failed.iter().map(|job| job.unit_name(root)).collect();
        // A link names the files of all units, as their compilers did.
        let linked = once_cell::unsync::Lazy::new(|| layout_of(&jobs, root));
        for (&job, code) in jobs.iter().zip(code) {
            let asked = versions.entry((&job.driver, job.invocation.toolchain()));
            let version =
                asked.or_insert_with(|| version(&job.compiler, &job.driver, &job.invocation)).clone();
            let own = layout_of(&[job], root);
            let layout =
                if job.is_link() { Layout { compiled_in: own.compiled_in, ..linked.clone() } } else { own };
            harvest.add(job.clone(), code, UnitCommand::new(job, version, root, passes), layout);
        }
        harvest
    }

    /// `code` has the files of the job's machine code, or says why there are none.
    pub(super) fn add(
        &mut self,
        mut job: Job,
        code: Result<Vec<PathBuf>, String>,
        command: UnitCommand,
        layout: Layout,
    ) {
        let (origin, unit) = (&command.facts.origin, &command.facts.unit);
        let of_job = |input: Input| input.with(origin.clone(), unit.clone()).laid_out(layout.clone());
        let files = if job.state == State::Recorded { job.recorder().record_files(&job) } else { Vec::new() };
        let records =
            files.iter().map(|file| Found::identify(file, "", false)).collect::<Result<Vec<_>, _>>();
        let missed = match (&job.state, records) {
            // Nothing that it linked was compiled for link-time optimisation.
            (State::Recorded, _) if files.is_empty() && job.is_link() => return,
            (State::Recorded, _) if files.is_empty() => Some("it left no record file".to_owned()),
            (State::Running, _) => {
                Some("its compiler was killed, or had not ended when the build did".to_owned())
            }
            (State::Missed(why), _) => Some(why.clone()),
            (_, Err(error)) => Some(error.to_string()),
            (State::Recorded, Ok(records)) => {
                let input =
                    |found| if let Found::Records(input) = found { Some(of_job(*input)) } else { None };
                let records: Vec<_> = records.into_iter().flatten().filter_map(input).collect();
                let has_records = usize::from(records.iter().any(|input| input.size > 0));
                if job.is_link() {
                    self.census.links += has_records;
                } else {
                    self.census.compiled += 1;
                    self.census.with_records += has_records;
                }
                self.inputs.extend(job.recorder().inputs(records));
                let code = code.inspect_err(|why| self.notes.warn(format!("{}: {why}", unit.name)));
                self.inputs.extend(code.iter().flatten().map(|file| of_job(Input::of_code(file))));
                None
            }
            _ => {
                self.census.unoptimised += 1;
                None
            }
        };
        if let Some(cause) = missed {
            self.census.missed += 1;
            self.notes.damage(format!("{}: missed: {cause}", unit.name));
            job.state = State::Missed(cause);
        }
        self.jobs.push((job, command));
    }
}

/// Where the first of `jobs` ran, with the files and prefix maps of all.
pub(super) fn layout_of(jobs: &[&Job], root: &Path) -> Layout {
    let lossy = |word: &String| path(word).display().to_string();
    let maps: indexmap::IndexSet<_> = jobs.iter().flat_map(|job| job.prefix_maps()).collect();
    Layout {
        root: root.display().to_string(),
        compiled_in: jobs.first().map(|job| lossy(&job.invocation.directory)).unwrap_or_default(),
        prefix_maps: maps.into_iter().collect(),
        inputs: Arc::new(jobs.iter().flat_map(|job| &job.inputs).map(lossy).collect()),
        drops_shared_folders: jobs.iter().any(|job| job.recorder().drops_shared_folders() || job.is_link()),
    }
}
