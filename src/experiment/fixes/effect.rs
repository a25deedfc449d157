//! What one remedy did: to the site, to the unit's size, and to other sites.

use std::sync::Arc;

use super::remedy::{Patient, Remedy};
use crate::data::function::{Call, Function};
use crate::data::{Detail, Needs, Place, Rows, Run, Site};
use crate::experiment::error::Error;
use crate::names::symbol;
use crate::query::diff::changes::Change;
use crate::query::diff::{self, Both};
use crate::query::view::View;
use crate::store::Source;

pub(super) const NEEDS: Needs = Needs {
    rows: Rows::Verdicts,
    text: true,
    sites: Rows::Verdicts,
    about_sites: Detail::History,
    functions: true,
};

pub(crate) struct Effect {
    pub(crate) remedy: Remedy,
    pub(crate) result: Verdict,
    /// Of all the unit's functions. `None` without machine code.
    pub(crate) bytes: Both<Option<u64>>,
    pub(crate) flips: Vec<Flip>,
}

pub(crate) enum Verdict {
    /// The compiler or the machine code showed it.
    Accepted,
    /// The site as it is now, in the run of this compilation.
    Rejected(Arc<Run>, Box<Site>),
    /// Nothing says what became of the site.
    Unseen,
    /// With the compiler's first error.
    Failed(String),
}

/// Another site whose verdict changed.
pub(crate) struct Flip {
    pub(crate) is_gained: bool,
    /// In the file as it is now.
    pub(crate) at: Place<String>,
    pub(crate) topic: String,
    pub(crate) function: String,
    pub(crate) callee: Option<String>,
}

impl Effect {
    pub(super) fn new(
        patient: Patient,
        before: &Arc<Run>,
        remedy: Remedy,
        after: &Arc<Run>,
    ) -> Result<Self, Error> {
        let mut at = before.strings.place(patient.site.key.at);
        if let Some(patch) = remedy.patch.as_ref().filter(|patch| patch.file == at.file) {
            (at.line, at.column) = patch.moved(at.line, at.column);
        }
        let (result, flips) = (verdict(patient, at, after), flips(patient, at, [before, after])?);
        Ok(Self { remedy, result, bytes: [bytes(before), bytes(after)], flips })
    }

    pub(super) fn failed(before: &Run, remedy: Remedy, messages: &str) -> Self {
        let error = messages.lines().find_map(|line| line.split_once("error").map(|(_, rest)| rest));
        let error = error
            .map_or(messages.lines().next().unwrap_or_default(), |rest| rest.trim_start_matches([':', ' ']));
        Self {
            remedy,
            result: Verdict::Failed(error.to_owned()),
            bytes: [bytes(before), None],
            flips: Vec::new(),
        }
    }

    pub(crate) fn works(&self) -> bool {
        matches!(self.result, Verdict::Accepted)
    }
}

/// `at` is where the site is in the edited file.
fn verdict(Patient { run, site, .. }: Patient, at: Place<&str>, after: &Arc<Run>) -> Verdict {
    let (old, new) = (&run.strings, &after.strings);
    let is_on_line = |now: &&Site| {
        after[now.kind()].topic() == run[site.kind()].topic()
            && (&new[now.key.at.file], now.key.at.line) == (at.file, at.line)
            && new[now.names[1]] == old[site.names[1]]
    };
    // An inlining further in moves a site to another function, and GCC may put a loop at another column.
    let likeness = |now: &&Site| {
        let is_same = |now, then| symbol::stable(&new[now]) == symbol::stable(&old[then]);
        (
            now.key.at.column == at.column,
            is_same(now.key.callee, site.key.callee),
            is_same(now.key.function, site.key.function),
        )
    };
    let neighbours = run.sites.iter().filter(|other| {
        (other.key.at.file, other.key.at.line, other.names[1])
            == (site.key.at.file, site.key.at.line, site.names[1])
    });
    let is_alone = neighbours.into_iter().all(|other| other.key.at.column == site.key.at.column);
    let on_line: Vec<_> = after
        .sites
        .iter()
        .filter(is_on_line)
        .filter(|now| is_alone || now.key.at.column == at.column)
        .collect();
    let best = on_line.iter().map(likeness).max();
    let same: Vec<_> = on_line.into_iter().filter(|now| Some(likeness(now)) == best).collect();
    match same.iter().find(|now| !now.is_accepted && !now.is_gone()) {
        Some(&now) => Verdict::Rejected(after.clone(), now.clone().into()),
        None if same.iter().any(|now| now.is_accepted) => Verdict::Accepted,
        None if site.key.is_call() && is_inlined_silently(after, at, site.names.map(|name| &old[name])) => {
            Verdict::Accepted
        }
        None => Verdict::Unseen,
    }
}

/// rustc's own inliner leaves no remark. The code then has the caller, or the callee's frame, and no such call.
fn is_inlined_silently(after: &Run, at: Place<&str>, [caller, callee]: Both<&str>) -> bool {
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

fn flips(
    Patient { run, site, .. }: Patient,
    at: Place<&str>,
    runs: Both<&Arc<Run>>,
) -> Result<Vec<Flip>, Error> {
    let sources = runs.map(|run| Source::of_folded(run.clone(), NEEDS));
    let diff = diff::diff(sources.each_ref(), &View::default(), &[])?;
    let (places, runs) = ([run.strings.place(site.key.at), at], diff.runs());
    let mut flips = Vec::new();
    for changed in diff.sites.iter().flat_map(|sites| &sites.changes).filter(|changed| !changed.is_hidden) {
        let Some((side, other)) = (0..2).find_map(|side| Some((side, changed.sites[side].as_ref()?))) else {
            continue;
        };
        let (strings, topic) = (&runs[side].strings, runs[side][other.kind()].topic());
        let Place { file, line, column } = strings.place(other.key.at);
        let is_the_site = Place { file, line, column } == places[side]
            && topic == run[site.kind()].topic()
            && (0..2).all(|name| strings[other.names[name]] == run.strings[site.names[name]]);
        if [Change::Lost, Change::Gained].contains(&changed.change) && !is_the_site {
            flips.push(Flip {
                is_gained: changed.change == Change::Gained,
                at: Place { file: file.to_owned(), line, column },
                topic: topic.to_owned(),
                function: strings[other.key.function].to_owned(),
                callee: strings.get(other.key.callee).map(str::to_owned),
            });
        }
    }
    Ok(flips)
}

fn bytes(run: &Run) -> Option<u64> {
    run.functions.iter().map(|function| function.bytes).reduce(u64::saturating_add)
}
