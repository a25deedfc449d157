//! `optstat report`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{Filters, Limit, SOURCE_HELP};
use super::output;
use super::sources::{self, Profiles};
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
    #[arg(required = true, value_name = "SOURCE", help = SOURCE_HELP)]
    sources: Vec<PathBuf>,
    /// Take the SOURCEs as a series. The rest of the page compares the last with the first
    #[arg(long, conflicts_with = "base")]
    trend: bool,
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
        anyhow::ensure!(self.trend || self.sources.len() == 1, "give one SOURCE, or --trend for a series");
        let (source, base_path) = (
            &self.sources[self.sources.len() - 1],
            self.base.as_ref().or(self.sources.first().filter(|_| self.trend)),
        );
        let inputs: Vec<_> = self.sources.iter().chain(&self.base).chain(&self.profiles.paths).collect();
        store::require_replaceable(&self.output, &inputs, is_page)?;

        let view = self.filters.view(Format::Table, !self.profiles.paths.is_empty())?;
        let (base, run) = self.profiles.open(self.reading, base_path, source)?;
        let contents =
            report::gather(&run, base.as_ref(), &view, self.limit.rows(Format::Table, usize::MAX))?;
        let (runs, titles) = self.reading.open_series(&self.sources);
        let series = self.trend.then(|| crate::model::trend::series(&runs, &view)).transpose()?;
        let is_edited = sources::edits(&run)?;
        let written = Report {
            name: &source.to_string_lossy(),
            base_name: &base_path.map(|path| path.to_string_lossy()).unwrap_or_default(),
            contents: &contents,
            series: series.as_ref().map(|series| (&titles[..], series)),
            view: &view,
            sources: &SourceFiles::new(&contents.catalog, source, self.root.path.as_deref()),
            is_edited: (!self.no_source).then_some(&is_edited),
        }
        .write()?;
        replace_file(&self.output, written.html.as_bytes())?;
        output::warn(contents.diff.iter().flat_map(|diff| &diff.warnings).chain(&written.warnings));
        output::say(format_args!("wrote {}", self.output.display()));
        Ok(Exit::Done)
    }
}
