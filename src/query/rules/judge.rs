//! Holding a run against all its rules in one reading. A rule judges what `optstat stats` would show with the same
//! filters, and system headers too.

use std::ops::Range;

use super::file::Rule;
use crate::data::{Detail, Needs, Rows, Run, Site, Spellings};
use crate::names::symbol;
use crate::query::measure::{self, Basis, Named};
use crate::query::view::View;
use crate::query::{QueryError, functions, sites};
use crate::store::Source;

pub(crate) struct Judged {
    /// Holds the evidence of all findings as its sites.
    pub(crate) run: Run,
    pub(crate) findings: Vec<Finding>,
}

pub(crate) struct Finding {
    pub(crate) rule: String,
    pub(crate) holds: bool,
    pub(crate) summary: String,
    /// The first sites that break the rule, and how many do.
    pub(crate) evidence: Range<usize>,
    pub(crate) breaches: usize,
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
    evidence: Vec<Site>,
    /// The rule's measure, with the function that has it.
    values: Vec<(u128, String)>,
}

pub(crate) fn needs(rules: &[Rule], with_histories: bool) -> Needs {
    let has = |basis| rules.iter().any(|rule| rule.measure.is_some_and(|measure| measure.basis == basis));
    let has_line = rules.iter().any(|rule| rule.filter.line.is_some());
    let detail = if with_histories || has_line { Detail::History } else { Detail::Identity };
    Needs {
        rows: Rows::All,
        text: has(Basis::Kernel),
        functions: has(Basis::Code),
        ..Needs::of_sites(Rows::All, detail)
    }
}

pub(crate) fn judge(source: &Source, rules: &[Rule], limit: usize) -> Result<Judged, QueryError> {
    let mut trials: Vec<_> = rules.iter().map(|rule| Trial::new(rule, &source.summary)).collect();
    let scopes: Vec<_> = rules.iter().map(|rule| rule.scopes[0].1.clone()).collect();
    let each_need = trials.iter().map(|trial| trial.view.narrowed(source.needs(), &source.summary));
    let needs = each_need.max_by_key(|needs| needs.sites).unwrap_or_default();
    let mut run = source.summary.summary();
    source.each_with_matches(needs, &scopes, |batch, may_match| {
        let spellings = Spellings::default();
        for (trial, _) in trials.iter_mut().zip(may_match).filter(|(_, may_match)| **may_match) {
            trial.add_batch(batch, &spellings, &mut run, limit);
        }
        Ok::<_, QueryError>(())
    })?;
    let findings = trials.into_iter().map(|trial| trial.finish(source, &mut run, limit)).collect();
    Ok(Judged { run, findings })
}

impl<'r> Trial<'r> {
    fn new(rule: &'r Rule, run: &Run) -> Self {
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
        }
    }

    /// The evidence is copied into the strings of `kept`.
    fn add_batch(&mut self, run: &Run, spellings: &Spellings, kept: &mut Run, limit: usize) {
        let rule = self.rule;
        let is_of_code = rule.measure.is_some_and(|measure| measure.basis == Basis::Code);
        for ((_, scope), has_matched) in
            rule.scopes.iter().zip(&mut self.has_matched).filter(|(_, done)| !**done)
        {
            let mut matcher = scope.sharing(run, spellings);
            *has_matched = match is_of_code {
                true => run.functions.iter().any(|function| scope.takes_function(run, function)),
                false => {
                    run.rows.keys().any(|row| matcher.takes(run, row))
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
        if let Some(measure) = rule.measure {
            self.values.extend(values(rule, measure, run, &sites));
            let is_beyond =
                |(name, value): &(&str, u64)| *name == measure.name && rule.fault((*value).into()).is_some();
            sites.retain(|site| measure::of_site(run, site).iter().any(is_beyond));
        } else if rule.filter.needs_rows() && (rule.at_most.is_some() || rule.at_least.is_some()) {
            let shown = run.rows.iter().filter(|(row, count)| selection.shows(row, **count));
            self.emissions += shown.map(|(_, &count)| u128::from(count)).sum::<u128>();
        }
        // Nobody pays for a call that was optimised away.
        sites.retain(|site| rule.expect.is_none_or(|expected| site.outcome() != expected && !site.is_gone()));
        self.breaches += sites.len();
        sites.sort_by_cached_key(|site| sites::rank(run, site));
        kept.keep_sites(run, sites.into_iter().take(limit.saturating_sub(self.evidence.len())));
        self.evidence.append(&mut kept.sites);
    }

    fn finish(mut self, source: &Source, run: &mut Run, limit: usize) -> Finding {
        let (holds, summary, has_evidence) = self.conclusion(source);
        let first = run.sites.len();
        self.evidence.truncate(if has_evidence { limit } else { 0 });
        run.sites.append(&mut self.evidence);
        let breaches = if has_evidence { self.breaches } else { 0 };
        Finding { rule: self.rule.name.clone(), holds, summary, evidence: first..run.sites.len(), breaches }
    }

    /// Whether it holds, what was found, and whether the sites that were kept show it.
    fn conclusion(&self, source: &Source) -> (bool, String, bool) {
        let (rule, failed) = (self.rule, |summary: &str| (false, summary.to_owned(), false));
        let is_of_code = rule.measure.is_some_and(|measure| measure.basis == Basis::Code);
        let unmatched = rule.scopes.iter().zip(&self.has_matched).find(|(_, has_matched)| !**has_matched);
        if is_of_code && !source.has_functions() {
            return failed(functions::NO_CODE);
        } else if !is_of_code
            && !source.has_decisions()
            && (rule.filter.needs_rows() || rule.expect.is_some())
        {
            return failed("it is about sites, and this run has only counters");
        } else if let Some(((what, _), _)) = unmatched {
            return failed(&format!("{what} matches nothing in this run"));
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

/// Of whatever the rule takes in this batch.
fn values(rule: &Rule, measure: Named, run: &Run, sites: &[&Site]) -> Vec<(u128, String)> {
    let mut matcher = rule.filter.on(run);
    let all: Vec<(&str, Vec<_>)> = match measure.basis {
        Basis::Code => (run.functions.iter().filter(|function| rule.filter.takes_function(run, function)))
            .map(|it| {
                (
                    &*it.symbol,
                    measure::of_function(it)
                        .into_iter()
                        .filter_map(|(name, value)| Some((name, value?)))
                        .collect(),
                )
            })
            .collect(),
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
