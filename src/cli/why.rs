//! `optstat why`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{Limit, SOURCE_HELP, one_of};
use super::output;
use super::sources::{Profile, Reading, SourceRoot};
use crate::data::Site;
use crate::query::target::Target;
use crate::query::why;
use crate::render::{self, Format};
use crate::store::SourceFiles;

const USUAL_SITES: usize = 12;

/// Tell what was decided at a line, and what would change it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  optstat why run parser.c:120\n  optstat why run geo::area")]
pub(super) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// FILE:LINE, FILE:LINE:COLUMN, a site's id, or a function by its symbol or its name in the source
    target: Target,
    #[command(flatten)]
    profile: Profile,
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
        let source = self.reading.open(
            std::slice::from_ref(&self.source),
            why::needs(),
            self.profile.path.as_deref(),
        )?;
        let has_tables = source.has_decisions() || source.has_functions();
        anyhow::ensure!(
            has_tables,
            "{}: this run has only counters, and no decisions",
            self.source.display()
        );
        let answer = why::ask(&source, &self.target, self.all, self.limit.rows(self.format, USUAL_SITES))?;
        let mut files = SourceFiles::new(&answer.run, &self.source, self.root.path.as_deref());
        let mut line =
            |site: &Site| files.of(site)?.get((site.key.at.line as usize).checked_sub(1)?).cloned();
        output::print(|out| match self.format {
            Format::Json => render::why::json_lines(&answer, out),
            format => render::why::page(&self.target, &answer, &mut line).write(format, out),
        })?;
        Ok(Exit::Done)
    }
}
