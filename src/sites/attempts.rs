//! Which decisions are attempts at one site.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::hash::{self, Hashes};
use crate::Outcome;
use crate::data::{Batch, History, Kind, KindId, Role, SiteKey, Sym, UnitId};
use crate::names::symbol;

/// By unit, and by the hash of the key.
pub(super) type Histories = IndexMap<(UnitId, u64), History, FxBuildHasher>;

/// Hashes keys alike in all runs.
pub(super) struct Keys {
    /// By kind: equal for the kinds that decide the same sites.
    subjects: Vec<u64>,
    /// A function is cloned and renamed between one attempt and the next.
    originals: Hashes,
    texts: Hashes,
}

/// The histories of the verdicts' sites, or else of the findings about instructions.
pub(super) fn histories(run: &Batch, of_verdicts: bool) -> Histories {
    let is_wanted =
        |kind: &Kind| kind.outcome != Outcome::Note && (kind.role == Role::Verdict) == of_verdicts;
    let wanted: Vec<_> = run.kinds().map(|(_, kind)| is_wanted(kind)).collect();
    let (mut keys, mut histories) = (Keys::new(run), Histories::default());
    for (row, &emissions) in run.rows.iter().filter(|(row, _)| wanted[row.kind.index()]) {
        let history = histories.entry((row.unit, keys.of(run, row.kind, &row.site)));
        history.or_insert_with(|| Vec::with_capacity(1)).push((*row, emissions));
    }
    histories
}

/// Findings about instructions are no retries of each other, so each kind is a subject of its own.
pub(super) fn subject(kind: &Kind) -> u64 {
    let finding = if kind.role == Role::Verdict { "" } else { &kind.name };
    hash::of_all([kind.topic(), finding].map(hash::of_text))
}

impl Keys {
    pub(super) fn new(run: &Batch) -> Self {
        let subjects =
            run.kinds().map(|(id, kind)| subject(kind) ^ hash::of_text(&run.origin_of(id).label()));
        Self {
            subjects: subjects.collect(),
            originals: Hashes::new(symbol::original),
            texts: Hashes::new(|text| text),
        }
    }

    pub(super) fn of(&mut self, run: &Batch, kind: KindId, key: &SiteKey) -> u64 {
        let [function, callee] = [key.function, key.callee].map(|sym| self.originals.of(&run.strings, sym));
        let [file, region, via] =
            [key.at.file, key.region, key.via].map(|sym| self.texts.of(&run.strings, sym));
        let position = u64::from(key.at.line) << 32 | u64::from(key.at.column);
        hash::of_all([
            self.subjects[kind.index()],
            function,
            callee,
            file,
            position,
            region,
            via,
            key.number.into(),
        ])
    }

    /// The same for every copy of a call, whichever function it was inlined into.
    pub(super) fn of_source(&mut self, run: &Batch, kind: KindId, key: &SiteKey) -> u64 {
        self.of(run, kind, &SiteKey { function: Sym::NONE, ..*key })
    }
}
