//! The ways to pair sites that are alike. Each pairs what it can, and returns the rest.

use std::collections::BTreeMap;
use std::collections::BTreeSet;

use super::shifts::Shifts;
use crate::data::{Site, Strings};

/// The old side and the new.
pub(crate) type Both<T> = [T; 2];

#[derive(Clone, Copy)]
pub(super) struct Item<'r> {
    pub(super) site: &'r Site,
    pub(super) strings: &'r Strings,
    /// 0 for the old run.
    pub(super) side: usize,
    pub(super) likeness: u64,
    pub(super) file: u64,
    pub(super) line: u32,
    pub(super) column: u32,
    /// Of an embedder's site. Other compilers' numbers only count their remarks.
    pub(super) number: Option<u32>,
    /// Equal where nothing but figures would change.
    pub(super) verdict: u64,
    pub(super) is_ambiguous: bool,
}

/// Sites of the two runs that may be each other. Lines are followed from the first list to the second.
pub(super) type Rivals<'r> = [Vec<Item<'r>>; 2];

#[derive(Default)]
pub(super) struct Pairs<'r>(pub(super) Vec<[Item<'r>; 2]>);

pub(super) type Way<'r> = fn(&mut Pairs<'r>, Rivals<'r>) -> Rivals<'r>;

impl<'r> Pairs<'r> {
    pub(super) fn by_place(&mut self, mut rivals: Rivals<'r>, shifts: &Shifts, way: Way<'r>) -> Rivals<'r> {
        for by_column in [true, false] {
            for candidate in 0..3 {
                let place = |list, item: &Item| {
                    let line =
                        if list == 0 { shifts.candidates(item.line)[candidate] } else { item.line.into() };
                    (line, if by_column { item.column } else { 0 })
                };
                rivals = self.within(rivals, place, way);
            }
        }
        rivals
    }

    pub(super) fn equal_verdicts(&mut self, rivals: Rivals<'r>) -> Rivals<'r> {
        self.within(rivals, |_, item| item.verdict, Self::in_order)
    }

    /// Calls from one macro or on one line, or instances of one generic function.
    pub(super) fn at_one_place(&mut self, mut rivals: Rivals<'r>) -> Rivals<'r> {
        // Numbers are all that sites without a place have. At a place they may be positions, which an edit shifts.
        let numbers = rivals
            .each_ref()
            .map(|items| items.iter().map(|item| item.number).collect::<Option<BTreeSet<_>>>());
        if let [Some(old), Some(new)] = numbers
            && (old == new || rivals.iter().flatten().all(|item| item.line == 0))
        {
            rivals = self.within(
                rivals,
                |_, item| (item.number, &item.strings[item.site.key.region]),
                Self::by_verdict,
            );
        }
        // Where one came or went, a symbol may have passed to another: a new lambda renumbers the later ones.
        if rivals[0].len() == rivals[1].len() {
            let symbols = |_, item: &Item<'r>| {
                let key = &item.site.key;
                [key.function, key.callee, key.region].map(|sym| &item.strings[sym])
            };
            rivals = self.within(rivals, symbols, Self::by_verdict);
        }
        self.by_verdict(rivals)
    }

    /// What is left after equal verdicts has flipped, if as many are left on each side, or if no verdict
    /// is on both sides. Otherwise a site may as well have come or gone.
    pub(super) fn by_verdict(&mut self, rivals: Rivals<'r>) -> Rivals<'r> {
        let paired = self.0.len();
        let left = self.equal_verdicts(rivals);
        if left[0].len() == left[1].len() || self.0.len() == paired { self.in_order(left) } else { left }
    }

    fn in_order(&mut self, [mut first, mut second]: Rivals<'r>) -> Rivals<'r> {
        let count = first.len().min(second.len());
        self.0.extend(first.drain(..count).zip(second.drain(..count)).map(<[Item; 2]>::from));
        [first, second]
    }

    /// Lets `way` work on each set of items with one key. Returns what it leaves, in source order.
    pub(super) fn within<K: Ord>(
        &mut self,
        rivals: Rivals<'r>,
        key: impl Fn(usize, &Item<'r>) -> K,
        way: Way<'r>,
    ) -> Rivals<'r> {
        if rivals.iter().any(Vec::is_empty) {
            return rivals;
        }
        let mut alike = BTreeMap::<K, Rivals>::new();
        for (list, items) in rivals.into_iter().enumerate() {
            items.into_iter().for_each(|item| alike.entry(key(list, &item)).or_default()[list].push(item));
        }
        let mut left = Rivals::default();
        for [first, second] in alike.into_values().map(|items| way(self, items)) {
            left[0].extend(first);
            left[1].extend(second);
        }
        left.iter_mut().for_each(|items| items.sort_by_key(|item| (item.line, item.column)));
        left
    }
}
