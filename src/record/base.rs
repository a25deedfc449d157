//! An earlier run of the same tree, which stands in for the units that a build did not compile again.
//!
//! The new run must be the one that a clean build would give. So a unit of the base is kept only while a clean build
//! would still compile it, and it makes the run incomplete if that compilation could now give anything else.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rustc_hash::{FxHashMap, FxHashSet};

use super::command::UnitCommand;
use super::ledger::{Entry, Ledger, LedgerBuilder, sized};
use super::private::Commands;
use crate::compilers::calls::arguments::{path, resolved, word};
use crate::compilers::calls::job::ListedLibrary;
use crate::data::{Family, FileError, Origin, Unit, Warnings};
use crate::store::{Intake, Stored};

pub(crate) struct Base {
    run: Stored,
    ledgers: Vec<Ledger>,
    commands: Vec<UnitCommand>,
}

/// What a new run takes over.
#[derive(Default)]
pub(super) struct Carried {
    pub(super) commands: Vec<UnitCommand>,
    pub(super) units: usize,
}

/// The build that the base is to complete.
pub(super) struct Build<'b> {
    pub(super) root: &'b Path,
    pub(super) started: SystemTime,
    pub(super) has_succeeded: bool,
    /// The fields that all its jobs share.
    pub(super) recording: &'b Entry,
    /// All its crates, if cargo listed them.
    pub(super) crates: Option<&'b [ListedLibrary]>,
    /// The names of the units in its dumps.
    pub(super) dumped: &'b FxHashSet<String>,
}

impl Base {
    pub(crate) fn open(path: &Path) -> Result<Self, FileError> {
        let run = Stored::open(path)?;
        Ok(Self { ledgers: Ledger::all_of(&run)?, commands: Commands::of(&run)?.all, run })
    }

    pub(super) fn has_dumps(&self) -> bool {
        self.run.catalog.origins.iter().any(|origin| origin.family == Family::REGISTRY)
    }

    /// Its root, if `record` started in the same place in the tree both times.
    pub(super) fn root(&self, start: &Path) -> Option<PathBuf> {
        Some(resolved(&word(start), &self.ledgers.first()?.root))
    }

    /// `ledger` has the build's own jobs, and gains those that are taken over.
    pub(super) fn carry(
        self,
        build: &Build,
        ledger: &mut LedgerBuilder,
        intake: &mut Intake,
        notes: &mut Warnings,
    ) -> Carried {
        let old: Vec<_> =
            self.ledgers.iter().flat_map(|from| from.entries.iter().map(move |it| (it, from))).collect();
        let is_current =
            still_current(&Vec::from_iter(old.iter().map(|(entry, _)| *entry)), &ledger.entries, build);
        // A unit is kept or dropped whole, even if it was compiled twice with the same options.
        let mut current = FxHashMap::<&(Origin, Unit), [bool; 2]>::default();
        for ((entry, _), &is_current) in old.iter().zip(&is_current) {
            entry
                .unit
                .iter()
                .for_each(|unit| current.entry(unit).or_default()[usize::from(is_current)] = true);
        }
        let compiled: FxHashSet<_> =
            ledger.entries.iter().flat_map(|new| &new.unit).map(|it| it.1.name.clone()).collect();
        let (summary, mut kept, mut faults) = (&self.run.catalog, FxHashSet::default(), Vec::new());
        for unit in summary.units.iter().map(|(origin, unit)| (summary[*origin].clone(), unit.clone())) {
            let (name, is_dumped) = (&unit.1.name, unit.0.family == Family::REGISTRY);
            let is_kept = match current.get(&unit) {
                Some([true, true]) => {
                    faults
                        .push(format!("{name}: only some of its compilations were repeated; clean it first"));
                    true
                }
                Some(&[_, is_current]) => is_current,
                None if is_dumped => !build.dumped.contains(name),
                None if compiled.contains(name) => false,
                None => {
                    faults
                        .push("the base does not say which files its units read; record it again".to_owned());
                    true
                }
            };
            if is_kept && is_dumped {
                faults.extend(
                    summary
                        .warnings
                        .incomplete
                        .then(|| "the base is incomplete, and so is this run".to_owned()),
                );
            }
            kept.extend(is_kept.then_some(unit));
        }
        for ((entry, from), _) in old.iter().zip(is_current).filter(|(_, is_current)| *is_current) {
            faults.extend(fault(entry, from, build, ledger));
            ledger.add_entry(entry, from);
        }
        for link in self
            .ledgers
            .iter()
            .flat_map(|from| &from.links)
            .filter(|link| build.root.join(path(&link.output)).exists())
        {
            ledger.links.entry(link.output.clone()).or_insert_with(|| link.clone());
        }
        let mut said = FxHashSet::default();
        faults.iter().filter(|fault| said.insert(*fault)).for_each(|fault| notes.damage(fault));
        if kept.iter().any(|(origin, _)| origin.family == Family::REGISTRY) {
            notes.warn("of the base's dumps, what was counted outside any unit is not taken");
        }
        let is_kept = |origin: &Origin, unit: &Unit| kept.contains(&(origin.clone(), unit.clone()));
        let mut commands = self.commands;
        commands.retain(|old| old.facts.members.is_some() || is_kept(&old.facts.origin, &old.facts.unit));
        intake.add_units(self.run, is_kept);
        Carried { commands, units: kept.len() }
    }
}

