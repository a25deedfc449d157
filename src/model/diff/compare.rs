//! The whole of a diff, put together.

use super::caveats::{SIDES, caveats};
use super::changes::{self, SiteDiff};
use super::counters::{self, Columns};
use super::functions;
use super::measures::{self, Measures};
use super::programs::{self, Suite};
use super::time::{self, TimeDiff};
use crate::Outcome;
use crate::data::{Catalog, Role};
use crate::model::distributions::{self, Distributions};
use crate::model::group::Key;
use crate::model::view::View;
use crate::model::{Handle, Histories, QueryError, spelling, tabulate};
use crate::sites::{Both, UnitPairs};
use crate::store::{Question, Source};

pub(crate) struct Diff {
    pub(crate) catalogs: Both<Catalog>,
    /// Why the two may not be comparable.
    pub(crate) warnings: Vec<String>,
    /// `None` unless both runs have decisions.
    pub(crate) sites: Option<SiteDiff>,
    pub(crate) measures: Measures,
    /// If both runs have a profile.
    pub(crate) time: Option<TimeDiff>,
    /// If it is by program.
    pub(crate) suite: Option<Suite>,
    pub(crate) counters: Columns,
    pub(crate) distributions: Distributions,
}

/// Opens both runs for [`diff`], and for `more` on each side.
pub(crate) fn open<'h>(
    runs: Both<&'h Handle>,
    view: &View,
    by: &[Key],
    more: Both<&[Question]>,
) -> Result<Both<&'h Source>, QueryError> {
    let own = [view.sites(view.site_roles()), Question::Functions]
        .into_iter()
        .chain(tabulate::count_question(view, by));
    let open =
        |side: usize| runs[side].source(&Vec::from_iter(own.clone().chain(more[side].iter().copied())));
    let sources = [open(0)?, open(1)?];
    spelling::check(&view.filter, &sources.map(|source| &source.catalog)).map(|()| sources)
}

pub(crate) fn diff(sources: Both<&Source>, view: &View, by: &[Key]) -> Result<Diff, QueryError> {
    let catalogs = sources.map(|source| &source.catalog);
    let units = UnitPairs::new(catalogs);
    let mut warnings = caveats(catalogs, &units);
    let pairs = functions::side_by_side(sources, [&view.filter.before_patch(), &view.filter])?;
    let has_sites = sources.iter().any(|source| source.has_sites(view.site_roles()));
    let sites = match sources.iter().position(|source| has_only_counters(source, view)) {
        None if has_sites => Some(changes::compare(sources, &units, &pairs, view, view.site_roles())?),
        Some(side) if has_sites => {
            warnings.push(format!("the {} run has only counters, so sites are not compared", SIDES[side]));
            None
        }
        _ => None,
    };
    let has_code = sources.map(Source::has_functions);
    if has_code[0] != has_code[1] {
        warnings.push(format!(
            "only the {} run has machine code, so sizes are not compared",
            SIDES[usize::from(has_code[1])]
        ));
    }
    let measures = measures::compare(&pairs, &view.filter, sites.as_ref(), has_code == [true; 2]);
    let time = match catalogs.map(|catalog| catalog.time.as_deref()) {
        [Some(old), Some(new)] if old.unit == new.unit => Some(time::compare([old, new], &pairs)),
        [Some(old), Some(new)] => {
            warnings.push(format!(
                "one profile counts {} and the other {}, so time is not compared",
                old.unit, new.unit
            ));
            None
        }
        _ => None,
    };
    let counters = counters::side_by_side(&sources, view, by)?;
    let distributions = distributions::side_by_side(&sources, &view.filter, by)?;
    Ok(Diff {
        catalogs: catalogs.map(Catalog::clone),
        warnings,
        sites,
        measures,
        time,
        suite: by.contains(&Key::Program).then(|| programs::compare(sources, &view.filter)).transpose()?,
        counters,
        distributions,
    })
}

/// A side that counted verdicts and lists none is a baseline of counters, and has not lost its sites.
fn has_only_counters(source: &Source, view: &View) -> bool {
    let run = &source.catalog;
    let mut verdicts =
        run.kinds().filter(|(_, kind)| kind.role == Role::Verdict && kind.outcome != Outcome::Note);
    !source.has_sites(view.site_roles())
        && verdicts.any(|(id, _)| run.counted(id) > 0 && view.filter.takes_kind(run, id))
}

impl Diff {
    /// The histories of the sites that changed. The sources were opened for histories.
    pub(crate) fn histories(&self, sources: Both<&Source>) -> Result<Both<Histories>, QueryError> {
        let changes = self.sites.iter().flat_map(|sites| &sites.changes);
        let of = |side: usize| {
            Histories::read(sources[side], changes.clone().filter_map(move |it| it.sites[side].as_ref()))
        };
        Ok([of(0)?, of(1)?])
    }
}
