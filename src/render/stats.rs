//! The table of counts, in every format.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::distributions::{self, RawDistribution};
use super::labels::{Labelled, field_names, fields, label_cells};
use super::page::{Cell, Page, Sheet};
use super::phrases::{self, counted, grouped};
use super::printable::{is_unsafe, printable};
use super::{Output, csv};
use crate::data::Manifest;
use crate::model::group::{Groups, Key, Labels, Totals};
use crate::model::tabulate::Stats;
use crate::{Count, Outcome};

pub(crate) struct Table {
    pub(crate) stats: Stats,
    /// List the kinds that never fired.
    pub(crate) with_zeros: bool,
    pub(crate) limit: usize,
}

#[derive(Serialize)]
struct Figures<'g> {
    count: u128,
    merge: &'static str,
    sites: Option<u64>,
    hotness: Option<u128>,
    share: Option<f64>,
    description: Option<&'g str>,
}

impl Output for Table {
    fn page(&self) -> Page {
        let &Self { stats: Stats { ref groups, distributions: ref sampled, .. }, with_zeros, limit } = self;
        let (rows, zeros): (Vec<_>, Vec<_>) =
            groups.rows.iter().partition(|(_, totals)| with_zeros || totals.count > 0);
        let shares = Shares::new(groups);
        let figures = ["count", "share", "sites", "time", "hotness", "description"].map(str::to_owned);
        let mut sheet = Sheet::new(groups.keys.iter().map(Key::to_string).chain(figures));
        for (labels, totals) in rows.iter().take(limit) {
            sheet.push(label_cells(&groups.keys, labels).into_iter().chain([
                Cell::number(Some(
                    if totals.is_maximum { "max " } else { "" }.to_owned() + &grouped(totals.count),
                )),
                Cell::number(shares.of(labels, totals).map(phrases::percent)),
                Cell::number(totals.sites.map(grouped)),
                Cell::number(totals.share.map(phrases::percent)),
                Cell::number(totals.hotness.map(grouped)),
                Cell::plain(&totals.description),
            ]));
        }
        let (sheet, sampled) = (sheet.without_empty_columns(), distributions::sheet(sampled, limit));
        let mut page = Page::default();
        page.text(
            (sheet.rows.is_empty() && sampled.rows.is_empty())
                .then(|| "nothing was counted that matches".to_owned()),
        );
        page.sheet(sheet);
        let never_fired = (!zeros.is_empty()).then(|| counted(zeros.len(), "kind") + " that never fired");
        let notes = [
            category_totals(groups),
            phrases::cut(rows.len(), limit, "row"),
            phrases::hidden(groups.hidden, never_fired.filter(|_| groups.keys.contains(&Key::Kind))),
        ];
        page.text(notes.into_iter().flatten().chain(left_out(groups)));
        page.sheet(sampled);
        page.text(phrases::cut(self.stats.distributions.len(), limit, "distribution"));
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Whole<'g> {
            counters: Vec<Labelled<Figures<'g>>>,
            distributions: Vec<Labelled<RawDistribution<'g>>>,
            warnings: Vec<String>,
            complete: bool,
        }
        let Stats { groups, distributions, warnings } = &self.stats;
        let whole = Whole {
            counters: self.counters().collect(),
            distributions: distributions
                .iter()
                .filter_map(|(labels, runs)| {
                    Some(distributions::placed(&groups.keys, labels, RawDistribution::new(runs[0].as_ref()?)))
                })
                .collect(),
            warnings: warnings.iter().cloned().chain(left_out(groups)).collect(),
            complete: !warnings.incomplete,
        };
        super::json::write(&whole, out)
    }

    fn data(&self) -> io::Result<Sheet> {
        csv::fields(
            field_names(&self.stats.groups.keys).chain(["count", "sites", "hotness", "description"]),
            self.counters(),
        )
    }

    /// It lists no zeros.
    fn counter_list(&self, out: &mut dyn Write) -> io::Result<()> {
        let (groups, limit) = (&self.stats.groups, self.limit);
        let rule = format!("==={}===", "-".repeat(73));
        writeln!(out, "{rule}\n{:26}... Statistics Collected ...\n{rule}\n", "")?;
        let rows = groups.rows.iter().filter(|(_, totals)| totals.count > Count::ZERO).take(limit);
        let rows: Vec<_> = rows
            .map(|(labels, totals)| {
                let pass =
                    labels.pass.as_deref().filter(|pass| !pass.is_empty()).unwrap_or("-").replace(' ', "-");
                let name = labels.get(Key::Kind).unwrap_or_default();
                let text = if totals.description.is_empty() {
                    name
                } else {
                    format!("{name}: {}", totals.description)
                };
                [totals.count.to_string(), pass, text].map(|text| printable(&text).into_owned())
            })
            .collect();
        let [count_width, pass_width] =
            [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
        for [count, pass, text] in &rows {
            writeln!(out, "{count:>count_width$} {pass:pass_width$} - {text}")?;
        }
        writeln!(out)
    }
}

