//! The sites whose verdict changed, and a count of those that only moved or only changed their figures.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use strum::{Display, EnumString, IntoStaticStr};

use super::caveats::is_across_compilers;
use super::strays::{Move, Strays};
use super::walk::{self, Pair};
use super::{equal_units, functions};
use crate::Category;
use crate::data::{Batch, Catalog, KindId, Roles, Share, Site, Value};
use crate::machine::Lookup;
use crate::model::spelling::Renames;
use crate::model::view::{Selection, View};
use crate::model::{QueryError, Resolver, SiteInfo, measure, sites};
use crate::sites::silent::Witness;
use crate::sites::{Alone, Both, Matcher, UnitPairs};
use crate::store::{Question, Source};

/// How a site differs from one run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[non_exhaustive]
pub enum Change {
    /// Accepted, and now rejected.
    Lost,
    /// Rejected, and now accepted.
    Gained,
    /// Rejected for another reason.
    Reason,
    /// Only the new run has it.
    Added,
    /// Only the old run has it.
    Removed,
}

pub(crate) struct ChangedSite {
    pub(crate) change: Change,
    /// A site that was lost or gained lacks a side where only the machine code tells.
    pub(crate) sites: Both<Option<SiteInfo>>,
    /// What the machine code shows on that side, or the gain that a loss was traded for.
    pub(crate) because: Option<String>,
    /// It was added or removed, and may be the same as a site that went the other way with another verdict.
    pub(crate) is_ambiguous: bool,
    /// It is the gain that a loss was traded for.
    pub(crate) is_traded: bool,
    /// It is in a system header, which the view hides.
    pub(crate) is_hidden: bool,
    /// If only the old run has it: where its line is likeliest to be now.
    pub(crate) line_now: Option<u32>,
    /// Why a gate lets it pass.
    pub(crate) waiver: Option<String>,
}

#[derive(Default)]
pub(crate) struct SiteDiff {
    /// By kind of change, then hottest first, then in source order.
    pub(crate) changes: Vec<ChangedSite>,
    /// Loops that stay accepted, with other measures: the new site, the measure, and its values.
    pub(super) remeasured: Vec<(SiteInfo, &'static str, Both<u64>)>,
    /// The sites that the filter takes, changed or not.
    pub(crate) compared: usize,
    pub(crate) only_moved: usize,
    pub(crate) only_figures: usize,
    /// Changes to a rejection that is not in the machine code, or from one.
    pub(crate) optimised_away: usize,
}

/// At work on one step of the walk.
struct Comparison<'c> {
    diff: &'c mut SiteDiff,
    runs: Both<&'c Batch>,
    selections: Both<Selection<'c>>,
    resolvers: Both<Resolver<'c>>,
    linked: &'c Both<Lookup>,
    renames: &'c Renames<'c>,
    is_across: bool,
}

/// What a site that the filter takes counts as. `None` if it changed and left no code.
type Counted = Option<ChangedSite>;

/// `roles` are those that both sources were opened for.
pub(super) fn compare(
    sources: Both<&Source>,
    units: &UnitPairs,
    functions: &[functions::Pair],
    view: &View,
    roles: Roles,
) -> Result<SiteDiff, QueryError> {
    let catalogs = sources.map(|source| &source.catalog);
    let (renames, is_across) = (&Renames::new(&catalogs), is_across_compilers(&catalogs));
    let views = &View { everything: false, ..view.clone() }.sides();
    let (linked, mut diff) = (&[linked_code(sources[0])?, linked_code(sources[1])?], SiteDiff::default());
    let questions = catalogs.map(|catalog| view.sites(views[1].narrowed(roles, catalog)));
    let mut compare = |runs: Both<&Batch>, work: &mut dyn FnMut(Comparison)| {
        let (selections, resolvers) =
            ([0, 1].map(|side| views[side].on(runs[side])), runs.map(Resolver::new));
        work(Comparison { diff: &mut diff, runs, selections, resolvers, linked, renames, is_across });
    };
    let (mut strays, mut steps) = (Strays::new(), walk::of_all(sources, units));
    let has_findings = questions.iter().any(|it| !matches!(it, Question::Sites(Roles::Verdicts)));
    let in_equal_units = if has_findings { 0 } else { equal_units::remove(sources, &views[1], &mut steps)? };
    walk::walk(
        sources,
        questions,
        steps,
        |pair| pair.clone(),
        |runs, pairs| compare(runs, &mut |it| it.of_units(pairs, &mut strays)),
    )?;
    let moves =
        strays.take_moves(functions, units).into_iter().map(|it| (it.each_ref().map(|side| side.0.unit), it));
    walk::walk(
        sources,
        questions,
        walk::of_some(sources, moves),
        |it| it.each_ref().map(|side| vec![side.0.unit]),
        |runs, moves| compare(runs, &mut |it| it.of_moves(moves)),
    )?;
    strays.into_rest().flatten().for_each(|counted| diff.add(counted));
    diff.compared += in_equal_units;
    diff.finish();
    Ok(diff)
}

