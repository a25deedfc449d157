//! What was decided at link time. It continues the history of sites in the compiled units, so it is read first.

use rustc_hash::{FxHashMap, FxHashSet};

use super::attempts::{self, Histories, Keys};
use super::verdict::OpenSite;
use crate::data::{Args, Batch, Copier, History, KindId, Renaming, Site, UnitId};
use crate::{Category, CountError};

/// A site in a header may be decided again by every link. Of more attempts than this, each kind keeps its
/// first and its last.
const MAX_ATTEMPTS: usize = 16;

#[derive(Default)]
pub(crate) struct Links {
    pub(super) run: Batch,
    histories: FxHashMap<u64, History>,
    /// The keys that a compiled unit has too.
    claimed: FxHashSet<u64>,
    /// The calls whose callee a link lacked, and the reason and figures of a unit that had it.
    unseen: FxHashMap<u64, Option<(KindId, Args)>>,
}

impl Links {
    /// `run` holds the tables of link-time units alone.
    pub(crate) fn new(run: Batch) -> Self {
        let (mut histories, mut keys) = (FxHashMap::<_, History>::default(), Keys::new(&run));
        for ((_, key), history) in attempts::histories(&run, true) {
            histories.entry(key).or_default().extend(history);
        }
        histories.values_mut().filter(|history| history.len() > MAX_ATTEMPTS).for_each(thin_out);
        let lacking = run.rows.keys().filter(|row| run[row.kind].category == Category::NoDefinition);
        let unseen = lacking.map(|row| (keys.of_source(&run, row.kind, &row.site), None)).collect();
        Self { run, histories, claimed: FxHashSet::default(), unseen }
    }

    pub(super) fn absorb(&mut self, more: Batch) -> Result<(), CountError> {
        self.run.absorb(more)?;
        let claimed = std::mem::take(&mut self.claimed);
        *self = Self { claimed, ..Self::new(std::mem::take(&mut self.run)) };
        Ok(())
    }

    /// Appends the link-time attempts. A function from a header was compiled in many units, and the linker
    /// keeps one for all.
    pub(super) fn continue_histories(&mut self, run: &mut Batch, histories: &mut Histories) {
        if self.histories.is_empty() {
            return;
        }
        let (mut strings, mut names) = (std::mem::take(&mut run.strings), Renaming::default());
        let mut copier = Copier::new(&self.run.strings, &mut strings);
        for (&(unit, key), history) in histories {
            let Some(later) = self.histories.get(&key).filter(|_| !run[unit].link_time) else { continue };
            self.claimed.insert(key);
            history.extend(
                later.iter().map(|(row, n)| (names.row(&self.run, run, row.copied(&mut copier)), *n)),
            );
        }
        run.strings = strings;
    }

    /// Notes why the calls were rejected that a link could not weigh. ThinLTO imports a caller without a callee
    /// that is too large to inline, and then misses the definition.
    pub(super) fn learn_reasons(&mut self, run: &Batch, sites: &[OpenSite]) {
        if self.unseen.is_empty() {
            return;
        }
        let (mut strings, mut names) = (std::mem::take(&mut self.run.strings), Renaming::default());
        let (mut copier, mut keys) = (Copier::new(&run.strings, &mut strings), Keys::new(run));
        let was_weighed =
            |site: &&Site| !site.is_accepted && run[site.kind()].category != Category::NoDefinition;
        for site in sites.iter().map(|open| &open.site).filter(was_weighed) {
            if let Some(reason @ None) = self.unseen.get_mut(&keys.of_source(run, site.kind(), &site.key)) {
                *reason = Some((names.kind(run, &mut self.run, site.kind()), copier.args(site.figures)));
            }
        }
        self.run.strings = strings;
    }

    /// The histories that start at link time.
    pub(super) fn own_histories(&self) -> Histories {
        let mut own = attempts::histories(&self.run, true);
        own.retain(|(_, key): &(UnitId, u64), _| !self.claimed.contains(key));
        own
    }

    pub(super) fn lend_reasons(&mut self, sites: &mut [OpenSite]) {
        let mut keys = Keys::new(&self.run);
        for OpenSite { site, .. } in sites {
            let reason =
                self.unseen.get(&keys.of_source(&self.run, site.kind(), &site.key)).copied().flatten();
            if let Some((kind, figures)) =
                reason.filter(|_| self.run[site.kind()].category == Category::NoDefinition)
            {
                let evidence =
                    "The link did not import the callee. The reason is that of the unit which has it";
                (site.verdict.reasons[0], site.figures, site.evidence) =
                    (kind, figures, self.run.strings.intern(evidence));
            }
        }
    }
}

fn thin_out(history: &mut History) {
    let mut ends = FxHashMap::default();
    for (index, (row, _)) in history.iter().enumerate() {
        ends.entry(row.kind).or_insert([index; 2])[1] = index;
    }
    let kept = history.iter().enumerate().filter(|(index, (row, _))| ends[&row.kind].contains(index));
    *history = kept.map(|(_, attempt)| *attempt).collect();
}
