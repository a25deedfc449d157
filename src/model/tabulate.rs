//! Counting into groups, a batch at a time. Without a filter, the groups of a counter add up to it exactly: what
//! has no decision to place it goes to a group whose unit, file and function are unknown.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::distributions::{self, Distributions};
use super::group::{self, Groups, Key, Labels, Totals, add};
use super::view::{Hidden, View};
use super::{Handle, QueryError};
use crate::data::{Batch, Filter, KindId, Manifest, Roles, Site, Sym, UnitId, Verdict, Warnings};
use crate::store::{Question, Source, Summary};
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

/// The table of `stats`.
pub(crate) struct Stats {
    pub(crate) groups: Groups,
    pub(crate) distributions: Distributions,
    pub(crate) warnings: Warnings,
}

/// Emissions, and with `counts_sites` the sites that they fold into. Two compilers' counts are never added up.
pub(crate) fn stats(
    run: &Handle,
    view: &View,
    by: &[Key],
    counts_sites: bool,
    names_origin: bool,
) -> Result<Stats, QueryError> {
    let sites = if view.filter.needs_sites() {
        |view: &View, roles| view.sites(roles)
    } else {
        |_: &View, roles| Question::Verdicts(roles)
    };
    let roles = if view.everything { Roles::All } else { view.site_roles() };
    let questions = |roles| {
        if counts_sites { vec![Question::Counts(view.rows()), sites(view, roles)] } else { Vec::new() }
    };
    let source = view.open(run, &questions(roles))?;
    let origin = (source.catalog.has_several_compilers() || names_origin).then_some(Key::Origin);
    let kind = group::needs_kind(&[&source.catalog], &view.filter, by).then_some(Key::Kind);
    let keys = group::implied(&Vec::from_iter(origin.into_iter().chain(by.iter().copied()).chain(kind)));
    Ok(Stats {
        groups: tabulate(source, view, &keys, &questions(view.narrowed(roles, &source.catalog)))?,
        distributions: distributions::side_by_side(&[source], &view.filter, by)?,
        warnings: source.catalog.warnings.clone(),
    })
}

/// The counters alone, to be read back as a run.
pub(crate) fn baseline(run: &Handle, view: &View) -> Result<Manifest, QueryError> {
    Ok(view.open(run, &[])?.catalog.to_baseline(&view.filter))
}

/// What [`count`] asks. Whole counters need no decisions.
pub(crate) fn count_question(view: &View, keys: &[Key]) -> Option<Question> {
    (view.filter.needs_rows() || keys.iter().any(|key| key.is_of_decisions()))
        .then(|| Question::Counts(view.rows()))
}

/// Emissions alone. Whole counters include those in system headers.
pub(crate) fn count(source: &Source, view: &View, keys: &[Key]) -> Result<Groups, QueryError> {
    tabulate(source, view, keys, count_question(view, keys).as_slice())
}

/// The same, without the system headers unless the view shows them. The source was opened for counts.
pub(super) fn count_shown(source: &Source, view: &View, keys: &[Key]) -> Result<Groups, QueryError> {
    tabulate(source, view, keys, &[Question::Counts(view.rows())])
}

/// The first of `questions` gives the decisions, and the second the sites.
fn tabulate(
    source: &Source,
    view: &View,
    keys: &[Key],
    questions: &[Question],
) -> Result<Groups, QueryError> {
    let groups = Groups { keys: keys.to_vec(), ..Groups::default() };
    let mut all = Tabulation { view, groups, placed: vec![0; source.catalog.counters.len()] };
    let with_sites = questions.len() > 1;
    let is_summed = !view.filter.needs_places()
        && !keys.iter().any(|key| [Key::File, Key::Function, Key::Callee].contains(key))
        && matches!(questions, [_] | [_, Question::Verdicts(Roles::Verdicts)])
        && source.each_summary(|Summary { decisions, verdicts, .. }| {
            let sites = verdicts.iter().map(|(verdict, count)| (verdict, None, *count));
            Ok::<_, QueryError>(all.add_batch(&decisions, with_sites.then_some(sites))?)
        })?;
    if !is_summed && !questions.is_empty() {
        let passes = Filter { passes: view.filter.passes.clone(), ..Filter::default() };
        source.each(questions, &[passes], |run| {
            let whole = run.sites.iter().map(|site| (&site.verdict, Some(site), 1));
            let sites = whole.chain(run.verdicts.iter().map(|verdict| (verdict, None, 1)));
            Ok::<_, QueryError>(all.add_batch(run, with_sites.then_some(sites))?)
        })?;
    }
    all.add_unplaced(&source.catalog.batch())?;
    Ok(all.groups)
}