impl Table {
    fn counters(&self) -> impl Iterator<Item = Labelled<Figures<'_>>> {
        self.stats.groups.rows.iter().take(self.limit).map(|(labels, totals)| Labelled {
            labels: fields(&self.stats.groups.keys, labels),
            figures: Figures {
                count: totals.count.to_u128(),
                merge: if totals.is_maximum { "max" } else { "sum" },
                sites: totals.sites,
                hotness: totals.hotness,
                share: totals.share,
                description: Some(&*totals.description).filter(|text| !text.is_empty()),
            },
        })
    }
}

/// What no flag can bring into these groups.
fn left_out(groups: &Groups) -> impl Iterator<Item = String> {
    let notes = [
        (groups.maxima, "of maxima, which cannot be summed"),
        (groups.unplaced, "without decisions to filter"),
    ];
    let notes = notes.into_iter().filter(|(count, _)| *count > 0);
    notes.map(|(count, why)| format!("left out: {} {why}", counted(count, "counter")))
}

fn category_totals(groups: &Groups) -> Option<String> {
    let mut totals = BTreeMap::<_, u128>::new();
    let rejected =
        groups.rows.iter().filter(|(labels, t)| labels.outcome == Some(Outcome::Rejected) && !t.is_maximum);
    for (labels, group) in rejected.filter(|(labels, totals)| labels.kind.is_some() && totals.count > 0) {
        let total = totals.entry(labels.category.as_deref()?).or_default();
        *total = total.checked_add(group.count.to_u128())?;
    }
    let mut totals: Vec<_> = totals.into_iter().collect();
    totals.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let parts: Vec<_> =
        totals.iter().map(|(category, count)| format!("{category} {}", grouped(count))).collect();
    (parts.len() > 1).then(|| format!("rejections by category: {}", parts.join(", ")))
}

/// A group's part of the verdicts of its origin and, if it is a kind, of its pass.
struct Shares<'g>(FxHashMap<(Option<&'g str>, Option<&'g str>), f64>);

impl<'g> Shares<'g> {
    fn new(groups: &'g Groups) -> Self {
        let mut wholes = FxHashMap::default();
        for (labels, totals) in groups.rows.iter().filter(|(labels, totals)| Self::has_share(labels, totals))
        {
            *wholes.entry(Self::whole(labels)).or_default() += totals.count.to_f64();
        }
        Self(wholes)
    }

    fn has_share(labels: &Labels, totals: &Totals) -> bool {
        labels.outcome != Some(Outcome::Note) && !totals.is_maximum && totals.count > 0
    }

    fn whole(labels: &Labels) -> (Option<&str>, Option<&str>) {
        (labels.origin.as_deref(), labels.pass.as_deref().filter(|_| labels.kind.is_some()))
    }

    fn of(&self, labels: &'g Labels, totals: &Totals) -> Option<f64> {
        Self::has_share(labels, totals).then(|| totals.count.to_f64() / self.0[&Self::whole(labels)])
    }
}

/// A baseline. The YAML writer leaves some controls raw, so a manifest that has one is JSON, which is YAML too.
pub(crate) fn yaml(manifest: &Manifest, out: &mut dyn Write) -> io::Result<()> {
    let text = manifest.to_yaml().map_err(io::Error::other)?;
    if text.contains(|c| c != '\n' && is_unsafe(c)) {
        super::json::write(manifest, out)
    } else {
        out.write_all(text.as_bytes())
    }
}
