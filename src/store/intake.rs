//! Reading any number of sources for folding: in parallel, in a fixed order, the link-time units first.

use std::path::{Path, PathBuf};

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use strum::VariantArray;

use super::layout::Attachment;
use super::stored::Stored;
use crate::compilers::reading::{self, HOW_TO_RECORD, Input, Wanted};
use crate::data::{Batch, Catalog, FileError, Filter, Origin, Unit, UnitId, Warnings};
use crate::names::path;
use crate::sites::Depth;

/// Files are read together until they add up to this, which bounds what is in memory at once.
const BATCH_BYTES: u64 = 64 << 20;
const BATCH_FILES: usize = 512;

/// Progress callback, called with (done, total).
pub(crate) type Progress<'p> = &'p (dyn Fn(u64, u64) + Sync);
pub(crate) type SharedProgress = std::sync::Arc<dyn Fn(u64, u64) + Send + Sync>;

/// Takes a run, and whether its units are whole with it.
type Take<'t> = &'t mut dyn FnMut(Batch, bool) -> Result<(), FileError>;

#[derive(Default)]
pub(crate) struct Intake {
    pub(super) inputs: Vec<Input>,
    /// Each with the units to take, unless that is all of it.
    pub(super) stored: Vec<(Stored, Option<Vec<bool>>)>,
    /// What finding the sources had to report.
    pub(super) notes: Warnings,
}

impl Intake {
    /// Whatever `paths` hold, outside the folder `skip`.
    pub(crate) fn discover(paths: &[PathBuf], skip: Option<&Path>) -> Result<Self, FileError> {
        let (mut intake, found) = (Self::default(), reading::discover(paths, skip)?);
        let is_alone = found.len() == 1;
        for source in found {
            match source {
                reading::Found::Records(input) => intake.inputs.push(*input),
                reading::Found::Manifest(path) => match Stored::open(&path) {
                    Ok(stored) => intake.stored.push((stored, None)),
                    Err(error) if is_alone => return Err(error),
                    Err(error) => intake.notes.damage(error),
                },
            }
        }
        if let ([folder], [(stored, _), ..], [_, ..]) = (paths, &intake.stored[..], &intake.inputs[..]) {
            let cause = format!("holds both records and the run {}; both are counted", stored.path.display());
            intake.notes.warn(FileError::new(folder, cause));
        }
        Ok(intake)
    }

    pub(crate) fn of_inputs(inputs: Vec<Input>) -> Self {
        Self { inputs, ..Self::default() }
    }

    /// Adds some units of a stored run, as if they were compiled again. Their counters are those of their tables.
    pub(crate) fn add_units(&mut self, stored: Stored, is_wanted: impl Fn(&Origin, &Unit) -> bool) {
        let run = &stored.catalog;
        let wanted = run.units.iter().map(|(origin, unit)| is_wanted(&run[*origin], unit)).collect();
        self.stored.push((stored, Some(wanted)));
    }

    /// Those of the runs that are taken whole.
    pub(super) fn attachments(&self) -> Result<Vec<(Attachment, String)>, FileError> {
        let whole = self.stored.iter().filter(|(_, units)| units.is_none());
        let each = whole.flat_map(|(stored, _)| {
            Attachment::VARIANTS.iter().map(|&name| Ok((name, stored.attachment(name)?)))
        });
        each.collect()
    }

    /// Fails if the sources gave `run` nothing.
    pub(super) fn require_records(
        paths: &[PathBuf],
        run: &Catalog,
        has_stored: bool,
    ) -> Result<(), FileError> {
        let has_records = !(run.counters.is_empty() && run.distributions.is_empty()) || has_stored;
        let cause = run
            .warnings
            .iter()
            .take(3)
            .fold(format!("no records here. {HOW_TO_RECORD}"), |all, more| all + "\n" + more);
        has_records
            .then_some(())
            .ok_or_else(|| FileError::new(paths.first().map_or(Path::new("."), |path| path), cause))
    }

