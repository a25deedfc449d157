//! Storing a recording as a run. If that fails, the records of a finished build are kept, never thrown away.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::base::{Base, Build};
use super::build::Recording;
use super::command::UnitCommand;
use super::error::Error;
use super::fingerprint::Fingerprints;
use super::harvest::{Census, Harvest};
use super::ledger::{self, Entry, LedgerBuilder};
use super::lines::to_lines;
use super::programs::Programs;
use super::sighting::{Link, Sightings};
use super::unseen::Search;
use super::{private, root};
use crate::compilers::calls::arguments::{file_name, in_root, path, word};
use crate::compilers::calls::job::{ListedLibrary, State};
use crate::compilers::reading::{Found, Input, Wanted};
use crate::data::{Batch, Catalog, FileError, Kind, Warnings};
use crate::names::path::Layout;
use crate::store::{Attachment, Intake, Progress, Writer};

/// So many crates that were not compiled are named.
const NAMED_CRATES: usize = 8;

/// What was stored.
pub(crate) struct Report {
    pub(crate) run: Catalog,
    pub(crate) census: Census,
}

/// Called with the new run as a SOURCE, before that is put in place. It returns more warnings for it.
pub(crate) type Review<'r> = &'r dyn Fn(&Path) -> Result<Vec<String>, FileError>;

/// Where and how a recording is stored.
#[derive(Clone, Copy)]
pub(crate) struct Target<'t> {
    pub(crate) path: &'t Path,
    /// The run that has the units which the build did not compile.
    pub(crate) base: Option<&'t Path>,
    pub(crate) review: Option<Review<'t>>,
    /// Whether the commands go into the run, and not into the user's private folder.
    pub(crate) keeps_commands: bool,
}

impl Recording {
    pub(crate) fn store(mut self, target: &Target, progress: Progress) -> Result<Report, Error> {
        let cause = match self.store_at(target, progress) {
            Err(Error::File(cause)) => cause,
            stored => return stored,
        };
        // A whole run is best. On the same full disk, moving the compilers' files takes no room.
        let (run, records) = (self.spool.folder.join("run"), self.spool.folder.join("records"));
        let source = match self.store_at(&Target { path: &run, review: None, ..*target }, progress) {
            Ok(_) => run,
            Err(_) if self.gather_records(&records).is_ok() => records,
            Err(_) => self.spool.folder.clone(),
        };
        self.is_kept = true;
        let [source, target] = [&source, target.path].map(Path::to_string_lossy);
        let command = shlex::try_join(["optstat", "import", &source, "-o", &target]).unwrap_or_default();
        Err(Error::Kept { cause, folder: self.spool.folder.clone(), command })
    }

