//! Sites: a table for people, and a line of JSON or CSV or an annotation each for programs.

use std::io::{self, Write};

use super::annotations::{Annotation, Level};
use super::page::{Cell, Page, Sheet};
use super::{Output, csv, json, phrases};
use crate::model::{Listing, SiteInfo};

const COLUMNS: &str =
    "id origin unit pass topic function callee file line column outcome kinds category in_code hotness share";

impl Output for Listing<SiteInfo> {
    fn page(&self) -> Page {
        let mut page = Page::or_else(sheet(&self.entries), "no site matches");
        page.text(phrases::omissions(self, "site"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::lines(&self.entries, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        csv::fields(COLUMNS.split(' '), &self.entries)
    }

    fn annotations(&self) -> io::Result<Vec<Annotation>> {
        let of_site = |site: &SiteInfo| {
            let level = if site.is_accepted { Level::Note } else { Level::Warning };
            Annotation::of_site(level, site, &site.kind().name, &phrases::verdict(site))
        };
        Ok(self.entries.iter().map(of_site).collect())
    }
}

/// One row for each site, with its verdict.
pub(super) fn sheet(sites: &[SiteInfo]) -> Sheet {
    let mut sheet = Sheet::new(["place", "pass", "site", "time", "hotness", "verdict", "id"]);
    for site in sites {
        sheet.push([
            Cell::code(phrases::place_of(site)),
            Cell::plain(site.kind().topic()),
            Cell::code(phrases::subject(site)),
            Cell::number(site.share.map(phrases::share)),
            Cell::number(site.hotness.map(phrases::grouped)),
            Cell::of_outcome(Some(site.outcome()), phrases::verdict(site)),
            Cell::code(site.id),
        ]);
    }
    sheet.without_empty_columns()
}
