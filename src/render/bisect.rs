//! The decisions that a bisection blames, and how far it has confirmed that.

use std::io::{self, Write};

use serde::Serialize;

use super::page::Page;
use super::phrases::{self, counted};
use super::{Output, json, why};
use crate::data::Family;
use crate::experiment::bisection::{Bisection, GuiltyUnit, Unsited};
use crate::experiment::search::{Answer, Progress};
use crate::model::{Decision, Site};
use crate::names::symbol;

/// So many of the changed functions of a unit are named in a table.
const NAMED_FUNCTIONS: usize = 10;

impl Output for Bisection {
    fn page(&self) -> Page {
        let mut page = Page::default();
        for site in &self.sites {
            page.heading(phrases::title(&site.info));
            page.text(story(site).map(|line| format!("  {line}")));
        }
        for Unsited { unit, function, rank, at, .. } in &self.unsited {
            let place = at.as_ref().map(ToString::to_string).or(unit.clone());
            let parts =
                [place, function.as_deref().map(symbol::short), Some(format!("chance number {rank}"))];
            page.heading(parts.into_iter().flatten().collect::<Vec<_>>().join(": "));
            page.text([
                "  no verdict followed it: the compiler crashed first, or did not `record` one".to_owned()
            ]);
        }
        for GuiltyUnit { name, functions } in &self.units {
            page.heading(format!("unit {name}"));
            let named = functions.iter().take(NAMED_FUNCTIONS).map(|it| {
                format!("  {}: {}", symbol::short(&it.symbol), super::diff::account::unlike(it, 70))
            });
            let more = (functions.len() > NAMED_FUNCTIONS)
                .then(|| format!("  and more, which `optstat diff OLD NEW --unit {name}` lists"));
            page.text(named.chain(more).chain(
                functions.is_empty().then(|| "  no function's instructions differ; its data may".to_owned()),
            ));
        }
        page.text(summary(self));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::write(&Whole::new(self), out)
    }
}

pub(crate) fn progress(Progress { run, on, candidates, answer }: Progress) -> String {
    let answer = match answer {
        Answer::Good => "good",
        Answer::Bad => "bad",
        Answer::Skip => "no answer",
    };
    format!("run {run}: {} of {} on: {answer}", phrases::grouped(on), phrases::grouped(candidates))
}

fn story(site @ Site { info, .. }: &Site) -> impl Iterator<Item = String> {
    let facts = [
        site.verdict()
            .map_or_else(|| format!("{} ({})", info.outcome(), phrases::verdict(info)), why::attempt),
        site.verdict().map(arguments).unwrap_or_default(),
        format!("decided by: {}, in unit {}", info.kind().origin, info.unit.name),
        format!("id: {}", info.id),
    ];
    facts
        .into_iter()
        .filter(|fact| !fact.is_empty())
        .chain(site.advice().into_iter().map(|cure| format!("to change it: {cure}")))
}

/// Those of an embedder's decision, whose message need not hold them.
fn arguments(decision: &Decision) -> String {
    let args = decision.args.iter().filter(|_| decision.reason.origin.family == Family::REGISTRY);
    let listed = Vec::from_iter(args.map(|arg| format!("{}={}", arg.key, arg.value))).join(", ");
    if listed.is_empty() { listed } else { format!("arguments: {listed}") }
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
    let (candidates, runs) = (
        counted(candidates, if found.units.is_empty() { "decision" } else { "unit" }),
        counted(finding.runs, "run"),
    );
    let is_shared = found.sites.len() + found.unsited.len() > finding.culprits.len();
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
struct Whole<'r> {
    culprits: Vec<Culprit<'r>>,
    units: Vec<&'r str>,
    /// The changed functions of those units.
    functions: Vec<&'r str>,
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
        site: &'r Site,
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

impl<'r> Whole<'r> {
    fn new(Bisection { sites, unsited, units, candidates, not_forced, finding }: &'r Bisection) -> Self {
        let of_site = |site: &'r Site| Culprit::Site { site, cures: site.advice() };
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
            culprits: sites.iter().map(of_site).chain(unsited.iter().map(of_chance)).collect(),
            units: units.iter().map(|unit| &*unit.name).collect(),
            functions: units.iter().flat_map(|unit| &unit.functions).map(|it| &*it.symbol).collect(),
            runs: finding.runs,
            candidates: *candidates,
            others: finding.others,
            intermittent: finding.is_intermittent,
            not_forced: *not_forced,
        }
    }
}
