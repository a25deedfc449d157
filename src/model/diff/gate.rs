//! The conditions of `diff --fail-on`. They judge the same whatever the output shows or hides.

use std::fmt;
use std::str::FromStr;

use super::caveats::SIDES;
use super::changes::{Change, ChangedSite};
use super::compare::Diff;
use super::counters::{self, Delta};
use super::measures::Measured;
use crate::Count;
use crate::data::Filter;
use crate::data::measure::Basis;
use crate::data::measure::Measure;
use crate::data::time::Amount;
use crate::model::group::Key;
use crate::model::measure::{self, Named};
use crate::model::view::View;
use crate::model::{QueryError, distributions, functions, spelling};
use crate::names::symbol;
use crate::sites::Both;
use crate::store::Source;

const ANY: &str = "any";

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Sites(Change),
    Ambiguous,
    /// A counter, a distribution's sum or a measure rose, or dropped, by more than `limit`.
    Counter {
        kind: String,
        is_drop: bool,
        limit: Limit,
    },
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    Count(u128),
    Percent(f64),
}

/// Why a gate failed.
pub(crate) enum Breach<'d> {
    /// It cannot vouch for these runs.
    Unsound(String),
    Sites(&'d Condition, Vec<&'d ChangedSite>),
    Measures(&'d Condition, Vec<&'d Measured>),
    /// With the counter's pass and kind.
    Counter(&'d Condition, String, Vec<Option<Count>>),
}

/// An error is a condition that cannot be judged on these runs.
pub(crate) fn judge<'d>(
    conditions: &'d [Condition],
    diff: &'d Diff,
    sources: Both<&Source>,
    filter: &Filter,
) -> Result<Vec<Breach<'d>>, QueryError> {
    let incomplete =
        SIDES.iter().zip(&diff.catalogs).filter(|(_, run)| run.warnings.incomplete && !conditions.is_empty());
    let mut breaches: Vec<_> =
        incomplete.map(|(side, _)| Breach::Unsound(format!("the {side} run is incomplete"))).collect();
    // An embedder may have a kind of the same name as a measure.
    let is_kind = |name: &str| {
        diff.catalogs.iter().flat_map(|run| run.kinds()).any(|(_, kind)| kind.name.eq_ignore_ascii_case(name))
    };
    for condition in conditions {
        match condition {
            Condition::Counter { kind, .. } => match measure::named(kind).filter(|_| !is_kind(kind)) {
                Some(measure) => breaches.extend(of_measure(condition, measure, diff)?),
                None => breaches.extend(of_counters(condition, kind, sources, filter)?),
            },
            _ => breaches.extend(of_sites(condition, diff, filter)?),
        }
    }
    Ok(breaches)
}

fn of_sites<'d>(
    condition: &'d Condition,
    diff: &'d Diff,
    filter: &Filter,
) -> Result<Option<Breach<'d>>, QueryError> {
    let sites = diff.sites.as_ref().ok_or_else(|| {
        lacking(condition, "decisions in both runs; with counters alone, use KIND+N or KIND-N")
    })?;
    let is_named = |site: &&ChangedSite| match condition {
        Condition::Sites(change) => site.change == *change,
        _ => site.is_ambiguous,
    };
    let named: Vec<_> = sites.changes.iter().filter(is_named).filter(|site| site.waiver.is_none()).collect();
    // A patch may well touch no site, and no site may be hot.
    if sites.compared == 0 && filter.touched.is_none() && filter.min_share.is_none() {
        return Ok(Some(Breach::Unsound(format!("{condition}: the filters match no site"))));
    }
    Ok((!named.is_empty()).then_some(Breach::Sites(condition, named)))
}

fn of_measure<'d>(
    condition: &'d Condition,
    measure: Named,
    diff: &'d Diff,
) -> Result<Vec<Breach<'d>>, QueryError> {
    match measure.basis {
        Basis::Program => return of_time(condition, measure, diff),
        Basis::Code | Basis::Data if diff.measures.bytes.is_none() => {
            return Err(lacking(condition, &format!("machine code in both runs: {}", functions::NO_CODE)));
        }
        Basis::Own
            if !diff.catalogs.iter().all(|run| {
                run.kinds().any(|(_, it)| Measure::of_kind(it).is_some_and(|it| it.name == measure.name))
            }) =>
        {
            return Err(lacking(condition, "that measure in both runs"));
        }
        Basis::Loop if diff.sites.is_none() => return Err(lacking(condition, "decisions in both runs")),
        Basis::Kernel if diff.catalogs.iter().any(|run| measure::noting_passes(run).is_empty()) => {
            return Err(lacking(condition, "remarks on a GPU's kernels in both runs"));
        }
        _ => {}
    }
    let is_beyond = |it: &&Measured| {
        // A function that is new has not grown by some per cent.
        let is_comparable = !it.values.contains(&None)
            || matches!(condition, Condition::Counter { limit: Limit::Count(_), .. });
        (it.name, it.function.is_none()) == (measure.name, measure.is_total)
            && is_comparable
            && it.waiver.is_none()
            && condition.is_beyond(&it.values.map(|value| value.map(Count::from)))
    };
    let beyond: Vec<_> = diff.measures.changes.iter().filter(is_beyond).collect();
    let unknown = diff.measures.unknown.get(measure.name).and_then(|all| {
        let (count, first) = (all.len(), symbol::short(all.first()?));
        Some(Breach::Unsound(format!(
            "{condition}: {} is unknown for {count} of the functions, such as {first}",
            measure.name
        )))
    });
    Ok((!beyond.is_empty())
        .then_some(Breach::Measures(condition, beyond))
        .into_iter()
        .chain(unknown)
        .collect())
}

