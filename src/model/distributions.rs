//! The timers and histograms of some runs, side by side.

use std::collections::BTreeMap;

use super::spelling::Renames;
use crate::data::{Catalog, Family, Filter};
use crate::{CountError, Distribution};

/// By pass and kind, one entry for each run.
pub(crate) type Distributions = BTreeMap<(String, String), Vec<Option<Distribution>>>;

pub(crate) fn side_by_side(runs: &[&Catalog], filter: &Filter) -> Result<Distributions, CountError> {
    let (renames, mut all) = (Renames::new(runs), Distributions::new());
    for (index, run) in runs.iter().enumerate() {
        for (origin, samples) in &run.distributions {
            let (origin, kind) =
                (&run[*origin], renames.present(Family::REGISTRY, &samples.pass, &samples.kind));
            if filter.takes_origin(origin) && filter.takes_name(&samples.pass, kind) {
                let entry = all
                    .entry((samples.pass.clone(), kind.to_owned()))
                    .or_insert_with(|| vec![None; runs.len()]);
                let sum = entry[index]
                    .as_ref()
                    .map_or(Ok(samples.clone()), |known: &Distribution| known.checked_add(samples));
                entry[index] = Some(sum?);
            }
        }
    }
    Ok(all)
}
