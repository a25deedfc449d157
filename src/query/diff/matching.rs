//! Pairs each site of the old run with the same site in the new.
//!
//! Only sites of one pass, unit, file, caller and callee can be the same. Within such a group they pair by
//! place, after allowing for how the file's lines moved. Sites that are left pair only if their verdicts
//! are equal, so a guess can hide a move, and never invents a flip.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Both;
use super::identity::{GroupKey, Item, Namer};
use super::shifts::Shifts;
use super::units::UnitPairs;
use crate::query::site::Site;
use crate::run::Run;

#[derive(Default)]
pub(super) struct Matches<'r> {
    pub(super) pairs: Vec<Both<Site<'r>>>,
    /// A site without a counterpart, its side, and whether a site with another verdict might be it.
    pub(super) alone: Vec<(Site<'r>, usize, bool)>,
}

type Group<'r> = Both<Vec<Item<'r>>>;

type Groups<'r> = IndexMap<GroupKey, Group<'r>, FxBuildHasher>;

pub(super) fn pair<'r>(runs: Both<&'r Run>, units: &UnitPairs, sites: Both<Vec<Site<'r>>>) -> Matches<'r> {
    let mut namer = Namer::new(runs);
    let mut groups = Groups::default();
    for (side, sites) in sites.into_iter().enumerate() {
        for site in sites {
            let (key, item) = namer.describe(side, units.number(side, site.unit()), site);
            groups.entry(key).or_default()[side].push(item);
        }
    }
    groups.values_mut().flatten().for_each(|items| items.sort_by_key(|item| (item.line, item.column)));
    let (shifts, unknown) = (estimate_shifts(&groups), Shifts::default());
    let shifts_of = |key: &GroupKey| shifts.get(&key.text).unwrap_or(&unknown);

    let (mut matches, mut loose) = (Matches::default(), Groups::default());
    for (key, group) in groups {
        let left = matches.resolve(group, shifts_of(&key));
        let is_ambiguous = left.iter().all(|items| !items.is_empty());
        for (side, items) in left.into_iter().enumerate() {
            for item in items {
                loose.entry(namer.loosen(side, &key, &item)).or_default()[side]
                    .push(Item { is_ambiguous, ..item });
            }
        }
    }
    // A changed signature changes a symbol. Another overload or instance is too weak a match for a flip.
    for (key, group) in loose {
        let left = matches.by_place(group, shifts_of(&key), Matches::equal_verdicts);
        for (side, items) in left.into_iter().enumerate() {
            matches.alone.extend(items.into_iter().map(|item| (item.site, side, item.is_ambiguous)));
        }
    }
    matches
}

/// For each unit and file, from the groups that pair in order without doubt.
fn estimate_shifts(groups: &Groups) -> FxHashMap<(usize, usize), Shifts> {
    let mut guesses = FxHashMap::<_, Vec<_>>::default();
    for (key, [old, new]) in groups {
        let in_order = || old.iter().zip(new);
        if old.len() == new.len() && (old.len() == 1 || in_order().all(|(old, new)| old.column == new.column))
        {
            let lines = in_order().map(|(old, new)| (old.line, new.line));
            guesses.entry(key.text).or_default().extend(lines.filter(|&(old, new)| old != 0 && new != 0));
        }
    }
    guesses.into_iter().map(|(text, lines)| (text, Shifts::new(lines))).collect()
}

/// Pairs what it can of a group, and returns the rest.
type Pairing<'r> = fn(&mut Matches<'r>, Group<'r>) -> Group<'r>;

impl<'r> Matches<'r> {
    fn resolve(&mut self, group: Group<'r>, shifts: &Shifts) -> Group<'r> {
        let same = |item: &Item<'r>| (item.line, item.column, item.verdict, item.identity);
        if group[0].iter().map(same).eq(group[1].iter().map(same)) {
            return self.in_order(group);
        }
        let left = self.by_place(group, shifts, Self::at_one_place);
        self.equal_verdicts(left)
    }

    fn by_place(&mut self, mut group: Group<'r>, shifts: &Shifts, pair: Pairing<'r>) -> Group<'r> {
        for by_column in [true, false] {
            for candidate in 0..3 {
                let place = |side, item: &Item| {
                    let line =
                        if side == 0 { shifts.candidates(item.line)[candidate] } else { item.line.into() };
                    (line, if by_column { item.column } else { 0 })
                };
                group = self.within(group, place, pair);
            }
        }
        group
    }

    fn equal_verdicts(&mut self, group: Group<'r>) -> Group<'r> {
        self.within(group, |_, item| item.verdict, Self::in_order)
    }

    /// Lets `pair` work on each set of items with one key. Returns what it leaves, in source order.
    fn within<K: Ord>(
        &mut self,
        group: Group<'r>,
        key: impl Fn(usize, &Item<'r>) -> K,
        pair: Pairing<'r>,
    ) -> Group<'r> {
        if group.iter().any(Vec::is_empty) {
            return group;
        }
        let mut alike = BTreeMap::<K, Group>::new();
        for (side, items) in group.into_iter().enumerate() {
            items.into_iter().for_each(|item| alike.entry(key(side, &item)).or_default()[side].push(item));
        }
        let mut left = Group::default();
        for [old, new] in alike.into_values().map(|items| pair(self, items)) {
            left[0].extend(old);
            left[1].extend(new);
        }
        left.iter_mut().for_each(|items| items.sort_by_key(|item| (item.line, item.column)));
        left
    }

    /// Calls from one macro or on one line, or instances of one generic function.
    fn at_one_place(&mut self, group: Group<'r>) -> Group<'r> {
        let group = self.within(group, |_, item| item.identity, Self::by_verdict);
        self.by_verdict(group)
    }

    /// What is left after equal verdicts has flipped, if as many are left on each side, or if no verdict
    /// is on both sides. Otherwise a site may as well have come or gone.
    fn by_verdict(&mut self, group: Group<'r>) -> Group<'r> {
        let paired = self.pairs.len();
        let left = self.equal_verdicts(group);
        if left[0].len() == left[1].len() || self.pairs.len() == paired { self.in_order(left) } else { left }
    }

    fn in_order(&mut self, [mut old, mut new]: Group<'r>) -> Group<'r> {
        let count = old.len().min(new.len());
        self.pairs.extend(old.drain(..count).zip(new.drain(..count)).map(|(old, new)| [old.site, new.site]));
        [old, new]
    }
}
