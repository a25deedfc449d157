//! What `explain` found: each function's cause with its evidence, and the passes' shares of the whole change.

use std::io::{self, Write};

use super::diff::account;
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, fitted, percent};
use super::{Output, json};
use crate::compilers::pipeline::CALLS;
use crate::experiment::explain::{Attempt, Cause, Evidence, Explanation, Explanations, Suspect};
use crate::model::diff::SIDES;
use crate::names::symbol;

const WIDTH: usize = 110;

impl Output for Explanations {
    fn page(&self) -> Page {
        let mut page = Page::default();
        match self.whole {
            _ if self.functions.is_empty() => page.text(["no function differs".to_owned()]),
            Some(_) if self.functions.len() > 1 => overview(&mut page, self),
            _ => self.functions.iter().for_each(|function| story(&mut page, function)),
        }
        page.sheet(shares(self));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::lines(&self.functions, out)
    }
}

fn overview(page: &mut Page, all: &Explanations) {
    let mut sheet = Sheet::new(["function", &all.unit, "what is most unlike", "cause"]);
    for function in &all.functions {
        sheet.push([
            Cell::code(fitted(&symbol::short(&function.function), 28)),
            Cell::number(Some(phrases::signed(function.change as i128))),
            Cell::plain(account::unlike(&function.changed, 32)),
            Cell::plain(fitted(&cause(function), 46)),
        ]);
    }
    page.sheet(sheet);
    page.text(["name a function to see the evidence, and the switches that were tried".to_owned()]);
}

fn shares(all: &Explanations) -> Sheet {
    let (mut sheet, mut rest) = (Sheet::new(["pass", "functions", &all.unit, "share", "confirmed"]), 1.0_f64);
    if all.whole.is_none_or(|whole| whole == 0.0) {
        return sheet;
    }
    for (name, share) in all.shares() {
        rest -= share.parts[0];
        let figures = [phrases::grouped(share.functions), phrases::signed(share.change as i128)]
            .into_iter()
            .chain(share.parts.map(percent));
        sheet.push([Cell::plain(name)].into_iter().chain(figures.map(|text| Cell::number(Some(text)))));
    }
    let figures = [None, None, Some(percent(rest.max(0.0))), None];
    sheet.push([Cell::plain("(unexplained)")].into_iter().chain(figures.map(Cell::number)));
    sheet
}

fn cause(function: &Explanation) -> String {
    match &function.cause {
        Cause::None => "none: the code is the same".to_owned(),
        Cause::Pass => function.passes.first().map(title).unwrap_or_default(),
        Cause::Source(file) => format!("the source: {file} differs between the runs"),
        Cause::FrontEnd => {
            "the front end: it differs before any pass runs, by an option, a macro or a header".to_owned()
        }
        Cause::Unknown(why) => format!("unknown: {why}"),
    }
}

fn title(suspect: &Suspect) -> String {
    let place =
        suspect.in_callee.as_deref().map(|callee| format!(", in the inlined {}", symbol::short(callee)));
    format!(
        "{} ({}){}",
        suspect.pass,
        if suspect.confirmed { "confirmed" } else { "likely" },
        place.unwrap_or_default()
    )
}

fn story(page: &mut Page, function: &Explanation) {
    let parts = [
        symbol::short(&function.function),
        phrases::line(&function.at),
        account::unlike(&function.changed, 60),
    ];
    let is_shown =
        |&(index, part): &(usize, &String)| !part.is_empty() && (index < 2 || function.cause != Cause::None);
    page.heading(Vec::from_iter(parts.iter().enumerate().filter(is_shown).map(|it| &**it.1)).join(": "));
    page.text([format!("cause: {}", cause(function))]);
    for (rank, suspect) in function.passes.iter().enumerate() {
        page.text((rank > 0).then(|| format!("also: {}", title(suspect))));
        suspect.evidence.iter().for_each(|evidence| add_evidence(page, &suspect.pass, evidence, rank == 0));
        page.sheet(attempts(&suspect.attempts));
    }
}

fn add_evidence(page: &mut Page, pass: &str, Evidence { measure, old, new }: &Evidence, quotes: bool) {
    let measure = measure
        .strip_prefix(CALLS)
        .map_or(measure.to_string(), |callee| format!("calls of {}", symbol::short(callee)));
    let mut sheet = Sheet::new([measure, format!("before {pass}"), "after".to_owned(), "note".to_owned()]);
    for (side, work) in SIDES.into_iter().zip([old, new]) {
        let figures = [work.before, work.after].map(|count| Cell::number(Some(count)));
        let note = if work.runs { "" } else { "does not run it there" };
        sheet.push([Cell::plain(side)].into_iter().chain(figures).chain([Cell::plain(note)]));
    }
    page.sheet(sheet.without_empty_columns());
    for (side, work) in SIDES.into_iter().zip([old, new]).filter(|(_, work)| quotes && !work.code.is_empty())
    {
        page.code(
            [format!("what {pass} did in {side}:")]
                .into_iter()
                .chain(work.code.iter().map(|line| fitted(line, WIDTH)))
                .collect(),
        );
    }
}

fn attempts(attempts: &[Attempt]) -> Sheet {
    let mut sheet = Sheet::new(["switch", "given to", "result", "changes"]);
    for attempt in attempts {
        let Some(left) = attempt.left else { continue };
        let result = match left {
            0.0 => "works: the same code".to_owned(),
            _ => format!(
                "{}: {:.0}% of the difference is left",
                if attempt.works { "works" } else { "no" },
                100.0 * left
            ),
        };
        sheet.push([
            Cell::plain(attempt.flags.join(" ")),
            Cell::plain(attempt.build),
            Cell::plain(result),
            Cell::plain(phrases::movements(attempt.measures.iter().map(|(name, values)| (*name, *values)))),
        ]);
    }
    sheet.without_empty_columns()
}
