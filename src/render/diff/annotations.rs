//! A diff at the lines of the new source. What fails a gate is an error, what got worse a warning.

use std::ptr;

use rustc_hash::FxHashSet;

use super::{account, gate};
use crate::data::measure::{BOUNDS_CHECKS, Basis};
use crate::model::diff::Diff;
use crate::model::diff::changes::{Change, ChangedSite};
use crate::model::diff::gate::Breach;
use crate::model::diff::measures::Measured;
use crate::names::symbol;
use crate::render::annotations::{Annotation, Level};

/// Without `lists_all`, only the sites that were lost or gained, and whatever fails a gate.
pub(crate) fn of(diff: &Diff, breaches: &[Breach], lists_all: bool) -> Vec<Annotation> {
    let (mut sites, mut measures, mut all) = (FxHashSet::default(), FxHashSet::default(), Vec::new());
    let mut general = Vec::new();
    for breach in breaches {
        match breach {
            Breach::Sites(_, changes) => sites.extend(changes.iter().map(|&it| ptr::from_ref(it))),
            Breach::Measures(_, changes) => measures.extend(changes.iter().map(|&it| ptr::from_ref(it))),
            _ => general.extend(
                gate::evidence(breach).into_iter().map(|why| Annotation::new(Level::Error, "gate", why)),
            ),
        }
    }
    for changed in diff.sites.iter().flat_map(|sites| &sites.changes) {
        let fails = sites.contains(&ptr::from_ref(changed));
        if fails || (!changed.is_hidden && (lists_all || changed.change <= Change::Gained)) {
            all.push(of_site(changed, fails));
        }
    }
    for measured in &diff.measures.changes {
        let fails = measures.contains(&ptr::from_ref(measured));
        // Nearly every edit changes a size.
        let is_news = measured.function.is_some()
            && measured.is_worse()
            && (lists_all || measured.name == BOUNDS_CHECKS || !measured.basis().is_some_and(Basis::is_code));
        if fails || (is_news && !symbol::is_system_file(&measured.at.file)) {
            all.push(of_measure(measured, fails));
        }
    }
    all.extend(general.into_iter().chain(Annotation::of_warnings(&diff.warnings)));
    // GitHub shows only the first ten of each level.
    all.sort_by_key(|it| it.level);
    all
}

fn level(fails: bool, is_worse: bool) -> Level {
    match (fails, is_worse) {
        (true, _) => Level::Error,
        (false, true) => Level::Warning,
        (false, false) => Level::Note,
    }
}

fn of_site(changed: &ChangedSite, fails: bool) -> Annotation {
    let site = changed.latest();
    let level = level(fails, changed.change == Change::Lost && changed.waiver.is_none());
    let account = format!("{}: {}", changed.change, account::of_site(changed));
    Annotation {
        waiver: changed.waiver.clone(),
        ..Annotation::of_site(level, site, changed.change.into(), &account)
    }
}

fn of_measure(measured: &Measured, fails: bool) -> Annotation {
    let function = || symbol::stable(measured.function.as_deref().unwrap_or_default()).into_owned();
    Annotation {
        level: level(fails, measured.waiver.is_none()),
        rule: format!("measure/{}", measured.name),
        at: measured.places.first().unwrap_or(&measured.at).clone(),
        message: account::of_measure(measured),
        fingerprint: measured.site.map_or_else(function, |id| id.to_string()),
        waiver: measured.waiver.clone(),
    }
}
