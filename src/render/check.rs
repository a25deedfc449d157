//! The result of each rule, and the sites that break those that fail.

use std::io::{self, Write};

use serde::Serialize;

use super::decisions::Decision;
use super::page::{Cell, Page, Sheet, Style};
use super::{why, words};
use crate::query::rules::{Finding, Rule};
use crate::run::Run;

pub(crate) fn page(run: &Run, results: &[(&Rule, Finding)], limit: usize) -> Page {
    let mut sheet = Sheet::new(["result", "rule", "found"]);
    for (rule, finding) in results {
        let result =
            if finding.holds { Cell::new(Style::Good, "ok") } else { Cell::new(Style::Bad, "FAILED") };
        sheet.push([result, Cell::plain(&rule.name), Cell::plain(&finding.summary)]);
    }
    let mut page = Page::default();
    page.sheet(sheet);
    for (rule, Finding { evidence, .. }) in results.iter().filter(|(_, finding)| !finding.evidence.is_empty())
    {
        page.heading(format!("against: {}", rule.name));
        page.sheet(why::site_sheet(run, &evidence[..evidence.len().min(limit)]));
        page.text(words::cut(evidence.len(), limit, "site"));
    }
    page.text(
        run.incomplete.then(|| "FAILED: the run is incomplete, so no rule can vouch for it".to_owned()),
    );
    page
}

pub(crate) fn json(
    run: &Run,
    results: &[(&Rule, Finding)],
    limit: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    #[derive(Serialize)]
    struct Judged<'r> {
        name: &'r str,
        holds: bool,
        found: &'r str,
        evidence: Vec<Decision<'r>>,
    }
    #[derive(Serialize)]
    struct Checked<'r> {
        rules: Vec<Judged<'r>>,
        warnings: &'r [String],
        complete: bool,
    }

    let rules = results.iter().map(|(rule, finding)| Judged {
        name: &rule.name,
        holds: finding.holds,
        found: &finding.summary,
        evidence: finding.evidence.iter().take(limit).map(|site| Decision::new(run, site.verdict)).collect(),
    });
    super::write_json(
        &Checked { rules: rules.collect(), warnings: &run.warnings, complete: !run.incomplete },
        out,
    )
}
