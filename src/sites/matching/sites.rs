//! Which site of a unit of one run is which of the other.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use rustc_hash::FxHashSet;

use super::pairing::Both;
use super::pairing::{Item, Pairs, Rivals, Way};
use super::shifts::Shifts;
use crate::Category;
use crate::data::Family;
use crate::data::{Batch, KindId, Site, SiteId, Sym, UnitId};
use crate::names::symbol;
use crate::sites::hash;
use crate::sites::identity::Likeness;

pub(crate) struct Matches<'r> {
    pub(crate) pairs: Vec<Both<&'r Site>>,
    pub(crate) alone: Vec<Alone<'r>>,
}

/// A site without a counterpart.
pub(crate) struct Alone<'r> {
    pub(crate) site: &'r Site,
    pub(crate) side: usize,
    /// A site with another verdict might be it.
    pub(crate) is_ambiguous: bool,
    /// Where its line is likeliest to be on the other side.
    pub(crate) line: i64,
}

pub(crate) struct Matcher<'r> {
    runs: Both<&'r Batch>,
    likeness: Both<Likeness>,
    /// By kind: equal where the reason is the same.
    reasons: Both<Vec<u64>>,
    /// Two compilers agree on source names, and on nothing finer.
    is_across: bool,
    signatures: Both<FxHashMap<Sym, u64>>,
    /// The units of the sites at hand, and the last words of all their functions and callees.
    names: Both<(Vec<UnitId>, OnceCell<FxHashSet<&'r str>>)>,
    /// While it pairs the sites of a function that was renamed or moved: the lines at which that starts.
    moved: Option<Both<u32>>,
}

impl<'r> Matcher<'r> {
    /// `reason` names a kind so that the same reason has the same name in both runs.
    pub(crate) fn new(
        runs: Both<&'r Batch>,
        is_across: bool,
        reason: impl Fn(&Batch, KindId) -> String,
    ) -> Self {
        let reasons =
            runs.map(|run| run.kinds().map(|(kind, _)| hash::of_text(&reason(run, kind))).collect());
        Self {
            runs,
            likeness: runs.map(Likeness::new),
            reasons,
            is_across,
            signatures: Default::default(),
            names: Default::default(),
            moved: None,
        }
    }

