//! The result of each rule, and the sites that break those that fail.

use std::io::{self, Write};

use serde::Serialize;

use super::annotations::{Annotation, Level};
use super::page::{Cell, Page, Sheet, Style};
use super::{Output, json, markdown, phrases, sites};
use crate::model::rules::{Finding, Judged};
use crate::model::{Decision, Histories, SiteInfo};

const INCOMPLETE: &str = "the run is incomplete, so no rule can vouch for it";

/// With the histories of the evidence, if JSON is wanted.
pub(crate) struct Checked(pub(crate) Judged, pub(crate) Histories);

impl Output for Checked {
    fn page(&self) -> Page {
        let (mut sheet, mut page) = (Sheet::new(["result", "rule", "found"]), Page::default());
        for finding in &self.0.findings {
            let result =
                if finding.holds { Cell::new(Style::Good, "ok") } else { Cell::new(Style::Bad, "FAILED") };
            sheet.push([result, Cell::plain(&finding.rule), Cell::plain(&finding.summary)]);
        }
        page.sheet(sheet);
        for finding in self.0.findings.iter().filter(|finding| !finding.evidence.is_empty()) {
            page.heading(format!("against: {}", finding.rule));
            page.sheet(sites::sheet(&finding.evidence));
            page.text(phrases::cut(finding.breaches, finding.evidence.len(), "site"));
        }
        page.text(self.0.warnings.incomplete.then(|| format!("FAILED: {INCOMPLETE}")));
        page
    }

    fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        markdown::write_comment(self.page(), out)
    }

    fn annotations(&self) -> io::Result<Vec<Annotation>> {
        let mut all = Vec::new();
        all.extend(
            self.0.warnings.incomplete.then(|| Annotation::new(Level::Error, "run", INCOMPLETE.to_owned())),
        );
        for Finding { rule, summary, evidence, .. } in self.0.findings.iter().filter(|finding| !finding.holds)
        {
            all.push(Annotation::new(Level::Error, rule, format!("{rule}: {summary}")));
            all.extend(evidence.iter().map(|site| Annotation {
                rule: rule.clone(),
                ..Annotation::of_site(Level::Error, site, "", &phrases::verdict(site))
            }));
        }
        Ok(all)
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Rule<'r> {
            name: &'r str,
            holds: bool,
            found: &'r str,
            evidence: Vec<&'r Decision>,
            sites: &'r [SiteInfo],
        }
        #[derive(Serialize)]
        struct Whole<'r> {
            rules: Vec<Rule<'r>>,
            warnings: &'r [String],
            complete: bool,
        }
        let Self(Judged { findings, warnings }, histories) = self;
        let rules = findings.iter().map(|finding| Rule {
            name: &finding.rule,
            holds: finding.holds,
            found: &finding.summary,
            evidence: finding.evidence.iter().filter_map(|site| histories.standing(site)).collect(),
            sites: &finding.evidence,
        });
        json::write(
            &Whole { rules: rules.collect(), warnings: &warnings.messages, complete: !warnings.incomplete },
            out,
        )
    }
}
