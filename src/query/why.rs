//! The sites at a line or around a function, each with what a person needs to act on it.

use std::str::FromStr;

use rustc_hash::FxHashMap;

use super::site::{self, Site};
use super::{catalog, names};
use crate::Category;
use crate::run::{Filter, Pattern, Role, Run, Sym, UnitId, symbol};

/// So many sites are offered when none matches.
const NEAREST: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct Target {
    pub(crate) text: String,
    /// A file if there is a `line`. Otherwise a function, or failing that, a file.
    name: Pattern,
    line: Option<u32>,
    column: Option<u32>,
}

pub(crate) enum Answer<'r> {
    Stories(Vec<Story<'r>>),
    /// No site matches. These are close, and this is a suggestion for the name.
    Nearest(Vec<Site<'r>>, String),
}

pub(crate) struct Story<'r> {
    pub(crate) site: Site<'r>,
    pub(crate) cures: Vec<String>,
    /// Another unit that defines the callee which this unit lacks.
    pub(crate) defined_in: Option<UnitId>,
}

/// Looks among verdicts, and among analyses too if `everything` is set or no verdict matches.
pub(crate) fn ask<'r>(run: &'r Run, target: &Target, everything: bool) -> Answer<'r> {
    let verdicts = site::fold(run, |class| everything || class.role == Role::Verdict);
    let mut sites = target.pick(run, &verdicts);
    if sites.is_empty() {
        sites = target.pick(run, &site::fold(run, |class| class.role == Role::Analysis));
    }
    if sites.is_empty() {
        return target.nearest(run, verdicts);
    }
    sites.sort_by_key(|site| {
        let place = site.verdict.site;
        // A column also finds the regions that the call there spoils.
        let is_around = target.column.is_some_and(|column| column != place.column);
        (is_around, std::cmp::Reverse(site.hotness()), &run.strings[place.file], place.line, place.column)
    });
    sites.dedup_by(|a, b| a.history == b.history);
    let catalog = catalog::all();
    // A function is defined wherever something was decided inside it.
    let definitions: FxHashMap<Sym, UnitId> = run
        .rows
        .keys()
        .rev()
        .filter(|row| !run[row.unit].link_time)
        .map(|row| (row.function, row.unit))
        .collect();
    let story = |site: Site<'r>| {
        let lacks_body =
            run[site.verdict.class].category == Category::NoDefinition && site.verdict.callee != Sym::NONE;
        let reasons = if site.is_accepted(run) { Default::default() } else { site.reasons(run) };
        Story {
            cures: reasons.iter().filter_map(|row| catalog::cure(&catalog, run, &run[row.class])).collect(),
            defined_in: definitions
                .get(&site.verdict.callee)
                .copied()
                .filter(|&unit| lacks_body && unit != site.unit()),
            site,
        }
    };
    Answer::Stories(sites.into_iter().map(story).collect())
}

impl Target {
    fn pick<'r>(&self, run: &Run, sites: &[Site<'r>]) -> Vec<Site<'r>> {
        let name = || vec![self.name.clone()];
        let in_file = Filter { files: name(), line: self.line, ..Filter::default() };
        let in_function = Filter { functions: name(), ..Filter::default() };
        let of_callee = Filter { callees: name(), ..Filter::default() };
        let matching = |filters: &[Filter]| -> Vec<Site<'r>> {
            let mut matchers: Vec<_> = filters.iter().map(|filter| filter.on(run)).collect();
            let is_wanted = |site: &&Site| {
                site.history.iter().any(|row| {
                    self.column.is_none_or(|column| [row.at.column, row.site.column].contains(&column))
                        && matchers.iter_mut().any(|matcher| matcher.takes(run, row))
                })
            };
            sites.iter().filter(is_wanted).cloned().collect()
        };
        let around_function =
            if self.line.is_none() { matching(&[in_function, of_callee]) } else { Vec::new() };
        if around_function.is_empty() { matching(&[in_file]) } else { around_function }
    }

    fn nearest<'r>(&self, run: &'r Run, mut sites: Vec<Site<'r>>) -> Answer<'r> {
        let mut known: Vec<Sym> = match self.line {
            Some(_) => sites.iter().map(|site| site.verdict.site.file).collect(),
            None => sites.iter().flat_map(|site| [site.verdict.function, site.verdict.callee]).collect(),
        };
        known.sort_unstable();
        known.dedup();
        let known = known.into_iter().filter_map(|sym| run.strings.get(sym));
        let Some(line) = self.line else {
            return Answer::Nearest(Vec::new(), names::suggestion(&self.text, known.map(symbol::bare)));
        };
        let in_file = Filter { files: vec![self.name.clone()], ..Filter::default() };
        let mut in_file = in_file.on(run);
        sites.retain(|site| in_file.takes(run, site.verdict));
        sites.sort_by_key(|site| site.verdict.site.line.abs_diff(line));
        sites.truncate(NEAREST);
        let file = symbol::base_name(&self.text).split(':').next().unwrap_or_default();
        let suggestion = if sites.is_empty() {
            names::suggestion(file, known.map(symbol::base_name))
        } else {
            String::new()
        };
        Answer::Nearest(sites, suggestion)
    }
}

/// `FILE:LINE`, `FILE:LINE:COLUMN` or a name. A trailing colon, as pasted from a diagnostic, is dropped.
impl FromStr for Target {
    type Err = regex::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        fn numbered(text: &str) -> Option<(&str, u32)> {
            text.rsplit_once(':').and_then(|(before, number)| Some((before, number.parse().ok()?)))
        }
        let text = text.trim().trim_end_matches(':');
        let (name, line, column) = match numbered(text) {
            Some((rest, last)) => {
                numbered(rest).map_or((rest, Some(last), None), |(file, line)| (file, Some(line), Some(last)))
            }
            None => (text, None, None),
        };
        Ok(Self { text: text.to_owned(), name: name.parse()?, line, column })
    }
}