    /// For the sites of one function, which has another name or file on each side and starts at these lines.
    pub(crate) fn pair_moved(&mut self, sites: Both<Vec<&'r Site>>, starts: Both<u32>) -> Matches<'r> {
        self.moved = Some(starts);
        (self.pair(sites), self.moved = None).0
    }

    pub(crate) fn pair(&mut self, sites: Both<Vec<&'r Site>>) -> Matches<'r> {
        for (sites, names) in sites.iter().zip(&mut self.names) {
            let units = Vec::from_iter(sites.chunk_by(|a, b| a.unit == b.unit).map(|sites| sites[0].unit));
            if names.0 != units {
                *names = (units, OnceCell::new());
            }
        }
        let mut items = [0, 1].map(|side| self.items(side, &sites[side]));
        // Lines are followed from one side to the other, so the content picks the side to start from.
        let outline = |side: usize| {
            items[side].iter().map(|item| (item.likeness, item.line, item.column, item.verdict))
        };
        let mut anchors = Vec::from_iter(self.moved.map(|starts| (0, starts)));
        if outline(0).gt(outline(1)) {
            items.swap(0, 1);
            anchors.iter_mut().for_each(|(_, lines)| lines.reverse());
        }
        let (mut pairs, mut doubtful) = (Pairs::default(), Vec::new());
        for [first, second] in side_by_side(&items) {
            let in_order = || first.iter().zip(second);
            let is_in_order = first.len() == second.len()
                && (first.len() == 1 || in_order().all(|(a, b)| a.column == b.column));
            anchors.extend(in_order().filter(|_| is_in_order).map(|(a, b)| (a.file, [a.line, b.line])));
            if is_in_order
                && in_order().all(|(a, b)| a.verdict == b.verdict && (a.line != 0 || a.number == b.number))
            {
                pairs.0.extend(in_order().map(|(a, b)| [*a, *b]));
            } else {
                doubtful.push([first.to_vec(), second.to_vec()]);
            }
        }
        let alone =
            if doubtful.is_empty() { Vec::new() } else { self.settle(doubtful, &anchors, &mut pairs) };
        let in_order = |[a, b]: Both<Item<'r>>| if a.side == 0 { [a.site, b.site] } else { [b.site, a.site] };
        Matches { pairs: pairs.0.into_iter().map(in_order).collect(), alone }
    }

    /// For two compilations by one compiler: each old site's id, with the same site in the new.
    pub(crate) fn counterparts(runs: Both<&'r Batch>, sites: Both<Vec<&'r Site>>) -> FxHashMap<SiteId, Site> {
        let matches = Self::new(runs, false, |run, kind| run[kind].full_name()).pair(sites);
        matches.pairs.into_iter().map(|[old, new]| (old.id, new.clone())).collect()
    }

    /// What became of `site`, whose line is now `line`. An inlining may have copied it into other functions.
    pub(crate) fn follow([old, new]: Both<&'r Batch>, site: &Site, line: u32) -> Vec<&'r Site> {
        let mut matcher = Self::new([old, new], false, |run, kind| run[kind].full_name());
        let matches = matcher.pair([old, new].map(|run| run.sites.iter().collect()));
        if let Some([_, now]) = matches.pairs.iter().find(|[then, _]| then.id == site.id) {
            return vec![now];
        }
        let outline = |run: &'r Batch, site: &Site| {
            (run[site.kind()].topic(), &run.strings[site.key.at.file], &run.strings[site.names[1]])
        };
        let added = matches.alone.into_iter().filter(|alone| alone.side == 1).map(|alone| alone.site);
        added.filter(|now| now.key.at.line == line && outline(new, now) == outline(old, site)).collect()
    }

    /// By likeness, and then in source order. Stored sites are in that order already.
    fn items(&mut self, side: usize, sites: &[&'r Site]) -> Vec<Item<'r>> {
        let (run, likeness) = (self.runs[side], &mut self.likeness[side]);
        let item = |&site: &&'r Site| Item {
            site,
            side,
            likeness: if self.moved.is_some() {
                likeness.of_callee(run, site)
            } else {
                likeness.of(run, site)
            },
            file: if self.moved.is_some() { 0 } else { likeness.file(run, site) },
            number: (run.origin_of(site.kind()).family == Family::REGISTRY).then_some(site.key.number),
            line: site.key.at.line,
            column: site.key.at.column,
            verdict: if site.is_accepted { 0 } else { self.reasons[side][site.kind().index()] },
            strings: &run.strings,
            is_ambiguous: false,
        };
        let mut items: Vec<_> = sites.iter().map(item).collect();
        items.sort_by_key(|item| (item.likeness, item.line, item.column, item.number));
        items
    }

    /// Pairs what it can of the groups in which something changed, and returns the rest.
    fn settle(
        &mut self,
        groups: Vec<Rivals<'r>>,
        anchors: &[(u64, Both<u32>)],
        pairs: &mut Pairs<'r>,
    ) -> Vec<Alone<'r>> {
        let first_side = groups
            .iter()
            .find_map(|[a, b]| a.first().map(|item| item.side).or(b.first().map(|item| 1 - item.side)));
        let (shifts, still) = ([0, 1].map(|from| shifts(anchors, from)), Shifts::default());
        let shifts_of = |from: usize, file: u64| shifts[from].get(&file).unwrap_or(&still);
        let mut loose = BTreeMap::<_, Rivals>::new();
        for group in groups {
            let file = group.iter().flatten().next().map_or(0, |item| item.file);
            for (index, items) in self.settle_group(group, shifts_of(0, file), pairs).into_iter().enumerate()
            {
                for item in items {
                    let key = self.moved.map_or_else(
                        || self.likeness[item.side].loosely(self.runs[item.side], item.site),
                        |_| item.likeness,
                    );
                    loose.entry((file, key, self.via(&item))).or_default()[index].push(item);
                }
            }
        }
        let mut left = BTreeMap::<_, Rivals>::new();
        for ((file, ..), group) in loose {
            // The machine code knows a callee only by its last word, so for its sites that is no guess.
            let is_from_code = group.iter().flatten().any(|item| item.site.attempts == 0);
            let way = if is_from_code { Pairs::by_verdict } else { Pairs::equal_verdicts };
            for (index, items) in pairs.by_place(group, shifts_of(0, file), way).into_iter().enumerate() {
                for item in items {
                    let function = if self.moved.is_some() {
                        ""
                    } else {
                        symbol::last_word(&item.strings[item.site.names[0]])
                    };
                    left.entry((file, function)).or_default()[index].push(item);
                }
            }
        }
        let left: Vec<_> = left
            .into_iter()
            .flat_map(|((file, _), group)| self.renamed_callees(group, shifts_of(0, file), pairs))
            .collect();
        let alone = |item: Item<'r>| Alone {
            site: item.site,
            side: item.side,
            is_ambiguous: item.is_ambiguous,
            line: shifts_of(usize::from(Some(item.side) != first_side), item.file).candidates(item.line)[0],
        };
        left.into_iter().flatten().map(alone).collect()
    }

    /// Two calls at the very same place are one if the callee was renamed: each name is on one side only, and both
    /// functions are as long and start at the same line.
    fn renamed_callees(&self, group: Rivals<'r>, shifts: &Shifts, pairs: &mut Pairs<'r>) -> Rivals<'r> {
        let is_candidate = |item: &Item| {
            let (run, name) = (self.runs[item.side], symbol::last_word(&item.strings[item.site.names[1]]));
            item.site.key.is_call()
                && item.site.reach.first != 0
                && run[item.site.kind()].category != Category::NoDefinition
                && !self.names(1 - item.side).contains(name)
        };
        let key = |list: usize, item: &Item<'r>| {
            let line = if list == 0 { shifts.candidates(item.line)[0] } else { item.line.into() };
            is_candidate(item).then_some(line).ok_or(list)
        };
        let way: Way = |pairs, rivals| {
            // A compiler may point behind the name, so a column can move with its length.
            let is_one_place = |a: &Item, b: &Item| {
                let length = |it: &Item| symbol::last_word(&it.strings[it.site.names[1]]).len();
                let moved = a.column.abs_diff(b.column) as usize;
                moved == 0 || moved == length(a).abs_diff(length(b))
            };
            let firsts = rivals[0].first().zip(rivals[1].first()).filter(|(a, b)| is_one_place(a, b));
            let reaches = firsts.map(|(a, b)| ((a.site.reach, a.line), (b.site.reach, b.line)));
            // An inlined copy has no code for the first and last lines.
            let is_alike = reaches.is_some_and(|((a, at_a), (b, at_b))| {
                let is_near = |[to_a, to_b]: Both<u32>| {
                    (a.first + to_a).abs_diff(b.first + to_b) <= 1
                        && (a.last + to_a).abs_diff(b.last + to_b) <= 1
                };
                is_near([0, 0]) || is_near([at_b, at_a])
            });
            if is_alike { pairs.by_verdict(rivals) } else { rivals }
        };
        let left = pairs.within(group, key, way);
        // The lines around a call may not tell how far it moved.
        pairs.within(left, |list, item| is_candidate(item).then_some(()).ok_or(list), way)
    }

    fn names(&self, side: usize) -> &FxHashSet<&'r str> {
        let (run, (units, names)) = (self.runs[side], &self.names[side]);
        let all = || FxHashSet::from_iter(run.sites_of(units).flat_map(|site| site.names)).into_iter();
        names.get_or_init(|| all().map(|name| symbol::last_word(&run.strings[name])).collect())
    }

    /// The sites of one likeness: first those of one overload or instance, then those whose signature changed.
    fn settle_group(&mut self, group: Rivals<'r>, shifts: &Shifts, pairs: &mut Pairs<'r>) -> Rivals<'r> {
        if group.iter().any(Vec::is_empty) {
            return group;
        }
        let mut instances = BTreeMap::<_, Rivals>::new();
        for (index, items) in group.into_iter().enumerate() {
            for item in items {
                let signatures =
                    [item.site.key.function, item.site.key.callee].map(|sym| self.signature(item.side, sym));
                instances.entry((signatures, self.via(&item))).or_default()[index].push(item);
            }
        }
        let mut functions = BTreeMap::<_, Rivals>::new();
        for ((_, via), instance) in instances {
            let placed = pairs.by_place(instance, shifts, Pairs::at_one_place);
            let left = pairs.equal_verdicts(placed);
            let is_ambiguous = left.iter().all(|items| !items.is_empty());
            for (index, items) in left.into_iter().enumerate() {
                for item in items {
                    // A new parameter leaves a function the same. Another instance of a template is not.
                    let function = self
                        .moved
                        .is_none()
                        .then(|| symbol::readable(symbol::original(&item.strings[item.site.key.function])));
                    functions.entry((function, via)).or_default()[index].push(Item { is_ambiguous, ..item });
                }
            }
        }
        let mut left = Rivals::default();
        for [first, second] in
            functions.into_values().map(|rest| pairs.by_place(rest, shifts, Pairs::by_verdict))
        {
            left[0].extend(first);
            left[1].extend(second);
        }
        left
    }

    fn signature(&mut self, side: usize, sym: Sym) -> u64 {
        let hash = || hash::of_text(&symbol::stable(&self.runs[side].strings[sym]));
        if self.is_across || self.moved.is_some() {
            0
        } else {
            *self.signatures[side].entry(sym).or_insert_with(hash)
        }
    }

    fn via(&self, item: &Item<'r>) -> &'r str {
        if self.is_across { "" } else { &item.strings[item.site.key.via] }
    }
}

/// The items of each likeness.
fn side_by_side<'i, 'r>(items: &'i Both<Vec<Item<'r>>>) -> impl Iterator<Item = Both<&'i [Item<'r>]>> {
    let mut rest = items.each_ref().map(Vec::as_slice);
    std::iter::from_fn(move || {
        let next = rest.iter().filter_map(|items| Some(items.first()?.likeness)).min()?;
        Some(rest.each_mut().map(|items| {
            let (equal, later) =
                items.split_at(items.iter().take_while(|item| item.likeness == next).count());
            *items = later;
            equal
        }))
    })
}

/// For each file, how its lines moved, as seen from one side.
fn shifts(anchors: &[(u64, Both<u32>)], from: usize) -> FxHashMap<u64, Shifts> {
    let mut guesses = FxHashMap::<_, Vec<_>>::default();
    for (file, lines) in anchors.iter().filter(|(_, lines)| !lines.contains(&0)) {
        guesses.entry(*file).or_default().push((lines[from], lines[1 - from]));
    }
    guesses.into_iter().map(|(file, lines)| (file, Shifts::new(lines))).collect()
}
