//! Counting into groups, a batch at a time. Without a filter, the groups of a counter add up to it exactly: what
//! has no decision to place it goes to a group whose unit, file and function are unknown.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::error::QueryError;
use super::group::{self, Groups, Key, Labels, Totals, add};
use super::view::{Hidden, View};
use crate::data::{Detail, Filter, KindId, Needs, Rows, Run, Sym, UnitId};
use crate::store::Source;
use crate::{Count, CountError, Merge, Outcome};

/// A group before its ids are turned into text.
type Cell = (KindId, Option<UnitId>, [Sym; 3]);
type Cells = IndexMap<Cell, Totals, FxBuildHasher>;

struct Tabulation<'v> {
    view: &'v View,
    groups: Groups,
    /// By kind: the emissions that have rows.
    placed: Vec<u128>,
}

/// What [`by_origin`] reads.
pub(crate) fn needs(view: &View) -> Needs {
    let findings = if view.everything { Rows::All } else { Rows::None };
    let needs = view.site_needs(Detail::Verdict);
    Needs { rows: view.rows(), sites: needs.sites.max(findings), ..needs }
}

/// Emissions, and the sites that they fold into. Two compilers' counts are never added up.
pub(crate) fn by_origin(
    source: &Source,
    view: &View,
    by: &[Key],
    names_origin: bool,
) -> Result<Groups, QueryError> {
    let origins = &source.summary.origins;
    let has_several = origins.iter().any(|origin| origin.label() != origins[0].label());
    let origin = (has_several || names_origin).then_some(Key::Origin);
    let keys: Vec<_> = origin.into_iter().chain(by.iter().copied()).collect();
    let needs = if source.needs().rows == Rows::None {
        Needs::default()
    } else {
        view.narrowed(needs(view), &source.summary)
    };
    tabulate(source, view, &group::implied(&keys), needs)
}

/// What [`count`] reads. Whole counters need no decisions.
pub(crate) fn count_needs(view: &View, keys: &[Key]) -> Needs {
    let needs_rows = view.filter.needs_rows() || keys.iter().any(|key| key.is_of_decisions());
    Needs::new(if needs_rows { view.rows() } else { Rows::None }, false)
}

/// Emissions alone. Whole counters include those in system headers.
pub(crate) fn count(source: &Source, view: &View, keys: &[Key]) -> Result<Groups, QueryError> {
    tabulate(source, view, keys, count_needs(view, keys))
}

fn tabulate(source: &Source, view: &View, keys: &[Key], needs: Needs) -> Result<Groups, QueryError> {
    let groups = Groups { keys: keys.to_vec(), ..Groups::default() };
    let mut all = Tabulation { view, groups, placed: vec![0; source.summary.counters.len()] };
    if needs.rows > Rows::None {
        let passes = Filter { passes: view.filter.passes.clone(), ..Filter::default() };
        source.each(needs, &[passes], |run| {
            Ok::<_, QueryError>(all.add_batch(run, needs.sites > Rows::None)?)
        })?;
    }
    all.add_unplaced(&source.summary)?;
    Ok(all.groups)
}

impl Tabulation<'_> {
    fn add_batch(&mut self, run: &Run, with_sites: bool) -> Result<(), CountError> {
        let (mut selection, mut cells) = (self.view.on(run), Cells::default());
        let wanted =
            [Key::Unit, Key::File, Key::Function, Key::Callee].map(|key| self.groups.keys.contains(&key));
        let cell = |kind, unit, names: [Sym; 3]| {
            (
                kind,
                wanted[0].then_some(unit),
                [0, 1, 2].map(|n| if wanted[n + 1] { names[n] } else { Sym::NONE }),
            )
        };
        for (row, &emissions) in &run.rows {
            self.placed[row.kind.index()] += u128::from(emissions);
            if selection.shows(row, emissions) {
                let totals = cells
                    .entry(cell(row.kind, row.unit, [row.site.at.file, row.function, row.callee]))
                    .or_default();
                totals.count = totals.count.checked_add(emissions)?;
                totals.sites = (with_sites && run[row.kind].outcome != Outcome::Note).then_some(0);
            }
        }
        let takes_kind: Vec<_> = run.kinds().map(|(id, _)| self.view.filter.takes_kind(run, id)).collect();
        for site in run.sites.iter().filter(|site| with_sites && takes_kind[site.kind().index()]) {
            let is_overruled = site.outcome() != run[site.kind()].outcome && !self.view.everything;
            if !is_overruled && selection.shows_site(site) {
                let names = [site.key.at.file, site.key.function, site.key.callee];
                let totals = cells.entry(cell(site.kind(), site.unit, names)).or_default();
                totals.sites = add(totals.sites, Some(1));
                totals.hotness = add(totals.hotness, site.hotness.map(u128::from));
                totals.share = add(totals.share, site.share.map(|share| share.part.into()));
            }
        }
        self.groups.hidden += Hidden { system_sites: 0, ..selection.hidden };
        self.add_cells(run, cells)
    }

    fn add_unplaced(&mut self, run: &Run) -> Result<(), CountError> {
        let (mut selection, mut cells) = (self.view.on(run), Cells::default());
        let is_broken_down = self.groups.keys.iter().any(|key| key.is_of_decisions());
        for (id, _) in run.kinds().filter(|&(id, _)| self.view.filter.takes_kind(run, id)) {
            let rest = run.counted(id).checked_sub(Count::from_u128(self.placed[id.index()]))?;
            let is_listed = rest > 0 || (run.counted(id) == 0 && !is_broken_down);
            if self.view.filter.needs_rows() {
                self.groups.unplaced += usize::from(rest > 0);
            } else if is_listed && selection.shows_counted(id, rest.to_u128()) {
                cells.insert((id, None, [Sym::NONE; 3]), Totals { count: rest, ..Totals::default() });
            }
        }
        self.groups.hidden += selection.hidden;
        self.add_cells(run, cells)
    }

    fn add_cells(&mut self, run: &Run, cells: Cells) -> Result<(), CountError> {
        for (cell, mut totals) in cells {
            totals.is_maximum = run[cell.0].merge == Merge::Max;
            if self.groups.keys.contains(&Key::Kind) {
                totals.description.clone_from(&run[cell.0].description);
            } else if totals.is_maximum {
                self.groups.maxima += 1;
                continue;
            }
            self.groups.add(labels(run, &self.groups.keys, cell), totals)?;
        }
        Ok(())
    }
}

fn labels(run: &Run, keys: &[Key], (id, unit, [file, function, callee]): Cell) -> Labels {
    let (kind, has) = (&run[id], |key| keys.contains(&key));
    let text = |sym| run.strings.get(sym).map(str::to_owned);
    Labels {
        origin: has(Key::Origin).then(|| run.origin_of(id).label()),
        family: has(Key::Family).then(|| run.origin_of(id).family),
        topic: has(Key::Topic).then(|| kind.topic().to_owned()),
        pass: has(Key::Pass).then(|| kind.pass.clone()),
        outcome: has(Key::Outcome).then_some(kind.outcome),
        kind: has(Key::Kind).then(|| kind.name.clone()),
        detail: kind.detail.clone().filter(|_| has(Key::Kind)),
        category: has(Key::Category).then(|| kind.category_name().to_owned()),
        unit: unit.map(|unit| run[unit].name.clone()),
        file: text(file),
        function: text(function),
        callee: text(callee),
    }
}
