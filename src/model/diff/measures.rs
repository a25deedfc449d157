//! The measures that differ: of functions in the machine code, of loops, and of GPU kernels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::changes::{Change, SiteDiff};
use crate::data::function::Text;
use crate::data::{Filter, Place, Roles, SiteId};
use crate::model::QueryError;
use crate::model::measure::{self, BOUNDS_CHECKS};
use crate::names::symbol;
use crate::sites::Both;
use crate::store::{Question, Source};

#[derive(Default)]
pub(crate) struct Measures {
    /// By name, the user's own code first, and then the largest change. Totals have no function.
    pub(crate) changes: Vec<Measured>,
    /// The size of all functions that the filter takes, if both runs have machine code.
    pub(crate) bytes: Option<Both<u64>>,
    /// Each function's share of time, where both runs have a profile. The largest change is first.
    pub(crate) time: Vec<(Text, Both<f32>)>,
}

#[derive(Clone)]
pub(crate) struct Measured {
    pub(crate) name: &'static str,
    /// A symbol.
    pub(crate) function: Option<Text>,
    pub(crate) at: Place<Text>,
    pub(crate) values: Both<Option<u64>>,
    /// The changes at sites that go with it, or the places of the new bounds checks.
    pub(crate) cause: Cause,
    /// Of a loop.
    pub(crate) site: Option<SiteId>,
    pub(crate) waiver: Option<String>,
}

#[derive(Clone, Default)]
pub(crate) struct Cause {
    /// By topic: how many more sites of the function are accepted.
    pub(crate) accepted: BTreeMap<String, i64>,
    pub(crate) places: Vec<Place<Text>>,
}

/// One function of the source, with all its clones and cold parts.
#[derive(Default)]
struct Sum {
    symbol: Text,
    at: Place<Text>,
    values: BTreeMap<&'static str, u64>,
    checks: Vec<Place<Text>>,
    share: Option<f32>,
}

/// By source name, then by signature and file.
type Sums = FxHashMap<String, BTreeMap<(String, String), Sum>>;

pub(super) fn compare(
    sources: Both<&Source>,
    filter: &Filter,
    sites: Option<&SiteDiff>,
) -> Result<Measures, QueryError> {
    let has_code = sources.iter().all(|source| source.has_functions());
    let (mut sums, mut measures) =
        ([sums(sources[0], filter, has_code)?, sums(sources[1], filter, has_code)?], Measures::default());
    if has_code {
        measures.add_totals(&sums);
    }
    let causes = sites.map(causes).unwrap_or_default();
    let has_profiles =
        sums.iter().all(|sums| sums.values().flat_map(BTreeMap::values).any(|sum| sum.share.is_some()));
    let names: std::collections::BTreeSet<_> = sums.iter().flat_map(|sums| sums.keys().cloned()).collect();
    for name in names {
        for pair in paired(sums.each_mut().map(|sums| sums.remove(&name).unwrap_or_default())) {
            let shares = pair.each_ref().map(|sum| sum.as_ref().and_then(|sum| sum.share).unwrap_or(0.0));
            if filter.min_share.is_none_or(|least| shares[0].max(shares[1]) >= least) {
                measures.add_function(&pair, causes.get(&*name), has_profiles.then_some(shares));
            }
        }
    }
    for (site, name, values) in sites.iter().flat_map(|sites| &sites.remeasured) {
        let measured = Measured::new(name, Some(site.function.clone()), site.at.clone(), values.map(Some));
        measures.add(Measured { site: Some(site.id), ..measured });
    }
    let size = |[old, new]: Both<Option<u64>>| old.unwrap_or(0).abs_diff(new.unwrap_or(0));
    measures.changes.sort_by_cached_key(|it| {
        (
            it.name,
            it.function.is_some(),
            crate::names::path::is_foreign(&it.at.file),
            Reverse(size(it.values)),
            it.at.clone(),
        )
    });
    measures.time.sort_by_key(|(_, [old, new])| Reverse((old - new).abs().to_bits()));
    Ok(measures)
}

fn sums(source: &Source, filter: &Filter, has_code: bool) -> Result<Sums, QueryError> {
    let (mut sums, mut merged) = (Sums::default(), rustc_hash::FxHashSet::default());
    if has_code {
        source.each(&[Question::Functions], std::slice::from_ref(filter), |run| {
            for function in run.functions.iter().filter(|function| filter.takes_function(run, function)) {
                if function.body.is_merged && !merged.insert(function.symbol.clone()) {
                    continue;
                }
                let sum = entry(&mut sums, &function.symbol, &function.at);
                for (name, value) in
                    measure::of_function(function).filter_map(|(name, value)| Some((name, value?)))
                {
                    let known = sum.values.entry(name).or_default();
                    *known = measure::get(name).map_or(value, |measure| (measure.combine)(*known, value));
                }
                sum.checks.extend(function.bounds_checks().map(|call| function.users_place(call)));
                sum.share = crate::model::group::add(sum.share, function.share.map(|share| share.part));
            }
            Ok::<_, QueryError>(())
        })?;
    }
    add_kernels(source, filter, &mut sums).map(|()| sums)
}