    fn store_at(&self, target: &Target, progress: Progress) -> Result<Report, Error> {
        let (start, passes) = (path(&self.spool.orders.root), &self.request.passes);
        let base = target.base.map(Base::open).transpose()?;
        let root =
            base.as_ref().and_then(|base| base.root(&start)).unwrap_or_else(|| root::of(&self.jobs, &start));
        let Harvest { mut inputs, jobs, failed, mut notes, mut census } =
            Harvest::of(&self.jobs, &root, passes);
        let dumps = self.dumps(&root)?;
        census.dumps = dumps.len();
        let recorded = jobs.iter().filter(|(job, _)| job.state == State::Recorded);
        let mut commands: Vec<_> = recorded.map(|(_, command)| command.clone()).collect();
        let is_empty =
            commands.is_empty() && dumps.is_empty() && (base.is_none() || self.failure().is_some());
        let failed = Vec::from_iter(failed).join(", ");

        let recording = Entry {
            passes: passes.clone(),
            is_replayed: self.request.replay.is_some(),
            make_settings: Some(ledger::make_settings(&self.words)),
            ..Entry::default()
        };
        let mut ledger = LedgerBuilder::new(&root, &self.jobs);
        jobs.iter().for_each(|(job, command)| ledger.add_job(job, command, &recording));
        let Sightings { links, crates, link_calls } = self.spool.sightings().into_iter().collect();
        ledger
            .links
            .extend(links.iter().map(|link| link.in_root(&root)).map(|link| (link.output.clone(), link)));
        let mut dumped = FxHashSet::default();
        for dump in dumps.iter().filter(|_| base.as_ref().is_some_and(Base::has_dumps)) {
            dumped.extend(dump.read(&Wanted::default())?.units.iter().map(|(_, unit)| unit.name.clone()));
        }
        inputs.extend(dumps);
        let mut intake = Intake::of_inputs(inputs);
        if let Some(base) = base.filter(|_| !is_empty) {
            let (started, has_succeeded, crates) =
                (self.started, self.failure().is_none(), crates.as_deref());
            let build =
                Build { root: &root, started, has_succeeded, recording: &recording, crates, dumped: &dumped };
            let carried = base.carry(&build, &mut ledger, &mut intake, &mut notes);
            census.carried = carried.units;
            commands.extend(carried.commands);
        }
        census.missed += self.find_unseen(&links, &root, &mut ledger, &mut notes);
        if is_empty {
            return Err(Error::Nothing(self.why_nothing(&census, &failed, &notes)));
        }
        census.missed += find_fresh_crates(crates.as_deref(), &ledger.entries, &mut notes);
        self.add_notes(&failed, &mut notes)?;

        let (mut writer, damaged) = (Writer::create(target.path)?, Mutex::new(Vec::new()));
        writer.add(notes.into())?;
        let programs = Programs::new(
            &Vec::from_iter(ledger.links.values().cloned()),
            &ledger.entries,
            &root,
            self.mirror.as_deref(),
        );
        let linked = Mutex::new(FxHashMap::<_, BTreeSet<_>>::default());
        writer.read_through(intake, progress, |mut run| {
            programs
                .mark(&mut run)
                .into_iter()
                .for_each(|(unit, names)| linked.lock().entry(unit).or_default().extend(names));
            damaged.lock().extend(run.warnings.incomplete.then(|| run.units.clone()));
            self.tidy(run)
        })?;
        // A later `--base` must not take these units for whole.
        for units in damaged.into_inner().iter().filter(|units| !units.is_empty()) {
            let is_damaged = |entry: &&mut Entry| {
                entry.unit.as_ref().is_some_and(|(_, unit)| units.iter().any(|(_, damaged)| damaged == unit))
            };
            let cause = "some of its records could not be read";
            ledger
                .entries
                .iter_mut()
                .filter(is_damaged)
                .for_each(|entry| entry.missed = Some(cause.to_owned()));
        }
        let mut draft = writer.flush()?;
        let linked = linked.into_inner();
        draft.catalog.set_programs(|origin, unit| {
            let unit = (origin.clone(), unit.clone());
            linked
                .get(&unit)
                .cloned()
                .unwrap_or_else(|| programs.given(&unit).into_iter().collect())
                .into_iter()
                .collect()
        });
        draft.sources.extend(commands.iter().filter_map(UnitCommand::source_file));
        draft.attach(Attachment::Sources, &Fingerprints::take(&root, &draft.sources).into_lines())?;
        let linked = super::link_calls::commands(&link_calls, &ledger.entries, &root);
        commands.retain(|old| {
            old.facts.members.is_none() || linked.iter().all(|new| new.facts.product != old.facts.product)
        });
        commands.extend(linked);
        let (commands, mut saved) = (to_lines(&commands), None);
        if target.keeps_commands {
            draft.attach(Attachment::Commands, &commands)?;
        } else if !commands.is_empty() {
            let warn = |error: &_| {
                draft
                    .catalog
                    .warnings
                    .warn(format!("the commands were not kept, so `try` will not work: {error}"))
            };
            saved = private::save(&commands).inspect_err(warn).ok();
        }
        draft.attach(Attachment::Builds, &to_lines([ledger.finish(&start, saved)]))?;
        for pass in passes {
            if !draft.catalog.kinds().any(|(_, kind)| is_of(kind, pass)) {
                draft
                    .catalog
                    .warnings
                    .warn(format!("the pass `{pass}` left no record; `optstat kinds` lists the passes"));
            }
        }
        if let Some(review) = target.review {
            let warnings = review(&draft.preview()?)?;
            draft.catalog.warnings.messages.extend(warnings);
        }
        Ok(Report { run: draft.finish()?, census })
    }

