//! What the entries of a page name by number.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::files::Files;
use super::kinds::Kinds;
use super::names::{FILE_MARK, Texts};
use crate::data::UnitId;
use crate::model::report::Contents;

pub(super) struct Tables<'r> {
    pub(super) symbols: Texts,
    pub(super) sentences: Texts,
    pub(super) files: Files<'r>,
    pub(super) kinds: Kinds<'r>,
    /// For each symbol that functions in several files have: the file of the one in each unit.
    namesakes: FxHashMap<&'r str, FxHashMap<UnitId, &'r str>>,
}

impl<'r> Tables<'r> {
    pub(super) fn new(contents: &'r Contents, files: Files<'r>, kinds: Kinds<'r>) -> Self {
        let mut namesakes = FxHashMap::<_, FxHashMap<_, _>>::default();
        for function in &contents.functions {
            namesakes.entry(&*function.symbol).or_default().insert(function.unit, contents.home_of(function));
        }
        namesakes.retain(|_, files| BTreeSet::from_iter(files.values()).len() > 1);
        Self { symbols: Texts::default(), sentences: Texts::default(), files, kinds, namesakes }
    }

    /// The number of the function that has this symbol in `unit`, or else in `file`.
    pub(super) fn name(&mut self, symbol: &str, unit: Option<UnitId>, file: &str) -> usize {
        let homes = self.namesakes.get(symbol);
        let home = homes.and_then(|homes| {
            unit.and_then(|unit| homes.get(&unit)).or(homes.values().find(|home| **home == file))
        });
        match home {
            Some(home) => self.symbols.number(&format!("{symbol}{FILE_MARK}{home}")),
            None => self.symbols.number(symbol),
        }
    }
}
