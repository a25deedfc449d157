//! A run, and the questions that it answers.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::diff::Diff;
use super::error::Error;
use super::filter::Filter;
use super::views::{Counter, Decision, Function, Site};
use crate::data::{self, Detail, Needs, Origin, Rows};
use crate::query::decisions::{self, Order};
use crate::query::group::Key;
use crate::query::{diff, distributions, functions, sites, tabulate};
use crate::store::{Source, Writer};
use crate::{Distribution, Scope};

const NEEDS: Needs = Needs { sites: Rows::All, about_sites: Detail::History, ..Needs::EVERYTHING };

/// What one or more compilers decided in one build.
///
/// A stored run is read as questions need it, and a command that would replace it waits until it is dropped.
pub struct Run(Source);

impl Run {
    /// Opens a stored run, a dump, a compiler's record file or log, or a folder that is searched for those.
    ///
    /// ```no_run
    /// use optstat::model::{Filter, Run};
    ///
    /// for site in Run::open("build")?.sites(&Filter::new().kind("TooCostly"))? {
    ///     println!("{site}");
    /// }
    /// # Ok::<(), optstat::model::Error>(())
    /// ```
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(Source::open(&[PathBuf::from(path.as_ref())], NEEDS, &|_, _| ())?))
    }

    /// What a scope has counted, and the decisions that it has collected, which are taken out of it.
    pub fn of_scope(scope: &Scope) -> Result<Self, Error> {
        let mut run = data::Run::default();
        let (decisions, counts) = (scope.take_decisions(), scope.snapshot());
        run.add_passes(&Origin::of_this_program(), "", &counts, &decisions)?;
        Ok(Self(Source::of_run(run, NEEDS)?))
    }

    /// Stores it as a run that every command reads. An earlier run at `path` is replaced in one step.
    ///
    /// ```
    /// use optstat::model::Run;
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("run");
    /// # let scope = optstat::Scope::collecting();
    ///
    /// Run::of_scope(&scope)?.save(&path)?;
    /// assert!(Run::open(&path)?.is_complete());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let mut writer = Writer::create(path.as_ref())?;
        writer.add(data::Run { sites: Vec::new(), ..Arc::unwrap_or_clone(self.0.whole()?) })?;
        Ok(writer.finish().map(drop)?)
    }

    /// False if some records were lost. The warnings say which.
    pub fn is_complete(&self) -> bool {
        !self.0.summary.incomplete
    }

    /// What was skipped or doubtful when it was recorded or read.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.0.summary.warnings.iter().map(String::as_str)
    }

    /// How often each kind fired, for each compiler.
    pub fn counters(&self, filter: &Filter) -> Result<Vec<Counter>, Error> {
        let keys = [Key::Origin, Key::Pass, Key::Kind, Key::Outcome, Key::Category];
        let mut groups = tabulate::count(&self.0, &filter.view(&[&self.0.summary])?, &keys).map_err(Error)?;
        groups.sort(None);
        Ok(groups.rows.into_iter().map(|(labels, totals)| Counter { labels, totals }).collect())
    }

    /// The timers and histograms.
    pub fn distributions(&self, filter: &Filter) -> Result<Vec<Distribution>, Error> {
        let runs = [&self.0.summary];
        Ok(distributions::side_by_side(&runs, &filter.view(&runs)?.filter)?
            .into_values()
            .flatten()
            .flatten()
            .collect())
    }

    /// Each distinct decision as it was emitted, in source order.
    pub fn decisions(&self, filter: &Filter) -> Result<Vec<Decision>, Error> {
        let listing = decisions::list(&self.0, &filter.view(&[&self.0.summary])?, Order::Place, usize::MAX);
        let run = Arc::new(listing.map_err(Error)?.run);
        Ok(run.rows.iter().map(|(&row, &count)| Decision { run: run.clone(), row, count }).collect())
    }

    /// Each call, loop and region once, the hottest first, and then in source order.
    pub fn sites(&self, filter: &Filter) -> Result<Vec<Site>, Error> {
        let view = filter.view(&[&self.0.summary])?;
        let listing = sites::list(&self.0, &view, view.site_needs(Detail::History), usize::MAX);
        let mut run = listing.map_err(Error)?.run;
        let (sites, run) = (std::mem::take(&mut run.sites), Arc::new(run));
        Ok(sites.into_iter().map(|site| Site { run: run.clone(), site }).collect())
    }

    /// The functions of the machine code, the largest first. An error if the run has no machine code.
    pub fn functions(&self, filter: &Filter) -> Result<Vec<Function>, Error> {
        let listing = functions::list(&self.0, &filter.view(&[&self.0.summary])?, usize::MAX);
        Ok(listing.map_err(Error)?.run.functions.into_iter().map(Function).collect())
    }

    /// What changed from this run to `new`. A site is compared if the filter takes it on either side.
    ///
    /// ```no_run
    /// use optstat::model::{Change, Filter, Run};
    ///
    /// let diff = Run::open("old")?.diff(&Run::open("new")?, &Filter::new().pass("inline"))?;
    /// assert!(diff.sites().iter().all(|site| site.change() != Change::Lost));
    /// # Ok::<(), optstat::model::Error>(())
    /// ```
    pub fn diff(&self, new: &Self, filter: &Filter) -> Result<Diff, Error> {
        let view = filter.view(&[&self.0.summary, &new.0.summary])?;
        diff::diff([&self.0, &new.0], &view, &[Key::Kind]).map(Diff::new).map_err(Error)
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origins: Vec<_> = self.0.summary.origins.iter().map(Origin::label).collect();
        f.debug_struct("Run")
            .field("origins", &origins)
            .field("units", &self.0.summary.units.len())
            .finish_non_exhaustive()
    }
}
