//! Counters, functions and sites over a series of runs, with the steps at which each changed.

use std::io::{self, Write};

use serde::Serialize;

use super::distributions::{self, RawDistribution};
use super::labels::{Labelled, fields, label_cells};
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, grouped};
use super::{Output, columns, json};
use crate::Count;
use crate::model::diff::counters::Counters;
use crate::model::trend::{FunctionTrend, SiteTrend, steps};
use crate::names::symbol;

/// So many of a function's measures get a row in a table for people.
const MEASURES_SHOWN: usize = 3;
const CHANGED_AT: &str = "changed at";

pub(crate) struct Trend<'t, T> {
    /// One for each run.
    pub(crate) titles: &'t [String],
    pub(crate) rows: T,
    pub(crate) limit: usize,
}

impl<T> Trend<'_, T> {
    fn sheet(&self, before: impl IntoIterator<Item = impl ToString>, after: &[&str]) -> Sheet {
        let before = before.into_iter().map(|title| title.to_string());
        Sheet::new(
            before.chain(self.titles.iter().cloned()).chain(after.iter().map(|&title| title.to_owned())),
        )
    }

    fn changed_at(&self, values: &[impl PartialEq]) -> Cell {
        Cell::plain(Vec::from_iter(steps(values).into_iter().map(|at| &*self.titles[at])).join(", "))
    }
}

fn figure(text: Option<String>) -> Cell {
    Cell::number(Some(text.unwrap_or_else(|| "-".to_owned())))
}

impl Output for Trend<'_, Counters> {
    fn page(&self) -> Page {
        let Counters { columns: counts, distributions: sampled, .. } = &self.rows;
        let mut sheet = self.sheet(&counts.keys, &["change", "%", CHANGED_AT]);
        for (labels, values) in counts.rows.iter().take(self.limit) {
            let figures =
                values.iter().map(|count| count.map(grouped)).chain(columns::change(values).map(Some));
            sheet.push(
                label_cells(&counts.keys, labels)
                    .into_iter()
                    .chain(figures.map(figure))
                    .chain([self.changed_at(values)]),
            );
        }
        let keys = distributions::keys(sampled);
        let mut sums = self.sheet(&keys, &[CHANGED_AT]);
        for (labels, runs) in sampled.iter().take(self.limit) {
            let values = Vec::from_iter(
                runs.iter().map(|it| it.as_ref().map(|it| distributions::value(it, it.sum().to_u128()))),
            );
            sums.push(
                label_cells(&keys, labels)
                    .into_iter()
                    .chain(values.iter().cloned().map(figure))
                    .chain([self.changed_at(&values)]),
            );
        }
        let mut page = Page::default();
        page.text(
            (sheet.rows.is_empty() && sums.rows.is_empty())
                .then(|| "nothing was counted that matches".to_owned()),
        );
        page.sheet(sheet.without_empty_columns());
        let hidden = "not shown: analyses, framing remarks and system headers; --all shows them";
        page.text(
            phrases::cut(counts.rows.len(), self.limit, "row")
                .into_iter()
                .chain(counts.hides_some.then(|| hidden.to_owned())),
        );
        page.text((!sums.rows.is_empty()).then(|| "sums of timers and histograms:".to_owned()));
        page.sheet(sums.without_empty_columns());
        page.text(phrases::cut(sampled.len(), self.limit, "row"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Counts {
            counts: Vec<Option<u128>>,
        }
        #[derive(Serialize)]
        struct Whole<'w> {
            sources: &'w [String],
            counters: Vec<Labelled<Counts>>,
            distributions: Vec<Labelled<Runs<'w>>>,
            warnings: &'w [String],
        }
        #[derive(Serialize)]
        struct Runs<'w> {
            runs: Vec<Option<RawDistribution<'w>>>,
        }
        let Counters { columns, distributions: sampled, warnings } = &self.rows;
        let counters = columns.rows.iter().take(self.limit).map(|(labels, counts)| Labelled {
            labels: fields(&columns.keys, labels),
            figures: Counts { counts: counts.iter().map(|count| count.map(Count::to_u128)).collect() },
        });
        let keys = distributions::keys(sampled);
        let sampled = sampled.iter().map(|(labels, runs)| Labelled {
            labels: fields(&keys, labels),
            figures: Runs { runs: runs.iter().map(|it| it.as_ref().map(RawDistribution::new)).collect() },
        });
        json::write(
            &Whole {
                sources: self.titles,
                counters: counters.collect(),
                distributions: sampled.collect(),
                warnings,
            },
            out,
        )
    }

    fn data(&self) -> io::Result<Sheet> {
        Ok(columns::raw_sheet(self.titles, &self.rows.columns, self.limit))
    }
}

