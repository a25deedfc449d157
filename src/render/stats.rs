//! The table of counts, in every format.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::ser::{SerializeMap, Serializer};

use super::page::{Cell, Page, Sheet};
use super::words::{self, counted, grouped};
use crate::query::group::{Groups, Key, Labels, Totals};
use crate::run::Run;
use crate::{Count, Outcome};

/// The table for people. Kinds that never fired are listed only if `with_zeros`.
pub(crate) fn page(groups: &Groups, with_zeros: bool, limit: usize) -> Page {
    let (rows, zeros): (Vec<_>, Vec<_>) =
        groups.rows.iter().partition(|(_, totals)| with_zeros || totals.count > 0);
    let shares = Shares::new(groups);
    let figures = ["count", "share", "sites", "hotness", "description"].map(str::to_owned);
    let mut sheet = Sheet::new(groups.keys.iter().map(Key::to_string).chain(figures));
    for (labels, totals) in rows.iter().take(limit) {
        sheet.push(label_cells(&groups.keys, labels).into_iter().chain([
            Cell::number(Some(
                if totals.is_maximum { "max " } else { "" }.to_owned() + &grouped(totals.count),
            )),
            Cell::number(shares.of(labels, totals).map(|share| format!("{:.1}%", 100.0 * share))),
            Cell::number(totals.sites.map(grouped)),
            Cell::number(totals.hotness.map(grouped)),
            Cell::plain(&totals.description),
        ]));
    }
    let mut page = Page::default();
    if rows.is_empty() {
        page.text(["nothing was counted that matches".to_owned()]);
    } else {
        page.sheet(sheet.without_empty_columns());
    }
    let never_fired = (!zeros.is_empty()).then(|| counted(zeros.len(), "kind") + " that never fired");
    let notes = [
        category_totals(groups),
        words::cut(rows.len(), limit, "row"),
        words::hidden(groups.hidden, never_fired.filter(|_| groups.keys.contains(&Key::Kind))),
    ];
    page.text(notes.into_iter().flatten().chain(left_out(groups)));
    page
}

/// What no flag can bring into these groups.
pub(crate) fn left_out(groups: &Groups) -> impl Iterator<Item = String> {
    let notes = [
        (groups.maxima, "of maxima, which cannot be summed"),
        (groups.unplaced, "without decisions to filter"),
    ];
    let notes = notes.into_iter().filter(|(count, _)| *count > 0);
    notes.map(|(count, why)| format!("left out: {} {why}", counted(count, "counter")))
}

/// One cell for each key, for people.
pub(super) fn label_cells(keys: &[Key], labels: &Labels) -> Vec<Cell> {
    let cell = |&key| match (key, labels.get(key)) {
        (Key::Category, _) if labels.outcome != Some(Outcome::Rejected) && keys[0] != Key::Category => {
            Cell::default()
        }
        (_, None) => Cell::plain("(none)"),
        (Key::Function | Key::Callee, Some(symbol)) => Cell::code(words::name(&symbol)),
        (Key::Unit | Key::File, Some(path)) => Cell::code(path),
        (Key::Outcome, Some(text)) => Cell::of_outcome(labels.outcome, text),
        (_, Some(text)) => Cell::plain(text),
    };
    keys.iter().map(cell).collect()
}

/// One cell for each of `raw_header`'s columns, as the compiler wrote it.
pub(super) fn raw_cells(keys: &[Key], labels: &Labels) -> Vec<Cell> {
    fields(keys, labels).into_iter().map(|(_, value)| Cell::plain(value.unwrap_or_default())).collect()
}

pub(super) fn raw_header(keys: &[Key]) -> impl Iterator<Item = &'static str> + use<> {
    fields(keys, &Labels::default()).into_iter().map(|(name, _)| name)
}

/// For machines, a kind and its finer reason are two fields.
pub(super) fn fields(keys: &[Key], labels: &Labels) -> Vec<(&'static str, Option<String>)> {
    let fields = |&key| match key {
        Key::Kind => vec![("kind", labels.kind.clone()), ("detail", labels.detail.clone())],
        _ => vec![(key.into(), labels.get(key))],
    };
    keys.iter().flat_map(fields).collect()
}

