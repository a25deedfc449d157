//! Any SOURCE, opened for a question. A stored run is read a batch at a time, and all else is folded in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::intake::{Intake, Progress, SharedProgress};
use super::question::{Needs, Question};
use super::stored::Stored;
use super::summary::Summary;
use crate::compilers::reading::Wanted;
use crate::data::measure::Basis;
use crate::data::{Batch, Catalog, FileError, Filter, Roles, Table, UnitId};
use crate::sites::{self, Depth, Links, SiteBuilder};
use crate::{CountError, Outcome};

pub(crate) struct Source {
    /// Batches have the same units and kinds, in the same order.
    pub(crate) catalog: Catalog,
    tables: Tables,
    /// The run on disk that loaded tables came from.
    loaded_from: Option<Box<Stored>>,
    /// Is told how many batches of a stored run were read.
    progress: Option<SharedProgress>,
}

enum Tables {
    Stored(Box<Stored>),
    /// With what it was read for.
    Loaded(Arc<Batch>, Needs),
}

impl Source {
    /// All of `paths` as one run, to be asked no more than `questions`.
    pub(crate) fn open(paths: &[PathBuf], questions: &[Question]) -> Result<Self, FileError> {
        Self::read_paths(paths, Needs::of(questions), &|_, _| ())
    }

    /// The same. With a profile, its sites and functions have their shares of time.
    pub(crate) fn open_with(
        paths: &[PathBuf],
        questions: &[Question],
        profile: Option<&Path>,
        progress: SharedProgress,
    ) -> Result<Self, FileError> {
        let for_profile = profile.iter().flat_map(|_| [Question::Functions, Question::Sites(Roles::None)]);
        let questions = Vec::from_iter(questions.iter().copied().chain(for_profile));
        let source = Self::read_paths(paths, Needs::of(&questions), &*progress)?;
        let source = Self { progress: Some(progress), ..source };
        let Some(profile) = profile else { return Ok(source) };
        let whole = source.whole(&questions)?;
        // Loaded tables are let go first, so that `whole` need not be copied.
        let loaded_from = if let Tables::Stored(stored) = { source }.tables { Some(stored) } else { None };
        let mut run = Arc::unwrap_or_clone(whole);
        crate::profile::apply(profile, &mut run)?;
        Ok(Self { loaded_from, ..Self::of_whole(run.into(), &questions) })
    }

    fn read_paths(paths: &[PathBuf], needs: Needs, progress: Progress) -> Result<Self, FileError> {
        let mut intake = Intake::discover(paths, None)?;
        let is_one_run =
            intake.inputs.is_empty() && intake.stored.len() == 1 && intake.notes.messages.is_empty();
        let (has_stored, blame) = (!intake.stored.is_empty(), FileError::of::<CountError>(&paths[0]));
        let mut builder = SiteBuilder::new(needs.depth);
        match intake.stored.pop_if(|_| is_one_run) {
            Some((stored, _)) if stored.is_folded => {
                return Ok(Self::new(stored.catalog.clone(), Tables::Stored(stored.into())));
            }
            Some((stored, _)) => {
                let tables = stored.read(0, needs.to_build(), Depth::Nothing, &Filter::default(), &[])?;
                builder.add(Batch { catalog: stored.catalog.clone(), ..tables }).map_err(&blame)?;
            }
            None => {
                // Some measures of the code are in the arguments of analyses.
                let has_code = needs.wanted.functions && intake.inputs.iter().any(|input| input.is_code);
                let wanted = if has_code { Wanted::EVERYTHING } else { needs.to_build() };
                intake.read(&wanted, progress, &mut |run, _| builder.add(run).map_err(&blame))?
            }
        }
        let source = Self::built(builder, needs).map_err(&blame)?;
        Intake::require_records(paths, &source.catalog, has_stored || source.has_functions()).map(|()| source)
    }

    /// Decisions that are in memory, to be asked no more than `questions`.
    pub(crate) fn of_decisions(run: Batch, questions: &[Question]) -> Result<Self, CountError> {
        let needs = Needs::of(questions);
        let mut builder = SiteBuilder::new(needs.depth);
        builder.add(run)?;
        Self::built(builder, needs)
    }

    /// What [`Self::whole`] gave for these questions.
    pub(crate) fn of_whole(run: Arc<Batch>, questions: &[Question]) -> Self {
        Self::new(run.catalog.clone(), Tables::Loaded(run, Needs::of(questions)))
    }

