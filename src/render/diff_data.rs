//! A diff for programs: every change, with symbols and paths as the compiler wrote them.

use std::io::{self, Write};

use serde::Serialize;

use super::decisions::Decision;
use super::page::{Cell, Page, Sheet};
use super::stats::{Labelled, fields};
use super::{columns, words};
use crate::Count;
use crate::query::diff::Diff;
use crate::query::diff::sites::SiteChange;
use crate::query::group::Key;

#[derive(Serialize)]
struct ChangedSite<'r> {
    change: &'static str,
    ambiguous: bool,
    pass: &'r str,
    unit: &'r str,
    function: Option<&'r str>,
    callee: Option<&'r str>,
    file: Option<&'r str>,
    line: Option<u32>,
    column: Option<u32>,
    hotness: Option<u64>,
    old: Option<Decision<'r>>,
    new: Option<Decision<'r>>,
}

fn changed_sites<'d, 'r>(
    diff: &'d Diff<'r>,
    limit: usize,
) -> impl Iterator<Item = (&'d SiteChange<'r>, ChangedSite<'r>)> {
    diff.sites.iter().flat_map(|sites| &sites.changes).take(limit).map(|changed| {
        let (run, site) = changed.latest(diff.runs);
        let row = site.verdict;
        let [old, new] =
            [0, 1].map(|side| changed.side(side).map(|site| Decision::new(diff.runs[side], site.verdict)));
        let raw = ChangedSite {
            change: changed.change.into(),
            ambiguous: changed.is_ambiguous,
            pass: &run[row.class].pass,
            unit: &run[site.unit()].name,
            function: run.strings.get(row.function),
            callee: run.strings.get(row.site_callee()),
            file: run.strings.get(row.site.file),
            line: Some(row.site.line).filter(|&line| line != 0),
            column: Some(row.site.column).filter(|&column| column != 0),
            hotness: changed.hotness(),
            old,
            new,
        };
        (changed, raw)
    })
}

pub(crate) fn json(diff: &Diff, failures: &[String], limit: usize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Counts {
        old: Option<u128>,
        new: Option<u128>,
    }
    #[derive(Serialize)]
    struct Whole<'r> {
        counters: Vec<Labelled<Counts>>,
        sites: Vec<ChangedSite<'r>>,
        warnings: Vec<&'r String>,
        failures: &'r [String],
    }

    let counters = diff.counters.rows.iter().take(limit).map(|(labels, counts)| {
        let mut labels = fields(&diff.counters.keys, labels);
        labels.extend((!diff.counters.keys.contains(&Key::Kind)).then_some(("kind", None)));
        Labelled {
            labels,
            figures: Counts { old: counts[0].map(Count::to_u128), new: counts[1].map(Count::to_u128) },
        }
    });
    let warnings = diff.runs.iter().flat_map(|run| &run.warnings).chain(&diff.warnings).collect();
    let sites = changed_sites(diff, limit).map(|(_, site)| site).collect();
    super::write_json(&Whole { counters: counters.collect(), sites, warnings, failures }, out)
}

/// CSV holds one table: the counters, or the sites.
pub(crate) fn csv_page(diff: &Diff, of_sites: bool, limit: usize) -> Page {
    let mut sheet =
        Sheet::new("change pass unit function callee file line column hotness old new".split(' '));
    for (changed, site) in changed_sites(diff, if of_sites { limit } else { 0 }) {
        let names = [site.change, site.pass, site.unit]
            .into_iter()
            .chain([site.function, site.callee, site.file].map(Option::unwrap_or_default));
        let numbers = [site.line.map(u64::from), site.column.map(u64::from), site.hotness].map(Cell::number);
        let verdicts = [0, 1].map(|side| {
            changed.side(side).map(|site| words::verdict(diff.runs[side], site)).unwrap_or_default()
        });
        sheet.push(names.map(Cell::plain).chain(numbers).chain(verdicts.map(Cell::plain)));
    }
    let mut page = Page::default();
    page.sheet(if of_sites {
        sheet
    } else {
        columns::raw_sheet(&["old", "new"].map(str::to_owned), &diff.counters, limit)
    });
    page
}
