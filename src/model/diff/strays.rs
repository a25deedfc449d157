//! The sites that found no counterpart in their own unit and function, and which of them may have one elsewhere: those of
//! a function that was renamed or moved.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::functions::{Pair, Whole};
use crate::data::function::Text;
use crate::data::{Batch, Site, SiteId, UnitId};
use crate::names::symbol::{base_name, last_word};
use crate::sites::matching::functions::{self, Outline};
use crate::sites::{Both, UnitPairs};

/// By the bare name of the function, and then by unit. Each site has a `T`, which is what it counts as if it stays alone.
pub(super) struct Strays<T>(Both<BTreeMap<String, BTreeMap<UnitId, Group<T>>>>);

struct Group<T> {
    start: Start,
    /// No site of its function was paired.
    is_whole: bool,
    marks: Vec<u16>,
    sites: Vec<(SiteId, T)>,
}

/// Where a function is on one side.
#[derive(Clone)]
pub(super) struct Start {
    pub(super) unit: UnitId,
    pub(super) symbol: Text,
    pub(super) file: Text,
    /// Its first line, or that of its first site.
    pub(super) line: u32,
}

/// One function on both sides, with its stray sites.
pub(super) type Move = Both<(Start, BTreeSet<SiteId>)>;

impl<T> Strays<T> {
    pub(super) fn new() -> Self {
        Self(Default::default())
    }

    /// `sites` are of one unit, and `paired` are its other sites.
    pub(super) fn add<'r>(
        &mut self,
        side: usize,
        run: &Batch,
        sites: Vec<(&Site, T)>,
        paired: impl Iterator<Item = &'r Site>,
    ) {
        let mut functions = FxHashMap::<_, (bool, Vec<_>)>::default();
        sites.into_iter().for_each(|it| {
            functions.entry((it.0.names[0], it.0.unit)).or_insert((true, Vec::new())).1.push(it)
        });
        for site in paired.take(if functions.is_empty() { 0 } else { usize::MAX }) {
            functions.entry((site.names[0], site.unit)).and_modify(|(is_whole, _)| *is_whole = false);
        }
        for ((name, unit), (is_whole, sites)) in functions {
            let first = sites
                .iter()
                .map(|it| it.0.key)
                .min_by_key(|key| key.at.line)
                .expect("it was listed for a site");
            let [symbol, file] = [first.function, first.at.file].map(|it| run.strings[it].into());
            let marks = sites.iter().flat_map(|(site, _)| {
                let (topic, callee, at) =
                    (run[site.kind()].topic(), last_word(&run.strings[site.names[1]]), site.key.at);
                let line = at.line - first.at.line;
                [(0, callee, 0), (0, callee, at.column), (line + 1, callee, 0), (line + 1, "", at.column)]
                    .map(|it| FxBuildHasher.hash_one((topic, it)) as u16)
            });
            let (marks, sites) = (
                Vec::from_iter(BTreeSet::from_iter(marks)),
                sites
                    .iter()
                    .map(|it| it.0.id)
                    .collect::<Vec<_>>()
                    .into_iter()
                    .zip(sites.into_iter().map(|it| it.1)),
            );
            let group = Group {
                start: Start { unit, symbol, file, line: first.at.line },
                is_whole,
                marks,
                sites: sites.collect(),
            };
            self.0[side].entry(run.strings[name].to_owned()).or_default().insert(unit, group);
        }
    }

    /// Takes out the sites that are to be paired again: by the functions of the machine code, and where a function has no
    /// code of its own, by its sites.
    pub(super) fn take_moves(&mut self, pairs: &[Pair], units: &UnitPairs) -> Vec<Move> {
        let mut moves = Vec::new();
        let identity = |side: usize, it: &Whole| {
            (it.name.clone(), base_name(&it.at.file).to_owned(), units.number(side, it.unit))
        };
        for both in
            pairs.iter().filter_map(Pair::both).filter(|[old, new]| identity(0, old) != identity(1, new))
        {
            let groups = [0, 1].map(|side| {
                self.0[side].get(&both[side].name).map_or(Vec::new(), |it| it.keys().copied().collect())
            });
            let in_code = both.map(|it| Start {
                unit: it.unit,
                symbol: it.symbol.clone(),
                file: it.at.file.clone(),
                line: it.at.line,
            });
            let homes =
                [0, 1].map(|side| if let [only] = groups[side][..] { only } else { in_code[side].unit });
            // A function of a header has sites in many units.
            let alike = |old: &UnitId| {
                Some([*old, *groups[1].iter().find(|&&new| units.number(1, new) == units.number(0, *old))?])
            };
            for homes in [homes].into_iter().chain(groups[0].iter().filter_map(alike)) {
                let sides = [0, 1].map(|side| {
                    let sites =
                        self.take(side, &both[side].name, homes[side]).map(|it| it.1).unwrap_or_default();
                    (Start { unit: homes[side], ..in_code[side].clone() }, sites)
                });
                moves.extend(sides.iter().any(|(_, sites)| !sites.is_empty()).then_some(sides));
            }
        }
        let coded = [0, 1].map(|side| {
            BTreeSet::from_iter(pairs.iter().filter_map(Pair::both).map(|both| &*both[side].name))
        });
        let groups = [0, 1].map(|side| {
            let all =
                self.0[side].iter().flat_map(|(name, units)| units.values().map(move |group| (name, group)));
            Vec::from_iter(all.filter(|(name, group)| {
                group.is_whole && !name.is_empty() && group.start.line != 0 && !coded[side].contains(&***name)
            }))
        });
        let outlines = groups.each_ref().map(|all| {
            Vec::from_iter(all.iter().map(|(name, it)| Outline {
                name,
                signature: name,
                file: base_name(&it.start.file),
                digest: None,
                marks: &it.marks,
            }))
        });
        let paired = functions::pair([&outlines[0], &outlines[1]])
            .into_iter()
            .filter_map(|[old, new]| Some([groups[0][old?], groups[1][new?]]));
        for both in
            Vec::from_iter(paired.map(|both| both.map(|(name, group)| (name.clone(), group.start.unit))))
        {
            moves.extend(
                self.take(0, &both[0].0, both[0].1).zip(self.take(1, &both[1].0, both[1].1)).map(Move::from),
            );
        }
        moves
    }

    fn take(&mut self, side: usize, function: &str, unit: UnitId) -> Option<(Start, BTreeSet<SiteId>)> {
        self.0[side]
            .get_mut(function)?
            .remove(&unit)
            .map(|group| (group.start, group.sites.into_iter().map(|it| it.0).collect()))
    }

    pub(super) fn into_rest(self) -> impl Iterator<Item = T> {
        let groups = self.0.into_iter().flat_map(BTreeMap::into_values).flat_map(BTreeMap::into_values);
        groups.flat_map(|group| group.sites).map(|(_, counted)| counted)
    }
}
