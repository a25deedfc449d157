//! The page of a diff: a headline, the time, the sites, the functions, and the counters last.

use super::{account, lesser, measures, rows};
use crate::model::diff::Diff;
use crate::model::diff::changes::{Change, SiteDiff};
use crate::model::spelling::Renames;
use crate::render::page::Page;
use crate::render::phrases::{self, counted, grouped};
use crate::render::{columns, distributions};

pub(crate) struct Layout {
    /// Give every change a row of its own, and sum up none.
    pub(crate) lists_all: bool,
    pub(crate) site_rows: usize,
    /// Of the functions, and of the time.
    pub(crate) measure_rows: usize,
    pub(crate) counter_rows: usize,
    /// What else goes under the headline of a page that is read without standard error.
    pub(crate) notices: Vec<String>,
}

pub(crate) fn page(diff: &Diff, layout: &Layout) -> Page {
    let mut page = Page::default();
    let (time, census) =
        (diff.time.as_ref().map(measures::total_time), diff.measures.census.and_then(measures::census));
    page.text(time.into_iter().chain([headline(diff)]).chain(census));
    page.text(layout.notices.iter().cloned());
    diff.time.iter().for_each(|time| page.sheet(measures::time_sheet(time, layout.measure_rows)));
    if let Some(sites) = &diff.sites {
        add_sites(&mut page, diff, sites, layout);
    }
    measures::add_functions(&mut page, &diff.measures, layout.measure_rows);
    measures::add_measures(&mut page, &diff.measures, layout.measure_rows.div_ceil(2), layout.lists_all);
    distributions::add_changes(&mut page, &diff.distributions, layout.counter_rows);
    add_counters(&mut page, diff, layout.counter_rows);
    page
}

fn headline(diff: &Diff) -> String {
    let Some(sites) = &diff.sites else {
        let changed = diff.counters.rows.len();
        let counters = if changed == 0 { "no counter".to_owned() } else { counted(changed, "counter") };
        return format!("{counters} changed{}", size(diff));
    };
    let [lost, gained] = [Change::Lost, Change::Gained].map(|change| grouped(sites.count(change)));
    let waived = sites
        .changes
        .iter()
        .filter(|it| it.change == Change::Lost && it.waiver.is_some() && !it.is_hidden)
        .count();
    let waived = if waived > 0 { format!(" ({} waived)", grouped(waived)) } else { String::new() };
    format!("{lost} lost{waived}, {gained} gained, of {}{}", counted(sites.compared, "site"), size(diff))
}

fn size(diff: &Diff) -> String {
    match diff.measures.bytes {
        Some([old, new]) if old == new => format!("; the code stays at {}", counted(new, "byte")),
        Some(bytes) => format!("; bytes of code {}", account::movement(bytes.map(Some))),
        None => String::new(),
    }
}

fn add_sites(page: &mut Page, diff: &Diff, sites: &SiteDiff, layout: &Layout) {
    let shown: Vec<_> =
        sites.changes.iter().filter(|it| !it.is_hidden && (layout.lists_all || !it.is_traded)).collect();
    let (causes, others) = if layout.lists_all {
        (shown.into_iter().map(|changed| vec![changed]).collect(), Vec::new())
    } else {
        let (listed, others) = lesser::split(&shown);
        (rows::by_cause(&listed), others)
    };
    page.sheet(rows::sheet(&rows::fairly(&causes, layout.site_rows)));
    let cut = phrases::cut(causes.len(), layout.site_rows, "changed site");
    page.text(
        cut.into_iter()
            .chain(lesser::summary(&Renames::new(&diff.catalogs.each_ref()), &others))
            .chain(lesser::omissions(sites, diff.counters.hides_some)),
    );
}

fn add_counters(page: &mut Page, diff: &Diff, rows: usize) {
    let changed = diff.counters.rows.len();
    page.sheet(columns::sheet(&["old", "new"].map(str::to_owned), &diff.counters, rows));
    let totals = diff
        .counters
        .totals
        .iter()
        .map(|(outcome, counts)| format!("{outcome} {}", columns::change(counts)[0]));
    let totals = totals.reduce(|a, b| format!("{a}, {b}")).map(|totals| format!("total change: {totals}"));
    let none = (changed == 0 && diff.sites.is_some()).then(|| "no counter changed".to_owned());
    page.text([none, totals, phrases::cut(changed, rows, "changed row")].into_iter().flatten());
}