fn add_kernels(source: &Source, filter: &Filter, sums: &mut Sums) -> Result<(), QueryError> {
    let passes = measure::noting_passes(&source.catalog);
    if passes.is_empty() {
        return Ok(());
    }
    source.each(&[Question::Decisions(Roles::Verdicts)], &[Filter { passes, ..Filter::default() }], |run| {
        let mut matcher = filter.on(run);
        for row in run.rows.keys().filter(|row| matcher.takes(run, row)) {
            let (values, at) = (measure::of_note(run, row), run.strings.place(row.at).owned());
            if !values.is_empty() {
                entry(sums, &run.strings[row.function].into(), &at).values.extend(values);
            }
        }
        Ok(())
    })
}

fn entry<'s>(sums: &'s mut Sums, symbol: &Text, at: &Place<Text>) -> &'s mut Sum {
    let instances = sums.entry(symbol::bare(symbol)).or_default();
    let (signature, file) = (symbol::stable(symbol).into_owned(), symbol::base_name(&at.file));
    let is_clone = symbol::original(symbol) != &**symbol;
    // A cold part may start in any file.
    let known = instances.keys().find(|key| key.0 == signature && (is_clone || key.1 == file)).cloned();
    let sum = instances.entry(known.unwrap_or((signature, file.to_owned()))).or_default();
    if sum.symbol.is_empty() || !is_clone {
        (sum.symbol, sum.at) = (symbol.clone(), at.clone());
    }
    sum
}

/// The functions of one source name. One that is alone on each side has changed its signature or its file.
fn paired([old, mut new]: Both<BTreeMap<(String, String), Sum>>) -> Vec<Both<Option<Sum>>> {
    let mut pairs: Vec<_> = old.into_iter().map(|(key, sum)| [Some(sum), new.remove(&key)]).collect();
    let mut alone = pairs.iter_mut().filter(|pair| pair[1].is_none());
    if let (Some(pair), None, 1) = (alone.next(), alone.next(), new.len()) {
        pair[1] = new.pop_first().map(|(_, sum)| sum);
    }
    pairs.extend(new.into_values().map(|sum| [None, Some(sum)]));
    pairs
}

/// By the source name of the function.
fn causes(sites: &SiteDiff) -> FxHashMap<&str, Cause> {
    let mut causes = FxHashMap::<_, Cause>::default();
    for changed in sites.changes.iter().filter(|changed| changed.change != Change::Reason) {
        let site = changed.latest();
        let [old, new] = changed
            .sites
            .each_ref()
            .map(|site| i64::from(site.as_ref().is_some_and(|site| site.is_accepted)));
        let cause = causes.entry(&*site.names[0]).or_default();
        *cause.accepted.entry(site.kind().topic().to_owned()).or_default() += new - old;
    }
    causes.values_mut().for_each(|cause| cause.accepted.retain(|_, more| *more != 0));
    causes
}

impl Measures {
    fn add_totals(&mut self, sums: &Both<Sums>) {
        for name in measure::of_code().map(|measure| measure.name) {
            let total = |sums: &Sums| {
                sums.values()
                    .flat_map(BTreeMap::values)
                    .filter_map(|sum| sum.values.get(name))
                    .fold(0_u64, |all, n| all.saturating_add(*n))
            };
            let totals = sums.each_ref().map(total);
            self.bytes = self.bytes.or(Some(totals));
            self.add(Measured::new(name, None, Place::default(), totals.map(Some)));
        }
    }

    fn add_function(&mut self, pair: &Both<Option<Sum>>, cause: Option<&Cause>, shares: Option<Both<f32>>) {
        let Some(latest) = pair.iter().flatten().next_back() else { return };
        self.time
            .extend(shares.filter(|[old, new]| old != new).map(|shares| (latest.symbol.clone(), shares)));
        for &name in latest.values.keys() {
            let values = pair.each_ref().map(|sum| sum.as_ref()?.values.get(name).copied());
            let is_unknown = pair.iter().all(Option::is_some) && values.contains(&None);
            if is_unknown || values.iter().all(|value| value.unwrap_or(0) == 0) {
                continue;
            }
            let cause = match name {
                BOUNDS_CHECKS => Cause { places: new_checks(pair), ..Cause::default() },
                _ => cause.cloned().unwrap_or_default(),
            };
            self.add(Measured {
                cause,
                ..Measured::new(name, Some(latest.symbol.clone()), latest.at.clone(), values)
            });
        }
    }

    fn add(&mut self, measured: Measured) {
        self.changes.extend((measured.values[0] != measured.values[1]).then_some(measured));
    }
}

/// Lines may have moved, so a check is new if its column has more checks than it had.
fn new_checks([old, new]: &Both<Option<Sum>>) -> Vec<Place<Text>> {
    let [old, new] = [old, new].map(|sum| sum.as_ref().map_or(&[][..], |sum| &sum.checks));
    let at_column = |checks: &[Place<Text>], column| checks.iter().filter(|at| at.column == column).count();
    let mut places: Vec<_> =
        new.iter().filter(|at| at_column(new, at.column) > at_column(old, at.column)).cloned().collect();
    places.sort();
    places.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    places
}

impl Measured {
    fn new(name: &'static str, function: Option<Text>, at: Place<Text>, values: Both<Option<u64>>) -> Self {
        Self { name, function, at, values, cause: Cause::default(), site: None, waiver: None }
    }

    pub(crate) fn is_worse(&self) -> bool {
        (self.values[1] > self.values[0]) != measure::get(self.name).is_some_and(|it| it.is_more_better)
    }
}
