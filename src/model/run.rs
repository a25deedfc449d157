//! A run, and the questions that it answers.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use super::decisions::{self, Order};
use super::error::Error;
use super::filter::Filter;
use super::group::Key;
use super::{
    Counter, Decision, Diff, Finding, Function, Handle, Histories, QueryError, Site, diff, distributions,
    functions, rules, sites, tabulate, why,
};
use crate::data::measure::Basis;
use crate::data::{Batch, Catalog, Origin};
use crate::store::{Question, Source, Writer};
use crate::{Distribution, Scope};

/// What one or more compilers decided in one build.
///
/// A stored run is read as questions need it, and stays whole even if a command replaces it.
pub struct Run(Handle);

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
        Ok(Self(Source::open(&[path.as_ref().into()], &Question::ALL)?.into()))
    }

    /// The same, and its sites and functions have their shares of a profile: `perf.data` or callgrind's output.
    pub fn open_with_profile(path: impl AsRef<Path>, profile: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self(
            Source::open_with(
                &[path.as_ref().into()],
                &Question::ALL,
                Some(profile.as_ref()),
                Arc::new(|_, _| ()),
            )?
            .into(),
        ))
    }

    /// What a scope has counted, and the decisions that it has collected, which are taken out of it.
    pub fn of_scope(scope: &Scope) -> Result<Self, Error> {
        let mut run = Batch::default();
        let (decisions, counts) = (scope.take_decisions(), scope.snapshot());
        run.add_passes(&Origin::of_this_program(), "", &counts, &decisions)?;
        Ok(Self(Source::of_decisions(run, &Question::ALL)?.into()))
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
        let whole = Arc::unwrap_or_clone(self.source().whole(&[Question::ALL[0], Question::Listings])?);
        writer.add(Batch { sites: Vec::new(), histories: Default::default(), ..whole })?;
        Ok(writer.finish().map(drop)?)
    }

    /// False if some records were lost. The warnings say which.
    pub fn is_complete(&self) -> bool {
        !self.catalog().warnings.incomplete
    }

    /// What was skipped or doubtful when it was recorded or read.
    pub fn warnings(&self) -> impl Iterator<Item = &str> {
        self.catalog().warnings.iter().map(String::as_str)
    }

    /// How often each kind fired, for each compiler.
    pub fn counters(&self, filter: &Filter) -> Result<Vec<Counter>, Error> {
        let view = filter.view()?;
        let keys = [Key::Origin, Key::Pass, Key::Kind, Key::Outcome, Key::Category];
        let mut groups = tabulate::count(view.open(&self.0, &[])?, &view, &keys)?;
        groups.sort(None);
        Ok(groups.rows.into_iter().map(|(labels, totals)| Counter { labels, totals }).collect())
    }

    /// The timers and histograms.
    pub fn distributions(&self, filter: &Filter) -> Result<Vec<Distribution>, Error> {
        let view = filter.view()?;
        let all = distributions::side_by_side(&[view.open(&self.0, &[])?], &view.filter, &[])?;
        Ok(all.into_values().flatten().flatten().collect())
    }

    /// Each distinct decision as it was emitted, in source order.
    pub fn decisions(&self, filter: &Filter) -> Result<Vec<Decision>, Error> {
        Ok(decisions::list(&self.0, &filter.view()?, Order::Place, usize::MAX)?.entries)
    }

    /// Each call, loop and region once, the hottest first, and then in source order.
    pub fn sites(&self, filter: &Filter) -> Result<Vec<Site>, Error> {
        let sites = sites::list(&self.0, &filter.view()?, usize::MAX)?.entries;
        let histories = Histories::read(self.source(), sites.iter())?;
        Ok(sites.iter().map(|site| histories.site(site)).collect())
    }

    /// The sites that `optstat why` shows for `target`: `FILE:LINE`, `FILE:LINE:COLUMN`, a function or a site's id.
    pub fn why(&self, target: &str) -> Result<Vec<Site>, Error> {
        let answer = why::ask(&self.0, &target.parse().map_err(QueryError::from)?, false, usize::MAX)?;
        Ok(answer.sites.into_iter().map(|(site, _)| site).collect())
    }

    /// The functions of the machine code, the largest first. An error if the run has no machine code.
    pub fn functions(&self, filter: &Filter) -> Result<Vec<Function>, Error> {
        let view = filter.view()?;
        Ok(view
            .open(&self.0, &[])
            .and_then(|_| functions::list(&self.0, &view, Basis::Code, usize::MAX))?
            .entries)
    }

    /// Holds it against a file of rules, as `optstat check` does. That also fails unless [`Self::is_complete`].
    pub fn check(&self, rules: impl AsRef<Path>) -> Result<Vec<Finding>, Error> {
        Ok(rules::judge(&self.0, rules.as_ref(), false, 0)?.findings)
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
        let view = filter.view()?;
        let sources = diff::open([&self.0, &new.0], &view, &[Key::Kind], [&[]; 2])?;
        let diff = diff::diff(sources, &view, &[Key::Kind])?;
        let histories = diff.histories(sources)?;
        Ok(Diff::new(diff, &histories))
    }

    /// Whether `optstat diff --fail-on` would let `new` pass. Each condition is one of that flag's, such as `lost`.
    ///
    /// ```no_run
    /// use optstat::model::{Filter, Run};
    ///
    /// assert!(Run::open("old")?.passes_gate(&Run::open("new")?, &Filter::new(), &["lost", "total-bytes+2%"])?);
    /// # Ok::<(), optstat::model::Error>(())
    /// ```
    pub fn passes_gate(&self, new: &Self, filter: &Filter, conditions: &[&str]) -> Result<bool, Error> {
        let conditions = conditions.iter().map(|text| text.parse().map_err(QueryError::Unanswerable));
        let (conditions, view) = (conditions.collect::<Result<Vec<_>, _>>()?, filter.view()?);
        let sources = diff::open([&self.0, &new.0], &view, &[Key::Kind], [&[]; 2])?;
        let diff = diff::diff(sources, &view, &[Key::Kind])?;
        Ok(diff::gate::judge(&conditions, &diff, sources, &view.filter)?.is_empty())
    }

    fn source(&self) -> &Source {
        self.0.source(&[]).expect("a `Run` is open from the start")
    }

    fn catalog(&self) -> &Catalog {
        &self.source().catalog
    }
}

impl fmt::Debug for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let origins: Vec<_> = self.catalog().origins.iter().map(Origin::label).collect();
        f.debug_struct("Run")
            .field("origins", &origins)
            .field("units", &self.catalog().units.len())
            .finish_non_exhaustive()
    }
}
