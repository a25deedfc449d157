//! Changes that a team has accepted, by site and with a reason.

use std::path::Path;

use serde::Deserialize;

use super::changes::SiteDiff;
use super::compare::Diff;
use crate::data::{FileError, SiteId};
use crate::model::written;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    waivers: Option<Vec<Written>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    site: String,
    because: String,
}

pub(crate) struct Waiver {
    site: SiteId,
    because: String,
}

/// Parses the text of the waivers file at `path`.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Vec<Waiver>, FileError> {
    let waiver = |Written { site, because }: Written| {
        let line = text.lines().position(|line| line.contains(&site)).map(|index| index + 1);
        let fault = |cause: String| FileError { line, ..FileError::new(path, cause) };
        match site.trim().parse() {
            Err(_) => Err(fault(format!(
                "invalid site id `{site}`: expected 16 hexadecimal digits, as `optstat diff` prints them"
            ))),
            Ok(_) if because.trim().is_empty() => Err(fault(format!("the waiver of {site} gives no reason"))),
            Ok(site) => Ok(Waiver { site, because: because.trim().to_owned() }),
        }
    };
    written::parse::<File>(path, text)?.waivers.into_iter().flatten().map(waiver).collect()
}

/// Marks the changes that are waived, and warns of each waiver that has none.
pub(crate) fn apply(waivers: &[Waiver], diff: &mut Diff) {
    let by_site: rustc_hash::FxHashMap<_, _> = waivers.iter().map(|waiver| (waiver.site, waiver)).collect();
    let mut used = rustc_hash::FxHashSet::default();
    let mut find = |id: Option<SiteId>| {
        let waiver = by_site.get(&id?)?;
        used.insert(waiver.site);
        Some(waiver.because.clone())
    };
    // By the id that the diff prints: the old one may have passed to another site. One id waives its whole row.
    if let Some(SiteDiff { changes, .. }) = &mut diff.sites {
        let waived: rustc_hash::FxHashMap<_, _> =
            changes.iter().filter_map(|it| Some((it.cause(), find(Some(it.latest().id))?))).collect();
        let reasons: Vec<_> = changes.iter().map(|changed| waived.get(&changed.cause()).cloned()).collect();
        drop(waived);
        changes.iter_mut().zip(reasons).for_each(|(changed, because)| changed.waiver = because);
    }
    for measured in &mut diff.measures.changes {
        measured.waiver = find(measured.site);
    }
    let stale = waivers.iter().filter(|waiver| !used.contains(&waiver.site));
    diff.warnings.extend(stale.map(|it| {
        format!("the waiver of {} is stale, since that site has not changed: {}", it.site, it.because)
    }));
}
