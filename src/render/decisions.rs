//! Single decisions: a table for people, and a line of JSON or CSV each for programs.

use std::io::{self, Write};

use serde::Serialize;

use super::page::{Cell, Page, Sheet};
use super::phrases::{self, grouped};
use super::{Output, csv, json};
use crate::model::near_misses::Miss;
use crate::model::{Decision, Listing, Site};
use crate::names::symbol;

pub(super) const LOWER_BOUND: &str = "LLVM stops counting at the threshold, so its cost is a lower bound. \
    `query --near-misses` gets the whole cost for a run that you recorded; or compile with -mllvm -inline-cost-full.";
const NONE: &str = "no decision matches";

const COLUMNS: &str = "origin unit pass kind detail outcome category function callee file line column count hotness message args";

/// Calls that missed their limit. Programs get the decision that stands at each.
pub(crate) struct NearMisses(pub(crate) Listing<Site>);

impl Output for Listing<Decision> {
    fn page(&self) -> Page {
        let has_repeats = self.entries.iter().any(|it| it.count > 1);
        let has_origins =
            self.entries.windows(2).any(|two| two[0].reason.origin.label() != two[1].reason.origin.label());
        let mut sheet = Sheet::new([
            "place", "origin", "function", "callee", "pass", "kind", "count", "hotness", "message",
        ]);
        for it in &self.entries {
            sheet.push([
                Cell::code(phrases::place(&it.at)),
                Cell::plain(if has_origins { it.reason.origin.label() } else { String::new() }),
                Cell::code(symbol::short(&it.function)),
                Cell::code(symbol::short(&it.callee)),
                Cell::plain(it.pass()),
                Cell::of_outcome(Some(it.outcome()), it.reason.full_name()),
                Cell::number(has_repeats.then(|| grouped(it.count))),
                Cell::number(it.hotness.map(grouped)),
                Cell::plain(phrases::message(it)),
            ]);
        }
        let mut page = Page::or_else(sheet.without_empty_columns(), NONE);
        page.text(phrases::omissions(self, "decision"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::lines(&self.entries, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        csv::fields(COLUMNS.split(' '), &self.entries)
    }
}

impl Output for NearMisses {
    fn page(&self) -> Page {
        let misses: Vec<_> =
            self.0.entries.iter().filter_map(|it| Some((&it.info, Miss::of(&it.info)?))).collect();
        let mut sheet = Sheet::new(["over by", "cost", "limit", "time", "hotness", "call", "place"]);
        for (site, miss) in &misses {
            sheet.push([
                Cell::number(miss.excess().is_finite().then(|| format!("{:.0}%", 100.0 * miss.excess()))),
                Cell::number(Some(format!("{}{}", if miss.is_lower_bound { ">=" } else { "" }, miss.cost))),
                Cell::number(Some(miss.limit)),
                Cell::number(site.share.map(phrases::share)),
                Cell::number(site.hotness.map(grouped)),
                Cell::code(phrases::subject(site)),
                Cell::code(phrases::place(&site.at)),
            ]);
        }
        let mut page = Page::or_else(sheet.without_empty_columns(), NONE);
        let note = misses.iter().any(|(_, miss)| miss.is_lower_bound).then(|| LOWER_BOUND.to_owned());
        page.text(note.into_iter().chain(phrases::omissions(&self.0, "decision")));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Line<'d> {
            #[serde(flatten)]
            decision: &'d Decision,
            whole_cost: Option<f64>,
        }
        let lines = self.0.entries.iter().filter_map(|site| {
            let whole_cost = Miss::of(&site.info).filter(|miss| !miss.is_lower_bound).map(|miss| miss.cost);
            Some(Line { decision: site.verdict()?, whole_cost })
        });
        json::lines(lines, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        csv::fields(COLUMNS.split(' '), self.0.entries.iter().filter_map(Site::verdict))
    }
}