    /// Reports the objects of the build that the run lacks, and returns their number.
    fn find_unseen(
        &self,
        links: &[Link],
        root: &Path,
        ledger: &mut LedgerBuilder,
        notes: &mut Warnings,
    ) -> usize {
        let of_jobs = self.jobs.iter().filter(|job| job.library.is_none() && job.state != State::Probe);
        let named = self.words.iter().flat_map(|word| word.split([' ', '='])).filter_map(|word| {
            let folder = path(word).canonicalize().ok()?;
            ["CMakeCache.txt", "build.ninja", "Makefile"]
                .iter()
                .any(|file| folder.join(file).exists())
                .then_some(folder)
        });
        let folders = [root.to_owned(), path(&self.spool.orders.root)].into_iter().chain(named);
        let folders: FxHashSet<_> =
            folders.chain(of_jobs.map(|job| path(&job.invocation.directory))).collect();
        let sources = ledger
            .entries
            .iter()
            .flat_map(|entry| &entry.source)
            .chain(self.jobs.iter().map(|job| &job.name));
        let (folders, sources) = (folders.into_iter().collect(), sources.map(String::as_str).collect());
        let mut missed = 0;
        for unseen in (Search { links, folders, started: self.started, sources }).objects() {
            let product = in_root(root, &unseen.file);
            if unseen.is_prebuilt {
                notes.warn(format!(
                    "{product}: it was built before, so the run lacks its units, such as {}",
                    unseen.source
                ));
                continue;
            }
            missed += 1;
            notes.damage(format!("{product} ({}): missed: {}", unseen.source, unseen.cause));
            let (made, source, missed) =
                (ledger::sized(root, &unseen.file), Some(unseen.source), Some(unseen.cause));
            ledger.entries.push(Entry { product, made, source, missed, ..Entry::default() });
        }
        missed
    }

    fn why_nothing(&self, census: &Census, failed: &str, notes: &Warnings) -> String {
        let missed = notes.iter().find(|warning| warning.contains(": missed: "));
        match missed {
            _ if !self.failures.is_empty() => self.failures[0].clone(),
            Some(first) if self.failure().is_some() && !failed.is_empty() => format!("{failed} did not compile, and {first}"),
            Some(first) => format!("every unit was missed, as {first}"),
            None if self.failure().is_some() && !failed.is_empty() => format!("{failed} did not compile"),
            None if self.failure().is_some() => "the build failed before it compiled anything".to_owned(),
            None if census.unoptimised > 0 => {
                "the build compiled only crates without optimisation, such as build scripts or a build without --release"
                    .to_owned()
            }
            None if census.probes > 0 => "the command compiled only configure probes; record the build itself".to_owned(),
            None => "the build compiled nothing with clang, GCC or rustc, and no compiler wrote a dump. If it is up to \
                date, clean it first (make clean, cmake --build DIR --clean-first, cargo clean), or give --base"
                .to_owned(),
        }
    }

    /// What a reader gave, with only the passes that were asked for, and with no path of the spool.
    fn tidy(&self, mut run: Batch) -> Batch {
        let (spool, passes) = (self.spool.folder.to_string_lossy(), &self.request.passes);
        let unit = run.units.first().map(|(_, unit)| unit.name.clone());
        for warning in &mut run.catalog.warnings.messages {
            if let Some((unit, (file, cause))) =
                unit.as_ref().zip(warning.strip_prefix(&*spool).and_then(|rest| rest.split_once(": ")))
            {
                *warning = format!("{unit} ({}): {cause}", file_name(file));
            }
        }
        if passes.is_empty() {
            return run;
        }
        run.distributions.retain(|(_, distribution)| passes.contains(&distribution.pass));
        run.with_kinds(|kind| passes.iter().any(|pass| is_of(kind, pass)))
    }

