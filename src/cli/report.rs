//! `optstat report`.

use super::sources::{self, Profiles};
use std::path::{Path, PathBuf};

use super::exit::Exit;
use super::flags::{Filters, Limit, SOURCE_HELP};
use super::output;
use super::sources::{Reading, SourceRoot};
use crate::model::report;
use crate::render::Format;
use crate::render::report::{Report, is_page};
use crate::store::{self, SourceFiles, replace_file};

/// Write one HTML page to browse: sites, functions, reasons and annotated source
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat report run -o report.html\n  \
    optstat report new --base old --profile perf.data -o report.html")]
pub(super) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// Open with what changed since this SOURCE
    #[arg(long, value_name = "OLD")]
    base: Option<PathBuf>,
    /// The page to write. It replaces no file but an earlier report
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
    #[command(flatten)]
    profiles: Profiles,
    /// Leave the text of the source files out of the page
    #[arg(long)]
    no_source: bool,
    #[command(flatten)]
    limit: Limit,
    #[command(flatten)]
    root: SourceRoot,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    filters: Filters,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let inputs: Vec<_> =
            [&self.source].into_iter().chain(&self.base).chain(&self.profiles.paths).collect();
        store::require_replaceable(&self.output, &inputs, is_page)?;

        let view = self.filters.view(Format::Table, !self.profiles.paths.is_empty())?;
        let (base, run) = self.profiles.open(self.reading, self.base.as_ref(), &self.source)?;
        let contents =
            report::gather(&run, base.as_ref(), &view, self.limit.rows(Format::Table, usize::MAX))?;
        let is_edited = sources::edits(&run)?;
        let written = Report {
            name: &self.source.to_string_lossy(),
            base_name: &self.base.as_deref().map(Path::to_string_lossy).unwrap_or_default(),
            contents: &contents,
            view: &view,
            sources: &SourceFiles::new(&contents.catalog, &self.source, self.root.path.as_deref()),
            is_edited: (!self.no_source).then_some(&is_edited),
        }
        .write()?;
        replace_file(&self.output, written.html.as_bytes())?;
        output::warn(contents.diff.iter().flat_map(|diff| &diff.warnings).chain(&written.warnings));
        output::say(format_args!("wrote {}", self.output.display()));
        Ok(Exit::Done)
    }
}
