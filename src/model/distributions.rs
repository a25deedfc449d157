//! The timers and histograms of some runs, side by side.

use std::collections::BTreeMap;

use super::error::QueryError;
use super::group::{Key, Labels};
use super::spelling::Renames;
use crate::Distribution;
use crate::data::tally::Tallied;
use crate::data::{Family, Filter, OriginId};
use crate::store::{Question, Source};

/// One entry for each run. The labels have a pass and a kind, and the program, unit or function if that was asked for.
pub(crate) type Distributions = BTreeMap<Labels, Vec<Option<Distribution>>>;

/// Those of `by` that a sample can have.
pub(crate) fn keys(by: &[Key]) -> Vec<Key> {
    by.iter().copied().filter(|key| [Key::Program, Key::Unit, Key::Function].contains(key)).collect()
}

pub(crate) fn side_by_side(
    sources: &[&Source],
    filter: &Filter,
    by: &[Key],
) -> Result<Distributions, QueryError> {
    let runs = Vec::from_iter(sources.iter().map(|source| &source.catalog));
    let (renames, mut all, keys) = (Renames::new(&runs), Distributions::new(), keys(by));
    for (index, run) in runs.iter().enumerate().filter(|(_, run)| !run.distributions.is_empty()) {
        let mut add = |origin: OriginId, samples: &Distribution, place: Labels| {
            let kind = renames.present(Family::REGISTRY, &samples.pass, &samples.kind);
            if filter.takes_origin(&run[origin]) && filter.takes_name(&samples.pass, kind) {
                let labels =
                    Labels { pass: Some(samples.pass.clone()), kind: Some(kind.to_owned()), ..place };
                let sum = &mut all.entry(labels).or_insert_with(|| vec![None; runs.len()])[index];
                *sum = Some(
                    sum.as_ref()
                        .map_or(Ok(samples.clone()), |known: &Distribution| known.checked_add(samples))?,
                );
            }
            Ok::<_, QueryError>(())
        };
        let whole = Vec::from_iter(run.distributions.iter().filter(|_| !filter.needs_rows()));
        if keys.is_empty() && !filter.needs_rows() {
            whole.into_iter().try_for_each(|(origin, samples)| add(*origin, samples, Labels::default()))?;
            continue;
        }
        let mut placed = Vec::<(OriginId, Distribution)>::new();
        sources[index].each(&[Question::Tallies], &[Filter::default()], |batch| {
            let mut matcher = filter.on(batch);
            for tally in batch.tallies.iter().filter(|tally| matcher.takes_tally(batch, tally)) {
                let (Tallied::Samples(samples), (origin, unit)) =
                    (&tally.value, &batch.units[tally.unit.index()])
                else {
                    continue;
                };
                let function = batch
                    .strings
                    .get(tally.function)
                    .filter(|_| keys.contains(&Key::Function))
                    .map(str::to_owned);
                let place = Labels {
                    unit: keys.contains(&Key::Unit).then(|| unit.name.clone()),
                    function,
                    ..Labels::default()
                };
                place
                    .in_programs(&keys, unit)
                    .into_iter()
                    .try_for_each(|place| add(*origin, samples, place))?;
                match placed
                    .iter_mut()
                    .find(|(by, it)| (by, &it.pass, &it.kind) == (origin, &samples.pass, &samples.kind))
                {
                    Some((_, sum)) => *sum = sum.checked_add(samples)?,
                    None => placed.push((*origin, (**samples).clone())),
                }
            }
            Ok::<_, QueryError>(())
        })?;
        // What was sampled outside any unit.
        for (origin, total) in whole {
            let known =
                placed.iter().find(|(by, it)| (by, &it.pass, &it.kind) == (origin, &total.pass, &total.kind));
            let rest = known.map_or(Some(total.clone()), |(_, known)| total.checked_sub(known).ok());
            rest.filter(|rest| rest.count() > 0)
                .map_or(Ok(()), |rest| add(*origin, &rest, Labels::default()))?;
        }
    }
    Ok(all)
}

/// Those that differ anywhere in the series, the largest change of a sum first.
pub(crate) fn changed(all: &Distributions) -> Vec<(&Labels, &[Option<Distribution>])> {
    let mut changed = Vec::from_iter(
        all.iter()
            .filter(|(_, runs)| runs.iter().any(|it| *it != runs[0]))
            .map(|(labels, runs)| (labels, &runs[..])),
    );
    let sum = |it: &Option<Distribution>| it.as_ref().map_or(0, |it| it.sum().to_u128());
    changed.sort_by_key(|(_, runs)| {
        std::cmp::Reverse(runs.windows(2).map(|step| sum(&step[0]).abs_diff(sum(&step[1]))).max())
    });
    changed
}