/// For each of the `old` entries, whether a clean build would run its job, and this build did not.
fn still_current(old: &[&Entry], new: &[Entry], build: &Build) -> Vec<bool> {
    // One call may make one product of many sources.
    let product = |entry: &Entry| (entry.product.clone(), entry.source.is_none());
    let made: FxHashSet<_> = new.iter().map(product).collect();
    let mut listings = FxHashMap::default();
    let mut is_in_build = |entry: &Entry| {
        let file = |name: &str| build.root.join(path(name));
        let is_deleted =
            entry.source.as_ref().is_some_and(|it| !entry.inputs.is_empty() && !file(it).exists());
        let Some((made, _)) = entry.made.as_ref().filter(|_| build.has_succeeded) else { return !is_deleted };
        let time = file(made).metadata().and_then(|found| found.modified());
        // A link without link-time optimisation is not a job, and shows only by its product.
        let is_linked_again =
            entry.source.is_none() && time.as_ref().is_ok_and(|time| *time >= build.started);
        !is_deleted
            && time.is_ok()
            && !is_linked_again
            && (entry.library.is_some() || is_listed(&file(made), &mut listings))
    };
    let in_build: Vec<_> = old.iter().map(|entry| is_in_build(entry)).collect();

    // A crate is in the build if cargo says so, or if it is wanted for its own sake, or by such a crate.
    let key = |at: usize| old[at].library.as_ref().map(|library| &*library.key);
    let libraries = || new.iter().flat_map(|entry| &entry.library);
    let were_used: FxHashSet<_> =
        old.iter().flat_map(|entry| &entry.library).flat_map(|it| &it.uses).collect();
    let mut current: Vec<_> = (old.iter().zip(&in_build))
        .map(|(entry, &is_in_build)| {
            let is_wanted = entry.library.as_ref().is_none_or(|library| match build.crates {
                Some(_) if library.is_by_build_tool => false,
                _ => library.is_member || !were_used.contains(&library.key),
            });
            is_in_build && is_wanted && !made.contains(&product(entry))
        })
        .collect();
    let compiled: FxHashSet<_> = libraries().map(|library| &*library.key).collect();
    let kept = old.iter().zip(&current).filter(|(_, is)| **is).flat_map(|(entry, _)| &entry.library);
    let listed = build.crates.into_iter().flatten().flat_map(|artifact| &artifact.keys);
    let mut wanted: Vec<_> =
        kept.chain(libraries()).flat_map(|library| &library.uses).chain(listed).collect();
    while let Some(next) = wanted.pop() {
        for at in (0..old.len()).filter(|&at| key(at) == Some(next) && !compiled.contains(&**next)) {
            if in_build[at] && !std::mem::replace(&mut current[at], true) {
                wanted.extend(old[at].library.iter().flat_map(|library| &library.uses));
            }
        }
    }
    current
}

/// Ninja and CMake leave the objects of a target that no longer has them, and their own files tell which those are.
/// `listings` caches those files.
fn is_listed(made: &Path, listings: &mut FxHashMap<PathBuf, Option<String>>) -> bool {
    let mut mentions = |listing: PathBuf, name: &Path| {
        let text = listings.entry(listing).or_insert_with_key(|file| std::fs::read_to_string(file).ok());
        // Each has its own escapes, so the longest part without any is looked for.
        let name = name.to_string_lossy();
        let plain = name.split([' ', ':', '$', '#']).max_by_key(|part| part.len()).unwrap_or_default();
        text.as_ref().map(|text| text.contains(plain))
    };
    for folder in made.ancestors().skip(1) {
        let name = made.strip_prefix(folder).unwrap_or(made);
        if let Some(is_listed) = mentions(folder.join("build.ninja"), name) {
            // Another generator's rule may run a build of its own.
            let is_ninjas =
                name.iter().any(|part| [".dir", ".p"].iter().any(|end| word(part).ends_with(end)));
            return is_listed || !is_ninjas;
        } else if mentions(folder.join("build.make"), name) == Some(false) {
            return false;
        } else if let Some(target) = made.ancestors().find(|above| above.join("build.make").exists())
            && let Ok(target) = target.strip_prefix(folder)
            && let Some(is_listed) = mentions(folder.join("CMakeFiles/TargetDirectories.txt"), target)
        {
            return is_listed;
        }
    }
    true
}

/// Why a clean build might not give the records that the base has of a job.
fn fault(entry: &Entry, from: &Ledger, build: &Build, ledger: &mut LedgerBuilder) -> Option<String> {
    let name = entry.unit.as_ref().map_or(&entry.product, |(_, unit)| &unit.name);
    let is_replaced = |then: &Option<(String, u64)>| {
        then.as_ref().is_some_and(|(file, _)| sized(build.root, &build.root.join(path(file))) != *then)
    };
    let mut inputs = entry.inputs.iter().filter_map(|&at| from.files.get(at));
    let now = build.recording;
    Some(if let Some(cause) = &entry.missed {
        format!("{name}: missed in the base: {cause}")
    } else if !entry.is_optimised {
        return None;
    } else if let Some((file, _)) = inputs.find(|(file, hash)| ledger.hash_now(file) != Some(hash)) {
        format!("{file}: it has changed since the base, and {name} was not compiled again; clean first")
    } else if entry.passes != now.passes {
        "the base was recorded with another choice of --pass".to_owned()
    } else if entry.is_replayed != now.is_replayed {
        "only one of the base and this build was recorded with --replay".to_owned()
    } else if entry.make_settings.is_some() && entry.make_settings != now.make_settings {
        "make was given other variables than for the base, and does not compile again for that; clean first"
            .to_owned()
    } else if is_replaced(&entry.program) {
        format!("{name}: its compiler has changed since the base; clean first")
    } else if is_replaced(&entry.made) {
        format!("{name}: it was compiled again outside a recording; clean first")
    } else {
        return None;
    })
}