impl Output for Trend<'_, Vec<FunctionTrend>> {
    fn page(&self) -> Page {
        let mut sheet = self.sheet(["function", "place", "measure"], &[CHANGED_AT]);
        for trend in self.rows.iter().take(self.limit) {
            for (_, measure) in trend.news().into_iter().take(MEASURES_SHOWN) {
                let names = [phrases::fitted(&symbol::short(&trend.function), 40), phrases::line(&trend.at)]
                    .map(Cell::code);
                let values = &trend.measures[measure];
                let figures = values.iter().map(|value| figure(value.map(grouped)));
                sheet.push(
                    names
                        .into_iter()
                        .chain([Cell::plain(measure)])
                        .chain(figures)
                        .chain([self.changed_at(values)]),
                );
            }
        }
        let mut page = Page::or_else(sheet.without_empty_columns(), "no function that matches has changed");
        page.text(phrases::cut(self.rows.len(), self.limit, "changed function"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::lines(self.rows.iter().take(self.limit), out)
    }

    fn data(&self) -> io::Result<Sheet> {
        let mut sheet = self.sheet(["function", "file", "measure"], &[]);
        for trend in self.rows.iter().take(self.limit) {
            for (measure, values) in &trend.measures {
                let names = [&*trend.function, &trend.at.file, measure].map(Cell::plain);
                sheet.push(names.into_iter().chain(values.iter().copied().map(Cell::number)));
            }
        }
        Ok(sheet)
    }
}

impl Output for Trend<'_, Vec<SiteTrend>> {
    fn page(&self) -> Page {
        let mut sheet = self.sheet(["place", "pass", "site"], &[CHANGED_AT]);
        for SiteTrend { site, outcomes, verdicts } in self.rows.iter().take(self.limit) {
            let names = [
                Cell::code(phrases::place_of(site)),
                Cell::plain(site.kind().topic()),
                Cell::code(phrases::subject(site)),
            ];
            let both = Vec::from_iter(outcomes.iter().zip(verdicts));
            let cells = both.iter().map(|(outcome, verdict)| {
                Cell::of_outcome(
                    outcome.and_then(|it| it.parse().ok()),
                    verdict.as_deref().or(**outcome).unwrap_or("-"),
                )
            });
            sheet.push(names.into_iter().chain(cells).chain([self.changed_at(&both)]));
        }
        let mut page = Page::or_else(sheet.without_empty_columns(), "no site that matches has changed");
        page.text(phrases::cut(self.rows.len(), self.limit, "changed site"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        json::lines(self.rows.iter().take(self.limit), out)
    }

    fn data(&self) -> io::Result<Sheet> {
        let mut sheet = self.sheet(["id", "pass", "function", "callee", "file", "line"], &[]);
        for SiteTrend { site, outcomes, .. } in self.rows.iter().take(self.limit) {
            let names =
                [&*site.id.to_string(), &site.kind().pass, &site.function, &site.callee, &site.at.file]
                    .map(Cell::plain);
            let outcomes = outcomes.iter().map(|outcome| Cell::plain(outcome.unwrap_or_default()));
            sheet.push(names.into_iter().chain([Cell::number(Some(site.at.line))]).chain(outcomes));
        }
        Ok(sheet)
    }
}
