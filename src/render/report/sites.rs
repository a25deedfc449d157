//! The sites, each with its verdict, its cures, and what it was in the base.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blocks::is_default;
use super::files::At;
use super::tables::Tables;
use crate::data::{Row, Run, Site, SiteId};
use crate::names::symbol;
use crate::query::diff::changes::SiteChange;
use crate::query::near_misses::Miss;
use crate::query::report::Contents;
use crate::query::view::View;
use crate::query::why;
use crate::render::decisions::LOWER_BOUND;
use crate::render::phrases;
use crate::render::why::advice;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct SiteEntry<'r> {
    id: SiteId,
    unit: usize,
    function: usize,
    #[serde(skip_serializing_if = "is_default")]
    callee: usize,
    #[serde(skip_serializing_if = "is_default")]
    region: &'r str,
    #[serde(flatten)]
    verdict: Verdict,
    #[serde(skip_serializing_if = "is_default")]
    cures: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    in_code: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    is_system: bool,
    #[serde(skip_serializing_if = "is_default")]
    hotness: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    share: Option<f32>,
    #[serde(skip_serializing_if = "is_default")]
    is_estimate: bool,
    #[serde(flatten)]
    changed: Option<Changed<'r>>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Verdict {
    at: At,
    kinds: Vec<usize>,
    #[serde(skip_serializing_if = "is_default")]
    figures: usize,
    #[serde(skip_serializing_if = "is_default")]
    is_accepted: bool,
    #[serde(skip_serializing_if = "is_default")]
    evidence: usize,
    /// How to read the figures.
    #[serde(skip_serializing_if = "is_default")]
    caveat: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Changed<'r> {
    change: &'static str,
    old: Option<Verdict>,
    because: Option<&'r str>,
    is_ambiguous: bool,
    /// The entry is the base's site, since the run has none there.
    is_only_old: bool,
    /// The entry is none of the run's listed sites: it is the base's, or past the limit or the filter.
    is_unlisted: bool,
}

/// One line of a site's history.
#[derive(Serialize)]
pub(super) struct Attempt {
    kind: usize,
    message: String,
    #[serde(skip_serializing_if = "is_default")]
    notes: Vec<String>,
    /// Where the remark and its arguments point.
    #[serde(skip_serializing_if = "is_default")]
    places: Vec<(String, At)>,
}

impl<'r> Tables<'r> {
    /// The run's sites, and then the changed ones that are not among those.
    pub(super) fn sites(
        &mut self,
        contents: &'r Contents,
        view: &View,
    ) -> (Vec<SiteEntry<'r>>, Vec<Vec<Attempt>>) {
        let (run, mut selection) = (&contents.run, view.on(&contents.run));
        let (mut entries, mut histories) = (Vec::new(), Vec::new());
        for site in &run.sites {
            let is_system = selection.hides_place(&site.key);
            let entry = SiteEntry {
                is_system,
                cures: self.cures(contents, run, site),
                ..self.site(run, site, false)
            };
            if !is_system {
                self.files.show(entry.verdict.at);
            }
            entries.push(entry);
            histories.push(self.history(run, site));
        }
        let Some(diff) = &contents.diff else { return (entries, histories) };
        let listed: FxHashMap<_, _> =
            run.sites.iter().enumerate().map(|(index, site)| ((site.unit, site.id), index)).collect();
        for change in diff.sites.iter().flat_map(|sites| &sites.changes) {
            let index = change.sites[1].as_ref().and_then(|site| listed.get(&(site.unit, site.id)).copied());
            let changed = Some(self.changed(&diff.runs[0], change, index.is_none()));
            if let Some(index) = index {
                entries[index].changed = changed;
                continue;
            }
            let ((run, site), is_old) = (change.latest(diff.runs()), change.sites[1].is_none());
            let cures = if is_old { Vec::new() } else { self.cures(contents, run, site) };
            entries.push(SiteEntry {
                changed,
                cures,
                is_system: change.is_hidden,
                ..self.site(run, site, is_old)
            });
            histories.push(if is_old { Vec::new() } else { self.history(run, site) });
        }
        (entries, histories)
    }

