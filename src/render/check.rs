//! The result of each rule, and the sites that break those that fail.

use std::io::{self, Write};

use serde::Serialize;

use super::annotations::{Annotation, Level};
use super::decisions::RawDecision;
use super::format::Format;
use super::page::{Cell, Page, Sheet, Style};
use super::sites::{self, RawSite};
use super::{json, phrases};
use crate::data::Site;
use crate::query::rules::{Finding, Judged};

const INCOMPLETE: &str = "the run is incomplete, so no rule can vouch for it";

pub(crate) fn write(judged: &Judged, format: Format, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::Json => as_json(judged, out),
        _ if format.is_annotations() => format.annotate(&annotations(judged), out),
        _ => page(judged).write_as_comment(format, out),
    }
}

fn evidence<'j>(judged: &'j Judged, finding: &Finding) -> &'j [Site] {
    &judged.run.sites[finding.evidence.clone()]
}

fn page(judged: &Judged) -> Page {
    let mut sheet = Sheet::new(["result", "rule", "found"]);
    for finding in &judged.findings {
        let result =
            if finding.holds { Cell::new(Style::Good, "ok") } else { Cell::new(Style::Bad, "FAILED") };
        sheet.push([result, Cell::plain(&finding.rule), Cell::plain(&finding.summary)]);
    }
    let mut page = Page::of(sheet);
    for finding in judged.findings.iter().filter(|finding| !finding.evidence.is_empty()) {
        page.heading(format!("against: {}", finding.rule));
        page.sheet(sites::sheet(&judged.run, evidence(judged, finding)));
        page.text(phrases::cut(finding.breaches, finding.evidence.len(), "site"));
    }
    page.text(judged.run.incomplete.then(|| format!("FAILED: {INCOMPLETE}")));
    page
}

fn annotations(judged: &Judged) -> Vec<Annotation> {
    let run = &judged.run;
    let mut all =
        Vec::from_iter(run.incomplete.then(|| Annotation::new(Level::Error, "run", INCOMPLETE.to_owned())));
    for finding in judged.findings.iter().filter(|finding| !finding.holds) {
        all.push(Annotation::new(
            Level::Error,
            &finding.rule,
            format!("{}: {}", finding.rule, finding.summary),
        ));
        let of_site = |site| Annotation {
            rule: finding.rule.clone(),
            ..Annotation::of_site(Level::Error, run, site, "", &phrases::verdict(run, site))
        };
        all.extend(evidence(judged, finding).iter().map(of_site));
    }
    all
}

fn as_json(judged: &Judged, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Rule<'r> {
        name: &'r str,
        holds: bool,
        found: &'r str,
        evidence: Vec<RawDecision<'r>>,
        sites: Vec<RawSite<'r>>,
    }
    #[derive(Serialize)]
    struct Checked<'r> {
        rules: Vec<Rule<'r>>,
        warnings: &'r [String],
        complete: bool,
    }

    let run = &judged.run;
    let rules = judged.findings.iter().map(|finding| Rule {
        name: &finding.rule,
        holds: finding.holds,
        found: &finding.summary,
        evidence: evidence(judged, finding)
            .iter()
            .filter_map(|site| RawDecision::of_site(run, site))
            .collect(),
        sites: evidence(judged, finding).iter().map(|site| RawSite::new(run, site)).collect(),
    });
    json::write(&Checked { rules: rules.collect(), warnings: &run.warnings, complete: !run.incomplete }, out)
}
