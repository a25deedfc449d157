//! Holding a run against all its rules in one reading. A rule judges what `optstat stats` would show with the same
//! filters, and system headers too.

use std::path::Path;

use rustc_hash::FxHashSet;

use super::file::{Rule, parse};
use crate::compilers::reading::read_argument;
use crate::data::Function;
use crate::data::function::Text;
use crate::data::measure::Basis;
use crate::data::{Batch, FileError, Roles, Site, Spellings, Warnings};
use crate::model::measure::{self, Named};
use crate::model::view::View;
use crate::model::{Handle, Histories, QueryError, Resolver, SiteInfo, functions, sites, spelling};
use crate::names::symbol;
use crate::store::{Question, Source};

pub(crate) struct Judged {
    pub(crate) findings: Vec<Finding>,
    pub(crate) warnings: Warnings,
}

/// How a run stood up to one rule.
pub struct Finding {
    pub(crate) rule: String,
    pub(crate) holds: bool,
    pub(crate) summary: String,
    /// The first sites that break the rule, and how many do.
    pub(crate) evidence: Vec<SiteInfo>,
    pub(crate) breaches: usize,
}

impl Finding {
    /// The rule's name.
    pub fn rule(&self) -> &str {
        &self.rule
    }

    /// Whether the run keeps to the rule.
    pub fn holds(&self) -> bool {
        self.holds
    }

    /// What was found, in words.
    pub fn found(&self) -> &str {
        &self.summary
    }
}

impl Judged {
    /// No rule can vouch for an incomplete run.
    pub(crate) fn holds(&self) -> bool {
        !self.warnings.incomplete && self.findings.iter().all(Finding::holds)
    }

    /// The histories of the evidence, of a run that [`judge`] opened with them.
    pub(crate) fn histories(&self, run: &Handle) -> Result<Histories, QueryError> {
        Ok(Histories::read(run.source(&[])?, self.findings.iter().flat_map(|finding| &finding.evidence))?)
    }
}

/// What was seen so far for one rule.
struct Trial<'r> {
    rule: &'r Rule,
    view: View,
    /// By scope.
    has_matched: Vec<bool>,
    emissions: u128,
    sites: usize,
    breaches: usize,
    evidence: Vec<SiteInfo>,
    /// The rule's measure, with the function that has it.
    values: Vec<(u128, String)>,
    /// A function for which the measure is unknown.
    unknown: Option<String>,
    merged: FxHashSet<Text>,
}

/// `path` is that of the rules.
pub(crate) fn judge(
    run: &Handle,
    path: &Path,
    with_histories: bool,
    limit: usize,
) -> Result<Judged, QueryError> {
    let rules = parse(path, &read_argument(path)?)?;
    let has = |is: fn(Basis) -> bool| {
        rules.iter().any(|rule| rule.measure.is_some_and(|measure| is(measure.basis)))
    };
    let has_line = rules.iter().any(|rule| rule.filter.line.is_some());
    let questions = |roles, with_histories| {
        let rows =
            if has(|basis| matches!(basis, Basis::Kernel)) { Question::Decisions } else { Question::Counts };
        let sites = if with_histories || has_line { Question::Histories } else { Question::Sites };
        Vec::from_iter(
            [rows(Roles::All), sites(roles)]
                .into_iter()
                .chain(has(Basis::is_code).then_some(Question::Functions)),
        )
    };
    let source = run.source(&questions(Roles::All, with_histories))?;
    for rule in &rules {
        let misspelt = |cause| FileError::new(path, format!("{}: {cause}", rule.name));
        spelling::check(&rule.filter, &[&source.catalog]).map_err(misspelt)?;
    }
    let empty = source.catalog.batch();
    let mut trials: Vec<_> = rules.iter().map(|rule| Trial::new(rule, &empty)).collect();
    let scopes: Vec<_> = rules.iter().map(|rule| rule.scopes[0].1.clone()).collect();
    let roles = trials.iter().map(|trial| trial.view.narrowed(Roles::All, &empty)).max().unwrap_or_default();
    source.each_with_matches(&questions(roles, false), &scopes, |batch, may_match| {
        let (spellings, mut resolver) = (Spellings::default(), Resolver::new(batch));
        for (trial, _) in trials.iter_mut().zip(may_match).filter(|(_, may_match)| **may_match) {
            trial.add_batch(batch, &spellings, &mut resolver, limit);
        }
        Ok::<_, QueryError>(())
    })?;
    let findings = trials.into_iter().map(|trial| trial.finish(source)).collect();
    Ok(Judged { findings, warnings: source.catalog.warnings.clone() })
}

