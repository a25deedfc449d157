//! `optstat report`.

use std::path::PathBuf;

use anyhow::anyhow;

use super::flags::{Filters, Limit, SOURCE_HELP};
use super::source_text::SourceRoot;
use super::sources::Reading;
use super::{Exit, output, stats};
use crate::query::group::Key;
use crate::query::{diff, names, site};
use crate::render::diff::Layout;
use crate::render::report::Report;
use crate::render::{self, Format};
use crate::run::replace_file;

/// A browser's time to open the page grows with these rows.
const USUAL_SITES: usize = 2000;
const DIFF_COUNTERS: usize = 8;
const DIFF_SITES: usize = 100;

/// Write one self-contained HTML page: reasons, sites and annotated source
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  optstat report run -o report.html\n  optstat report new --base old -o report.html"
)]
pub(super) struct Args {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// Open with what changed since this SOURCE
    #[arg(long, value_name = "OLD")]
    base: Option<PathBuf>,
    /// The page to write
    #[arg(short, long, value_name = "FILE.html")]
    output: PathBuf,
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
        let view = self.filters.view(Format::Table);
        let load = |path| self.reading.load(std::slice::from_ref(path), &view.needs(true));
        let (run, base) = (load(&self.source)?, self.base.as_ref().map(load).transpose()?);
        names::check(&view.filter, &base.iter().chain([&run]).collect::<Vec<_>>())
            .map_err(|cause| anyhow!(cause))?;
        let mut changes = None;
        if let Some((path, base)) = self.base.as_ref().zip(base.as_ref()) {
            let mut diff = diff::diff([base, &run], &view, &[Key::Kind])?;
            diff.counters.keep_changes(0, 0.0);
            let layout = Layout {
                lists_all: self.filters.all,
                list_flag: "--all",
                counter_rows: self.limit.rows(Format::Table, DIFF_COUNTERS),
                site_rows: self.limit.rows(Format::Table, DIFF_SITES),
                with_warnings: true,
            };
            changes = Some((path.display().to_string(), render::diff::page(&diff, &layout)));
        }
        let mut selection = view.on(&run);
        let mut sites = site::fold(&run, |class| selection.shows_class(class));
        sites.retain(|site| selection.takes(site.verdict) && !selection.hides_place(site.verdict));
        let mut by_kind = stats::grouped(&run, &view, &[Key::Kind], Format::Table)?;
        by_kind.sort(None);
        let report = Report {
            title: self.source.display().to_string(),
            run: &run,
            diff: changes,
            by_category: stats::grouped(&run, &view, &[Key::Topic, Key::Category], Format::Table)?,
            by_kind,
            sites,
            limit: self.limit.rows(Format::Table, USUAL_SITES),
        };
        let mut files = self.root.files(&run, &self.source);
        let html = report.into_html(&mut |row| files.of(row))?;
        replace_file(&self.output, html.as_bytes())?;
        output::say(format_args!("wrote {}", self.output.display()));
        Ok(Exit::Done)
    }
}
