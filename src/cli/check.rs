//! `optstat check`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{Limit, SOURCE_HELP, one_of};
use super::output;
use super::sources::Reading;
use crate::model::{Histories, rules};
use crate::render::Format;
use crate::render::check::Checked;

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
        let (run, has_histories) = (self.reading.open(&self.sources, None), self.format == Format::Json);
        let judged =
            rules::judge(&run, &self.rules, has_histories, self.limit.rows(self.format, USUAL_SITES))?;
        let (holds, histories) =
            (judged.holds(), if has_histories { judged.histories(&run)? } else { Histories::default() });
        output::show(self.format, &Checked(judged, histories)).map(|_| Exit::of_gate(holds))
    }
}