impl Tabulation<'_> {
    /// Each of `sites` is a verdict, its site if that was read, and the number of sites that it stands for.
    fn add_batch<'s>(
        &mut self,
        run: &Batch,
        sites: Option<impl Iterator<Item = (&'s Verdict, Option<&'s Site>, u64)>>,
    ) -> Result<(), CountError> {
        let (mut selection, mut cells) = (self.view.on(run), Cells::default());
        let mut wanted =
            [Key::Unit, Key::File, Key::Function, Key::Callee].map(|key| self.groups.keys.contains(&key));
        wanted[0] |= self.groups.keys.contains(&Key::Program);
        let cell = |kind, unit, names: [Sym; 3]| {
            (
                kind,
                wanted[0].then_some(unit),
                [0, 1, 2].map(|n| if wanted[n + 1] { names[n] } else { Sym::NONE }),
            )
        };
        for (ref row, emissions) in
            run.rows.iter().map(|(row, count)| (*row, *count)).chain(run.tallied_rows())
        {
            self.placed[row.kind.index()] += u128::from(emissions);
            if selection.shows(row, emissions) {
                let totals = cells
                    .entry(cell(row.kind, row.unit, [row.site.at.file, row.function, row.callee]))
                    .or_default();
                totals.count = totals.count.checked_add(emissions)?;
                totals.sites = (sites.is_some() && run[row.kind].outcome != Outcome::Note).then_some(0);
            }
        }
        let takes_kind: Vec<_> = run.kinds().map(|(id, _)| self.view.filter.takes_kind(run, id)).collect();
        for (site, whole, count) in
            sites.into_iter().flatten().filter(|(site, ..)| takes_kind[site.kind().index()])
        {
            let is_overruled = site.outcome() != run[site.kind()].outcome && !self.view.everything;
            if !is_overruled
                && match whole {
                    Some(whole) => selection.shows_site(whole),
                    None => selection.shows_verdict(site, count),
                }
            {
                let names = [site.key.at.file, site.key.function, site.key.callee];
                let totals = cells.entry(cell(site.kind(), site.unit, names)).or_default();
                totals.sites = add(totals.sites, Some(count));
                totals.hotness = add(totals.hotness, site.hotness.map(u128::from));
                totals.share = add(totals.share, site.share.map(|share| share.part.into()));
            }
        }
        self.groups.hidden += Hidden { system_sites: 0, ..selection.hidden };
        self.add_cells(run, cells)
    }

    fn add_unplaced(&mut self, run: &Batch) -> Result<(), CountError> {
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

    fn add_cells(&mut self, run: &Batch, cells: Cells) -> Result<(), CountError> {
        for (cell, mut totals) in cells {
            totals.is_maximum = run[cell.0].merge == Merge::Max;
            if self.groups.keys.contains(&Key::Kind) {
                totals.description.clone_from(&run[cell.0].description);
            } else if totals.is_maximum {
                self.groups.maxima += 1;
                continue;
            }
            let labels = labels(run, &self.groups.keys, cell);
            for labels in
                cell.1.map_or(vec![labels.clone()], |unit| labels.in_programs(&self.groups.keys, &run[unit]))
            {
                self.groups.add(labels, totals.clone())?;
            }
        }
        Ok(())
    }
}

fn labels(run: &Batch, keys: &[Key], (id, unit, [file, function, callee]): Cell) -> Labels {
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
        program: None,
        unit: unit.filter(|_| has(Key::Unit)).map(|unit| run[unit].name.clone()),
        file: text(file),
        function: text(function),
        callee: text(callee),
    }
}
