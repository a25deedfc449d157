//! Which function of one run is which of the other.

use std::collections::BTreeMap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::pairing::Both;
use crate::names::symbol::last_word;

/// Functions of different names are one if at least this part of their marks is shared, and at least so many marks.
const ALIKE: f32 = 0.45;
const LEAST_SHARED: usize = 4;
/// A mark that more functions have says nothing about any.
const COMMON: usize = 64;

/// What the matcher knows of a function.
pub(crate) struct Outline<'f> {
    /// Its bare name.
    pub(crate) name: &'f str,
    /// It tells overloads and instances apart.
    pub(crate) signature: &'f str,
    pub(crate) file: &'f str,
    pub(crate) digest: Option<u64>,
    /// Sorted.
    pub(crate) marks: &'f [u16],
}

struct Pairing<'o, 'f> {
    outlines: Both<&'o [Outline<'f>]>,
    left: Both<Vec<usize>>,
    pairs: Vec<Both<Option<usize>>>,
}

/// The index of each function on its side, with that of its counterpart if it has one.
pub(crate) fn pair(outlines: Both<&[Outline]>) -> Vec<Both<Option<usize>>> {
    let mut pairing =
        Pairing { outlines, left: outlines.map(|all| (0..all.len()).collect()), pairs: Vec::new() };
    let is_no_stranger = |[a, b]: Both<&Outline>| {
        a.marks.is_empty()
            || b.marks.is_empty()
            || a.digest == b.digest && a.digest.is_some()
            || shared(a, b) > 0
    };
    pairing.by(|it| Some((it.signature, it.file)), |_| true);
    pairing.by(|it| Some((it.name, it.file)), |_| true);
    pairing.by(|it| Some(it.signature), is_no_stranger);
    pairing.by(|it| Some(it.name), is_no_stranger);
    pairing.by(|it| Some((it.digest?, it.marks, last_word(it.name))), |_| true);
    pairing.by(|it| Some((it.digest?, it.marks)), |_| true);
    pairing.by(|it| Some(last_word(it.name)), |[a, b]| likeness(a, b, shared(a, b)) >= ALIKE);
    pairing.by_marks();
    pairing.by(|it| it.digest, is_no_stranger);
    let Pairing { left: [old, new], pairs, .. } = pairing;
    pairs
        .into_iter()
        .chain(old.into_iter().map(|it| [Some(it), None]))
        .chain(new.into_iter().map(|it| [None, Some(it)]))
        .collect()
}

impl<'f> Pairing<'_, 'f> {
    /// Pairs those that are alone on each side with their key.
    fn by<K: Hash + Eq>(
        &mut self,
        key: impl Fn(&Outline<'f>) -> Option<K>,
        fits: impl Fn(Both<&Outline>) -> bool,
    ) {
        let mut alike = FxHashMap::<K, Both<Vec<usize>>>::default();
        for (side, left) in self.left.iter().enumerate() {
            for (&index, key) in
                left.iter().filter_map(|index| Some((index, key(&self.outlines[side][*index])?)))
            {
                alike.entry(key).or_default()[side].push(index);
            }
        }
        let alone = alike
            .into_values()
            .filter(|[old, new]| old.len() == 1 && new.len() == 1)
            .map(|[old, new]| [old[0], new[0]]);
        self.take(
            alone.filter(|&[old, new]| fits([&self.outlines[0][old], &self.outlines[1][new]])).collect(),
        );
    }

    /// Pairs those of which each is more like the other than any third is.
    fn by_marks(&mut self) {
        let mut holders = FxHashMap::<u16, Both<Vec<usize>>>::default();
        for (side, left) in self.left.iter().enumerate() {
            for &index in left {
                self.outlines[side][index]
                    .marks
                    .iter()
                    .for_each(|&mark| holders.entry(mark).or_default()[side].push(index));
            }
        }
        let likeliest = |side: usize, index: usize| {
            let (ours, mut counts) = (&self.outlines[side][index], BTreeMap::<usize, usize>::new());
            let telling = ours
                .marks
                .iter()
                .map(|mark| &holders[mark])
                .filter(|both| both[0].len().max(both[1].len()) <= COMMON);
            telling
                .flat_map(|both| &both[1 - side])
                .for_each(|&other| *counts.entry(other).or_default() += 1);
            let scored = counts.into_iter().filter(|&(_, count)| count >= LEAST_SHARED);
            let mut scored: Vec<_> = scored
                .map(|(other, count)| (likeness(ours, &self.outlines[1 - side][other], count), other))
                .collect();
            scored.sort_by(|a, b| b.0.total_cmp(&a.0));
            scored
                .first()
                .filter(|best| best.0 >= ALIKE && scored.get(1).is_none_or(|next| next.0 < best.0))
                .map(|best| best.1)
        };
        let mutual = self.left[0].iter().filter_map(|&old| {
            likeliest(0, old).filter(|&new| likeliest(1, new) == Some(old)).map(|new| [old, new])
        });
        self.take(mutual.collect());
    }

    fn take(&mut self, mut pairs: Vec<Both<usize>>) {
        for side in [1, 0] {
            pairs.sort_unstable_by_key(|pair| pair[side]);
            self.left[side].retain(|index| pairs.binary_search_by_key(index, |pair| pair[side]).is_err());
        }
        self.pairs.extend(pairs.into_iter().map(|pair| pair.map(Some)));
    }
}

fn shared(a: &Outline, b: &Outline) -> usize {
    a.marks.iter().filter(|mark| b.marks.binary_search(mark).is_ok()).count()
}

fn likeness(a: &Outline, b: &Outline, shared: usize) -> f32 {
    (2 * shared) as f32 / (a.marks.len() + b.marks.len()).max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline<'f>(name: &'f str, file: &'f str, marks: &'f [u16]) -> Outline<'f> {
        Outline { name, signature: name, file, digest: None, marks }
    }

    #[test]
    fn content_follows_a_new_name_and_a_name_does_not_follow_new_content() {
        let old = [outline("parse", "a.c", &[1, 2, 3, 4, 5, 6]), outline("helper", "a.c", &[10, 11])];
        let new = [outline("helper", "b.c", &[20, 21]), outline("read", "b.c", &[1, 2, 3, 4, 5, 9])];
        assert_eq!(pair([&old, &new]), [[Some(0), Some(1)], [Some(1), None], [None, Some(0)]]);
    }

    #[test]
    fn of_two_equally_like_functions_neither_is_guessed() {
        let new = [outline("x", "a.c", &[1, 2, 3, 4]), outline("y", "a.c", &[1, 2, 3, 4])];
        assert_eq!(pair([&[outline("f", "a.c", &[1, 2, 3, 4])], &new]).len(), 3);
    }
}