    pub(super) fn read(mut self, wanted: &Wanted, progress: Progress, take: Take) -> Result<(), FileError> {
        take(std::mem::take(&mut self.notes).into(), true)?;
        // A source, its records and its object file are folded together.
        place_code(&mut self.inputs);
        self.inputs
            .sort_by_cached_key(|it| (!it.unit().link_time, group_of(it).to_owned(), it.is_loose_code()));
        let (links, compiled) =
            self.inputs.split_at(self.inputs.partition_point(|input| input.unit().link_time));
        let (total, done) =
            (self.inputs.iter().map(|input| input.size).sum(), std::sync::atomic::AtomicU64::new(0));
        let advance =
            |bytes| progress(done.fetch_add(bytes, std::sync::atomic::Ordering::Relaxed) + bytes, total);
        for (stored, units) in &self.stored {
            take(catalog_of(stored, units.as_deref()).into(), true)?;
        }
        for (inputs, link_time) in [(links, true), (compiled, false)] {
            for (stored, units) in &self.stored {
                read_stored(stored, units.as_deref(), link_time, wanted, take)?;
            }
            read_inputs(inputs, wanted, &advance, take)?;
        }
        Ok(())
    }
}

/// The unit's folder and stem.
fn group_of(input: &Input) -> &str {
    let name = &input.unit().name;
    &name[..name.len() - crate::names::symbol::base_name(name).len() + path::stem(name).len()]
}

fn place_code(inputs: &mut [Input]) {
    let compiled = inputs.iter().filter(|input| !input.is_loose_code() && !input.unit().link_time);
    let compiled: FxHashSet<_> = compiled.map(|input| group_of(input).to_owned()).collect();
    for input in inputs.iter_mut().filter(|input| input.is_loose_code()) {
        input.place_code(compiled.contains(group_of(input)));
    }
}

fn read_inputs(
    mut inputs: &[Input],
    wanted: &Wanted,
    advance: &(dyn Fn(u64) + Sync),
    take: Take,
) -> Result<(), FileError> {
    // The unit of the records in the present group, which machine code after them joins.
    let mut records: Option<(Origin, Unit)> = None;
    while !inputs.is_empty() {
        let mut bytes = 0;
        let fitting = inputs.iter().take(BATCH_FILES).take_while(|input| {
            bytes += input.size;
            bytes <= BATCH_BYTES
        });
        let (batch, rest) = inputs.split_at(fitting.count().max(1));
        let read = |input: &Input| input.read(wanted).inspect(|_| advance(input.size));
        for (index, run) in batch.par_iter().map(read).collect::<Vec<_>>().into_iter().enumerate() {
            let (input, mut run) = (&inputs[index], run?);
            if !input.is_loose_code() {
                let last = run.units.last().map(|(origin, unit)| (run[*origin].clone(), unit.clone()));
                records = last.or(records);
            } else if let Some((origin, unit)) = records.clone() {
                run = reading::as_unit(run, origin, unit);
            }
            let is_whole = inputs.get(index + 1).is_none_or(|next| group_of(next) != group_of(input));
            records.take_if(|_| is_whole);
            take(run, is_whole)?;
        }
        inputs = rest;
    }
    Ok(())
}

fn catalog_of(stored: &Stored, units: Option<&[bool]>) -> Catalog {
    let mut run = stored.catalog.clone();
    if let Some(wanted) = units {
        let mut names = crate::data::Renaming::default();
        run = Catalog::default();
        for unit in stored.catalog.unit_ids().filter(|unit| wanted[unit.index()]) {
            names.unit(&stored.catalog, &mut run, unit);
        }
    }
    if stored.lacks_parts {
        run.warnings.damage(FileError::new(
            &stored.path,
            "the parts that it lists are missing, so only its counters are taken",
        ));
    }
    run
}

fn read_stored(
    stored: &Stored,
    units: Option<&[bool]>,
    link_time: bool,
    wanted: &Wanted,
    take: Take,
) -> Result<(), FileError> {
    let is_wanted = |unit: UnitId| {
        stored.catalog[unit].link_time == link_time && units.is_none_or(|taken| taken[unit.index()])
    };
    // Sites are built anew, since another source may hold the link.
    for batch in
        (0..stored.batches.len()).filter(|&batch| stored.batches[batch].units.iter().copied().any(is_wanted))
    {
        let mut part = Batch::default();
        match stored
            .check(batch)
            .and_then(|()| stored.read(batch, *wanted, Depth::Nothing, &Filter::default(), &[]))
        {
            Ok(run) => part = run.extract(is_wanted),
            Err(error) => part.warnings.damage(error),
        }
        if units.is_some() {
            part.count_tables().map_err(FileError::of(&stored.path))?;
        }
        take(part, true)?;
    }
    Ok(())
}
