//! Any SOURCE, opened for a question. A stored run is read a batch at a time, and all else is folded in memory.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::intake::{Intake, Progress};
use super::stored::Stored;
use crate::data::{Detail, FileError, Filter, Needs, Rows, Run, Table, UnitId};
use crate::sites::{self, Folder, Links};
use crate::{CountError, Outcome};

pub(crate) struct Source {
    /// The counters, units and warnings. Batches have the same units and kinds, in the same order.
    pub(crate) summary: Run,
    needs: Needs,
    tables: Tables,
    /// The run on disk that loaded tables came from.
    loaded_from: Option<Box<Stored>>,
}

enum Tables {
    Stored(Box<Stored>),
    Loaded(Arc<Run>),
}

impl Source {
    /// All of `paths` as one run.
    pub(crate) fn open(paths: &[PathBuf], needs: Needs, progress: Progress) -> Result<Self, FileError> {
        let mut intake = Intake::discover(paths, None)?;
        let is_one_run =
            intake.inputs.is_empty() && intake.stored.len() == 1 && intake.notes.warnings.is_empty();
        let (has_stored, blame) = (!intake.stored.is_empty(), FileError::of::<CountError>(&paths[0]));
        let mut folder = Folder::new(needs);
        match intake.stored.pop_if(|_| is_one_run) {
            Some((stored, _)) if stored.is_folded => {
                let summary = stored.summary.summary();
                return Ok(Self { summary, needs, tables: Tables::Stored(stored.into()), loaded_from: None });
            }
            Some((stored, _)) => {
                let mut run = stored.summary.summary();
                run.append(stored.read(
                    0,
                    &Needs { sites: Rows::None, ..needs.to_fold() },
                    &Filter::default(),
                )?);
                folder.add(run).map_err(&blame)?;
            }
            None => intake.read(&needs.to_fold(), progress, &mut |run, _| folder.add(run).map_err(&blame))?,
        }
        let source = Self::folded(folder, needs).map_err(&blame)?;
        let has_code = source.has_functions();
        Intake::require_records(paths, &source.summary, has_stored || has_code).map(|()| source)
    }

    /// A run that is in memory, and not folded yet.
    pub(crate) fn of_run(run: Run, needs: Needs) -> Result<Self, CountError> {
        let mut folder = Folder::new(needs);
        folder.add(run)?;
        Self::folded(folder, needs)
    }

    /// A run that is in memory with its sites.
    pub(crate) fn of_folded(run: Arc<Run>, needs: Needs) -> Self {
        Self { summary: run.summary(), needs, tables: Tables::Loaded(run), loaded_from: None }
    }

    fn folded(mut folder: Folder, needs: Needs) -> Result<Self, CountError> {
        let mut run = folder.take()?;
        run.absorb(folder.finish())?;
        if needs.sites == Rows::All {
            sites::add_findings(&mut run, needs.about_sites);
        }
        run.sites.sort_by_key(|site| site.unit);
        Ok(Self::of_folded(run.into(), needs))
    }

    /// The run on disk, if this is one.
    pub(crate) fn stored(&self) -> Option<&Stored> {
        if let Tables::Stored(stored) = &self.tables { Some(stored) } else { self.loaded_from.as_deref() }
    }

    pub(crate) fn has_decisions(&self) -> bool {
        match &self.tables {
            Tables::Stored(stored) => stored.has(Table::Decisions),
            Tables::Loaded(run) => !run.rows.is_empty() || !run.sites.is_empty(),
        }
    }

    pub(crate) fn has_sites(&self) -> bool {
        match &self.tables {
            Tables::Stored(stored) => {
                stored.has(Table::Sites) || (self.needs.sites == Rows::All && self.has_decisions())
            }
            Tables::Loaded(run) => {
                !run.sites.is_empty() || run.rows.keys().any(|row| run[row.kind].outcome != Outcome::Note)
            }
        }
    }

    pub(crate) fn has_functions(&self) -> bool {
        match &self.tables {
            Tables::Stored(stored) => stored.has(Table::Functions),
            Tables::Loaded(run) => !run.functions.is_empty(),
        }
    }

    pub(crate) fn needs(&self) -> Needs {
        self.needs
    }

    /// All of `paths` as one run, whose sites and functions have their shares of `profile`.
    pub(crate) fn open_weighed(
        paths: &[PathBuf],
        needs: Needs,
        profile: &Path,
        progress: Progress,
    ) -> Result<Self, FileError> {
        let about_sites = needs.about_sites.max(Detail::Identity);
        let needs = Needs { functions: true, about_sites, ..needs };
        let source = Self::open(paths, needs, progress)?;
        let whole = source.whole()?;
        // Loaded tables are let go first, so that `whole` need not be copied.
        let loaded_from = source.into_stored();
        let mut run = Arc::unwrap_or_clone(whole);
        crate::profile::apply(profile, &mut run)?;
        Ok(Self { loaded_from, ..Self::of_folded(run.into(), needs) })
    }

