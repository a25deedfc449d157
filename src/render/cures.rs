//! What `try` saw: each cure's result and price, and for those that work, the edit and the side effects.

use std::io::{self, Write};

use serde::Serialize;

use super::format::Format;
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, counted, grouped};
use super::{Output, json};
use crate::Outcome;
use crate::data::function::Text;
use crate::experiment::fixes::{Case, Effect, Flip, State, Verdict};
use crate::model::Site;

/// So many of the other sites that a cure flips are named in a table.
const NAMED_FLIPS: usize = 5;

impl Output for Vec<Case> {
    fn page(&self) -> Page {
        page(self)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json_lines(self, out)
    }
}

fn page(cases: &[Case]) -> Page {
    let mut page = Page::default();
    for case in cases {
        page.heading(format!("{} ({})", phrases::title(&case.site.info), phrases::verdict(&case.site.info)));
        page.sheet(sheet(case.effects()));
        for effect in case.effects().iter().filter(|effect| effect.works) {
            let lines = details(effect);
            if !lines.is_empty() {
                page.heading(format!("{}:", effect.remedy.name));
                page.text(lines.into_iter().map(|line| format!("  {line}").trim_end().to_owned()));
            }
        }
        if let Some(failure) = failure(case) {
            let advice = matches!(case.state, State::Tried(_)).then(|| case.site.cures());
            let advice =
                advice.into_iter().flatten().map(|advice| format!("the general advice is: {advice}"));
            page.text([failure.to_owned()].into_iter().chain(advice));
        }
    }
    page
}

/// What belongs on standard error, since the format has no place for it.
pub(crate) fn asides(cases: &[Case], left_out: usize, format: Format) -> Vec<String> {
    let silent = cases.iter().filter(|case| format == Format::Json && case.effects().is_empty());
    let notes =
        silent.filter_map(|case| Some(format!("{}: {}", phrases::title(&case.site.info), failure(case)?)));
    let more = format!(
        "{} not tried; name one by its column or its id, or raise --limit",
        counted(left_out, "more site")
    );
    notes.chain((left_out > 0).then_some(more)).collect()
}

/// Why the case has no cure to show.
fn failure(case: &Case) -> Option<&'static str> {
    Some(match &case.state {
        State::Turned if case.site.is_accepted() => {
            "it is rejected when the unit is compiled today, so there is nothing to switch off"
        }
        State::Turned => "it is accepted when the unit is compiled today, so there is nothing to cure",
        State::Absent => {
            "it does not come up when its unit is compiled today; it is gone, or only the link decides it"
        }
        State::Tried(effects) if effects.is_empty() => "no flag or edit that can be tried fits this site",
        State::Tried(effects) if !effects.iter().any(|effect| effect.works) => "no cure worked",
        State::Tried(_) => return None,
    })
}

fn sheet(effects: &[Effect]) -> Sheet {
    let mut sheet = Sheet::new(["cure", "result", "bytes", "in the function", "other sites", "meaning"]);
    for effect in effects {
        let (outcome, result) = match &effect.result {
            _ if effect.works => (Some(Outcome::Accepted), "works".to_owned()),
            Verdict::Accepted => (Some(Outcome::Rejected), "no: it is still done".to_owned()),
            Verdict::Rejected(site) => {
                (Some(Outcome::Rejected), format!("no: {}", phrases::reasons(&site.info)))
            }
            Verdict::Unseen => (None, "the site is no longer seen".to_owned()),
            Verdict::Failed(error) => (None, format!("does not compile: {error}")),
        };
        let growth = effect.bytes[0].zip(effect.bytes[1]).map(|(before, after)| {
            format!("{}{}", if after < before { "-" } else { "+" }, grouped(after.abs_diff(before)))
        });
        let flips = [(true, "gained"), (false, "lost")].into_iter().filter_map(|(is_gained, word)| {
            let count = effect.flips.iter().filter(|flip| flip.is_gained == is_gained).count();
            (count > 0).then(|| format!("{} {word}", grouped(count)))
        });
        sheet.push([
            Cell::plain(&effect.remedy.name),
            Cell::of_outcome(outcome, result),
            Cell::number(growth),
            Cell::plain(phrases::movements(effect.measures.iter().map(|(name, values)| (*name, *values)))),
            Cell::plain(flips.collect::<Vec<_>>().join(", ")),
            Cell::plain(if effect.remedy.caveats.is_empty() { "" } else { "changes" }),
        ]);
    }
    sheet.without_empty_columns()
}

fn details(effect: &Effect) -> Vec<String> {
    let caveats = effect.remedy.caveats.iter().map(|caveat| format!("changes meaning: {caveat}"));
    let flip = |Flip { is_gained, site }: &Flip| {
        format!("also {}: {}", if *is_gained { "gained" } else { "lost" }, phrases::title(site))
    };
    let more = effect.flips.len().checked_sub(NAMED_FLIPS).filter(|&more| more > 0);
    let more = more.map(|more| format!("and {} more, which --format json lists", grouped(more)));
    let patch = patch(effect).unwrap_or_default();
    caveats
        .chain(effect.flips.iter().take(NAMED_FLIPS).map(flip))
        .chain(more)
        .chain(patch.lines().map(str::to_owned))
        .collect()
}

fn patch(effect: &Effect) -> Option<String> {
    Some(String::from_utf8_lossy(&effect.remedy.patch.as_ref()?.unified()).into_owned())
}

/// One line for each cure that was tried.
fn json_lines(cases: &[Case], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Tried<'c> {
        cure: &'c str,
        outcome: &'static str,
        works: bool,
        measures: &'c std::collections::BTreeMap<&'static str, [u64; 2]>,
        bytes_before: Option<u64>,
        bytes_after: Option<u64>,
        because: Option<String>,
        changes_meaning: &'c [&'static str],
        flags: &'c [String],
        patch: Option<String>,
        flips: Vec<RawFlip<'c>>,
        site: &'c Site,
    }

    #[derive(Serialize)]
    struct RawFlip<'c> {
        change: &'static str,
        topic: &'c str,
        function: &'c str,
        callee: Option<&'c str>,
        #[serde(flatten)]
        at: &'c crate::data::Place<Text>,
    }

    let lines = cases.iter().flat_map(|case| case.effects().iter().map(move |effect| (case, effect))).map(
        |(case, effect)| {
            let (outcome, because) = match &effect.result {
                Verdict::Accepted => ("accepted", None),
                Verdict::Rejected(site) => ("rejected", Some(phrases::reasons(&site.info))),
                Verdict::Unseen => ("unseen", None),
                Verdict::Failed(error) => ("failed", Some(error.clone())),
            };
            let flips = effect.flips.iter().map(|Flip { is_gained, site }| RawFlip {
                change: if *is_gained { "gained" } else { "lost" },
                topic: site.kind().topic(),
                function: &site.function,
                callee: site.is_call().then_some(&site.callee),
                at: &site.at,
            });
            Tried {
                cure: &effect.remedy.name,
                outcome,
                works: effect.works,
                measures: &effect.measures,
                bytes_before: effect.bytes[0],
                bytes_after: effect.bytes[1],
                because,
                changes_meaning: &effect.remedy.caveats,
                flags: &effect.remedy.flags,
                patch: patch(effect),
                flips: flips.collect(),
                site: &case.site,
            }
        },
    );
    json::lines(lines, out)
}
