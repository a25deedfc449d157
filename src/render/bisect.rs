//! The decisions that a bisection blames, and how far it has confirmed that.

use std::io::{self, Write};

use serde::Serialize;

use super::format::Format;
use super::page::Page;
use super::phrases::{self, counted};
use super::sites::RawSite;
use super::{json, why};
use crate::data::{Run, Site};
use crate::experiment::bisection::{Bisection, Unsited};
use crate::experiment::search::{Answer, Progress};
use crate::names::symbol;
use crate::query::catalog;

pub(crate) fn write(found: &Bisection, format: Format, out: &mut dyn Write) -> io::Result<()> {
    if format == Format::Json { json::write(&Raw::new(found), out) } else { page(found).write(format, out) }
}

pub(crate) fn progress(Progress { run, on, candidates, answer }: Progress) -> String {
    let answer = match answer {
        Answer::Good => "good",
        Answer::Bad => "bad",
        Answer::Skip => "no answer",
    };
    format!("run {run}: {} of {} on: {answer}", phrases::grouped(on), phrases::grouped(candidates))
}

fn page(found: &Bisection) -> Page {
    let (run, mut page) = (&found.run, Page::default());
    for site in &run.sites {
        page.heading(why::title(run, site));
        page.text(story(run, site).into_iter().map(|line| format!("  {line}")));
    }
    for Unsited { unit, function, rank, at, .. } in &found.unsited {
        let place = at.as_ref().map(ToString::to_string).or(unit.clone());
        let parts = [place, function.as_deref().map(symbol::short), Some(format!("chance number {rank}"))];
        page.heading(parts.into_iter().flatten().collect::<Vec<_>>().join(": "));
        page.text([
            "  no verdict followed it: the compiler crashed first, or did not `record` one".to_owned()
        ]);
    }
    page.text(summary(found));
    page
}

fn story(run: &Run, site: &Site) -> Vec<String> {
    let verdict = match run.verdict(site) {
        Some((row, count)) => why::attempt(run, row, *count),
        None => format!("{} ({})", site.outcome(), phrases::verdict(run, site)),
    };
    let facts = [
        verdict,
        format!("decided by: {}, in unit {}", run.origin_of(site.kind()), run[site.unit].name),
        format!("id: {}", site.id),
    ];
    let cures = catalog::advice(run, site).into_iter().map(|cure| format!("to change it: {cure}"));
    facts.into_iter().chain(cures).collect()
}

fn summary(found: &Bisection) -> Vec<String> {
    let Bisection { finding, candidates, .. } = found;
    let (these, one) = match finding.culprits.len() {
        1 => ("this one".to_owned(), "it"),
        several => (format!("these {several} together"), "any one of them"),
    };
    let company = match finding.others {
        0 => "alone".to_owned(),
        others => format!("and {}", counted(others, "earlier one")),
    };
    let (candidates, runs) = (counted(candidates, "decision"), counted(finding.runs, "run"));
    let is_shared = found.run.sites.len() + found.unsited.len() > finding.culprits.len();
    let notes = [
        (
            is_shared,
            "Several processes had the same unit and function, so their decisions were switched as one.",
        ),
        (finding.is_intermittent, "The command fails only at times. A higher --repeat makes this surer."),
    ];
    let claim = format!(
        "Of {candidates}, the command fails with {these} {company}, and passes without {one} ({runs})."
    );
    let left = (found.not_forced > 0).then(|| {
        format!(
            "Left as the new compiler has them, since inlining is not legal: {}.",
            counted(found.not_forced, "call")
        )
    });
    [claim]
        .into_iter()
        .chain(left)
        .chain(notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned()))
        .collect()
}

#[derive(Serialize)]
struct Raw<'r> {
    culprits: Vec<Culprit<'r>>,
    runs: usize,
    candidates: usize,
    others: usize,
    intermittent: bool,
    not_forced: usize,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Culprit<'r> {
    Site {
        #[serde(flatten)]
        site: Box<RawSite<'r>>,
        cures: Vec<String>,
    },
    Chance {
        id: (),
        function: Option<&'r str>,
        file: Option<&'r str>,
        line: Option<u32>,
        unit: Option<&'r str>,
        chance: &'r str,
        rank: usize,
    },
}

impl<'r> Raw<'r> {
    fn new(Bisection { run, unsited, candidates, not_forced, finding }: &'r Bisection) -> Self {
        let of_site =
            |site| Culprit::Site { site: RawSite::new(run, site).into(), cures: catalog::advice(run, site) };
        let of_chance = |chance: &'r Unsited| Culprit::Chance {
            id: (),
            function: chance.function.as_deref(),
            file: chance.at.as_ref().map(|at| &*at.file),
            line: chance.at.as_ref().map(|at| at.line).filter(|&line| line != 0),
            unit: chance.unit.as_deref(),
            chance: &chance.name,
            rank: chance.rank,
        };
        Self {
            culprits: run.sites.iter().map(of_site).chain(unsited.iter().map(of_chance)).collect(),
            runs: finding.runs,
            candidates: *candidates,
            others: finding.others,
            intermittent: finding.is_intermittent,
            not_forced: *not_forced,
        }
    }
}
