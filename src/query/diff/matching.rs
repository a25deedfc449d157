//! Pairs each site of the old run with the same site in the new.
//!
//! Only sites of one pass, unit, file, caller and callee can be the same. Within such a group they pair by
//! place, after allowing for how the file's lines moved. Sites that are left pair only if their verdicts
//! are equal, so a guess can hide a move, and never invents a flip.

use std::borrow::Cow;
use std::collections::BTreeMap;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::shifts::Shifts;
use super::units::UnitPairs;
use super::{Both, is_across_compilers};
use crate::query::names;
use crate::query::site::Site;
use crate::run::{Family, Role, Run, Step, Sym, symbol};

#[derive(Default)]
pub(super) struct Matches<'r> {
    pub(super) pairs: Vec<Both<Site<'r>>>,
    /// A site without a counterpart, its side, and whether a site with another verdict might be it.
    pub(super) alone: Vec<(Site<'r>, usize, bool)>,
}

/// Numbers stand for names, and are the same on both sides.
#[derive(PartialEq, Eq, Hash)]
struct GroupKey {
    /// The unit and the file.
    text: (usize, usize),
    subject: usize,
    function: usize,
    callee: usize,
    chain: usize,
}

struct Item<'r> {
    site: Site<'r>,
    line: u32,
    column: u32,
    /// Equal where nothing but figures would change.
    verdict: usize,
    /// The exact symbols and region, which tell apart the instances of a generic function.
    identity: [&'r str; 3],
}

type Group<'r> = Both<Vec<Item<'r>>>;

pub(super) fn pair<'r>(runs: Both<&'r Run>, units: &UnitPairs, sites: Both<Vec<Site<'r>>>) -> Matches<'r> {
    let mut groups = IndexMap::<GroupKey, Group, FxBuildHasher>::default();
    let mut numbers = Numbers {
        names: IndexSet::default(),
        known: FxHashMap::default(),
        is_across: is_across_compilers(&runs),
    };
    for (side, sites) in sites.into_iter().enumerate() {
        let classes = numbers.classes(runs[side]);
        for site in sites {
            let unit = units.number(side, site.unit());
            let (key, item) = numbers.describe(runs[side], &classes, unit, site);
            groups.entry(key).or_default()[side].push(item);
        }
    }
    let mut guesses = FxHashMap::<_, Vec<_>>::default();
    for (key, group) in &mut groups {
        group.iter_mut().for_each(|items| items.sort_by_key(|item| (item.line, item.column)));
        let [old, new] = &*group;
        let in_order = || old.iter().zip(new);
        if old.len() == new.len() && (old.len() == 1 || in_order().all(|(old, new)| old.column == new.column))
        {
            let lines = in_order().map(|(old, new)| (old.line, new.line));
            guesses.entry(key.text).or_default().extend(lines.filter(|&(old, new)| old != 0 && new != 0));
        }
    }
    let shifts: FxHashMap<_, _> =
        guesses.into_iter().map(|(text, lines)| (text, Shifts::new(lines))).collect();
    let (mut matches, unknown) = (Matches::default(), Shifts::default());
    for (key, group) in groups {
        matches.resolve(group, shifts.get(&key.text).unwrap_or(&unknown));
    }
    matches
}

impl<'r> Matches<'r> {
    fn resolve(&mut self, mut group: Group<'r>, shifts: &Shifts) {
        let same = |item: &Item<'r>| (item.line, item.column, item.verdict, item.identity);
        if group[0].iter().map(same).eq(group[1].iter().map(same)) {
            self.in_order(group);
            return;
        }
        for by_column in [true, false] {
            for candidate in 0..3 {
                let place = |side, item: &Item| {
                    let line =
                        if side == 0 { shifts.candidates(item.line)[candidate] } else { item.line.into() };
                    (line, if by_column { item.column } else { 0 })
                };
                group = self.within(group, place, Self::at_one_place);
            }
        }
        group = self.within(group, |_, item| item.verdict, Self::in_order);
        let is_ambiguous = group.iter().all(|items| !items.is_empty());
        for (side, items) in group.into_iter().enumerate() {
            self.alone.extend(items.into_iter().map(|item| (item.site, side, is_ambiguous)));
        }
    }

