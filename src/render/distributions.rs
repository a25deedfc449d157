//! Timers and histograms.

use std::time::Duration;

use serde::Serialize;

use super::labels::{Labelled, label_cells};
use super::page::{Cell, Page, Sheet};
use super::{columns, phrases};
use crate::Distribution;
use crate::model::distributions::{self, Distributions};
use crate::model::group::{Key, Labels};

const QUANTILES: [f64; 3] = [0.5, 0.9, 0.99];

/// A timer's unit is the nanosecond.
#[derive(Serialize)]
pub(super) struct RawDistribution<'d> {
    pass: &'d str,
    kind: &'d str,
    is_timer: bool,
    count: u128,
    sum: u128,
    self_time: Option<u128>,
    min: Option<u64>,
    max: Option<u64>,
    p50: Option<u64>,
    p90: Option<u64>,
    p99: Option<u64>,
}

/// The keys that the labels of these have.
pub(super) fn keys(all: &Distributions) -> Vec<Key> {
    let places = [Key::Program, Key::Unit, Key::Function]
        .into_iter()
        .filter(|&key| all.keys().any(|it| it.get(key).is_some()));
    places.chain([Key::Pass, Key::Kind]).collect()
}

fn titled(keys: &[Key], titles: &str) -> Sheet {
    Sheet::new(keys.iter().map(Key::to_string).chain(titles.split(", ").map(str::to_owned)))
}

/// Those of one run that have samples. If they are more than `rows`, the ones with the largest sums.
pub(super) fn sheet(all: &Distributions, rows: usize) -> Sheet {
    let keys = keys(all);
    let mut sheet = titled(&keys, "samples, sum, self, min, median, p90, p99, max, description");
    let mut all = Vec::from_iter(
        all.iter().filter_map(|(labels, runs)| Some((labels, runs[0].as_ref().filter(|it| it.count() > 0)?))),
    );
    if all.len() > rows {
        all.sort_by_key(|(_, samples)| std::cmp::Reverse(samples.sum()));
    }
    for (labels, samples) in all.into_iter().take(rows) {
        let spread = [samples.min()]
            .into_iter()
            .chain(QUANTILES.map(|share| samples.quantile(share)))
            .chain([samples.max()]);
        let sums = [Some(samples.sum()), samples.self_time()].map(|sum| sum.map(|sum| sum.to_u128()));
        let figures = sums
            .into_iter()
            .chain(spread.map(|it| it.map(u128::from)))
            .map(|it| Cell::number(it.map(|it| value(samples, it))));
        let start = label_cells(&keys, labels)
            .into_iter()
            .chain([Cell::number(Some(phrases::grouped(samples.count())))]);
        sheet.push(start.chain(figures).chain([Cell::plain(&samples.description)]));
    }
    sheet.without_empty_columns()
}

/// Those that differ most between two runs.
pub(super) fn add_changes(page: &mut Page, all: &Distributions, rows: usize) {
    let (keys, changed) = (keys(all), distributions::changed(all));
    let mut sheet = titled(&keys, "old sum, new sum, %, old median, new median, old max, new max");
    for &(labels, both) in changed.iter().take(rows) {
        let pair = |figure: fn(&Distribution) -> Option<u128>| {
            both.iter().map(move |side| {
                Cell::number(Some(
                    side.as_ref().and_then(|it| Some(value(it, figure(it)?))).unwrap_or("-".to_owned()),
                ))
            })
        };
        let [_, percent] = columns::change(
            &both.iter().map(|side| side.as_ref().map(Distribution::sum)).collect::<Vec<_>>(),
        );
        let sums = pair(|it| Some(it.sum().to_u128())).chain([Cell::number(Some(percent))]);
        let spread = pair(|it| it.quantile(0.5).map(u128::from)).chain(pair(|it| it.max().map(u128::from)));
        sheet.push(label_cells(&keys, labels).into_iter().chain(sums).chain(spread));
    }
    page.sheet(sheet);
    page.text(phrases::cut(changed.len(), rows, "changed distribution"));
}

pub(super) fn value(samples: &Distribution, value: u128) -> String {
    match u64::try_from(value) {
        Ok(nanoseconds) if samples.is_timer => format!("{:.1?}", Duration::from_nanos(nanoseconds)),
        _ => phrases::grouped(value),
    }
}

impl<'d> RawDistribution<'d> {
    pub(super) fn new(samples: &'d Distribution) -> Self {
        let [p50, p90, p99] = QUANTILES.map(|share| samples.quantile(share));
        Self {
            pass: &samples.pass,
            kind: &samples.kind,
            is_timer: samples.is_timer,
            count: samples.count().to_u128(),
            sum: samples.sum().to_u128(),
            self_time: samples.self_time().map(|time| time.to_u128()),
            min: samples.min(),
            max: samples.max(),
            p50,
            p90,
            p99,
        }
    }
}

/// `figures`, with the program, the unit and the function that they are of, as far as `by` asks for those.
pub(super) fn placed<T>(by: &[Key], labels: &Labels, figures: T) -> Labelled<T> {
    Labelled { labels: super::labels::fields(&distributions::keys(by), labels), figures }
}
