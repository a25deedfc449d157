//! `optstat check`.

use std::path::PathBuf;

use super::flags::{Limit, SOURCE_HELP, one_of};
use super::sources::Reading;
use super::{Exit, output};
use crate::query::{names, rules};
use crate::render::{self, Format};
use crate::run::{FileError, Needs, Rows};

const USUAL_SITES: usize = 10;

/// Hold a run against a file of rules, and exit 1 if one fails
#[derive(clap::Args)]
#[command(after_help = "Example:\n  optstat check run --rules rules.yaml\n\nwith this in rules.yaml:\n  \
    rules:\n  \
    - {name: saxpy stays vectorised, pass: loop-vectorize, function: saxpy, expect: accepted}\n  \
    - {kind: TooCostly, at-most: 40}")]
pub(super) struct Args {
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// The rules: each has filters, and `expect`, `at-most` or `at-least`
    #[arg(long, value_name = "YAML")]
    rules: PathBuf,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Table, Format::Json, Format::Markdown]))]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let rules = rules::parse(&self.rules, &crate::import::read_text(&self.rules)?)?;
        let run = self.reading.load(&self.sources, &Needs::new(Rows::All, true))?;
        let mut results = Vec::new();
        for rule in &rules {
            let misspelt = |cause| FileError::new(&self.rules, format!("{}: {cause}", rule.name));
            names::check(&rule.filter, &[&run]).map_err(misspelt)?;
            results.push((rule, rule.judge(&run)?));
        }
        let limit = self.limit.rows(self.format, USUAL_SITES);
        output::print(|out| match self.format {
            Format::Json => render::check::json(&run, &results, limit, out),
            format => render::check::page(&run, &results, limit).write(format, out),
        })?;
        let holds = !run.incomplete && results.iter().all(|(_, finding)| finding.holds);
        Ok(if holds { Exit::Done } else { Exit::GateFailed })
    }
}
