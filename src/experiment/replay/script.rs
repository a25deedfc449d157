//! The decisions of two builds, unit by unit, and the files that make LLVM take those of either.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::Path;

use super::reading::calls_of;
use crate::compilers::replay::{Call, Replay};
use crate::data::FileError;
use crate::experiment::error::Error;
use crate::record::{Commands, Ledger};
use crate::sites::matching::calls::{Paired, pair};
use crate::sites::{Both, UnitPairs};
use crate::store::Source;

pub(super) struct Script {
    pub(super) parts: Vec<Part>,
    /// Only `record` names units as the next recording will. All others share one part.
    is_by_unit: bool,
}

/// The calls that go into one file.
pub(super) struct Part {
    pub(super) units: Vec<String>,
    pub(super) calls: Vec<Paired>,
}

impl Script {
    pub(super) fn new(old: &Source, new: Option<&Source>) -> Result<Self, FileError> {
        let sources = [old, new.unwrap_or(old)];
        let is_by_unit = is_recorded(old)? && new.map_or(Ok(true), is_recorded)?;
        let pairs = UnitPairs::new(sources.map(|source| &source.catalog));
        let mut parts = BTreeMap::<usize, (Vec<String>, Both<Vec<Call>>)>::new();
        for (side, source) in [old].into_iter().chain(new).enumerate() {
            for (unit, calls) in calls_of(source)? {
                let part = parts.entry(if is_by_unit { pairs.number(side, unit) } else { 0 }).or_default();
                part.0.push(source.catalog[unit].name.clone());
                part.1[side].extend(calls);
            }
        }
        let parts = parts.into_values().map(|(units, [old, new])| Part { units, calls: pair(&old, &new) });
        Ok(Self { parts: parts.collect(), is_by_unit })
    }

    /// Writes the files into `folder`. `verdict` gets each call with its part's index and its own.
    pub(super) fn write(
        &self,
        folder: &Path,
        verdict: impl Fn(Both<usize>, &Paired) -> Option<bool>,
    ) -> io::Result<Replay> {
        let mut files = BTreeMap::<String, Both<String>>::new();
        for (number, part) in self.parts.iter().enumerate() {
            let mut lines = Both::<String>::default();
            for (index, paired) in part.calls.iter().enumerate() {
                let Some(is_inlined) = verdict([number, index], paired) else { continue };
                lines[usize::from(is_inlined)]
                    .extend(paired.call.lines(is_inlined).into_iter().map(|line| line + "\n"));
            }
            let names = part.units.iter().flat_map(|name| [name.clone(), Replay::anywhere(name)]);
            let names: BTreeSet<_> = if self.is_by_unit { names.collect() } else { [String::new()].into() };
            for name in names {
                let file = files.entry(name).or_default();
                file.iter_mut().zip(&lines).for_each(|(file, lines)| file.push_str(lines));
            }
        }
        // Of two lines about one call LLVM keeps the later, so an inlining outweighs a refusal.
        files
            .into_iter()
            .try_for_each(|(name, lines)| std::fs::write(Replay::file_in(folder, &name), lines.concat()))?;
        let path = if self.is_by_unit { folder.to_owned() } else { Replay::file_in(folder, "") };
        Ok(Replay { path })
    }

    pub(super) fn calls(&self) -> impl Iterator<Item = &Paired> + Clone {
        self.parts.iter().flat_map(|part| &part.calls)
    }
}

/// Fails unless `source`, which is at `path`, has decisions of a compiler that LLVM can follow.
pub(super) fn require_replayable(path: &Path, source: &Source) -> Result<(), Error> {
    let run = &source.catalog;
    let inlining =
        || run.kinds().filter(|&(id, kind)| kind.topic() == super::reading::TOPIC && run.counted(id) > 0);
    if inlining().next().is_none() || !source.has_decisions() {
        Err(Error::NoInlining(path.to_owned()))
    } else if inlining().all(|(id, _)| !crate::compilers::of_family(run.origin_of(id).family).is_replayable())
    {
        Err(Error::NoReplay(path.to_owned()))
    } else {
        Ok(())
    }
}

fn is_recorded(source: &Source) -> Result<bool, FileError> {
    source.stored().map_or(Ok(false), |stored| {
        Ok(!Ledger::all_of(stored)?.is_empty() || !Commands::of(stored)?.all.is_empty())
    })
}
