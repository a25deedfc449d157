//! `optstat why`.

use std::path::PathBuf;

use super::flags::{Limit, SOURCE_HELP, one_of};
use super::source_text::SourceRoot;
use super::sources::Reading;
use super::{Exit, output};
use crate::query::why::{self, Target};
use crate::render::{self, Format};
use crate::run::{Needs, Row, Rows};

const USUAL_SITES: usize = 12;

/// Tell the history and the verdict of the sites at a line, or in and of a function
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  optstat why run parser.c:120\n  optstat why run geo::area")]
pub(super) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// FILE:LINE, FILE:LINE:COLUMN, or a function by its symbol or its name in the source
    target: Target,
    /// Hide nothing: also per-instruction analyses
    #[arg(long)]
    all: bool,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Table, Format::Json, Format::Markdown]))]
    format: Format,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    root: SourceRoot,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let run = self.reading.load(std::slice::from_ref(&self.source), &Needs::new(Rows::All, true))?;
        anyhow::ensure!(
            !run.rows.is_empty(),
            "{}: this run has only counters, and no decisions",
            self.source.display()
        );
        let answer = why::ask(&run, &self.target, self.all);
        let limit = self.limit.rows(self.format, USUAL_SITES);
        let mut files = self.root.files(&run, &self.source);
        let mut line = |row: &Row| files.of(row)?.get((row.site.line as usize).checked_sub(1)?).cloned();
        output::print(|out| match self.format {
            Format::Json => render::why::json_lines(&run, &answer, limit, out),
            format => render::why::page(&run, &self.target, &answer, limit, &mut line).write(format, out),
        })?;
        Ok(Exit::Done)
    }
}
