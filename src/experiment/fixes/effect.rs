//! What one remedy did: to the site, to the unit's size, and to other sites.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::remedy::{Remedy, TargetSite};
use crate::data::function::{Call, Function};
use crate::data::{Batch, Place, Roles, Site};
use crate::experiment::error::Error;
use crate::model::diff::changes::{Change, ChangedSite, SiteDiff};
use crate::model::diff::unlike::Unlike;
use crate::model::diff::{self, Both};
use crate::model::view::View;
use crate::model::{self, Resolver, SiteInfo};
use crate::names::symbol;
use crate::sites::Matcher;
use crate::store::{Question, Source};

pub(crate) const QUESTIONS: [Question; 3] =
    [Question::Decisions(Roles::Verdicts), Question::Histories(Roles::Verdicts), Question::Functions];

pub(crate) struct Effect {
    pub(crate) remedy: Remedy,
    pub(crate) result: Verdict,
    /// Of all the unit's functions. `None` without machine code.
    pub(crate) bytes: Both<Option<u64>>,
    /// Those of the site's function that changed.
    pub(crate) measures: BTreeMap<&'static str, Both<u64>>,
    pub(crate) flips: Vec<Flip>,
    /// Whether the site's verdict turned: a rejected one is accepted, or an accepted one no longer is.
    pub(crate) works: bool,
}

pub(crate) enum Verdict {
    /// The compiler or the machine code showed it.
    Accepted,
    /// The site as it is now.
    Rejected(Box<model::Site>),
    /// Nothing says what became of the site.
    Unseen,
    /// With the compiler's first error.
    Failed(String),
}

/// Another site whose verdict changed.
pub(crate) struct Flip {
    pub(crate) is_gained: bool,
    /// As it is without the edit, if it is there.
    pub(crate) site: SiteInfo,
}

impl Effect {
    pub(super) fn new(
        target: TargetSite,
        before: &Arc<Batch>,
        remedy: Remedy,
        after: &Arc<Batch>,
    ) -> Result<Self, Error> {
        let mut at = before.strings.place(target.site.key.at);
        if let Some(patch) = remedy.patch.as_ref().filter(|patch| patch.file == at.file) {
            (at.line, at.column) = patch.moved(at.line, at.column);
        }
        let now = Matcher::follow([before, after], target.site, at.line);
        let sources = [before, after].map(|run| Source::of_whole(run.clone(), &QUESTIONS));
        let changes = diff::diff(sources.each_ref(), &View::default(), &[])?;
        let name = &before.strings[target.site.names[0]];
        let own = changes
            .measures
            .functions
            .iter()
            .filter(|it| symbol::bare(&it.symbol) == name)
            .flat_map(|it| &it.unlike);
        let measures = own.filter_map(|it| {
            if let Unlike::Measure(name, values) = it { Some((*name, *values)) } else { None }
        });
        let result = verdict(target, at, after, &now);
        let works = match result {
            Verdict::Accepted => !target.site.is_accepted,
            // A remark may go while the code stays.
            _ => {
                target.site.is_accepted && changes.measures.census.is_none_or(|it| it.changed + it.added > 0)
            }
        };
        let (measures, flips) = (measures.collect(), flips(target.site, &now, changes.sites));
        Ok(Self { remedy, result, bytes: [bytes(before), bytes(after)], measures, flips, works })
    }

    pub(super) fn failed(before: &Batch, remedy: Remedy, messages: &str) -> Self {
        let error = messages.lines().find_map(|line| line.split_once("error").map(|(_, rest)| rest));
        let error = error
            .map_or(messages.lines().next().unwrap_or_default(), |rest| rest.trim_start_matches([':', ' ']));
        Self {
            remedy,
            result: Verdict::Failed(error.to_owned()),
            bytes: [bytes(before), None],
            measures: BTreeMap::new(),
            flips: Vec::new(),
            works: false,
        }
    }
}

/// `at` is where the site is in the edited file, and `now` is what became of it.
fn verdict(
    TargetSite { run, site, .. }: TargetSite,
    at: Place<&str>,
    after: &Batch,
    now: &[&Site],
) -> Verdict {
    match now.iter().find(|now| !now.is_accepted && !now.is_gone()) {
        Some(now) => Verdict::Rejected(Resolver::new(after).site(now).into()),
        None if now.iter().any(|now| now.is_accepted) => Verdict::Accepted,
        None if site.key.is_call()
            && is_inlined_silently(after, at, site.names.map(|name| &run.strings[name])) =>
        {
            Verdict::Accepted
        }
        None => Verdict::Unseen,
    }
}

/// rustc's own inliner leaves no remark. The code then has the caller, or the callee's frame, and no such call.
fn is_inlined_silently(after: &Batch, at: Place<&str>, [caller, callee]: Both<&str>) -> bool {
    let is = |symbol: &str, name: &str| symbol::last_word(&symbol::bare(symbol)) == symbol::last_word(name);
    let is_here = |place: &Place<Arc<str>>| (&*place.file, place.line) == (at.file, at.line);
    let is_host = |function: &&Function| {
        is(&function.symbol, caller)
            || function.body.inlined.iter().any(|frame| is_here(&frame.at) && is(&frame.function, callee))
    };
    let may_be_it = |call: &Call| call.callee.as_ref().map_or(is_here(&call.at), |symbol| is(symbol, callee));
    let mut hosts = after.functions.iter().filter(is_host).map(|function| &function.body).peekable();
    let is_elsewhere = |call: &Call| call.at.line != 0 && !is_here(&call.at);
    hosts.peek().is_some()
        && hosts.all(|body| {
            body.is_decoded && body.calls.iter().all(|call| is_elsewhere(call) || !may_be_it(call))
        })
}

fn flips(site: &Site, now: &[&Site], sites: Option<SiteDiff>) -> Vec<Flip> {
    let changes = sites.into_iter().flat_map(|sites| sites.changes);
    let flips = changes
        .filter(|changed| !changed.is_hidden && [Change::Lost, Change::Gained].contains(&changed.change));
    let flip = |ChangedSite { change, sites: [old, new], .. }| {
        let is_target = old.as_ref().is_some_and(|old| old.id == site.id)
            || new.as_ref().is_some_and(|new| now.iter().any(|now| now.id == new.id));
        Some(Flip { is_gained: change == Change::Gained, site: old.or(new).filter(|_| !is_target)? })
    };
    flips.filter_map(flip).collect()
}

fn bytes(run: &Batch) -> Option<u64> {
    run.functions
        .iter()
        .filter(|function| function.is_code())
        .map(|function| function.bytes)
        .reduce(u64::saturating_add)
}