impl<'r> Trial<'r> {
    fn new(rule: &'r Rule, run: &Batch) -> Self {
        let view = View { filter: rule.filter.clone(), everything: false, with_system: true };
        let has_counters = |scope: &crate::data::Filter| {
            !scope.needs_rows() && run.kinds().any(|(id, _)| scope.takes_kind(run, id))
        };
        let has_matched =
            rule.scopes.iter().map(|(_, scope)| rule.measure.is_none() && has_counters(scope)).collect();
        let selection = view.on(run);
        let counted =
            run.kinds().filter(|&(id, kind)| selection.shows_kind(kind) && rule.filter.takes_kind(run, id));
        let counted = counted.filter(|_| !rule.filter.needs_rows()).map(|(id, _)| run.counted(id).to_u128());
        let emissions = counted.fold(0, u128::saturating_add);
        drop(selection);
        Self {
            rule,
            view,
            has_matched,
            emissions,
            sites: 0,
            breaches: 0,
            evidence: Vec::new(),
            values: Vec::new(),
            unknown: None,
            merged: FxHashSet::default(),
        }
    }

    fn add_batch(&mut self, run: &Batch, spellings: &Spellings, resolver: &mut Resolver, limit: usize) {
        let rule = self.rule;
        let is_of_code = rule.measure.is_some_and(|measure| measure.basis.is_code());
        for ((_, scope), has_matched) in
            rule.scopes.iter().zip(&mut self.has_matched).filter(|(_, done)| !**done)
        {
            let mut matcher = scope.sharing(run, spellings);
            *has_matched = match is_of_code {
                true => run.functions.iter().any(|function| scope.takes_function(run, function)),
                false => {
                    run.rows
                        .keys()
                        .copied()
                        .chain(run.tallied_rows().map(|it| it.0))
                        .any(|row| matcher.takes(run, &row))
                        || run.sites.iter().any(|site| matcher.takes_site(run, site))
                }
            };
        }
        if !self.has_matched[0] {
            return;
        }
        let mut selection = self.view.with(run, rule.filter.sharing(run, spellings));
        let mut sites: Vec<_> =
            run.sites.iter().filter(|site| !is_of_code && selection.takes_site(site)).collect();
        self.sites += sites.len();
        if let Some(measure) = rule.measure.filter(|_| is_of_code) {
            let is_taken = |it: &&Function| it.basis == measure.basis && rule.filter.takes_function(run, it);
            for function in
                run.functions.iter().filter(is_taken).filter(|it| functions::counts(it, &mut self.merged))
            {
                match function.measure(measure.name) {
                    Some(value) => self.values.push((value.into(), symbol::short(&function.symbol))),
                    None if symbol::is_cold_part(&function.symbol) => {}
                    None => {
                        self.unknown = self.unknown.take().or_else(|| Some(symbol::short(&function.symbol)))
                    }
                }
            }
        } else if let Some(measure) = rule.measure {
            self.values.extend(values(rule, measure, run, &sites));
            let is_beyond =
                |(name, value): &(&str, u64)| *name == measure.name && rule.fault((*value).into()).is_some();
            sites.retain(|site| measure::of_site(run, site).iter().any(is_beyond));
        } else if rule.filter.needs_rows() && (rule.at_most.is_some() || rule.at_least.is_some()) {
            let rows = run.rows.iter().map(|(row, count)| (*row, *count)).chain(run.tallied_rows());
            let shown = rows.filter(|(row, count)| selection.shows(row, *count));
            self.emissions += shown.map(|(_, count)| u128::from(count)).sum::<u128>();
        }
        // Nobody pays for a call that was optimised away.
        sites.retain(|site| rule.expect.is_none_or(|expected| site.outcome() != expected && !site.is_gone()));
        self.breaches += sites.len();
        let first = sites::first(run, sites, limit.saturating_sub(self.evidence.len()))
            .map(|site| resolver.info(site));
        self.evidence.extend(sites::ranked(first.collect(), |site| site));
    }

