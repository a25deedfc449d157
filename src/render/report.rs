//! One HTML page that needs no other file. The template escapes every value, and none enters a script.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use askama::Template;

use super::page::{Block, Page, Style};
use super::words::{self, grouped};
use crate::query::group::Groups;
use crate::query::site::Site;
use crate::run::{Row, Run};
use crate::{Category, Outcome};

/// Lines of source around each site.
const CONTEXT: u32 = 2;
/// Longer source lines are cut.
const MAX_LINE: usize = 200;

/// Gives the lines of the file that a site is in, if it can be found.
pub(crate) type SourceFile<'a> = &'a mut dyn FnMut(&Row) -> Option<Rc<[String]>>;

pub(crate) struct Report<'r> {
    pub(crate) title: String,
    pub(crate) run: &'r Run,
    /// The base's name, and the diff against it.
    pub(crate) diff: Option<(String, Page)>,
    pub(crate) by_category: Groups,
    pub(crate) by_kind: Groups,
    pub(crate) sites: Vec<Site<'r>>,
    pub(crate) limit: usize,
}

#[derive(Template)]
#[template(path = "report.html")]
struct Html<'r> {
    title: &'r str,
    summary: String,
    warnings: &'r [String],
    base: &'r str,
    diff: &'r [Block],
    charts: Vec<Chart>,
    kinds: Vec<Block>,
    sites_note: String,
    has_hotness: bool,
    sites: Vec<SiteRow>,
    files: Vec<File>,
    missing_files: usize,
}

struct Chart {
    pass: String,
    bars: Vec<Bar>,
}

struct Bar {
    label: String,
    outcome: &'static str,
    count: String,
    /// Relative to the longest bar of its chart.
    percent: String,
}

#[derive(Clone)]
struct SiteRow {
    place: String,
    /// The id of its source line, if that is on the page.
    anchor: String,
    pass: String,
    subject: String,
    outcome: &'static str,
    category: &'static str,
    verdict: String,
    hotness: String,
}

struct File {
    name: String,
    lines: Vec<Line>,
}

struct Line {
    anchor: String,
    number: u32,
    follows_gap: bool,
    text: String,
    sites: Vec<SiteRow>,
}

impl Report<'_> {
    pub(crate) fn into_html(mut self, source: SourceFile) -> askama::Result<String> {
        let (run, total) = (self.run, self.sites.len());
        // A missing definition is the commonest rejection, and the least surprising.
        self.sites.sort_by_key(|site| {
            let class = &run[site.verdict.class];
            (
                Reverse(site.hotness()),
                class.category == Category::NoDefinition,
                class.outcome == Outcome::Accepted,
            )
        });
        self.sites.truncate(self.limit);
        let mut sites: Vec<_> = self.sites.iter().map(|site| SiteRow::new(run, site)).collect();
        let (files, missing_files) = annotate(run, &self.sites, &mut sites, source);
        let origins: BTreeSet<_> = run.origins.iter().map(|origin| origin.label()).collect();
        let origins = origins.into_iter().collect::<Vec<_>>().join(", ");
        let sites_note = match total > self.limit {
            true => format!(
                "The top {} of {} sites: the hottest, then rejections. --limit changes that.",
                grouped(self.limit),
                grouped(total)
            ),
            false => String::new(),
        };
        let html = Html {
            title: &self.title,
            summary: format!(
                "{origins} · {} · {}",
                words::counted(run.units.len(), "unit"),
                words::counted(total, "site")
            ),
            warnings: &run.warnings,
            base: self.diff.as_ref().map_or("", |(base, _)| base),
            diff: self.diff.as_ref().map_or(&[], |(_, page)| &page.blocks),
            charts: charts(&self.by_category),
            kinds: super::stats::page(&self.by_kind, false, usize::MAX).blocks,
            sites_note,
            has_hotness: self.sites.iter().any(|site| site.hotness().is_some()),
            sites,
            files,
            missing_files,
        };
        html.render()
    }
}