/// The functions of the link-time units.
fn linked_code(source: &Source) -> Result<Lookup, QueryError> {
    let (mut linked, mut reader) = (Vec::new(), source.reader(&[Question::Functions], &[])?);
    for (index, units) in source.batches().iter().enumerate() {
        if units.iter().any(|&unit| source.catalog[unit].link_time) {
            let batch = reader.load(&[index])?;
            linked.extend(batch.functions.iter().filter(|function| batch[function.unit].link_time).cloned());
        }
    }
    Ok(Lookup::new(linked))
}

impl<'c> Comparison<'c> {
    fn matcher(&self) -> Matcher<'c> {
        Matcher::new(self.runs, self.is_across, |run, kind| reason(run, kind, self.renames, self.is_across))
    }

    fn of_units(mut self, pairs: &[Pair], strays: &mut Strays<Option<Counted>>) {
        let mut matcher = self.matcher();
        for units in pairs {
            let sites = [0, 1].map(|side| {
                let (run, selection) = (self.runs[side], &self.selections[side]);
                run.sites_of(&units[side]).filter(|site| selection.shows_kind(&run[site.kind()])).collect()
            });
            let matches = matcher.pair(sites);
            matches.pairs.iter().for_each(|&pair| self.add_pair(pair));
            let witnesses =
                [0, 1].map(|side| Witness::new(self.runs[side], &units[side], &self.linked[side]));
            for side in 0..2 {
                let alone = matches.alone.iter().filter(|alone| alone.side == side);
                let alone = alone.map(|alone| (alone.site, self.of_alone(alone, &witnesses, None))).collect();
                strays.add(side, self.runs[side], alone, matches.pairs.iter().map(|pair| pair[side]));
            }
        }
    }

    fn of_moves(mut self, moves: &[Move]) {
        let mut matcher = self.matcher();
        for moves in moves.chunk_by(|a, b| (0..2).all(|side| a[side].0.unit == b[side].0.unit)) {
            let units = moves[0].each_ref().map(|(start, _)| [start.unit]);
            let witnesses =
                [0, 1].map(|side| Witness::new(self.runs[side], &units[side], &self.linked[side]));
            let by_id = [0, 1].map(|side| {
                FxHashMap::from_iter(self.runs[side].sites_of(&units[side]).map(|site| (site.id, site)))
            });
            for sides in moves {
                let sites = [0, 1]
                    .map(|side| sides[side].1.iter().filter_map(|id| by_id[side].get(id).copied()).collect());
                let matches = matcher.pair_moved(sites, sides.each_ref().map(|(start, _)| start.line));
                matches.pairs.into_iter().for_each(|pair| self.add_pair(pair));
                for alone in matches.alone {
                    let other = &sides[1 - alone.side].0;
                    let counted = self.of_alone(&alone, &witnesses, Some([&other.symbol, &other.file]));
                    counted.into_iter().for_each(|counted| self.diff.add(counted));
                }
            }
        }
    }

    fn add_pair(&mut self, sites: Both<&Site>) {
        if !(0..2).any(|side| self.selections[side].takes_site(sites[side])) {
            return;
        }
        let change = match sites.map(|site| site.is_accepted) {
            [true, false] => Change::Lost,
            [false, true] => Change::Gained,
            [false, false] if self.reasons_differ(sites) => Change::Reason,
            _ => return self.add_unchanged(sites),
        };
        let counted = self.changed(change, sites.map(Some), None, false);
        self.diff.add(counted);
    }

    /// `None` if the filter does not take it.
    fn of_alone(
        &mut self,
        alone: &Alone,
        witnesses: &Both<Witness>,
        moved: Option<[&str; 2]>,
    ) -> Option<Counted> {
        let &Alone { site, side, is_ambiguous, line } = alone;
        self.selections[side].takes_site(site).then(|| {
            let shown = site
                .is_accepted
                .then(|| witnesses[1 - side].contradicts(&witnesses[side], site, line, moved))
                .flatten();
            let change = if shown.is_some() {
                [Change::Lost, Change::Gained]
            } else {
                [Change::Removed, Change::Added]
            }[side];
            let sites = [0, 1].map(|index| (index == side).then_some(site));
            let changed =
                self.changed(change, sites, shown.map(str::to_owned), is_ambiguous && shown.is_none());
            changed.map(|changed| ChangedSite {
                line_now: u32::try_from(line).ok().filter(|_| side == 0),
                ..changed
            })
        })
    }

    fn changed(
        &mut self,
        change: Change,
        sites: Both<Option<&Site>>,
        because: Option<String>,
        is_ambiguous: bool,
    ) -> Counted {
        if sites.iter().flatten().any(|site| site.is_gone()) {
            return None;
        }
        let is_hidden =
            (0..2).all(|side| sites[side].is_none_or(|site| self.selections[side].hides_place(&site.key)));
        let sites = [0, 1].map(|side| sites[side].map(|site| self.resolvers[side].info(site)));
        Some(ChangedSite {
            change,
            sites,
            because,
            is_ambiguous,
            is_traded: false,
            is_hidden,
            line_now: None,
            waiver: None,
        })
    }

    fn add_unchanged(&mut self, sites: Both<&Site>) {
        self.diff.compared += 1;
        let [old, new] = [0, 1].map(|side| {
            let strings = &self.runs[side].strings;
            let value =
                |value| if let Value::Number(number) = value { Ok(number) } else { Err(strings.text(value)) };
            strings[sites[side].figures].iter().map(move |arg| (&strings[arg.key], value(arg.value)))
        });
        if old.eq(new) {
            let [old, new] = sites.map(|site| (site.key.at.line, site.key.at.column));
            return self.diff.only_moved += usize::from(old != new);
        }
        let [old, new] = [0, 1].map(|side| measure::of_site(self.runs[side], sites[side]));
        let changed = new.iter().filter_map(|&(name, now)| {
            Some((name, [old.iter().find(|it| it.0 == name && it.1 != now)?.1, now]))
        });
        let known = self.diff.remeasured.len();
        self.diff
            .remeasured
            .extend(changed.map(|(name, values)| (self.resolvers[1].info(sites[1]), name, values)));
        self.diff.only_figures += usize::from(self.diff.remeasured.len() == known && !self.is_across);
    }

    fn reasons_differ(&self, sites: Both<&Site>) -> bool {
        let kinds = [0, 1].map(|side| sites[side].reasons.iter().map(move |&kind| (side, kind)));
        if !self.is_across
            && kinds[0]
                .clone()
                .map(|(_, kind)| &self.runs[0][kind])
                .eq(kinds[1].clone().map(|(_, kind)| &self.runs[1][kind]))
        {
            return false;
        }
        let name =
            |(side, kind): (usize, KindId)| reason(self.runs[side], kind, self.renames, self.is_across);
        let [old, new] = kinds.map(|kinds| kinds.map(name).collect::<BTreeSet<_>>());
        // One compiler stops at the first obstacle, and another lists them all.
        if self.is_across { old.is_disjoint(&new) } else { old != new }
    }
}

