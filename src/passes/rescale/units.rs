//! Several units, brought to the largest number of runs among them.

use std::path::PathBuf;

use super::file::CountFile;
use super::scale::Scale;
use crate::data::FileError;

pub(crate) struct Trained {
    pub(crate) path: PathBuf,
    pub(crate) profile: CountFile,
    /// As the user gave them. What the file itself records comes first.
    pub(crate) runs: Option<u64>,
}

#[derive(Default)]
pub(crate) struct Summary {
    /// Each unit's name, its scale, and its `sum_max` after scaling.
    pub(crate) units: Vec<(String, Scale, u64)>,
    pub(crate) warnings: Vec<FileError>,
}

/// Each unit's new bytes, and what was done.
pub(crate) fn to_most_runs(units: Vec<Trained>) -> Result<(Vec<Vec<u8>>, Summary), FileError> {
    let runs_of = |unit: &Trained| unit.profile.runs().or(unit.runs).unwrap_or(0);
    let target = units.iter().map(runs_of).max().unwrap_or(0);
    let (mut contents, mut summary) = (Vec::new(), Summary::default());
    for unit in units {
        let (scale, doubt) = (Scale { runs: runs_of(&unit), target }, doubt(&unit));
        let rescaled = unit.profile.rescale(scale).map_err(FileError::of(&unit.path))?;
        let saturated = Some(rescaled.saturated).filter(|&counts| counts > 0);
        let saturated = saturated
            .map(|n| format!("{n} of its counts stopped at {}, the most that the field takes", u32::MAX));
        summary.warnings.extend(doubt.into_iter().chain(saturated).map(FileError::of(&unit.path)));
        summary.units.push((unit.path.display().to_string(), scale, rescaled.sum_max));
        contents.push(rescaled.bytes);
    }
    Ok((contents, summary))
}

fn doubt(Trained { path, profile, runs }: &Trained) -> Option<String> {
    match (profile.runs(), *runs) {
        (Some(own), Some(given)) if own != given => Some(format!(
            "it records {own} run{} itself, so --runs is not used",
            if own == 1 { "" } else { "s" }
        )),
        (None, None) if profile.has_counts() => {
            Some(format!("left alone, as IR does not record its runs. Give --runs {}=N", path.display()))
        }
        (None, Some(_)) if !profile.has_counts() => Some("it has no !prof counts".to_owned()),
        _ => None,
    }
}
