//! What the page says of a run as a whole: its compilers, its units, and its timers and histograms.
//!
//! A unit's command and folder stay out: a page is for passing on, and they may hold secrets.

use indexmap::IndexSet;
use serde::Serialize;

use crate::Distribution;
use crate::data::Catalog;
use crate::model::distributions::Distributions;

#[derive(Serialize)]
pub(super) struct Side<'r> {
    name: &'r str,
    /// Short, for a heading.
    label: String,
    compilers: Vec<Compiler>,
    units: Vec<UnitEntry<'r>>,
}

#[derive(Serialize)]
struct Compiler {
    label: String,
    /// Those that steer optimisation, and that all its units had.
    options: String,
}

#[derive(Serialize)]
struct UnitEntry<'r> {
    name: &'r str,
    compiler: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct DistributionEntry<'r> {
    pass: &'r str,
    kind: &'r str,
    description: &'r str,
    is_timer: bool,
    old: Option<Samples>,
    new: Option<Samples>,
}

/// Figures are text, since they may not fit a script's numbers.
#[derive(Serialize)]
struct Samples {
    figures: Vec<(&'static str, Option<String>)>,
    buckets: Vec<(u64, u64)>,
}

impl<'r> Side<'r> {
    pub(super) fn new(name: &'r str, run: &'r Catalog) -> Self {
        let labels: IndexSet<_> = run.origins.iter().map(|origin| origin.label()).collect();
        let compiler = |label: &String| {
            let mut all = run
                .origins
                .iter()
                .filter(|origin| origin.label() == *label)
                .filter_map(|origin| origin.options.clone());
            let first = all.next().unwrap_or_default();
            let shared = all.fold(first, |shared, more| {
                shared.into_iter().filter(|option| more.contains(option)).collect()
            });
            Compiler { label: label.clone(), options: shared.join(" ") }
        };
        let units = run
            .units
            .iter()
            .map(|(origin, unit)| UnitEntry { name: &unit.name, compiler: run[*origin].label() });
        let label = crate::names::symbol::base_name(name.trim_end_matches('/')).to_owned();
        Self { name, label, compilers: labels.iter().map(compiler).collect(), units: units.collect() }
    }
}

pub(super) fn distributions(all: &Distributions) -> Vec<DistributionEntry<'_>> {
    let entries = all.iter().filter_map(|(labels, sides)| {
        let (pass, kind) = labels.pass.as_deref().zip(labels.kind.as_deref())?;
        let latest = sides.iter().flatten().next_back()?;
        let mut sides = sides.iter().rev().map(|side| side.as_ref().map(Samples::of));
        let (new, old) = (sides.next().flatten(), sides.next().flatten());
        Some(DistributionEntry {
            pass,
            kind,
            description: &latest.description,
            is_timer: latest.is_timer,
            old,
            new,
        })
    });
    entries.collect()
}

impl Samples {
    fn of(all: &Distribution) -> Self {
        let totals = [("samples", all.count()), ("sum", all.sum())]
            .map(|(name, total)| (name, Some(total.to_string())));
        let quantiles = [("least", 0.0), ("median", 0.5), ("90%", 0.9), ("99%", 0.99), ("most", 1.0)];
        let quantiles =
            quantiles.map(|(name, share)| (name, all.quantile(share).map(|value| value.to_string())));
        Self { figures: totals.into_iter().chain(quantiles).collect(), buckets: all.buckets().collect() }
    }
}