/// One chart for each pass with several bars, and a last one for all the others.
fn charts(groups: &Groups) -> Vec<Chart> {
    let mut passes = BTreeMap::<String, Vec<_>>::new();
    for (labels, totals) in groups
        .rows
        .iter()
        .filter(|(labels, totals)| labels.outcome != Some(Outcome::Note) && totals.count > 0)
    {
        let (Some(outcome), Some(category), Some(topic)) = (labels.outcome, labels.category, &labels.topic)
        else {
            continue;
        };
        let pass = labels.origin.iter().chain([topic]).cloned().collect::<Vec<_>>().join(": ");
        let label = if outcome == Outcome::Accepted { outcome.to_string() } else { category.to_string() };
        let size = totals.sites.map_or(totals.count, Into::into);
        passes.entry(pass).or_default().extend((size > 0).then_some((outcome, Reverse(size), label)));
    }
    let (mut several, single): (Vec<_>, Vec<_>) = passes.into_iter().partition(|(_, bars)| bars.len() > 1);
    let others = single.into_iter().flat_map(|(pass, bars)| {
        bars.into_iter().map(move |(outcome, size, _)| (outcome, size, pass.clone()))
    });
    several.push((if several.is_empty() { "passes" } else { "other passes" }.to_owned(), others.collect()));
    let chart = |(pass, mut bars): (String, Vec<(Outcome, Reverse<crate::Count>, String)>)| {
        bars.sort();
        let longest = bars.iter().map(|(_, size, _)| size.0).max()?.to_f64();
        let bar = |(outcome, Reverse(size), label): (Outcome, Reverse<crate::Count>, _)| Bar {
            label,
            outcome: outcome.into(),
            count: grouped(size),
            percent: format!("{:.1}", 100.0 * size.to_f64() / longest),
        };
        Some(Chart { pass, bars: bars.into_iter().map(bar).collect() })
    };
    several.into_iter().filter_map(chart).collect()
}

/// The source around the sites, and the number of files that were not found. Links `rows` to their lines.
fn annotate(run: &Run, sites: &[Site], rows: &mut [SiteRow], source: SourceFile) -> (Vec<File>, usize) {
    let mut by_file = BTreeMap::<_, BTreeMap<u32, Vec<usize>>>::new();
    for (index, row) in
        sites.iter().map(|site| site.verdict).enumerate().filter(|(_, row)| row.site.line != 0)
    {
        let file = (&run.strings[row.site.file], &run[row.unit].directory);
        by_file.entry(file).or_default().entry(row.site.line).or_default().push(index);
    }
    let (mut files, mut missing) = (Vec::new(), 0);
    for ((name, _), marks) in by_file {
        let Some(text) = marks.values().flatten().next().and_then(|&index| source(sites[index].verdict))
        else {
            missing += 1;
            continue;
        };
        let shown: BTreeSet<_> = marks
            .keys()
            .flat_map(|line| line.saturating_sub(CONTEXT).max(1)..=line.saturating_add(CONTEXT))
            .collect();
        let line = |&number: &u32| {
            let text = super::printable(&text.get(number as usize - 1)?.replace('\t', "    "))
                .chars()
                .take(MAX_LINE)
                .collect();
            let (anchor, here) =
                (format!("f{}-{number}", files.len()), marks.get(&number).map_or(&[][..], Vec::as_slice));
            here.iter().for_each(|&index| rows[index].anchor.clone_from(&anchor));
            let sites = here.iter().map(|&index| rows[index].clone()).collect();
            Some(Line { anchor, number, follows_gap: !shown.contains(&(number - 1)), text, sites })
        };
        let lines = shown.iter().filter_map(line).collect();
        files.push(File { name: name.to_owned(), lines });
    }
    (files, missing)
}

impl SiteRow {
    fn new(run: &Run, site: &Site) -> Self {
        let (row, class) = (site.verdict, &run[site.verdict.class]);
        Self {
            place: words::place(run, row.site),
            anchor: String::new(),
            pass: class.topic.clone(),
            subject: words::subject(run, row),
            outcome: class.outcome.into(),
            category: if site.is_accepted(run) { "" } else { class.category.into() },
            verdict: words::verdict(run, site),
            hotness: site.hotness().map(grouped).unwrap_or_default(),
        }
    }
}

impl Style {
    fn css_class(self) -> &'static str {
        match self {
            Self::Plain => "",
            Self::Number => "number",
            Self::Code => "code",
            Self::Good => "accepted",
            Self::Bad => "rejected",
        }
    }
}