    fn new(catalog: Catalog, tables: Tables) -> Self {
        Self { catalog, tables, loaded_from: None, progress: None }
    }

    fn built(mut builder: SiteBuilder, needs: Needs) -> Result<Self, CountError> {
        let mut run = builder.take()?;
        run.absorb(builder.finish())?;
        if needs.sites == Roles::All {
            sites::add_findings(&mut run, needs.depth);
        }
        run.sites.sort_by_key(|site| site.unit);
        run.add_measured_functions();
        Ok(Self::new(run.catalog.clone(), Tables::Loaded(run.into(), needs)))
    }

    /// The run on disk, if this is one.
    pub(crate) fn stored(&self) -> Option<&Stored> {
        if let Tables::Stored(stored) = &self.tables { Some(stored) } else { self.loaded_from.as_deref() }
    }

    pub(crate) fn has_decisions(&self) -> bool {
        match &self.tables {
            Tables::Stored(stored) => stored.has(Table::Decisions),
            Tables::Loaded(run, _) => !run.rows.is_empty() || run.verdicts().next().is_some(),
        }
    }

    pub(crate) fn has_sites(&self, roles: Roles) -> bool {
        match &self.tables {
            Tables::Stored(stored) => {
                stored.has(Table::Sites) || (roles == Roles::All && self.has_decisions())
            }
            Tables::Loaded(run, _) => {
                run.verdicts().next().is_some()
                    || run.rows.keys().any(|row| run[row.kind].outcome != Outcome::Note)
            }
        }
    }

    pub(crate) fn has_functions(&self) -> bool {
        match &self.tables {
            Tables::Stored(stored) => stored.has(Table::Functions),
            Tables::Loaded(run, _) => run.functions.iter().any(|function| function.basis != Basis::Own),
        }
    }

    /// Whether it has machine code, or an embedder's measures.
    pub(crate) fn has_measures(&self) -> bool {
        self.has_functions() || self.catalog.kinds().any(|(_, kind)| kind.better.is_some())
    }

    /// The tables of all units at once, with the whole catalog.
    pub(crate) fn whole(&self, questions: &[Question]) -> Result<Arc<Batch>, FileError> {
        let tables =
            self.reader(questions, &[Filter::default()])?.load(&Vec::from_iter(0..self.batches().len()))?;
        Ok(match &self.tables {
            Tables::Loaded(..) => tables,
            Tables::Stored(_) => {
                Batch { catalog: self.catalog.clone(), ..Arc::unwrap_or_clone(tables) }.into()
            }
        })
    }

    /// A batch that holds all of `unit`.
    pub(crate) fn of_unit(&self, unit: UnitId, questions: &[Question]) -> Result<Arc<Batch>, FileError> {
        let holding = self.batches().into_iter().enumerate().filter(|(_, units)| units.contains(&unit));
        self.reader(questions, &[Filter::default()])?.load(&Vec::from_iter(holding.map(|(index, _)| index)))
    }

    /// The units of each batch.
    pub(crate) fn batches(&self) -> Vec<Vec<UnitId>> {
        match &self.tables {
            Tables::Stored(stored) => stored.batches.iter().map(|batch| batch.units.clone()).collect(),
            Tables::Loaded(run, _) => vec![run.unit_ids().collect()],
        }
    }

