//! The sites that the user points at, with what a person needs to act on them.

use std::slice;

use rustc_hash::FxHashMap;

use super::target::Target;
use super::{Handle, QueryError, Resolver, Site, SiteInfo, spelling};
use crate::Category;
use crate::data::{self, Filter, Role, Roles, UnitId};
use crate::names::{Pattern, symbol};
use crate::sites::silent;
use crate::store::{Question, Source};

/// So many sites are offered when none matches.
const NEAREST: usize = 5;

#[derive(Default)]
pub(crate) struct Answer {
    /// The first of the sites that match, each with another unit that defines the callee which its own unit lacks.
    pub(crate) sites: Vec<(Site, Option<String>)>,
    /// How many match.
    pub(crate) total: usize,
    /// If none matches: the nearest sites, what the machine code holds there, and a suggestion for the name.
    pub(crate) nearest: Vec<SiteInfo>,
    pub(crate) notes: Vec<String>,
    pub(crate) suggestion: String,
}

/// By symbol: the name of a unit that defines the function.
pub(crate) type Definitions = FxHashMap<String, (UnitId, String)>;

/// Looks among verdicts, and among analyses too if `everything` is set or no verdict matches.
pub(crate) fn ask(
    run: &Handle,
    target: &Target,
    everything: bool,
    limit: usize,
) -> Result<Answer, QueryError> {
    let source = run.source(&[Question::Histories(Roles::All)])?;
    if !source.has_decisions() && !source.has_functions() {
        return Err(QueryError::Unanswerable("this run has only counters, and no decisions".to_owned()));
    }
    let mut sites = target.find(
        source,
        if everything { &[Role::Verdict, Role::Frame, Role::Analysis] } else { &[Role::Verdict] },
    )?;
    if sites.is_empty() && !everything {
        sites = target.find(source, &[Role::Analysis])?;
    }
    let mut answer = Answer { total: sites.len(), ..Answer::default() };
    sites.truncate(limit);
    let definitions = definitions(source, &sites)?;
    answer.sites = sites
        .into_iter()
        .map(|site| (defined_in(&definitions, &site.info).map(str::to_owned), site))
        .map(|(unit, site)| (site, unit))
        .collect();
    if answer.total == 0 && target.id.is_none() {
        answer.look_around(source, target)?;
    }
    Ok(answer)
}

impl Answer {
    fn look_around(&mut self, source: &Source, target: &Target) -> Result<(), QueryError> {
        source.each(&[Question::Functions], &target.readings().concat(), |batch| {
            self.notes.extend(silent::explain(batch, &target.name, target.line));
            Ok::<_, QueryError>(())
        })?;
        self.notes.dedup();
        if let (Some(line), file) = (target.line, target.file()) {
            source.each(&[Question::Sites(Roles::Verdicts)], slice::from_ref(&file.filter), |batch| {
                let (mut selection, mut resolver) = (file.on(batch), Resolver::new(batch));
                let is_taken = |site: &&data::Site| {
                    batch[site.kind()].role == Role::Verdict && selection.takes_site(site)
                };
                let mut sites: Vec<_> = batch.sites.iter().filter(is_taken).collect();
                sites.sort_by_key(|site| {
                    (site.key.at.line.abs_diff(line), site.key.at.line, site.key.at.column)
                });
                self.nearest.extend(sites.into_iter().take(NEAREST).map(|site| resolver.info(site)));
                Ok::<_, QueryError>(())
            })?;
            self.nearest.sort_by_key(|site| site.at.line.abs_diff(line));
            self.nearest.truncate(NEAREST);
        }
        if self.nearest.is_empty() && self.notes.is_empty() {
            self.suggestion = suggestion(source, target)?;
        }
        Ok(())
    }
}

fn suggestion(source: &Source, target: &Target) -> Result<String, QueryError> {
    let typed = if target.line.is_some() { symbol::base_name(target.name.text()) } else { &target.text };
    let mut best = Vec::new();
    source.each(&[Question::Sites(Roles::Verdicts)], &[Filter::default()], |run| {
        let of = |site: &data::Site| if target.line.is_some() { [site.key.at.file; 2] } else { site.names };
        let known: rustc_hash::FxHashSet<_> = run.sites.iter().flat_map(of).collect();
        let texts = known.into_iter().map(|sym| {
            if target.line.is_some() { symbol::base_name(&run.strings[sym]) } else { &run.strings[sym] }
        });
        best.extend(spelling::closest(typed, texts).map(str::to_owned));
        Ok::<_, QueryError>(())
    })?;
    Ok(spelling::suggestion(typed, best))
}

/// Another unit that has the callee which a site's own unit lacks.
pub(crate) fn defined_in<'d>(definitions: &'d Definitions, site: &SiteInfo) -> Option<&'d str> {
    definitions
        .get(&*site.callee)
        .filter(|(unit, _)| lacks_body(site) && *unit != site.unit.id)
        .map(|(_, name)| &**name)
}

fn lacks_body(site: &SiteInfo) -> bool {
    site.kind().category == Category::NoDefinition && site.is_call() && !site.is_accepted
}

/// A function is defined wherever something was decided inside it.
fn definitions(source: &Source, found: &[Site]) -> Result<Definitions, QueryError> {
    let lacking = found.iter().map(|site| &site.info).filter(|site| lacks_body(site));
    let lacking: FxHashMap<_, _> =
        lacking.map(|site| (&*site.callee, symbol::last_word(&site.names[1]))).collect();
    let words = lacking.values().filter_map(|word| word.parse::<Pattern>().ok());
    let filter =
        Filter { functions: words.filter(|word| word.last_word().is_some()).collect(), ..Filter::default() };
    let mut definitions = FxHashMap::default();
    if !filter.functions.is_empty() {
        source.each(&[Question::Counts(Roles::All)], &[filter], |run| {
            for row in run
                .rows
                .keys()
                .filter(|row| !run[row.unit].link_time && lacking.contains_key(&run.strings[row.function]))
            {
                definitions
                    .entry(run.strings[row.function].to_owned())
                    .or_insert_with(|| (row.unit, run[row.unit].name.clone()));
            }
            Ok::<_, QueryError>(())
        })?;
    }
    Ok(definitions)
}
