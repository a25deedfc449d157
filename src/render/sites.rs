//! Sites: a table for people, and a line of JSON or CSV or an annotation each for programs.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;

use super::annotations::{Annotation, Level};
use super::format::Format;
use super::page::{Cell, Page, Sheet};
use super::{json, phrases};
use crate::data::{Run, Site, SiteId};
use crate::query::decisions::Listing;

/// A site with nothing hidden or reworded.
#[derive(Serialize)]
pub(super) struct RawSite<'r> {
    pub(super) id: SiteId,
    pub(super) pass: &'r str,
    topic: &'r str,
    pub(super) function: Option<&'r str>,
    pub(super) callee: Option<&'r str>,
    pub(super) file: Option<&'r str>,
    pub(super) line: Option<u32>,
    pub(super) column: Option<u32>,
    outcome: &'static str,
    kinds: Vec<String>,
    category: &'r str,
    in_code: Option<bool>,
    evidence: Option<&'r str>,
    pub(super) share: Option<f32>,
    pub(super) share_is_estimate: Option<bool>,
    pub(super) hotness: Option<u64>,
    figures: BTreeMap<&'r str, Cow<'r, str>>,
    pub(super) unit: &'r str,
    origin: String,
}

pub(crate) fn write(listing: &Listing, format: Format, out: &mut dyn Write) -> io::Result<()> {
    let (run, sites) = (&listing.run, &listing.run.sites);
    match format {
        Format::Json => json::lines(sites.iter().map(|site| RawSite::new(run, site)), out),
        Format::Csv => Page::of(raw_sheet(run)).write(format, out),
        _ if format.is_annotations() => format.annotate(&annotations(run), out),
        _ => {
            let mut page = Page::or_else(sheet(run, sites), "no site matches");
            page.text(
                phrases::cut(listing.total, sites.len(), "site")
                    .into_iter()
                    .chain(phrases::hidden(listing.hidden, None)),
            );
            page.write(format, out)
        }
    }
}

/// One row for each site, with its verdict.
pub(super) fn sheet(run: &Run, sites: &[Site]) -> Sheet {
    let mut sheet = Sheet::new(["place", "pass", "site", "time", "hotness", "verdict", "id"]);
    for site in sites {
        sheet.push([
            Cell::code(phrases::place(run, site.key.at)),
            Cell::plain(run[site.kind()].topic()),
            Cell::code(phrases::subject(run, &site.key)),
            Cell::number(site.share.map(phrases::share)),
            Cell::number(site.hotness.map(phrases::grouped)),
            Cell::of_outcome(Some(site.outcome()), phrases::verdict(run, site)),
            Cell::code(site.id),
        ]);
    }
    sheet.without_empty_columns()
}

fn raw_sheet(run: &Run) -> Sheet {
    let header = "id origin unit pass topic function callee file line column outcome kinds category in_code hotness share";
    let mut sheet = Sheet::new(header.split(' '));
    for site in run.sites.iter().map(|site| RawSite::new(run, site)) {
        let (id, kinds) = (site.id.to_string(), site.kinds.join(" "));
        let names = [&*id, &site.origin, site.unit, site.pass, site.topic].into_iter();
        let names = names
            .chain([site.function, site.callee, site.file].map(Option::unwrap_or_default))
            .map(Cell::plain);
        let verdict = [site.outcome, &kinds, site.category].map(Cell::plain);
        let figures = [Cell::number(site.in_code), Cell::number(site.hotness), Cell::number(site.share)];
        sheet.push(names.chain([site.line, site.column].map(Cell::number)).chain(verdict).chain(figures));
    }
    sheet
}

fn annotations(run: &Run) -> Vec<Annotation> {
    let of_site = |site: &Site| {
        let level = if site.is_accepted { Level::Note } else { Level::Warning };
        Annotation::of_site(level, run, site, &run[site.kind()].name, &phrases::verdict(run, site))
    };
    run.sites.iter().map(of_site).collect()
}

impl<'r> RawSite<'r> {
    pub(super) fn new(run: &'r Run, site: &Site) -> Self {
        let (kind, key, strings) = (&run[site.kind()], &site.key, &run.strings);
        Self {
            id: site.id,
            pass: &kind.pass,
            topic: kind.topic(),
            function: strings.get(key.function),
            callee: strings.get(key.callee),
            file: strings.get(key.at.file),
            line: Some(key.at.line).filter(|&line| line != 0),
            column: Some(key.at.column).filter(|&column| column != 0),
            outcome: site.outcome().into(),
            kinds: site.reasons.iter().map(|&kind| run[kind].full_name()).collect(),
            category: kind.category_name(),
            in_code: site.in_code,
            evidence: strings.get(site.evidence),
            share: site.share.map(|share| share.part),
            share_is_estimate: site.share.map(|share| share.is_estimate),
            hotness: site.hotness,
            figures: strings[site.figures]
                .iter()
                .map(|arg| (&strings[arg.key], strings.text(arg.value)))
                .collect(),
            unit: &run[site.unit].name,
            origin: run.origin_of(site.kind()).label(),
        }
    }
}
