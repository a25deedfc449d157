//! The story of a site: its source line, each attempt, the verdict, and what would change it.

use std::io::{self, Write};

use serde::Serialize;

use super::decisions::LOWER_BOUND;
use super::page::Page;
use super::phrases::{self, counted, grouped};
use super::{Output, json, sites};
use crate::model::near_misses::Miss;
use crate::model::target::Target;
use crate::model::why::Answer;
use crate::model::{Decision, Site, SiteInfo};
use crate::names::symbol;
use crate::store::SourceFiles;

pub(crate) struct Why<'w> {
    pub(crate) target: &'w Target,
    pub(crate) answer: Answer,
    pub(crate) files: SourceFiles<'w>,
}

impl Output for Why<'_> {
    fn page(&self) -> Page {
        let (answer, mut page) = (&self.answer, Page::default());
        if answer.total == 0 {
            page.heading(format!("no decision matches {}{}", self.target.text, answer.suggestion));
            page.text(answer.notes.iter().map(|note| format!("  {note}")));
            if !answer.nearest.is_empty() {
                page.heading("the nearest are");
                page.sheet(sites::sheet(&answer.nearest));
            }
            return page;
        }
        for (site, defined_in) in &answer.sites {
            page.heading(phrases::title(&site.info));
            let attempts =
                site.history.iter().zip(1..).map(|(it, number)| format!("{number}. {}", attempt(it)));
            let lines = self.source_line(&site.info).into_iter().chain(attempts);
            page.text(lines.chain(conclusion(site, defined_in.as_deref())).map(|line| format!("  {line}")));
        }
        let mut misses = answer.sites.iter().filter_map(|(site, _)| Miss::of(&site.info));
        let note = misses.any(|miss| miss.is_lower_bound).then(|| LOWER_BOUND.to_owned());
        page.text(note.into_iter().chain(phrases::cut(answer.total, answer.sites.len(), "site")));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Story<'s> {
            site: &'s Site,
            verdict: Option<&'s Decision>,
            history: &'s [Decision],
            cures: Vec<String>,
            defined_in: &'s Option<String>,
        }
        let stories = self.answer.sites.iter().map(|(site, defined_in)| Story {
            site,
            verdict: site.verdict(),
            history: &site.history,
            cures: site.cures(),
            defined_in,
        });
        json::lines(stories, out)
    }
}

impl Why<'_> {
    fn source_line(&self, SiteInfo { unit, at, .. }: &SiteInfo) -> Option<String> {
        let index = (at.line as usize).checked_sub(1)?;
        Some(format!("{} | {}", at.line, self.files.lines(unit.id, &at.file)?.get(index)?.trim()))
    }
}

pub(super) fn attempt(decision: &Decision) -> String {
    let notes = [
        (decision.at != decision.site_at).then(|| format!("at {}", phrases::place(&decision.at))),
        decision.arg("instruction").map(Into::into),
        phrases::chain(decision),
        decision.unit.is_link_time.then(|| "at link time".to_owned()),
        (decision.count > 1).then(|| counted(decision.count, "time")),
    ];
    let notes: String = notes.into_iter().flatten().map(|note| format!(" [{note}]")).collect();
    let message = Some(phrases::message(decision)).filter(|message| !message.is_empty());
    format!(
        "{}: {}{notes}",
        decision.reason.full_name(),
        message.as_ref().unwrap_or(&decision.reason.description)
    )
}

fn conclusion(site @ Site { info, .. }: &Site, defined_in: Option<&str>) -> Vec<String> {
    let hotness = info.hotness.map(|hotness| format!(", hotness {}", grouped(hotness))).unwrap_or_default();
    let unit = site.verdict().map_or(&*info.unit.name, Decision::unit);
    let lines = [
        Some(format!("verdict: {} ({}){hotness}", info.outcome(), phrases::verdict(info))),
        site.evidence().map(|evidence| format!("how we know: {evidence}")),
        info.share.map(|share| format!("time: {} of the profile", phrases::share(share))),
        Some(format!("decided by: {}, pass {}, in unit {unit}", info.kind().origin, info.kind().pass)),
        Some(format!("id: {}", info.id)),
    ];
    let cures = advice(site, defined_in).into_iter().map(|cure| format!("to change it: {cure}"));
    lines.into_iter().flatten().chain(cures).collect()
}

/// What would change a verdict. `defined_in` is another unit that has the callee.
pub(super) fn advice(site: &Site, defined_in: Option<&str>) -> Vec<String> {
    match defined_in {
        _ if site.info.is_gone() => Vec::new(),
        Some(unit) => {
            let callee = symbol::short(&site.info.callee);
            vec![format!(
                "{callee} is defined in unit {unit}, so link-time optimisation (-flto) would see it."
            )]
        }
        None => site.cures(),
    }
}
