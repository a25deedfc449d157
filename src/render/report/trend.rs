//! A series of runs, as the page holds it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::tables::Tables;
use crate::model::trend::Series;
use crate::render::phrases;

type Measures = BTreeMap<&'static str, Vec<Option<u64>>>;

#[derive(Serialize)]
pub(super) struct Trend<'r> {
    titles: &'r [String],
    totals: &'r Measures,
    functions: Vec<FunctionEntry<'r>>,
    sites: Vec<SiteEntry<'r>>,
}

#[derive(Serialize)]
struct FunctionEntry<'r> {
    name: usize,
    measures: &'r Measures,
}

#[derive(Serialize)]
struct SiteEntry<'r> {
    title: String,
    outcomes: &'r [Option<&'static str>],
}

impl<'r> Tables<'r> {
    pub(super) fn trend(&mut self, (titles, series): (&'r [String], &'r Series)) -> Trend<'r> {
        let functions = series.functions.iter().map(|it| FunctionEntry {
            name: self.name(&it.function, None, &it.at.file),
            measures: &it.measures,
        });
        let sites = series
            .sites
            .iter()
            .map(|it| SiteEntry { title: phrases::title(&it.site), outcomes: &it.outcomes });
        Trend { titles, totals: &series.totals, functions: functions.collect(), sites: sites.collect() }
    }
}
