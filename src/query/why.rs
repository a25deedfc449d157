//! The sites that the user points at, with what a person needs to act on them.

use std::slice;

use rustc_hash::FxHashMap;

use super::error::QueryError;
use super::names;
use super::target::Target;
use crate::Category;
use crate::data::{Detail, Filter, Needs, Role, Rows, Run, Site, UnitId};
use crate::names::{Pattern, symbol};
use crate::sites::silent;
use crate::store::Source;

/// So many sites are offered when none matches.
const NEAREST: usize = 5;

pub(crate) struct Answer {
    /// Holds the sites: those that match, or else the nearest.
    pub(crate) run: Run,
    /// How many match.
    pub(crate) total: usize,
    /// By symbol: a unit that defines a callee which a site's own unit lacks.
    definitions: FxHashMap<String, UnitId>,
    /// If none matches: what the machine code holds there, and a suggestion for the name.
    pub(crate) notes: Vec<String>,
    pub(crate) suggestion: String,
}

pub(crate) fn needs() -> Needs {
    Needs::of_sites(Rows::All, Detail::History)
}

/// Looks among verdicts, and among analyses too if `everything` is set or no verdict matches.
pub(crate) fn ask(
    source: &Source,
    target: &Target,
    everything: bool,
    limit: usize,
) -> Result<Answer, QueryError> {
    let mut run = match everything {
        true => target.find(source, needs(), &[Role::Verdict, Role::Frame, Role::Analysis])?,
        false => target.find(source, Needs { sites: Rows::Verdicts, ..needs() }, &[Role::Verdict])?,
    };
    if run.sites.is_empty() && !everything {
        run = target.find(source, needs(), &[Role::Analysis])?;
    }
    let total = run.sites.len();
    run.sites.truncate(limit);
    let definitions = definitions(source, &run)?;
    let mut answer = Answer { run, total, definitions, notes: Vec::new(), suggestion: String::new() };
    if total == 0 && target.id.is_none() {
        answer.look_around(source, target)?;
    }
    Ok(answer)
}

impl Answer {
    /// Another unit that defines the callee which this site's unit lacks.
    pub(crate) fn defined_in(&self, site: &Site) -> Option<UnitId> {
        defined_in(&self.definitions, &self.run, site)
    }

    fn look_around(&mut self, source: &Source, target: &Target) -> Result<(), QueryError> {
        source.each(super::functions::needs(), &target.readings().concat(), |run| {
            self.notes.extend(silent::explain(run, &target.name, target.line));
            Ok::<_, QueryError>(())
        })?;
        self.notes.dedup();
        let (needs, file) = (Needs::of_sites(Rows::Verdicts, Detail::Identity), target.file());
        if let Some(line) = target.line {
            source.each(needs, slice::from_ref(&file.filter), |run| {
                let mut selection = file.on(run);
                let mut sites: Vec<_> = run
                    .sites
                    .iter()
                    .filter(|site| run[site.kind()].role == Role::Verdict && selection.takes_site(site))
                    .collect();
                sites.sort_by_key(|site| {
                    (site.key.at.line.abs_diff(line), site.key.at.line, site.key.at.column)
                });
                self.run.keep_sites(run, sites.into_iter().take(NEAREST));
                Ok::<_, QueryError>(())
            })?;
            self.run.sites.sort_by_key(|site| site.key.at.line.abs_diff(line));
            self.run.sites.truncate(NEAREST);
        }
        if self.run.sites.is_empty() && self.notes.is_empty() {
            self.suggestion = suggestion(source, target, needs)?;
        }
        Ok(())
    }
}

fn suggestion(source: &Source, target: &Target, needs: Needs) -> Result<String, QueryError> {
    let typed = if target.line.is_some() { symbol::base_name(target.name.text()) } else { &target.text };
    let mut best = Vec::new();
    source.each(needs, &[Filter::default()], |run| {
        let of = |site: &Site| if target.line.is_some() { [site.key.at.file; 2] } else { site.names };
        let known: rustc_hash::FxHashSet<_> = run.sites.iter().flat_map(of).collect();
        let texts = known.into_iter().map(|sym| {
            if target.line.is_some() { symbol::base_name(&run.strings[sym]) } else { &run.strings[sym] }
        });
        best.extend(names::closest(typed, texts).map(str::to_owned));
        Ok::<_, QueryError>(())
    })?;
    Ok(names::suggestion(typed, best))
}

/// The unit of `definitions`, which is by symbol, that has the callee which a site's own unit lacks.
pub(crate) fn defined_in(definitions: &FxHashMap<String, UnitId>, run: &Run, site: &Site) -> Option<UnitId> {
    let unit = definitions.get(&run.strings[site.key.callee]).copied();
    unit.filter(|&unit| lacks_body(run, site) && unit != site.unit)
}

fn lacks_body(run: &Run, site: &Site) -> bool {
    run[site.kind()].category == Category::NoDefinition && site.key.is_call() && !site.is_accepted
}

/// A function is defined wherever something was decided inside it.
fn definitions(source: &Source, found: &Run) -> Result<FxHashMap<String, UnitId>, QueryError> {
    let lacking: FxHashMap<_, _> = (found.sites.iter().filter(|site| lacks_body(found, site)))
        .map(|site| (&found.strings[site.key.callee], symbol::last_word(&found.strings[site.names[1]])))
        .collect();
    let words = lacking.values().filter_map(|word| word.parse::<Pattern>().ok());
    let filter =
        Filter { functions: words.filter(|word| word.last_word().is_some()).collect(), ..Filter::default() };
    let mut definitions = FxHashMap::default();
    if !filter.functions.is_empty() {
        source.each(Needs::new(Rows::All, false), &[filter], |run| {
            for row in run
                .rows
                .keys()
                .filter(|row| !run[row.unit].link_time && lacking.contains_key(&run.strings[row.function]))
            {
                definitions.entry(run.strings[row.function].to_owned()).or_insert(row.unit);
            }
            Ok::<_, QueryError>(())
        })?;
    }
    Ok(definitions)
}
