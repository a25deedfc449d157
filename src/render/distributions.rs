//! Timers and histograms.

use std::time::Duration;

use serde::Serialize;

use super::page::{Cell, Sheet};
use super::{columns, phrases};
use crate::Distribution;
use crate::model::distributions::Distributions;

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

/// Those of one run that have samples.
pub(super) fn sheet(all: &Distributions) -> Sheet {
    let mut sheet = Sheet::new("pass kind samples sum self min median p90 p99 max description".split(' '));
    for samples in all.values().flatten().flatten().filter(|samples| samples.count() > 0) {
        let spread = [samples.min()]
            .into_iter()
            .chain(QUANTILES.map(|share| samples.quantile(share)))
            .chain([samples.max()]);
        let sums = [Some(samples.sum()), samples.self_time()].map(|sum| sum.map(|sum| sum.to_u128()));
        let figures = sums
            .into_iter()
            .chain(spread.map(|it| it.map(u128::from)))
            .map(|it| Cell::number(it.map(|it| value(samples, it))));
        let start = [
            Cell::plain(&samples.pass),
            Cell::plain(&samples.kind),
            Cell::number(Some(phrases::grouped(samples.count()))),
        ];
        sheet.push(start.into_iter().chain(figures).chain([Cell::plain(&samples.description)]));
    }
    sheet.without_empty_columns()
}

/// Those that differ between two runs.
pub(super) fn changes(all: &Distributions) -> Sheet {
    let mut sheet = Sheet::new([
        "pass",
        "kind",
        "old sum",
        "new sum",
        "%",
        "old median",
        "new median",
        "old max",
        "new max",
    ]);
    for ((pass, kind), both) in all.iter().filter(|(_, both)| both[0] != both[1]) {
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
        sheet.push([pass, kind].map(Cell::plain).into_iter().chain(sums).chain(spread));
    }
    sheet
}

fn value(samples: &Distribution, value: u128) -> String {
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
