//! The sites, each with its verdict, its cures, and what it was in the base.

use rustc_hash::FxHashMap;
use serde::Serialize;

use super::blocks::is_default;
use super::files::At;
use super::tables::Tables;
use crate::data::SiteId;
use crate::model::diff::changes::ChangedSite;
use crate::model::near_misses::Miss;
use crate::model::report::Contents;
use crate::model::{Decision, Histories, Site, SiteInfo, why};
use crate::names::symbol;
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
    outcome: &'static str,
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
    line_now: Option<u32>,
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

/// Each change, with the index of its site among the run's, or else with that site.
pub(super) type Changes<'r> = Vec<(&'r ChangedSite, Result<usize, Box<Site>>)>;

pub(super) fn changes(contents: &Contents) -> Changes<'_> {
    let key = |site: &SiteInfo| (site.unit.id, site.id);
    let changes = contents.diff.iter().flat_map(|diff| &diff.sites).flat_map(|sites| &sites.changes);
    let listed: FxHashMap<_, _> = contents.sites.iter().map(|(site, _)| key(&site.info)).zip(0..).collect();
    let found = |change: &ChangedSite| match &change.sites[1] {
        Some(site) => listed.get(&key(site)).copied().ok_or_else(|| contents.histories.site(site).into()),
        None => Err(Histories::default().site(change.latest()).into()),
    };
    changes.map(|change| (change, found(change))).collect()
}

impl<'r> Tables<'r> {
    /// The run's sites, and then the changed ones that are not among those.
    pub(super) fn sites(
        &mut self,
        contents: &'r Contents,
        changes: &'r Changes,
    ) -> (Vec<SiteEntry<'r>>, Vec<Vec<Attempt>>) {
        let (mut entries, mut histories) = (Vec::new(), Vec::new());
        for &(ref site, is_system) in &contents.sites {
            let entry =
                SiteEntry { is_system, cures: self.cures(contents, site), ..self.site(&site.info, false) };
            if !is_system {
                self.files.show(entry.verdict.at);
            }
            entries.push(entry);
            histories.push(self.history(site));
        }
        // The run's files are listed first, so that the base's places find them.
        for site in changes.iter().filter_map(|(change, _)| change.sites[1].as_ref()) {
            self.files.at(Some(site.unit.id), site.at.borrowed());
        }
        for (change, found) in changes {
            let (changed, is_old) = (Some(self.changed(change, found.is_err())), change.sites[1].is_none());
            match found {
                Ok(index) => entries[*index].changed = changed,
                Err(site) => {
                    let cures = if is_old { Vec::new() } else { self.cures(contents, site) };
                    entries.push(SiteEntry {
                        changed,
                        cures,
                        is_system: change.is_hidden,
                        ..self.site(&site.info, is_old)
                    });
                    histories.push(self.history(site));
                }
            }
        }
        (entries, histories)
    }

    fn site(&mut self, site: &'r SiteInfo, is_old: bool) -> SiteEntry<'r> {
        SiteEntry {
            id: site.id,
            unit: site.unit.id.index(),
            function: self.name(&site.function, (!is_old).then_some(site.unit.id), &site.at.file),
            callee: self.name(&site.callee, (!is_old).then_some(site.unit.id), &site.at.file),
            region: &site.region,
            verdict: self.verdict(site, is_old),
            in_code: site.in_code,
            hotness: site.hotness,
            share: site.share.map(|share| share.part),
            is_estimate: site.share.is_some_and(|share| share.is_estimate),
            ..SiteEntry::default()
        }
    }

    fn verdict(&mut self, site: &'r SiteInfo, is_old: bool) -> Verdict {
        let is_lower_bound = Miss::of(site).is_some_and(|miss| miss.is_lower_bound);
        Verdict {
            at: self.files.at((!is_old).then_some(site.unit.id), site.at.borrowed()),
            kinds: site.reasons.iter().map(|kind| self.kinds.number(is_old, kind.id)).collect(),
            figures: self.sentences.number(&phrases::figure_list(site)),
            outcome: site.outcome().into(),
            evidence: self.sentences.number(&site.evidence),
            caveat: self.sentences.number(if is_lower_bound { LOWER_BOUND } else { "" }),
        }
    }

    fn changed(&mut self, change: &'r ChangedSite, is_unlisted: bool) -> Changed<'r> {
        let [old, new] = &change.sites;
        Changed {
            change: change.change.into(),
            old: old.as_ref().filter(|_| new.is_some()).map(|site| self.verdict(site, true)),
            because: change.because.as_deref(),
            is_ambiguous: change.is_ambiguous,
            is_only_old: new.is_none(),
            is_unlisted,
            line_now: change.line_now,
        }
    }

    fn cures(&mut self, contents: &Contents, site: &Site) -> Vec<usize> {
        let cures = advice(site, why::defined_in(&contents.definitions, &site.info));
        cures.iter().map(|cure| self.sentences.number(cure)).collect()
    }

    fn history(&mut self, site: &'r Site) -> Vec<Attempt> {
        site.history.iter().map(|decision| self.attempt(&site.info, decision)).collect()
    }

    fn attempt(&mut self, site: &SiteInfo, decision: &'r Decision) -> Attempt {
        let own = (decision.at != site.at).then(|| ("at".to_owned(), &decision.at));
        let args = decision.args.iter().map(|arg| (arg.key.to_string(), &arg.at));
        let chain =
            decision.chain.iter().map(|step| (format!("via {}", symbol::short(&step.function)), &step.at));
        let (places, placeless): (Vec<_>, Vec<_>) = chain.partition(|(_, at)| at.line != 0);
        let places = own.into_iter().chain(args).filter(|(_, at)| at.line != 0).chain(places);
        let notes = [
            decision.arg("instruction").map(Into::into),
            decision.unit.is_link_time.then(|| "at link time".to_owned()),
            (decision.count > 1).then(|| phrases::counted(decision.count, "time")),
        ];
        Attempt {
            kind: self.kinds.number(false, decision.reason.id),
            message: phrases::message(decision),
            notes: placeless.into_iter().map(|(label, _)| label).chain(notes.into_iter().flatten()).collect(),
            places: places
                .map(|(label, at)| (label, self.files.at(Some(site.unit.id), at.borrowed())))
                .collect(),
        }
    }
}
