//! A diff by program: the table that a review of a compiler's patch asks for.

use std::collections::BTreeMap;

use super::news::Layout;
use crate::Count;
use crate::data::measure::{BYTES, Basis, INSTRUCTIONS, Measure, TIME};
use crate::model::diff::Diff;
use crate::model::diff::programs::{Program, Suite, Summary};
use crate::model::group::{Key, Labels};
use crate::names::symbol;
use crate::render::page::{Cell, Page, Sheet};
use crate::render::phrases::{self, counted, grouped, signed};
use crate::render::{columns, distributions};

/// So many measures get a column in the table of programs, and so many programs are named as their movers.
const LEADING: usize = 3;

pub(super) fn page(diff: &Diff, suite: &Suite, layout: &Layout) -> Page {
    let mut page = Page::default();
    let changed =
        suite.programs.iter().filter(|it| it.measures.keys().any(|name| it.has_changed(name))).count();
    let lacking = |side: usize| {
        suite.programs.iter().filter(move |it| it.measures.values().all(|both| both[side].is_none()))
    };
    let alone = [(1, "old"), (0, "new")].into_iter().filter_map(|(side, name)| {
        let names = Vec::from_iter(lacking(side).map(|it| &*it.program));
        (!names.is_empty())
            .then(|| format!("only in the {name} run: {}", phrases::fitted(&names.join(", "), 100)))
    });
    page.text(
        [format!("{}, {} changed", counted(suite.programs.len(), "program"), grouped(changed))]
            .into_iter()
            .chain(alone),
    );
    page.text(layout.notices.iter().cloned());

    let mut measures = Vec::from_iter(suite.summary.iter().filter(|(_, it)| it.changed > 0).map(|it| *it.0));
    let rank = |name: &&str| match Measure::get(name) {
        _ if *name == TIME => 0,
        Some(Measure { basis: Basis::Own, .. }) => 1,
        _ => 2 + [BYTES, INSTRUCTIONS, "spills"].iter().position(|known| known == name).unwrap_or(3),
    };
    measures.sort_by_key(rank);
    page.sheet(summary(suite, &measures));
    let left_out =
        measures.iter().map(|name| (name, &suite.summary[name].left_out)).filter(|it| !it.1.is_empty());
    page.text(left_out.map(|(name, all)| {
        format!(
            "the geomean of {name} leaves out what is 0 on one side: {}",
            phrases::fitted(&all.join(", "), 60)
        )
    }));
    measures.truncate(LEADING);
    page.sheet(programs(suite, &measures, layout.site_rows));
    page.text(
        phrases::cut(suite.programs.len(), layout.site_rows, "program").filter(|_| !measures.is_empty()),
    );
    page.sheet(movers(suite, &measures));
    page.sheet(counters(diff, layout.counter_rows));
    distributions::add_changes(&mut page, &diff.distributions, layout.measure_rows);
    page
}

fn ratio(ratio: f64) -> String {
    format!("{:+.2}%", 100.0 * (ratio - 1.0))
}

fn summary(suite: &Suite, measures: &[&str]) -> Sheet {
    let mut sheet = Sheet::new([
        "measure",
        "geomean",
        "95% interval",
        "helped",
        "hurt",
        "unchanged",
        "in those affected",
    ]);
    for &name in measures {
        let Summary { geomean, interval, inconclusive, helped, hurt, unchanged, affected, .. } =
            &suite.summary[name];
        let note = if *inconclusive { ", inconclusive" } else { "" };
        let percent = columns::change(&affected.map(|total| Some(Count::from_u128(total))))[1].clone();
        sheet.push([
            Cell::plain(name),
            Cell::number(geomean.map(ratio)),
            Cell::plain(
                interval
                    .map(|[low, high]| format!("{} to {}{note}", ratio(low), ratio(high)))
                    .unwrap_or_default(),
            ),
            Cell::number(*helped),
            Cell::number(*hurt),
            Cell::number(Some(unchanged)),
            Cell::number(Some(
                format!("{} -> {} {percent}", grouped(affected[0]), grouped(affected[1])).trim_end(),
            )),
        ]);
    }
    sheet.without_empty_columns()
}

/// By how much of itself the measure changed.
fn movement(program: &Program, measure: &str) -> u64 {
    program
        .both(measure)
        .map_or(0, |[old, new]| (1e9 * ((new as f64 + 0.5) / (old as f64 + 0.5)).ln().abs()) as u64)
}

