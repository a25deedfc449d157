//! The story of a site: its source line, each attempt, the verdict, and what would change it.

use std::io::{self, Write};

use serde::Serialize;

use super::decisions::{LOWER_BOUND, RawDecision};
use super::json;
use super::page::Page;
use super::phrases::{self, counted, grouped};
use super::sites::{self, RawSite};
use crate::data::{Row, Run, Site, UnitId};
use crate::names::symbol;
use crate::query::catalog;
use crate::query::near_misses::Miss;
use crate::query::target::Target;
use crate::query::why::Answer;

/// Gives the text of the line that a site is on, if its source can be found.
pub(crate) type SourceLine<'a> = &'a mut dyn FnMut(&Site) -> Option<String>;

pub(crate) fn page(target: &Target, answer: &Answer, source: SourceLine) -> Page {
    let (run, mut page) = (&answer.run, Page::default());
    if answer.total == 0 {
        page.heading(format!("no decision matches {}{}", target.text, answer.suggestion));
        page.text(answer.notes.iter().map(|note| format!("  {note}")));
        if !run.sites.is_empty() {
            page.heading("the nearest are");
            page.sheet(sites::sheet(run, &run.sites));
        }
        return page;
    }
    for site in &run.sites {
        page.heading(title(run, site));
        let line = source(site).map(|text| format!("{} | {}", site.key.at.line, text.trim()));
        let attempts = site
            .history
            .iter()
            .zip(1..)
            .map(|((row, count), number)| format!("{number}. {}", attempt(run, row, *count)));
        page.text(
            line.into_iter().chain(attempts).chain(conclusion(answer, site)).map(|line| format!("  {line}")),
        );
    }
    let has_lower_bound =
        run.sites.iter().any(|site| Miss::of(run, site).is_some_and(|miss| miss.is_lower_bound));
    page.text(has_lower_bound.then(|| LOWER_BOUND.to_owned()).into_iter().chain(phrases::cut(
        answer.total,
        run.sites.len(),
        "site",
    )));
    page
}

pub(super) fn title(run: &Run, site: &Site) -> String {
    let topic = run[site.kind()].topic().to_owned();
    let parts = [phrases::place(run, site.key.at), topic, phrases::subject(run, &site.key)];
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
}

pub(super) fn attempt(run: &Run, row: &Row, count: u64) -> String {
    let notes = [
        (row.at != row.site.at).then(|| format!("at {}", phrases::place(run, row.at))),
        run.strings.find(row.args, "instruction").map(Into::into),
        phrases::chain(run, row.chain),
        run[row.unit].link_time.then(|| "at link time".to_owned()),
        (count > 1).then(|| counted(count, "time")),
    ];
    let notes: String = notes.into_iter().flatten().map(|note| format!(" [{note}]")).collect();
    let message = Some(phrases::message(run, row)).filter(|message| !message.is_empty());
    format!(
        "{}: {}{notes}",
        run[row.kind].full_name(),
        message.as_ref().unwrap_or(&run[row.kind].description)
    )
}

fn conclusion(answer: &Answer, site: &Site) -> Vec<String> {
    let run = &answer.run;
    let hotness = site.hotness.map(|hotness| format!(", hotness {}", grouped(hotness))).unwrap_or_default();
    let unit = run.verdict(site).map_or(site.unit, |(row, _)| row.unit);
    let lines = [
        Some(format!("verdict: {} ({}){hotness}", site.outcome(), phrases::verdict(run, site))),
        run.strings.get(site.evidence).map(|evidence| format!("how we know: {evidence}")),
        site.share.map(|share| format!("time: {} of the profile", phrases::share(share))),
        Some(format!(
            "decided by: {}, pass {}, in unit {}",
            run.origin_of(site.kind()),
            run[site.kind()].pass,
            run[unit].name
        )),
        Some(format!("id: {}", site.id)),
    ];
    let cures = advice(run, site, answer.defined_in(site));
    lines.into_iter().flatten().chain(cures.into_iter().map(|cure| format!("to change it: {cure}"))).collect()
}

/// What would change a verdict. `defined_in` is another unit that has the callee.
pub(super) fn advice(run: &Run, site: &Site, defined_in: Option<UnitId>) -> Vec<String> {
    match defined_in {
        _ if site.is_gone() => Vec::new(),
        Some(unit) => {
            let callee = symbol::short(&run.strings[site.key.callee]);
            vec![format!(
                "{callee} is defined in unit {}, so link-time optimisation (-flto) would see it.",
                run[unit].name
            )]
        }
        None => catalog::cures(run, site),
    }
}

/// One line for each site that matches.
pub(crate) fn json_lines(answer: &Answer, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Story<'r> {
        site: RawSite<'r>,
        verdict: Option<RawDecision<'r>>,
        history: Vec<RawDecision<'r>>,
        cures: Vec<String>,
        defined_in: Option<&'r str>,
    }

    let run = &answer.run;
    let stories = run.sites.iter().take(answer.total).map(|site| Story {
        site: RawSite::new(run, site),
        verdict: RawDecision::of_site(run, site),
        history: site.history.iter().map(|(row, count)| RawDecision::new(run, row, *count)).collect(),
        cures: catalog::cures(run, site),
        defined_in: answer.defined_in(site).map(|unit| &*run[unit].name),
    });
    json::lines(stories, out)
}
