//! The conditions of `diff --fail-on`. They judge the same whatever the output shows or hides.

use std::fmt;
use std::str::FromStr;

use super::counters::{self, Delta};
use super::sites::{Change, SiteChange};
use super::{Diff, SIDES};
use crate::Count;
use crate::query::group::{Key, Labels};
use crate::query::names;
use crate::query::view::View;
use crate::run::Filter;

const ANY: &str = "any";

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Sites(Change),
    Ambiguous,
    /// A counter rose, or dropped, by more than `limit`.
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
pub(crate) enum Breach<'d, 'r> {
    /// It cannot vouch for these runs.
    Unsound(String),
    Sites(&'d Condition, Vec<&'d SiteChange<'r>>),
    Counter(&'d Condition, Box<Labels>, Vec<Option<Count>>),
}

/// An error is a condition that cannot be judged on these runs.
pub(crate) fn judge<'d, 'r>(
    conditions: &'d [Condition],
    diff: &'d Diff<'r>,
    filter: &Filter,
) -> Result<Vec<Breach<'d, 'r>>, String> {
    let incomplete = SIDES.iter().zip(diff.runs).filter(|(_, run)| run.incomplete && !conditions.is_empty());
    let mut breaches: Vec<_> =
        incomplete.map(|(side, _)| Breach::Unsound(format!("the {side} run is incomplete"))).collect();
    for condition in conditions {
        if let Condition::Counter { kind, is_drop, limit } = condition {
            let rows = counters_of(kind, diff, filter)?;
            if rows.is_empty() && kind == ANY {
                breaches.push(Breach::Unsound(format!("{condition}: the filters match no counter")));
            }
            let is_beyond = |delta: Delta| match *limit {
                Limit::Count(most) => delta.is_drop == *is_drop && delta.size > most,
                Limit::Percent(most) => delta.is_drop == *is_drop && delta.percent > most,
            };
            let beyond = rows.into_iter().filter(|(_, counts)| is_beyond(Delta::of(counts)));
            breaches.extend(beyond.map(|(labels, counts)| Breach::Counter(condition, labels.into(), counts)));
            continue;
        }
        let Some(sites) = &diff.sites else {
            return Err(format!(
                "--fail-on {condition} needs decisions in both runs; with counters alone, use KIND+N or KIND-N"
            ));
        };
        let is_named = |site: &&SiteChange| match condition {
            Condition::Sites(change) => site.change == *change,
            _ => site.is_ambiguous,
        };
        let named: Vec<_> = sites.changes.iter().filter(is_named).collect();
        if sites.compared == 0 {
            breaches.push(Breach::Unsound(format!("{condition}: the filters match no site")));
        } else if !named.is_empty() {
            breaches.push(Breach::Sites(condition, named));
        }
    }
    Ok(breaches)
}

type Counters = Vec<(Labels, Vec<Option<Count>>)>;

/// With system headers, which a baseline of counters could not leave out.
fn counters_of(kind: &str, diff: &Diff, filter: &Filter) -> Result<Counters, String> {
    let mut filter = filter.clone();
    if kind != ANY {
        filter.kinds = vec![kind.to_owned()];
        names::check(&filter, &diff.runs)?;
        names::add_renamed(&mut filter);
    }
    let view = View { filter, everything: false, with_system: true };
    let columns =
        counters::side_by_side(&diff.runs, &view, &[Key::Kind]).map_err(|error| error.to_string())?;
    Ok(columns.rows.into_iter().collect())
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
            format!("use {}, KIND+N, KIND-N or KIND+N%{}", words.join(", "), names::suggestion(text, words))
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
