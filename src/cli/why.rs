//! `optstat why`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{Limit, SOURCE_HELP, one_of};
use super::output;
use super::sources::{Profile, Reading, SourceRoot};
use crate::model::target::Target;
use crate::model::why;
use crate::render::Format;
use crate::render::why::Why;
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
        let run = self.reading.open(std::slice::from_ref(&self.source), self.profile.path.as_ref());
        let answer = why::ask(&run, &self.target, self.all, self.limit.rows(self.format, USUAL_SITES))?;
        let files = SourceFiles::new(&run.source(&[])?.catalog, &self.source, self.root.path.as_deref());
        output::show(self.format, &Why { target: &self.target, answer, files })
    }
}
