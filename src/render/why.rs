//! The story of a site: its source line, each attempt, the verdict, and what would change it.

use std::io::{self, Write};

use serde::Serialize;

use super::decisions::{Decision, LOWER_BOUND};
use super::page::{Cell, Page, Sheet};
use super::words::{self, counted, grouped};
use crate::query::decisions::Miss;
use crate::query::site::Site;
use crate::query::why::{Answer, Story, Target};
use crate::run::{Arg, Row, Run};

/// Gives the text of the line that a site is on, if its source can be found.
pub(crate) type SourceLine<'a> = &'a mut dyn FnMut(&Row) -> Option<String>;

pub(crate) fn page(run: &Run, target: &Target, answer: &Answer, limit: usize, source: SourceLine) -> Page {
    let mut page = Page::default();
    match answer {
        Answer::Stories(stories) => {
            for story in stories.iter().take(limit) {
                tell(&mut page, run, story, source(story.site.verdict));
            }
            let is_lower_bound = |story: &Story| {
                !story.site.is_accepted(run)
                    && Miss::of(run, story.site.verdict).is_some_and(|miss| miss.is_lower_bound)
            };
            let note = stories.iter().take(limit).any(is_lower_bound).then(|| LOWER_BOUND.to_owned());
            page.text(note.into_iter().chain(words::cut(stories.len(), limit, "site")));
        }
        Answer::Nearest(sites, suggestion) => {
            let more = if sites.is_empty() { suggestion } else { "; the nearest are" };
            page.heading(format!("no decision matches {}{more}", target.text));
            if !sites.is_empty() {
                page.sheet(site_sheet(run, sites));
            }
        }
    }
    page
}

/// One row for each site, with its verdict.
pub(super) fn site_sheet(run: &Run, sites: &[Site]) -> Sheet {
    let mut sheet = Sheet::new(["place", "pass", "site", "verdict"]);
    for site in sites {
        let class = &run[site.verdict.class];
        sheet.push([
            Cell::code(words::place(run, site.verdict.site)),
            Cell::plain(&class.topic),
            Cell::code(words::subject(run, site.verdict)),
            Cell::of_outcome(Some(class.outcome), words::verdict(run, site)),
        ]);
    }
    sheet
}

fn tell(page: &mut Page, run: &Run, story: &Story, source: Option<String>) {
    let site = &story.site;
    let (row, class) = (site.verdict, &run[site.verdict.class]);
    let title = [words::place(run, row.site), class.topic.clone(), words::subject(run, row)];
    page.heading(title.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": "));
    let mut lines: Vec<_> =
        source.map(|text| format!("  {} | {}", row.site.line, text.trim())).into_iter().collect();
    lines.extend(
        site.history
            .iter()
            .zip(1..)
            .map(|(attempt, number)| format!("  {number}. {}", attempt_line(run, attempt))),
    );
    let hotness = site.hotness().map(|hotness| format!(", hotness {}", grouped(hotness))).unwrap_or_default();
    lines.push(format!("  verdict: {} ({}){hotness}", class.outcome, words::verdict(run, site)));
    lines.push(format!(
        "  decided by: {}, pass {}, in unit {}",
        run.origin_of(row),
        class.pass,
        run[row.unit].name
    ));
    match story.defined_in {
        Some(unit) => lines.push(format!(
            "  to change it: {} is defined in unit {}, so link-time optimisation (-flto) would see it.",
            words::name(&run.strings[row.callee]),
            run[unit].name
        )),
        None => lines.extend(story.cures.iter().map(|cure| format!("  to change it: {cure}"))),
    }
    page.text(lines);
}

fn attempt_line(run: &Run, row: &Row) -> String {
    let args: Vec<Arg> = run.strings.list(row.args);
    let notes = [
        (row.at != row.site).then(|| format!("at {}", words::place(run, row.at))),
        args.into_iter().find(|arg| arg.key == "instruction").map(|arg| arg.value.into_owned()),
        Some(words::chain(run, row.chain)).filter(|chain| !chain.is_empty()),
        run[row.unit].link_time.then(|| "at link time".to_owned()),
        Some(run.rows[row]).filter(|&count| count > 1).map(|count| counted(count, "time")),
    ];
    let notes: String = notes.into_iter().flatten().map(|note| format!(" [{note}]")).collect();
    let message = Some(words::message(run, row)).filter(|message| !message.is_empty());
    format!(
        "{}: {}{notes}",
        run[row.class].name(),
        message.as_ref().unwrap_or(&run.tally(row.class).description)
    )
}

/// One line for each site that matches.
pub(crate) fn json_lines(run: &Run, answer: &Answer, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Told<'r> {
        verdict: Decision<'r>,
        history: Vec<Decision<'r>>,
        cures: &'r [String],
        defined_in: Option<&'r str>,
    }

    let Answer::Stories(stories) = answer else { return Ok(()) };
    stories.iter().take(limit).try_for_each(|story| {
        let told = Told {
            verdict: Decision::new(run, story.site.verdict),
            history: story.site.history.iter().map(|row| Decision::new(run, row)).collect(),
            cures: &story.cures,
            defined_in: story.defined_in.map(|unit| &*run[unit].name),
        };
        serde_json::to_writer(&mut *out, &told)?;
        writeln!(out)
    })
}
