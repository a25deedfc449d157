//! The whole of a diff, put together.

use super::caveats::{SIDES, caveats};
use super::changes::{self, SiteDiff};
use super::counters::{self, Columns};
use super::measures::{self, Measures};
use crate::Outcome;
use crate::data::{Detail, Needs, Role, Run};
use crate::query::distributions::{self, Distributions};
use crate::query::group::Key;
use crate::query::view::View;
use crate::query::{QueryError, tabulate};
use crate::sites::{Both, UnitPairs};
use crate::store::Source;

pub(crate) struct Diff {
    /// Each run's summary, and the text of the sites that changed.
    pub(crate) runs: Both<Run>,
    /// Why the two may not be comparable.
    pub(crate) warnings: Vec<String>,
    /// `None` unless both runs have decisions.
    pub(crate) sites: Option<SiteDiff>,
    pub(crate) measures: Measures,
    pub(crate) counters: Columns,
    pub(crate) distributions: Distributions,
}

/// What to open both sources for. `detail` is at least `Identity`.
pub(crate) fn needs(view: &View, by: &[Key], detail: Detail) -> Needs {
    Needs { rows: tabulate::count_needs(view, by).rows, functions: true, ..view.site_needs(detail) }
}

pub(crate) fn diff(sources: Both<&Source>, view: &View, by: &[Key]) -> Result<Diff, QueryError> {
    let summaries = sources.map(|source| &source.summary);
    let units = UnitPairs::new(summaries);
    let (mut runs, mut warnings) = (summaries.map(Run::summary), caveats(summaries, &units));
    let has_sites = sources.iter().any(|source| source.has_sites());
    let sites = match sources.iter().position(|source| has_only_counters(source, view)) {
        None if has_sites => Some(changes::compare(sources, &units, view, &mut runs)?),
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
    let measures = measures::compare(sources, &view.filter, sites.as_ref(), runs.each_ref())?;
    let counters = counters::side_by_side(&sources, view, by)?;
    let distributions = distributions::side_by_side(&summaries, &view.filter)?;
    Ok(Diff { runs, warnings, sites, measures, counters, distributions })
}

/// A side that counted verdicts and lists none is a baseline of counters, and has not lost its sites.
fn has_only_counters(source: &Source, view: &View) -> bool {
    let run = &source.summary;
    let mut verdicts =
        run.kinds().filter(|(_, kind)| kind.role == Role::Verdict && kind.outcome != Outcome::Note);
    !source.has_sites() && verdicts.any(|(id, _)| run.counted(id) > 0 && view.filter.takes_kind(run, id))
}

impl Diff {
    pub(crate) fn runs(&self) -> Both<&Run> {
        self.runs.each_ref()
    }
}
