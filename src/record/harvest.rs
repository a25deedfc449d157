//! From the jobs of a build that has ended to the files to read, each with its compiler and unit.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::command::{UnitCommand, version};
use super::gcc;
use super::job::{ASSEMBLY, CODE, Compiler, DEPENDENCIES, Job, State};
use super::objects::has_line_tables;
use super::probe::was_probe;
use super::spool::listed;
use super::words::{file_name, path, word};
use crate::import::rustc_inlining::{self, SURVEY};
use crate::import::{Found, Input};
use crate::run::Run;
use crate::run::path::Layout;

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
    pub(super) notes: Run,
    pub(super) census: Census,
}

impl Harvest {
    pub(super) fn of(jobs: &[Job], root: &Path, passes: &[String]) -> Self {
        let is_probe = |job: &&Job| {
            job.state == State::Probe || job.compiler != Compiler::Rustc && was_probe(&job.path_of(&job.name))
        };
        let (probes, jobs): (Vec<_>, Vec<_>) = jobs.iter().partition(is_probe);
        let (failed, mut jobs): (Vec<_>, Vec<_>) =
            jobs.into_iter().partition(|job| job.state == State::Failed);
        jobs.sort_by_cached_key(|job| {
            (job.is_link(), job.unit_name(root), job.options.clone(), job.product.clone())
        });
        let mut makers = FxHashMap::<_, usize>::default();
        jobs.iter().for_each(|job| *makers.entry(job.path_of(&job.product)).or_default() += 1);
        let code: Vec<_> =
            jobs.par_iter().map(|job| code(job, makers[&job.path_of(&job.product)] == 1)).collect();

        let (mut harvest, mut versions) = (Self::default(), FxHashMap::default());
        harvest.census.probes = probes.iter().filter(|job| !job.is_link()).count();
        harvest.failed = failed.iter().map(|job| job.unit_name(root)).collect();
        // A link names the files of all units, as their compilers did.
        let linked = once_cell::unsync::Lazy::new(|| layout_of(&jobs, root));
        for (&job, code) in jobs.iter().zip(code) {
            let asked = versions.entry((&job.driver, job.invocation.variable("RUSTUP_TOOLCHAIN")));
            let version =
                asked.or_insert_with(|| version(job.compiler, &job.driver, &job.invocation)).clone();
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
        let files = if job.state == State::Recorded { record_files(&job) } else { Vec::new() };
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
                    |found| if let Found::Records(input) = found { Some(of_job(input)) } else { None };
                let records: Vec<_> = records.into_iter().flatten().filter_map(input).collect();
                let has_records = usize::from(records.iter().any(|input| input.size > 0));
                if job.is_link() {
                    self.census.links += has_records;
                } else {
                    self.census.compiled += 1;
                    self.census.with_records += has_records;
                }
                self.inputs.extend(rustc_inlining::joined(records));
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
        drops_shared_folders: jobs.iter().any(|job| job.compiler == Compiler::Clang || job.is_link()),
    }
}

/// In the order of the compiler's stages, so that a site's last attempt comes last.
pub(super) fn record_files(job: &Job) -> Vec<PathBuf> {
    let stage = |file: &PathBuf| {
        let later = [".ltrans.", ".lto.", "thin-lto.", ".codegen."];
        later.iter().position(|mark| file_name(&word(file)).contains(mark))
    };
    let folders = [path(&job.folder), path(&job.folder).join(SURVEY)];
    let mut files = folders.map(|folder| listed(&folder).unwrap_or_default()).concat();
    files.retain(|file| file.is_file() && !file.ends_with(ASSEMBLY) && !file.ends_with(DEPENDENCIES));
    files.sort_by_key(stage);
    files
}

/// The files of a job's machine code. `is_sole_maker` says that no other job wrote its product.
pub(super) fn code(job: &Job, is_sole_maker: bool) -> Result<Vec<PathBuf>, String> {
    let (folder, assembly) = (path(&job.folder).join(CODE), path(&job.folder).join(ASSEMBLY));
    let time = |file: &Path| file.metadata().and_then(|file| file.modified()).ok();
    if job.state == State::Recorded && assembly.exists() {
        // GCC's driver makes the object after its compiler, and so our shim, has ended.
        let object = job.path_of(&job.product);
        // Without line tables, the build has stripped it since.
        let is_object =
            super::words::has(&gcc::drivers_options(&job.invocation), &["-c"]) && object.is_file();
        if is_sole_maker && is_object && time(&object) >= time(&assembly) && has_line_tables(&object) {
            return Ok(vec![object]);
        }
        let made = job.invocation.beside(&gcc::assembling(job, word(folder.join("unit.o")))).output();
        let made = made.map_err(|error| format!("its machine code was not read: {error}"))?;
        if !made.status.success() {
            return Err(format!(
                "its machine code was not read: {}",
                String::from_utf8_lossy(&made.stderr).trim()
            ));
        }
    }
    let mut files = listed(&folder).unwrap_or_default();
    files.retain(|file| file.metadata().is_ok_and(|file| file.len() > 0));
    Ok(files)
}