    fn add_notes(&self, failed: &str, notes: &mut Warnings) -> Result<(), Error> {
        if self.was_interrupted {
            notes.damage("the build was interrupted");
        } else if !self.failures.is_empty() {
            self.failures.iter().for_each(|failure| notes.damage(failure));
        } else if !self.status.success() {
            let units = if failed.is_empty() { String::new() } else { format!(": {failed} did not compile") };
            notes.damage(format!("the build failed ({}){units}", self.status));
        }
        if let not_forced @ 1.. = self.jobs.iter().map(|job| job.not_forced).sum::<usize>() {
            notes.warn(format!(
                "calls that were not replayed because it is not legal to inline them now: {not_forced}"
            ));
        }
        if !self.request.passes.is_empty() {
            notes.warn(format!("only these passes were recorded: {}", self.request.passes.join(", ")));
        }
        let recorded = self.jobs.iter().filter(|job| job.state == State::Recorded);
        let (unsteered, others): (Vec<_>, Vec<_>) = recorded.partition(|job| !job.can_replay());
        match (&self.request.replay, unsteered.first()) {
            (Some(_), Some(_)) if others.is_empty() => return Err(Error::NoReplay),
            (Some(_), Some(job)) => notes.warn(format!(
                "GCC cannot replay, so its units, such as {}, inlined as they would anyway",
                job.name
            )),
            _ => {}
        }
        Ok(())
    }

    /// What compilers that embed the registry wrote during the build.
    fn dumps(&self, root: &Path) -> Result<Vec<Input>, FileError> {
        let files = walkdir::WalkDir::new(&self.dumps).max_depth(1).sort_by_file_name().into_iter().flatten();
        let is_new = |file: &PathBuf| {
            file.metadata()
                .is_ok_and(|file| file.is_file() && file.modified().is_ok_and(|time| time >= self.started))
        };
        let mut dumps = Vec::new();
        for file in files.map(walkdir::DirEntry::into_path).filter(is_new) {
            if let Some(Found::Records(dump)) = Found::identify(&file, file_name(&word(&file)), false)? {
                let [root, compiled_in] =
                    [root, &path(&self.spool.orders.root)].map(|it| it.display().to_string());
                dumps.push(dump.laid_out(Layout { root, compiled_in, ..Layout::default() }));
            }
        }
        Ok(dumps)
    }

    /// Moves each job's folder to where `import` will name its unit much as the run would have.
    fn gather_records(&self, records: &Path) -> std::io::Result<()> {
        let root = path(&self.spool.orders.root);
        fs::create_dir(records)?;
        for (index, job) in self.jobs.iter().enumerate().filter(|(_, job)| job.state == State::Recorded) {
            let name = job.unit_name(&root).replace('/', "-");
            let free = [records.join(&name), records.join(format!("{name}-{index}"))]
                .into_iter()
                .find(|to| !to.exists());
            free.map(|to| fs::rename(path(&job.folder), to)).transpose()?;
        }
        if self.spool.dumps().exists() {
            fs::rename(self.spool.dumps(), records.join("dumps"))
        } else {
            Ok(())
        }
    }
}

fn is_of(kind: &Kind, pass: &str) -> bool {
    kind.pass == pass || kind.topic() == pass
}

/// Reports the optimised crates of the build that the run lacks, and returns their number. Where cargo did not list
/// its crates, those that the others depend on are known.
fn find_fresh_crates(crates: Option<&[ListedLibrary]>, entries: &[Entry], notes: &mut Warnings) -> usize {
    let libraries = || entries.iter().filter_map(|entry| Some((entry.library.as_ref()?, entry.is_optimised)));
    let known: FxHashSet<_> = libraries().map(|(library, _)| &library.key).collect();
    let listed = crates.into_iter().flatten().filter(|artifact| artifact.is_optimised);
    let listed =
        listed.filter(|artifact| !artifact.keys.iter().any(|key| known.contains(key))).map(|it| &*it.name);
    let users =
        libraries().filter(|(it, is_optimised)| *is_optimised && it.is_by_build_tool && crates.is_none());
    let used = users.flat_map(|(library, _)| &library.uses).filter(|key| !known.contains(key));
    let fresh: BTreeSet<_> =
        listed.chain(used.map(|key| key.rsplit_once('-').map_or(&**key, |(name, _)| name))).collect();
    if !fresh.is_empty() {
        let more = if fresh.len() > NAMED_CRATES { ", and more" } else { "" };
        notes.damage(format!(
            "{}{more}: missed: cargo found these crates up to date, and did not compile them; run `cargo clean` first, or \
             give --base a run that has them",
            fresh.iter().take(NAMED_CRATES).copied().collect::<Vec<_>>().join(", ")
        ));
    }
    fresh.len()
}