/// Of the whole profile, or else of each program's. What sampling explains is no change.
fn of_time<'d>(condition: &'d Condition, measure: Named, diff: &Diff) -> Result<Vec<Breach<'d>>, QueryError> {
    let profiles = diff.catalogs.each_ref().map(|run| run.time.as_ref().filter(|_| diff.time.is_some()));
    let [Some(old), Some(new)] = profiles else {
        return Err(lacking(condition, "a --profile for each side, both of the same event"));
    };
    let mut all = vec![(format!("the time in {}", new.unit), [old.total, new.total])];
    if !measure.is_total {
        let before = |name| old.programs.iter().find(|(known, _)| known == name).map(|(_, amount)| *amount);
        all = new
            .programs
            .iter()
            .filter_map(|(name, now)| Some((format!("the time of {name}"), [before(name)?, *now])))
            .collect();
    }
    let counts =
        |both: Both<Amount>| both.map(|amount| Some(Count::from(amount.value.round() as u64))).to_vec();
    let beyond = all.iter().filter(|(_, both)| Amount::differ(*both) && condition.is_beyond(&counts(*both)));
    let none = all
        .is_empty()
        .then(|| Breach::Unsound(format!("{condition}: no program has a profile on both sides")));
    Ok(beyond
        .map(|(name, both)| Breach::Counter(condition, name.clone(), counts(*both)))
        .chain(none)
        .collect())
}

/// With system headers, which a baseline of counters could not leave out. Time counts only if it is named.
fn of_counters<'d>(
    condition: &'d Condition,
    kind: &str,
    sources: Both<&Source>,
    filter: &Filter,
) -> Result<Vec<Breach<'d>>, QueryError> {
    let (mut filter, runs) = (filter.clone(), sources.map(|source| &source.catalog));
    if kind != ANY {
        filter.kinds = vec![kind.to_owned()];
        spelling::check(&filter, &runs)?;
        spelling::add_renamed(&mut filter);
    }
    let sampled = distributions::side_by_side(&sources, &filter, &[])?.into_iter();
    let sampled =
        sampled.filter(|(_, both)| kind != ANY || both.iter().flatten().all(|samples| !samples.is_timer));
    let sums = sampled.map(|(labels, both)| {
        (
            [labels.pass, labels.kind].map(Option::unwrap_or_default).join(" "),
            both.iter().map(|it| Some(it.as_ref()?.sum())).collect(),
        )
    });
    let view = View { filter, everything: false, with_system: true };
    let counted =
        counters::side_by_side(&sources, &view, &[Key::Kind])?.rows.into_iter().map(|(labels, counts)| {
            let name = [Key::Pass, Key::Kind]
                .map(|key| labels.get(key).or(labels.get(Key::Category)).unwrap_or_default());
            (name.join(" "), counts)
        });
    let rows: Vec<(String, Vec<_>)> = counted.chain(sums).collect();
    if rows.is_empty() && kind == ANY && view.filter.touched.is_none() {
        return Ok(vec![Breach::Unsound(format!("{condition}: the filters match no counter"))]);
    }
    let beyond = rows.into_iter().filter(|(_, counts)| condition.is_beyond(counts));
    Ok(beyond.map(|(name, counts)| Breach::Counter(condition, name, counts)).collect())
}

fn lacking(condition: &Condition, what: &str) -> QueryError {
    QueryError::Unanswerable(format!("--fail-on {condition} needs {what}"))
}

impl Condition {
    fn is_beyond(&self, counts: &[Option<Count>]) -> bool {
        let (Self::Counter { is_drop, limit, .. }, delta) = (self, Delta::of(counts)) else { return false };
        delta.is_drop == *is_drop
            && match *limit {
                Limit::Count(most) => delta.size > most,
                Limit::Percent(most) => delta.percent > most,
            }
    }
}

impl FromStr for Condition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let counter = || {
            let (kind, amount) = text.rsplit_once(['+', '-'])?;
            let limit = match amount.strip_suffix('%') {
                Some(percent) => {
                    Limit::Percent(percent.parse().ok().filter(|percent: &f64| percent.is_finite())?)
                }
                None => Limit::Count(amount.parse().ok()?),
            };
            let name = if kind.is_empty() || kind.eq_ignore_ascii_case(ANY) { ANY } else { kind };
            Some(Self::Counter { kind: name.to_owned(), is_drop: text[kind.len()..].starts_with('-'), limit })
        };
        let ambiguous = text.eq_ignore_ascii_case("ambiguous").then_some(Self::Ambiguous);
        text.parse().ok().map(Self::Sites).or(ambiguous).or_else(counter).ok_or_else(|| {
            let words = ["lost", "gained", "reason", "added", "removed", "ambiguous"];
            format!(
                "use {}, KIND+N, KIND-N or KIND+N%{}",
                words.join(", "),
                spelling::suggestion(text, words)
            )
        })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sites(change) => change.fmt(f),
            Self::Ambiguous => f.write_str("ambiguous"),
            Self::Counter { kind, is_drop, limit } => {
                write!(f, "{kind}{}", if *is_drop { '-' } else { '+' })?;
                match limit {
                    Limit::Count(most) => write!(f, "{most}"),
                    Limit::Percent(most) => write!(f, "{most}%"),
                }
            }
        }
    }
}
