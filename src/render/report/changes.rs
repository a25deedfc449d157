//! What changed in each function, and its instructions, old beside new. The page unpacks one when it is opened.

use indexmap::IndexSet;
use serde::Serialize;

use super::blocks::is_default;
use super::tables::Tables;
use crate::data::Function;
use crate::data::function::Text;
use crate::model::assembly::{Assembly, align};
use crate::model::diff::Both;
use crate::model::diff::unlike::{ChangedFunction, Unlike};
use crate::names::symbol;
use crate::render::assembly::readable;
use crate::render::diff::account;

/// A function that changed, in the order of `diff`.
#[derive(Serialize)]
pub(super) struct ChangedEntry {
    function: usize,
    at: super::files::At,
    bytes: Both<Option<u64>>,
    unlike: String,
}

/// Each list has a name, and the figure on both sides.
#[derive(Serialize)]
pub(super) struct Account {
    measures: Vec<(&'static str, Both<u64>)>,
    calls: Vec<(String, Both<u64>)>,
    /// The function's own lines have an empty name.
    bytes: Vec<(String, Both<u64>)>,
    command: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct CodeEntry {
    function: usize,
    at: super::files::At,
    last_line: u32,
}

#[derive(Serialize)]
pub(super) struct Code {
    /// The files of the rows.
    files: Vec<Text>,
    rows: Vec<CodeRow>,
}

/// The names are short, since a page may have a million rows.
#[derive(Serialize)]
struct CodeRow {
    /// The new instruction. Without it, the row was removed.
    #[serde(skip_serializing_if = "is_default")]
    n: Option<String>,
    /// The old one if it differs, if only in its registers. Empty if the row was added.
    #[serde(skip_serializing_if = "is_default")]
    o: Option<String>,
    /// The file and line of the new one in the function's own source, and in a callee that was inlined. Left out where
    /// they are those of the row before.
    #[serde(skip_serializing_if = "is_default")]
    p: Option<Vec<(usize, u32)>>,
    /// The costs of both.
    #[serde(skip_serializing_if = "is_default")]
    c: Both<u64>,
}

impl<'r> Tables<'r> {
    /// `runs` are the two runs as the user named them.
    pub(super) fn changed_function(
        &mut self,
        changed: &'r ChangedFunction,
        runs: Both<&str>,
    ) -> (ChangedEntry, Account) {
        let measures = changed.unlike.iter().filter_map(|it| {
            if let Unlike::Measure(name, values) = it { Some((*name, *values)) } else { None }
        });
        let account = Account {
            measures: measures.collect(),
            calls: changed.calls().map(|(callee, counts)| (symbol::short(callee), counts)).collect(),
            bytes: changed
                .account
                .iter()
                .filter(|it| it.1[0] != it.1[1])
                .map(|(name, both)| (symbol::short(name), *both))
                .collect(),
            command: shlex::try_join(["optstat", "explain", runs[0], runs[1], &changed.symbol])
                .unwrap_or_default(),
        };
        let (function, at) =
            (self.name(&changed.symbol, None, &changed.at.file), self.files.at(None, changed.at.borrowed()));
        // A function that is gone has its line in the base's source, which the page does not hold.
        let at = if changed.bytes[1].is_some() { at } else { (at.0, 0, 0) };
        (ChangedEntry { function, at, bytes: changed.bytes, unlike: account::unlike(changed, 80) }, account)
    }

    pub(super) fn code_entry(&mut self, parts: &'r Both<Vec<Function>>) -> CodeEntry {
        let (first, unit) =
            parts[1].first().map_or_else(|| (&parts[0][0], None), |new| (new, Some(new.unit)));
        let last_line = if unit.is_some() { first.last_line() } else { 0 };
        CodeEntry {
            function: self.name(&first.symbol, unit, &first.at.file),
            at: self.files.at(unit, first.at.borrowed()),
            last_line,
        }
    }
}

impl Code {
    pub(super) fn new(parts: &Both<Vec<Function>>, has_base: bool) -> Self {
        let of = |parts: &Vec<Function>| {
            (!parts.is_empty()).then(|| Assembly::new(&Vec::from_iter(parts), Vec::new()).instructions)
        };
        let sides = parts.each_ref().map(|parts| of(parts).unwrap_or_default());
        let (mut files, mut last) = (IndexSet::new(), Vec::new());
        let row = |row: Both<Option<usize>>| {
            let [old, new] = [0, 1].map(|side| row[side].map(|index| &sides[side][index]));
            let (is_label, [was, n]) =
                (new.is_some_and(|it| it.is_label()), [old, new].map(|it| it.map(readable)));
            let places = new.map_or(&[][..], |it| &it.places);
            let ends = places.last().into_iter().chain(places.first().filter(|_| places.len() > 1));
            let places = Vec::from_iter(ends.map(|at| (files.insert_full(at.file.clone()).0, at.line)));
            CodeRow {
                o: (has_base && was != n && !is_label).then(|| was.unwrap_or_default()),
                n,
                p: (std::mem::replace(&mut last, places.clone()) != places).then_some(places),
                c: [old, new].map(|it| it.and_then(|it| it.cost).unwrap_or(0)),
            }
        };
        let rows = align([&sides[0], &sides[1]]).into_iter().map(row).collect();
        Self { files: files.into_iter().collect(), rows }
    }
}