    /// Lets `pair` work on each set of items with one key. Returns what it leaves, in source order.
    fn within<K: Ord>(
        &mut self,
        group: Group<'r>,
        key: impl Fn(usize, &Item<'r>) -> K,
        pair: fn(&mut Self, Group<'r>) -> Group<'r>,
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
        let left = self.within(group, |_, item| item.verdict, Self::in_order);
        if left[0].len() == left[1].len() || self.pairs.len() == paired { self.in_order(left) } else { left }
    }

    fn in_order(&mut self, [mut old, mut new]: Group<'r>) -> Group<'r> {
        let count = old.len().min(new.len());
        self.pairs.extend(old.drain(..count).zip(new.drain(..count)).map(|(old, new)| [old.site, new.site]));
        [old, new]
    }
}

struct Numbers<'r> {
    names: IndexSet<Cow<'r, str>, FxBuildHasher>,
    /// By a string of the run at hand, and which way it was normalised.
    known: FxHashMap<(Sym, Way), usize>,
    is_across: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Way {
    File,
    Symbol,
    Chain,
}

impl<'r> Numbers<'r> {
    /// Starts on a run. Returns each class's subject and verdict.
    fn classes(&mut self, run: &Run) -> Vec<(usize, usize)> {
        self.known.clear();
        let number = |class: &crate::run::Class| {
            let family = run[class.origin].family;
            let kind = names::present_name(family, &class.pass, &class.kind);
            let (subject, verdict) = match self.is_across {
                true => (class.topic.clone(), format!("{} {}", class.outcome, class.category)),
                false if class.role == Role::Verdict => {
                    (format!("{family} {}", class.topic), format!("{kind} {:?}", class.detail))
                }
                false => (format!("{family} {} {kind}", class.topic), kind.to_owned()),
            };
            let verdict = if class.outcome == crate::Outcome::Accepted { String::new() } else { verdict };
            (self.names.insert_full(subject.into()).0, self.names.insert_full(verdict.into()).0)
        };
        run.counters.keys().map(number).collect()
    }

    fn describe(
        &mut self,
        run: &'r Run,
        classes: &[(usize, usize)],
        unit: usize,
        site: Site<'r>,
    ) -> (GroupKey, Item<'r>) {
        let row = site.verdict;
        let (subject, verdict) = classes[row.class.index()];
        // Only our passes give every decision its chain.
        let has_chains = run.origin_of(row).family == Family::Registry && !self.is_across;
        let key = GroupKey {
            text: (unit, self.number(run, row.site.file, Way::File)),
            subject,
            function: self.number(run, row.function, Way::Symbol),
            callee: self.number(run, row.callee, Way::Symbol),
            chain: self.number(run, if has_chains { row.chain } else { Sym::NONE }, Way::Chain),
        };
        let identity = [row.function, row.callee, row.region].map(|sym| &run.strings[sym]);
        (key, Item { site, line: row.site.line, column: row.site.column, verdict, identity })
    }

    fn number(&mut self, run: &'r Run, sym: Sym, way: Way) -> usize {
        *self.known.entry((sym, way)).or_insert_with(|| {
            let text = &run.strings[sym];
            let name = match way {
                Way::File => symbol::base_name(text).into(),
                Way::Symbol if self.is_across => symbol::bare(text).into(),
                Way::Symbol => symbol::stable(text),
                Way::Chain => {
                    let steps: Vec<Step> = run.strings.list(sym);
                    steps
                        .iter()
                        .map(|step| symbol::stable(&step.function))
                        .collect::<Vec<_>>()
                        .join("\n")
                        .into()
                }
            };
            self.names.insert_full(name).0
        })
    }
}