    /// Every table that it was opened for, in memory, with the summary.
    pub(crate) fn whole(&self) -> Result<Arc<Run>, FileError> {
        if let Tables::Loaded(run) = &self.tables {
            return Ok(run.clone());
        }
        let (all, mut run) = (Vec::from_iter(0..self.batches().len()), self.summary.summary());
        let tables = self.load(&all, self.needs, &mut self.links(self.needs, &[Filter::default()])?)?;
        run.append(Arc::unwrap_or_clone(tables));
        Ok(run.into())
    }

    fn into_stored(self) -> Option<Box<Stored>> {
        if let Tables::Stored(stored) = self.tables { Some(stored) } else { None }
    }

    /// The units of each batch.
    pub(crate) fn batches(&self) -> Vec<Vec<UnitId>> {
        match &self.tables {
            Tables::Stored(stored) => stored.batches.iter().map(|batch| batch.units.clone()).collect(),
            Tables::Loaded(run) => vec![run.unit_ids().collect()],
        }
    }

    /// Shows `visit` each batch in which one of `filters` may match, with at least the tables that `needs` names.
    /// Those may be fewer than the source was opened for.
    pub(crate) fn each<E: From<FileError>>(
        &self,
        needs: Needs,
        filters: &[Filter],
        mut visit: impl FnMut(&Run) -> Result<(), E>,
    ) -> Result<(), E> {
        self.each_with_matches(needs, filters, |run, _| visit(run))
    }

    /// As [`Self::each`], and tells `visit` which of the filters may match there.
    pub(crate) fn each_with_matches<E: From<FileError>>(
        &self,
        needs: Needs,
        filters: &[Filter],
        mut visit: impl FnMut(&Run, &[bool]) -> Result<(), E>,
    ) -> Result<(), E> {
        let stored = match &self.tables {
            Tables::Loaded(run) => return visit(run, &vec![true; filters.len()]),
            Tables::Stored(stored) => stored,
        };
        let mut links = self.links(needs, filters)?;
        for batch in 0..stored.batches.len() {
            let may_match = stored.may_match(batch, filters)?;
            if may_match.contains(&true) {
                visit(&self.read(stored, batch, needs, filters, &mut links)?, &may_match)?;
            }
        }
        Ok(())
    }

    /// These batches as one run, whose sites are sorted by unit. `links` comes from [`Self::links`].
    pub(crate) fn load(
        &self,
        batches: &[usize],
        needs: Needs,
        links: &mut Links,
    ) -> Result<Arc<Run>, FileError> {
        let stored = match &self.tables {
            Tables::Loaded(run) => return Ok(run.clone()),
            Tables::Stored(stored) => stored,
        };
        let mut run = self.summary.blank();
        for &batch in batches {
            run.append(self.read(stored, batch, needs, &[Filter::default()], links)?);
        }
        run.sites.sort_by_key(|site| site.unit);
        Ok(run.into())
    }

    /// The link-time decisions that the histories of sites need.
    pub(crate) fn links(&self, needs: Needs, filters: &[Filter]) -> Result<Links, FileError> {
        let (Tables::Stored(stored), Detail::History) = (&self.tables, needs.about_sites) else {
            return Ok(Links::default());
        };
        let mut run = self.summary.blank();
        for (index, batch) in stored.batches.iter().enumerate() {
            if batch.units.iter().any(|&unit| run[unit].link_time)
                && stored.may_match(index, filters)?.contains(&true)
            {
                run.append(stored.read(index, &Needs::new(Rows::Verdicts, true), &Filter::default())?);
            }
        }
        Ok(Links::new(run))
    }

    fn read(
        &self,
        stored: &Stored,
        batch: usize,
        needs: Needs,
        filters: &[Filter],
        links: &mut Links,
    ) -> Result<Run, FileError> {
        let (has_findings, has_histories) = (needs.sites == Rows::All, needs.about_sites == Detail::History);
        let tables = if has_findings || has_histories {
            Needs { functions: needs.functions, ..needs.to_fold() }
        } else {
            needs
        };
        // A site needs all its attempts, whichever kinds are asked for.
        let only = filters.first().filter(|_| filters.len() == 1 && !has_findings && !has_histories);
        let mut run = stored.read(batch, &tables, only.unwrap_or(&Filter::default()))?;
        if has_histories {
            sites::add_histories(&mut run, links);
        }
        if has_findings {
            sites::add_findings(&mut run, needs.about_sites);
        }
        Ok(run)
    }
}