    fn site(&mut self, run: &'r Run, site: &Site, is_old: bool) -> SiteEntry<'r> {
        let [function, callee] =
            [site.key.function, site.key.callee].map(|sym| self.symbols.number(&run.strings[sym]));
        SiteEntry {
            id: site.id,
            unit: site.unit.index(),
            function,
            callee,
            region: &run.strings[site.key.region],
            verdict: self.verdict(run, site, is_old),
            in_code: site.in_code,
            hotness: site.hotness,
            share: site.share.map(|share| share.part),
            is_estimate: site.share.is_some_and(|share| share.is_estimate),
            ..SiteEntry::default()
        }
    }

    fn verdict(&mut self, run: &'r Run, site: &Site, is_old: bool) -> Verdict {
        let figures: Vec<_> =
            phrases::figures(run, site.figures).iter().map(|(key, value)| format!("{key} {value}")).collect();
        let is_lower_bound = Miss::of(run, site).is_some_and(|miss| miss.is_lower_bound);
        Verdict {
            at: self.files.at((!is_old).then_some(site.unit), run.strings.place(site.key.at)),
            kinds: site.reasons.iter().map(|&kind| self.kinds.number(is_old, kind)).collect(),
            figures: self.sentences.number(&figures.join(", ")),
            is_accepted: site.is_accepted,
            evidence: self.sentences.number(&run.strings[site.evidence]),
            caveat: self.sentences.number(if is_lower_bound { LOWER_BOUND } else { "" }),
        }
    }

    fn changed(&mut self, base: &'r Run, change: &'r SiteChange, is_unlisted: bool) -> Changed<'r> {
        let [old, new] = &change.sites;
        Changed {
            change: change.change.into(),
            old: old.as_ref().filter(|_| new.is_some()).map(|site| self.verdict(base, site, true)),
            because: change.because.as_deref(),
            is_ambiguous: change.is_ambiguous,
            is_only_old: new.is_none(),
            is_unlisted,
        }
    }

    fn cures(&mut self, contents: &Contents, run: &Run, site: &Site) -> Vec<usize> {
        let cures = advice(run, site, why::defined_in(&contents.definitions, run, site));
        cures.iter().map(|cure| self.sentences.number(cure)).collect()
    }

    fn history(&mut self, run: &'r Run, site: &Site) -> Vec<Attempt> {
        site.history.iter().map(|(row, emissions)| self.attempt(run, site, row, *emissions)).collect()
    }

    fn attempt(&mut self, run: &'r Run, site: &Site, row: &Row, emissions: u64) -> Attempt {
        let strings = &run.strings;
        let own = [("at".to_owned(), row.at)].into_iter().filter(|&(_, at)| at != site.key.at);
        let args = strings[row.args].iter().map(|arg| (strings[arg.key].to_owned(), arg.at));
        let chain = strings[row.chain]
            .iter()
            .map(|step| (format!("via {}", symbol::short(&strings[step.function])), step.at));
        let (places, placeless): (Vec<_>, Vec<_>) = chain.partition(|(_, at)| at.line != 0);
        let places = own.chain(args).filter(|(_, at)| at.line != 0).chain(places);
        let notes = [
            strings.find(row.args, "instruction").map(Into::into),
            run[row.unit].link_time.then(|| "at link time".to_owned()),
            (emissions > 1).then(|| phrases::counted(emissions, "time")),
        ];
        Attempt {
            kind: self.kinds.number(false, row.kind),
            message: phrases::message(run, row),
            notes: placeless.into_iter().map(|(label, _)| label).chain(notes.into_iter().flatten()).collect(),
            places: places
                .map(|(label, at)| (label, self.files.at(Some(site.unit), strings.place(at))))
                .collect(),
        }
    }
}
