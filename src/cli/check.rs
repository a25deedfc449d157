//! `optstat check`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{Limit, SOURCE_HELP, one_of};
use super::output;
use super::sources::Reading;
use crate::data::FileError;
use crate::query::{names, rules};
use crate::render::{self, Format};

const USUAL_SITES: usize = 10;

/// Hold a run against a file of rules, and exit 1 if one fails
#[derive(clap::Args)]
#[command(after_help = "Example:\n  optstat check run --rules rules.yaml\n\nwith this in rules.yaml:\n  \
    rules:\n  \
    - {name: saxpy stays vectorised, pass: loop-vectorize, function: saxpy, expect: accepted}\n  \
    - {function: parse, measure: stack, at-most: 512}\n  \
    - {kind: TooCostly, at-most: 40}")]
pub(super) struct Args {
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// The rules: each has filters, and `expect`, `at-most` or `at-least`
    #[arg(long, value_name = "YAML")]
    rules: PathBuf,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Table, Format::Json, Format::Markdown, Format::Sarif, Format::Github, Format::Gnu]))]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let rules = rules::parse(&self.rules, &crate::compilers::reading::read_argument(&self.rules)?)?;
        let source =
            self.reading.open(&self.sources, rules::needs(&rules, self.format == Format::Json), None)?;
        for rule in &rules {
            let misspelt = |cause| FileError::new(&self.rules, format!("{}: {cause}", rule.name));
            names::check(&rule.filter, &[&source.summary]).map_err(misspelt)?;
        }
        let judged = rules::judge(&source, &rules, self.limit.rows(self.format, USUAL_SITES))?;
        output::print(|out| render::check::write(&judged, self.format, out))?;
        Ok(Exit::of_gate(!judged.run.incomplete && judged.findings.iter().all(|finding| finding.holds)))
    }
}
