//! Sites: all the decisions about one call or loop, folded into one verdict.
//!
//! A site that was ever accepted is accepted. Otherwise a call stands by its latest kind of rejection, and
//! a loop by the first of its reasons. "Latest" goes by first appearance, which folding repeats preserves.

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use crate::Outcome;
use crate::run::{Class, ClassId, Family, Place, Role, Row, Run, Sym, UnitId, symbol};

#[derive(Clone, Debug)]
pub(crate) struct Site<'r> {
    /// The decision that stands.
    pub(crate) verdict: &'r Row,
    /// Each distinct attempt, in order, the link-time ones last.
    pub(crate) history: SmallVec<[&'r Row; 2]>,
}

/// What the attempts at one site share, the unit aside. LLVM gives an inline chain only with a success,
/// so the chain is no part of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    subject: usize,
    function: usize,
    callee: usize,
    place: Place,
    region: Sym,
}

/// The sites of the classes that are `wanted`, in order of first appearance.
pub(crate) fn fold<'r>(run: &'r Run, wanted: impl Fn(&Class) -> bool) -> Vec<Site<'r>> {
    let mut keys = Keys::new(run, wanted);
    let mut histories: IndexMap<(UnitId, Key), SmallVec<[&Row; 2]>, FxBuildHasher> = IndexMap::default();
    let (mut sites, mut link_time) = (Vec::new(), Vec::new());
    for (row, &emissions) in &run.rows {
        let Some(key) = keys.of(row) else { continue };
        if run.origin_of(row).family == Family::Registry && row.region == Sym::NONE {
            // Our passes decide once for each call, so equal decisions are several calls from one macro.
            sites.extend((0..emissions).map(|_| Site { verdict: row, history: smallvec![row] }));
        } else if run[row.unit].link_time {
            link_time.push((key, row));
        } else {
            histories.entry((row.unit, key)).or_default().push(row);
        }
    }
    let mut compiled: FxHashMap<Key, SmallVec<[usize; 2]>> = FxHashMap::default();
    if !link_time.is_empty() {
        for (index, (_, key)) in histories.keys().enumerate() {
            compiled.entry(*key).or_default().push(index);
        }
    }
    for (key, row) in link_time {
        match compiled.get(&key) {
            // A function from a header was compiled in many units, and the linker keeps one for all.
            Some(indices) => indices.iter().for_each(|&index| histories[index].push(row)),
            None => histories.entry((row.unit, key)).or_default().push(row),
        }
    }
    sites.extend(histories.into_values().map(|history| Site { verdict: verdict(run, &history), history }));
    sites
}

fn verdict<'r>(run: &Run, history: &[&'r Row]) -> &'r Row {
    let first = history[0];
    if let Some(accepted) = history.iter().find(|row| run[row.class].outcome == Outcome::Accepted) {
        return accepted;
    }
    if first.site_callee() == Sym::NONE {
        return first;
    }
    let mut kinds = SmallVec::<[ClassId; 4]>::new();
    for row in history {
        if !kinds.contains(&row.class) {
            kinds.push(row.class);
        }
    }
    history.iter().rfind(|row| Some(&row.class) == kinds.last()).unwrap_or(&first)
}

impl<'r> Site<'r> {
    pub(crate) fn is_accepted(&self, run: &Run) -> bool {
        run[self.verdict.class].outcome == Outcome::Accepted
    }

    /// The unit that it was first compiled in.
    pub(crate) fn unit(&self) -> UnitId {
        self.history[0].unit
    }

    pub(crate) fn hotness(&self) -> Option<u64> {
        self.history.iter().filter_map(|row| row.hotness).max()
    }

    /// The decisions that stand: for a rejected loop or region, one for each kind of reason.
    pub(crate) fn reasons(&self, run: &Run) -> SmallVec<[&'r Row; 2]> {
        let mut reasons: SmallVec<[&Row; 2]> = smallvec![self.verdict];
        if self.verdict.site_callee() == Sym::NONE && !self.is_accepted(run) {
            for row in &self.history {
                if reasons.iter().all(|known| known.class != row.class) {
                    reasons.push(row);
                }
            }
        }
        reasons
    }
}

struct Keys<'r> {
    run: &'r Run,
    /// By class: a number shared by the classes that decide the same sites.
    subjects: Vec<Option<usize>>,
    originals: IndexSet<&'r str, FxBuildHasher>,
    original_of: FxHashMap<Sym, usize>,
}

impl<'r> Keys<'r> {
    fn new(run: &'r Run, wanted: impl Fn(&Class) -> bool) -> Self {
        let mut subjects = IndexSet::<_, FxBuildHasher>::default();
        let subjects = run.counters.keys().map(|class| {
            // Findings about instructions are no retries of each other.
            let kind = (class.role != Role::Verdict).then_some(&class.kind);
            let subject = subjects.insert_full((run[class.origin].label(), &class.topic, kind)).0;
            (class.outcome != Outcome::Note && wanted(class)).then_some(subject)
        });
        Self {
            run,
            subjects: subjects.collect(),
            originals: IndexSet::default(),
            original_of: FxHashMap::default(),
        }
    }

    fn of(&mut self, row: &Row) -> Option<Key> {
        let subject = self.subjects[row.class.index()]?;
        let (function, callee) = (self.original(row.function), self.original(row.site_callee()));
        Some(Key { subject, function, callee, place: row.site, region: row.region })
    }

    /// A function is cloned and renamed between one attempt and the next.
    fn original(&mut self, name: Sym) -> usize {
        let number = || self.originals.insert_full(symbol::original(&self.run.strings[name])).0;
        *self.original_of.entry(name).or_insert_with(number)
    }
}