/// A kind as the latest version of its compiler names it, or across compilers its category.
fn reason(run: &Catalog, id: KindId, renames: &Renames, is_across: bool) -> String {
    if is_across {
        run[id].category_name().to_owned()
    } else {
        renames.full_name(run.origin_of(id).family, &run[id])
    }
}

impl SiteDiff {
    fn add(&mut self, counted: Counted) {
        self.compared += 1;
        self.optimised_away += usize::from(counted.is_none());
        self.changes.extend(counted);
    }

    fn finish(&mut self) {
        self.changes = sites::ranked(std::mem::take(&mut self.changes), ChangedSite::latest);
        self.changes.sort_by_cached_key(|it| {
            (it.change, std::cmp::Reverse((sites::weight(it.share()), it.hotness())))
        });
        self.find_trades();
    }

    /// `f` is no longer inlined because `g` was inlined into it, which made it larger.
    fn find_trades(&mut self) {
        let call = |changed: &ChangedSite| {
            changed.sites[1]
                .as_ref()
                .filter(|site| site.is_call())
                .map(|site| (site.unit.id, site.names.clone()))
        };
        let gains = self.changes.iter().enumerate().filter(|(_, changed)| changed.change == Change::Gained);
        let grown = gains.filter_map(|(index, changed)| {
            call(changed).map(|(unit, [function, callee])| ((unit, function), (index, callee)))
        });
        let grown: FxHashMap<_, _> = grown.collect();
        let is_for_size =
            |site: &SiteInfo| [Category::TooCostly, Category::Budget].contains(&site.kind().category);
        for index in 0..self.changes.len() {
            let changed = &mut self.changes[index];
            let is_loss =
                changed.change == Change::Lost && changed.sites[1].as_ref().is_some_and(is_for_size);
            let gain =
                call(changed).filter(|_| is_loss).and_then(|(unit, [_, callee])| grown.get(&(unit, callee)));
            if let Some(&(gain, ref callee)) = gain {
                changed.because = Some(format!("{callee} was inlined into it"));
                self.changes[gain].is_traded = true;
            }
        }
    }

    pub(crate) fn count(&self, change: Change) -> usize {
        self.changes.iter().filter(|changed| changed.change == change && !changed.is_hidden).count()
    }
}

impl ChangedSite {
    /// The site as it is now, or else as it was.
    pub(crate) fn latest(&self) -> &SiteInfo {
        self.sites.iter().flatten().next_back().expect("a change has at least one side")
    }

    /// Equal for the changes that have one cause and share a row: the instances of a template, and a header's site in many
    /// units. A site without a line has no copies.
    pub(crate) fn cause(&self) -> impl std::hash::Hash + Eq {
        let site = self.latest();
        (
            &site.at,
            (site.at.line == 0).then_some((site.unit.id, site.id)),
            &site.names[1],
            self.change,
            &site.kind().kind,
            self.is_ambiguous,
        )
    }

    pub(crate) fn hotness(&self) -> Option<u64> {
        self.sites.iter().flatten().filter_map(|site| site.hotness).max()
    }

    /// The larger of the two.
    pub(crate) fn share(&self) -> Option<Share> {
        self.sites
            .iter()
            .flatten()
            .filter_map(|site| site.share)
            .max_by_key(|&share| sites::weight(Some(share)))
    }
}