fn programs(suite: &Suite, measures: &[&str], rows: usize) -> Sheet {
    let titles = measures.iter().flat_map(|name| [format!("old {name}"), "new".to_owned(), "%".to_owned()]);
    let (mut sheet, mut all) =
        (Sheet::new(["program".to_owned()].into_iter().chain(titles)), Vec::from_iter(&suite.programs));
    let Some(first) = measures.first() else { return sheet };
    all.sort_by_key(|program| std::cmp::Reverse(movement(program, first)));
    for program in all.into_iter().take(rows) {
        let figures = measures.iter().flat_map(|name| {
            let both = program.measures.get(name).copied().unwrap_or_default();
            let [_, percent] = columns::change(&both.map(|value| value.map(Count::from)));
            both.map(|value| value.map_or("-".to_owned(), grouped)).into_iter().chain([percent])
        });
        sheet.push(
            [Cell::code(&program.program)].into_iter().chain(figures.map(|text| Cell::number(Some(text)))),
        );
    }
    let geomeans = measures.iter().flat_map(|name| [None, None, suite.summary[name].geomean.map(ratio)]);
    sheet.push([Cell::plain("geomean")].into_iter().chain(geomeans.map(Cell::number)));
    sheet
}

fn movers(suite: &Suite, measures: &[&str]) -> Sheet {
    let mut sheet = Sheet::new(["largest movers", "program", "change", "most in", "old", "new"]);
    for &name in measures {
        let mut all = Vec::from_iter(suite.programs.iter().filter(|it| it.has_changed(name)));
        all.sort_by_key(|program| std::cmp::Reverse(movement(program, name)));
        let moved = all.into_iter().filter_map(|it| Some((it, it.both(name)?, it.movers.get(name)?)));
        for (program, [old, new], mover) in moved.take(LEADING) {
            sheet.push([
                Cell::plain(name),
                Cell::code(&program.program),
                Cell::number(Some(signed(i128::from(new) - i128::from(old)))),
                Cell::code(phrases::fitted(&symbol::short(&mover.function), 40)),
                Cell::number(Some(grouped(mover.old))),
                Cell::number(Some(grouped(mover.new))),
            ]);
        }
    }
    sheet
}

/// Each counter's change, summed over the programs.
fn counters(diff: &Diff, rows: usize) -> Sheet {
    let mut kinds = BTreeMap::<_, Vec<_>>::new();
    for (labels, counts) in &diff.counters.rows {
        let [old, new] = [0, 1].map(|side| counts[side].unwrap_or_default().to_f64());
        let kind = Labels { program: None, ..labels.clone() };
        kinds.entry(kind).or_default().extend((old != new).then_some((labels.program.as_deref(), new - old)));
    }
    let size = |changes: &[(Option<&str>, f64)]| changes.iter().map(|it| it.1.abs()).sum::<f64>();
    let mut kinds = Vec::from_iter(kinds.into_iter().filter(|it| !it.1.is_empty()));
    kinds.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1)));
    let mut sheet = Sheet::new(["pass", "counter", "change", "rose in", "fell in", "most of it"]);
    for (labels, changes) in kinds.iter().take(rows) {
        let (rose, whole) = (changes.iter().filter(|it| it.1 > 0.0).count(), size(changes));
        let most = changes.iter().find(|it| 2.0 * it.1.abs() > whole);
        sheet.push([
            Cell::plain(labels.pass.as_deref().unwrap_or_default()),
            Cell::plain(labels.get(Key::Kind).or(labels.get(Key::Category)).unwrap_or_default()),
            Cell::number(Some(signed(changes.iter().map(|it| it.1).sum::<f64>() as i128))),
            Cell::number(Some(rose)),
            Cell::number(Some(changes.len() - rose)),
            Cell::plain(
                most.and_then(|it| Some(format!("{} ({:.0}%)", it.0?, 100.0 * it.1.abs() / whole)))
                    .unwrap_or_default(),
            ),
        ]);
    }
    sheet.without_empty_columns()
}

/// A row for each measure and each counter of each program.
pub(super) fn data(diff: &Diff, suite: &Suite) -> Sheet {
    let mut sheet = Sheet::new(["program", "measure", "old", "new"]);
    for program in &suite.programs {
        for (name, both) in &program.measures {
            sheet.push([&*program.program, name].map(Cell::plain).into_iter().chain(both.map(Cell::number)));
        }
    }
    for (labels, counts) in &diff.counters.rows {
        let kind = labels.get(Key::Kind).or(labels.get(Key::Category)).unwrap_or_default();
        let names = [
            labels.program.clone().unwrap_or_default(),
            format!("count of {}.{kind}", labels.pass.as_deref().unwrap_or_default()),
        ];
        sheet.push(names.map(Cell::plain).into_iter().chain(counts.iter().copied().map(Cell::number)));
    }
    sheet
}