fn category_totals(groups: &Groups) -> Option<String> {
    let mut totals = BTreeMap::<_, u128>::new();
    let rejected =
        groups.rows.iter().filter(|(labels, t)| labels.outcome == Some(Outcome::Rejected) && !t.is_maximum);
    for (labels, group) in rejected.filter(|(labels, totals)| labels.kind.is_some() && totals.count > 0) {
        let total = totals.entry(labels.category?).or_default();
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

pub(crate) fn csv_page(groups: &Groups, limit: usize) -> Page {
    let mut sheet = Sheet::new(raw_header(&groups.keys).chain(["count", "sites", "hotness", "description"]));
    for (labels, totals) in groups.rows.iter().take(limit) {
        let figures =
            [Cell::number(Some(totals.count)), Cell::number(totals.sites), Cell::number(totals.hotness)];
        sheet.push(
            raw_cells(&groups.keys, labels)
                .into_iter()
                .chain(figures)
                .chain([Cell::plain(&totals.description)]),
        );
    }
    let mut page = Page::default();
    page.sheet(sheet);
    page
}

/// A group as JSON: its labels, then the fields of `T`.
#[derive(Serialize)]
pub(super) struct Labelled<T> {
    #[serde(flatten, serialize_with = "as_map")]
    pub(super) labels: Vec<(&'static str, Option<String>)>,
    #[serde(flatten)]
    pub(super) figures: T,
}

fn as_map<S: Serializer>(fields: &[(&str, Option<String>)], to: S) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(None)?;
    fields.iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
    map.end()
}

pub(crate) fn json(run: &Run, groups: &Groups, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Figures<'g> {
        count: u128,
        merge: &'static str,
        sites: Option<u64>,
        hotness: Option<u128>,
        description: Option<&'g str>,
    }
    #[derive(Serialize)]
    struct Stats<'g> {
        counters: Vec<Labelled<Figures<'g>>>,
        warnings: Vec<String>,
        complete: bool,
    }

    let counters = groups.rows.iter().take(limit).map(|(labels, totals)| Labelled {
        labels: fields(&groups.keys, labels),
        figures: Figures {
            count: totals.count.to_u128(),
            merge: if totals.is_maximum { "max" } else { "sum" },
            sites: totals.sites,
            hotness: totals.hotness,
            description: Some(&*totals.description).filter(|text| !text.is_empty()),
        },
    });
    let warnings = run.warnings.iter().cloned().chain(left_out(groups)).collect();
    super::write_json(&Stats { counters: counters.collect(), warnings, complete: !run.incomplete }, out)
}

/// The layout of LLVM's `-stats`, which lists no zeros.
pub(crate) fn llvm(groups: &Groups, limit: usize, out: &mut dyn Write) -> io::Result<()> {
    let rule = format!("==={}===", "-".repeat(73));
    writeln!(out, "{rule}\n{:26}... Statistics Collected ...\n{rule}\n", "")?;
    let rows = groups.rows.iter().filter(|(_, totals)| totals.count > Count::ZERO).take(limit);
    let rows: Vec<_> = rows
        .map(|(labels, totals)| {
            let pass =
                labels.pass.as_deref().filter(|pass| !pass.is_empty()).unwrap_or("-").replace(' ', "-");
            let name = labels.get(Key::Kind).unwrap_or_default();
            let text =
                if totals.description.is_empty() { name } else { format!("{name}: {}", totals.description) };
            [totals.count.to_string(), pass, text].map(|text| super::printable(&text).into_owned())
        })
        .collect();
    let [count_width, pass_width] =
        [0, 1].map(|column| rows.iter().map(|row| row[column].len()).max().unwrap_or(0));
    for [count, pass, text] in &rows {
        writeln!(out, "{count:>count_width$} {pass:pass_width$} - {text}")?;
    }
    writeln!(out)
}