    fn finish(self, source: &Source) -> Finding {
        let (holds, summary, has_evidence) = self.conclusion(source);
        let (evidence, breaches) =
            if has_evidence { (self.evidence, self.breaches) } else { Default::default() };
        Finding { rule: self.rule.name.clone(), holds, summary, evidence, breaches }
    }

    /// Whether it holds, what was found, and whether the sites that were kept show it.
    fn conclusion(&self, source: &Source) -> (bool, String, bool) {
        let (rule, failed) = (self.rule, |summary: &str| (false, summary.to_owned(), false));
        let is_of_code = rule.measure.is_some_and(|measure| measure.basis.is_code());
        let unmatched = rule.scopes.iter().zip(&self.has_matched).find(|(_, has_matched)| !**has_matched);
        if is_of_code && !source.has_measures() {
            return failed(functions::NO_CODE);
        } else if !is_of_code
            && !source.has_decisions()
            && (rule.filter.needs_rows() || rule.expect.is_some())
        {
            return failed("it is about sites, and this run has only counters");
        } else if let Some(((what, _), _)) = unmatched {
            return failed(&format!("{what} matches nothing in this run"));
        } else if let Some((measure, function)) = rule.measure.zip(self.unknown.as_ref()) {
            return failed(&format!("{} is unknown for {function}", measure.name));
        } else if let Some(measure) = rule.measure {
            return self.measured(measure);
        }
        match (rule.fault(self.emissions), rule.expect) {
            (_, Some(_)) if self.sites == 0 => failed("it matches nothing in this run"),
            (Some(fault), _) => {
                let is_over = rule.at_most.is_some_and(|most| self.emissions > most);
                (false, format!("counted {}, and {fault}", self.emissions), is_over)
            }
            (None, Some(expected)) => (
                self.breaches == 0,
                format!("{} of {} {expected}", self.sites - self.breaches, self.sites),
                true,
            ),
            (None, None) => (true, format!("counted {}", self.emissions), false),
        }
    }

    fn measured(&self, Named { name, is_total, .. }: Named) -> (bool, String, bool) {
        let total = [(self.values.iter().map(|(value, _)| value).sum(), "all functions".to_owned())];
        let values = if is_total { &total[..] } else { &self.values };
        let (Some(least), Some(most)) = (values.iter().min(), values.iter().max()) else {
            return (false, format!("nothing that it matches has the measure {name}"), false);
        };
        let beyond =
            [most, least].into_iter().find_map(|(value, of)| Some((value, of, self.rule.fault(*value)?)));
        match beyond {
            Some((value, of, fault)) => (false, format!("{name} of {of}: {value}, and {fault}"), true),
            None if least.0 == most.0 => (true, format!("{name}: {}", most.0), false),
            None => (true, format!("{name}: {} to {}", least.0, most.0), false),
        }
    }
}

/// Of the loops or kernels that the rule takes in this batch.
fn values(rule: &Rule, measure: Named, run: &Batch, sites: &[&Site]) -> Vec<(u128, String)> {
    let mut matcher = rule.filter.on(run);
    let all: Vec<(&str, Vec<_>)> = match measure.basis {
        Basis::Code | Basis::Data | Basis::Own | Basis::Program => Vec::new(),
        Basis::Loop => {
            sites.iter().map(|site| (&run.strings[site.key.function], measure::of_site(run, site))).collect()
        }
        Basis::Kernel => (run.rows.keys().filter(|row| matcher.takes(run, row)))
            .map(|row| (&run.strings[row.function], measure::of_note(run, row)))
            .collect(),
    };
    let named = |(symbol, values): (&str, Vec<(&str, u64)>)| {
        values
            .iter()
            .find(|(name, _)| *name == measure.name)
            .map(|&(_, value)| (value.into(), symbol::short(symbol)))
    };
    all.into_iter().filter_map(named).collect()
}

impl Rule {
    /// The bound that `value` is beyond.
    fn fault(&self, value: u128) -> Option<String> {
        let over =
            self.at_most.filter(|&most| value > most).map(|most| format!("at most {most} are allowed"));
        over.or(self
            .at_least
            .filter(|&least| value < least)
            .map(|least| format!("at least {least} are required")))
    }
}