    /// Shows `visit` each batch in which one of `filters` may match.
    pub(crate) fn each<E: From<FileError>>(
        &self,
        questions: &[Question],
        filters: &[Filter],
        mut visit: impl FnMut(&Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_with_matches(questions, filters, |run, _| visit(run))
    }

    /// As [`Self::each`], and tells `visit` which of the filters may match there.
    pub(crate) fn each_with_matches<E: From<FileError>>(
        &self,
        questions: &[Question],
        filters: &[Filter],
        mut visit: impl FnMut(&Batch, &[bool]) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut reader = self.reader(questions, filters)?;
        for batch in 0..self.batches().len() {
            let may_match = match &self.tables {
                Tables::Stored(stored) => stored.may_match(batch, filters)?,
                Tables::Loaded(..) => vec![true; filters.len()],
            };
            if may_match.contains(&true) {
                visit(&*reader.load(&[batch])?, &may_match)?;
            }
        }
        Ok(())
    }

    /// Shows `visit` each batch's summary. Returns false, and shows none, unless this is a stored run that has them.
    pub(crate) fn each_summary<E: From<FileError>>(
        &self,
        mut visit: impl FnMut(Summary) -> Result<(), E>,
    ) -> Result<bool, E> {
        match &self.tables {
            Tables::Stored(stored) if stored.has_summaries() => {
                (0..stored.batches.len()).try_for_each(|batch| visit(stored.summary(batch)?)).map(|()| true)
            }
            _ => Ok(false),
        }
    }

    fn show_progress(&self, batch: usize) {
        if let (Tables::Stored(stored), Some(progress)) = (&self.tables, &self.progress) {
            progress(batch.min(stored.batches.len()) as u64, stored.batches.len() as u64);
        }
    }

    /// For a caller that picks the batches itself.
    pub(crate) fn reader<'s>(
        &'s self,
        questions: &[Question],
        filters: &'s [Filter],
    ) -> Result<BatchReader<'s>, FileError> {
        let (needs, mut links) = (Needs::of(questions), self.catalog.batch());
        match &self.tables {
            Tables::Loaded(_, read) => {
                assert!(read.covers(needs), "a source is asked what it was opened for")
            }
            Tables::Stored(stored) if needs.depth == Depth::Histories => {
                for (index, batch) in stored.batches.iter().enumerate() {
                    if batch.units.iter().any(|&unit| links[unit].link_time)
                        && stored.may_match(index, filters)?.contains(&true)
                    {
                        links.append(stored.read(
                            index,
                            Wanted::new(Roles::Verdicts, true),
                            Depth::Nothing,
                            &Filter::default(),
                            &[],
                        )?);
                    }
                }
            }
            Tables::Stored(_) => {}
        }
        Ok(BatchReader { source: self, needs, filters, links: Links::new(links) })
    }
}

pub(crate) struct BatchReader<'s> {
    source: &'s Source,
    needs: Needs,
    filters: &'s [Filter],
    /// The link-time decisions that the histories of sites need.
    links: Links,
}

impl Drop for BatchReader<'_> {
    fn drop(&mut self) {
        self.source.show_progress(usize::MAX);
    }
}

impl BatchReader<'_> {
    /// These batches as one, whose sites are sorted by unit.
    pub(crate) fn load(&mut self, batches: &[usize]) -> Result<Arc<Batch>, FileError> {
        self.load_units(batches, &[])
    }

    /// The same. If there are `units`, the sites and functions of others may be left out.
    pub(crate) fn load_units(
        &mut self,
        batches: &[usize],
        units: &[UnitId],
    ) -> Result<Arc<Batch>, FileError> {
        let stored = match &self.source.tables {
            Tables::Loaded(run, _) => return Ok(run.clone()),
            Tables::Stored(stored) => stored,
        };
        let mut run = match batches {
            [only] => self.read(stored, *only, units)?,
            _ => batches.iter().try_fold(stored.catalog.batch(), |mut all, &batch| {
                self.read(stored, batch, units).map(|more| all.append(more)).map(|()| all)
            })?,
        };
        run.sites.sort_by_key(|site| site.unit);
        Ok(run.into())
    }

    fn read(&mut self, stored: &Stored, batch: usize, units: &[UnitId]) -> Result<Batch, FileError> {
        self.source.show_progress(batch);
        let needs = self.needs;
        let (has_findings, has_histories) = (needs.sites == Roles::All, needs.depth == Depth::Histories);
        let is_built = has_findings || has_histories;
        let wanted = if is_built {
            Wanted { functions: needs.wanted.functions, ..needs.to_build() }
        } else {
            needs.wanted
        };
        // A site needs all its attempts, whichever kinds are asked for.
        let only = self.filters.first().filter(|_| self.filters.len() == 1 && !is_built);
        let depth = if needs.sites == Roles::None { Depth::Nothing } else { needs.depth };
        let mut run = stored.read(batch, wanted, depth, only.unwrap_or(&Filter::default()), units)?;
        if has_histories {
            sites::add_histories(&mut run, &mut self.links);
        }
        if has_findings {
            sites::add_findings(&mut run, needs.depth);
        }
        if needs.wanted.functions {
            run.add_measured_functions();
        }
        Ok(run)
    }
}
