//! Which kind a remark is of, and how often each kind came. The vocabulary is asked once for each.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Wanted;
use super::remark::Remark;
use crate::compilers::vocabulary::{Meaning, Part, Vocabulary};
use crate::data::{Batch, Kind, KindId, OriginId, Role};

/// A tag, a pass and a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Heading(u32);

pub(crate) struct Kinds {
    vocabulary: &'static Vocabulary,
    origin: OriginId,
    wanted: Wanted,
    headings: IndexMap<Vec<u8>, Headed, FxBuildHasher>,
    /// By kind.
    counters: Vec<Counter>,
    key: Vec<u8>,
}

struct Headed {
    meaning: Meaning,
    /// The kinds that its remarks were of so far. The text may tell several apart.
    kinds: SmallVec<[KindId; 2]>,
    /// Its one kind, if nothing but the count is wanted of that.
    counted_as: Option<KindId>,
}

pub(crate) struct Counter {
    pub(crate) part: Part,
    pub(crate) is_kept: bool,
    emissions: u64,
}

impl Kinds {
    pub(crate) fn new(run: &Batch, origin: OriginId, wanted: Wanted) -> Self {
        let (headings, counters, key) = Default::default();
        Self { vocabulary: Vocabulary::of(run[origin].family), origin, wanted, headings, counters, key }
    }

    pub(crate) fn heading(&mut self, remark: &Remark) -> Heading {
        self.key.clear();
        self.key.extend_from_slice(remark.pass.as_bytes());
        self.key.extend([0xff, remark.tag as u8]);
        self.key.extend_from_slice(remark.name.as_bytes());
        let index = self.headings.get_index_of(&self.key).unwrap_or_else(|| {
            let meaning = self.vocabulary.meaning(&remark.pass, &remark.name, remark.tag);
            let headed = Headed { meaning, kinds: SmallVec::new(), counted_as: None };
            self.headings.insert_full(self.key.clone(), headed).0
        });
        Heading(index as u32)
    }

    /// Counts a remark, if its heading is all that is needed of it.
    #[inline]
    pub(crate) fn only_counts(&mut self, heading: Heading) -> bool {
        self.headings[heading.0 as usize].counted_as.map(|kind| self.count(kind)).is_some()
    }

    pub(crate) fn depends_on_text(&self, heading: Heading) -> bool {
        self.headings[heading.0 as usize].meaning.depends_on_text()
    }

    /// Lists the kind in `run`, if it is new.
    pub(crate) fn kind(
        &mut self,
        run: &mut Batch,
        heading: Heading,
        remark: &Remark,
        message: &str,
    ) -> KindId {
        let headed = &mut self.headings[heading.0 as usize];
        let meaning = headed.meaning.refined(message);
        let is_it = |kind: &Kind| (kind.detail.as_deref(), kind.outcome) == (meaning.detail, meaning.outcome);
        if let Some(&kind) = headed.kinds.iter().find(|&&kind| is_it(&run[kind])) {
            return kind;
        }
        let kind = run.declare(self.origin, meaning.kind(&remark.pass, &remark.name));
        let (part, is_kept) = (meaning.part(), self.wanted.keeps(meaning.role));
        if kind.index() == self.counters.len() {
            self.counters.push(Counter { part, is_kept, emissions: 0 });
        }
        headed.kinds.push(kind);
        let is_idle = !is_kept && (part == Part::Aside || !self.wanted.keeps(Role::Verdict));
        headed.counted_as = (is_idle && !headed.meaning.depends_on_text()).then_some(kind);
        kind
    }

    pub(crate) fn is_kept(&self, kind: KindId) -> bool {
        self.counters[kind.index()].is_kept
    }

    #[inline]
    pub(crate) fn count(&mut self, kind: KindId) -> &Counter {
        let counter = &mut self.counters[kind.index()];
        counter.emissions += 1;
        counter
    }

    pub(crate) fn finish(self, run: &mut Batch) {
        for (count, counter) in run.counters.values_mut().zip(self.counters) {
            *count = counter.emissions.into();
        }
    }
}
