//! callgrind's counts as costs. It names functions as people do, and code only by its line.

use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::FxHashSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::callgrind_places::key;
use super::callgrind_text::{Key, NameId, Position, Profile};
use super::costs::{Cost, Costs};
use super::programs::{Likeness, admit, compare, is_older};
use super::{callgrind_places as places, callgrind_text as text};
use crate::data::FileError;
use crate::data::function::{Fate, Function};
use crate::data::time::Amount;
use crate::machine::Program;
use crate::names::symbol::{base_name, original, stable};

pub(super) fn add(profile: &Profile, path: &Path, costs: &mut Costs) -> Result<(), FileError> {
    let names = Names::new(costs);
    let mut found: Vec<_> = profile.functions.keys().map(|key| names.find(profile, key, costs)).collect();
    let programs = likenesses(profile, &found, path, costs);
    let listed: Vec<_> =
        programs.into_iter().map(|(program, likeness)| (&*profile.names[program], likeness)).collect();
    admit(path, &listed, &[], costs)?;

    let ours: Vec<_> =
        listed.iter().filter(|(_, likeness)| likeness.is_ours()).map(|(name, _)| *name).collect();
    let unit = if profile.event == "Ir" { "instructions" } else { &profile.event };
    costs.add_total(unit, Amount::exact(profile.total), &ours, path)?;
    for (key, found) in profile.functions.keys().zip(&mut found) {
        found.retain(|_| ours.contains(&&*profile.names[key.program]));
    }
    add_foreign(profile, &found, costs);
    // The time under a function is that of the calls which entered it while it was not on the stack.
    let mut under = FxHashMap::<NameId, f64>::default();
    for call in profile.functions.values().flat_map(|each| &each.calls).filter(|call| !call.is_recursive) {
        *under.entry(call.callee).or_default() += call.cost;
    }
    for (measured, found) in profile.functions.values().zip(&found) {
        for &index in found {
            places::add_own(profile, measured, index, found.len(), costs);
            let start = places::start(measured, costs.function(index));
            for call in &measured.calls {
                let most = under.get(&call.callee).copied().unwrap_or(0.0);
                let cost = if call.is_recursive {
                    Cost::estimate(call.cost.min(most))
                } else {
                    Cost::measured(call.cost)
                };
                let entries = places::calls(profile, call, costs.function(index), start);
                entries.iter().for_each(|&entry| {
                    costs.calls.add((index, entry), cost.part(found.len() * entries.len()))
                });
            }
        }
    }
    Ok(())
}

/// The time of each function that is not the run's goes up to its callers, in proportion to the time under their calls.
fn add_foreign(profile: &Profile, found: &[Vec<usize>], costs: &mut Costs) {
    const DEEPEST: usize = 12;
    let mut callers = FxHashMap::<NameId, FxHashMap<usize, f64>>::default();
    for (caller, (key, measured)) in profile.functions.iter().enumerate() {
        for call in measured.calls.iter().filter(|call| call.callee != key.name) {
            *callers.entry(call.callee).or_default().entry(caller).or_default() += call.cost;
        }
    }
    for ((key, measured), _) in profile.functions.iter().zip(found).filter(|(_, found)| found.is_empty()) {
        let own: f64 = measured.own.values().sum();
        let (mut rising, mut ours) = (FxHashMap::from_iter([(key.name, own)]), Vec::new());
        for _ in 0..DEEPEST {
            for (callee, time) in
                std::mem::take(&mut rising).into_iter().filter(|&(_, time)| time > own / 1000.0)
            {
                let calls = callers.get(&callee).into_iter().flatten();
                let all = calls.clone().map(|(_, cost)| cost).sum::<f64>().max(1.0);
                for (&caller, cost) in calls {
                    match found[caller].first() {
                        Some(&index) => ours.push((index, time * cost / all)),
                        None => {
                            *rising.entry(profile.functions.keys()[caller].name).or_default() +=
                                time * cost / all
                        }
                    }
                }
            }
        }
        costs.add_foreign(&profile.names[key.name], &profile.names[key.program], Amount::exact(own), ours);
    }
}

/// The run's functions by the name that all notations agree on, with the suffix of a clone.
struct Names(FxHashMap<String, Vec<usize>>);

impl Names {
    fn new(costs: &Costs) -> Self {
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for (index, function) in
            costs.functions.iter().enumerate().filter(|(_, it)| it.is_code() && it.fate == Fate::Kept)
        {
            for symbol in function.symbols() {
                let named = all.entry(key(symbol)).or_default();
                named.extend((named.last() != Some(&index)).then_some(index));
            }
        }
        Self(all)
    }

    /// Several only if callgrind cannot tell them apart, as the instances of a generic Rust function.
    fn find<'r>(&self, profile: &Profile, of: &Key, costs: &Costs<'r>) -> Vec<usize> {
        let name = match &*profile.names[of.name] {
            "(below main)" => "_start",
            name => name,
        };
        let mut found = self.0.get(&key(name)).cloned().unwrap_or_default();
        let (program, mut merged) = (costs.program(&profile.names[of.program]), FxHashSet::default());
        let is_first_copy = |it: &'r Function, merged: &mut FxHashSet<&'r str>| {
            !it.body.is_merged || merged.insert(&it.symbol)
        };
        found.retain(|&index| {
            costs.is_in(program, index) && is_first_copy(costs.function(index), &mut merged)
        });
        let lines = &profile.functions[of].own;
        let has_line = |function: &Function, &Position { file, line, .. }: &Position| {
            function.body.spans.iter().any(|span| {
                span.line == line
                    && base_name(function.body.place_of(span).file) == base_name(&profile.names[file])
            })
        };
        let plain = |name: &str| name.replace([' ', '(', ')'], "");
        let signature = plain(&stable(name));
        let merits: [&dyn Fn(&Function) -> usize; 3] = [
            &|function| function.symbols().any(|symbol| symbol == name).into(),
            &|function| {
                function
                    .symbols()
                    .map(|symbol| plain(&stable(symbol)))
                    .any(|ours| ours == signature || plain(name).ends_with(&ours))
                    .into()
            },
            &|function| lines.keys().filter(|line| has_line(function, line)).count(),
        ];
        for merit in merits {
            if found.len() > 1 {
                let best = found.iter().map(|&index| merit(costs.function(index))).max();
                found.retain(|&index| Some(merit(costs.function(index))) == best);
            }
        }
        found
    }
}

/// Sizes tell best, if the program is still there. Otherwise a function must be able to make the calls that it made.
fn likenesses(
    profile: &Profile,
    found: &[Vec<usize>],
    path: &Path,
    costs: &Costs,
) -> IndexMap<NameId, Likeness, FxBuildHasher> {
    let mut all = IndexMap::<_, Likeness, _>::default();
    for ((key, measured), found) in profile.functions.iter().zip(found).filter(|(_, found)| !found.is_empty())
    {
        let is_ours = |call: &&text::Call| !costs.named(&profile.names[call.callee]).is_empty();
        let could_call = |&index: &usize| {
            let function = costs.function(index);
            let file = base_name(&profile.names[key.file]);
            let has_file = file == "???"
                || function.at.line == 0
                || function.body.files.iter().any(|ours| base_name(ours) == file);
            let is_own_part =
                |call: &&text::Call| original(&profile.names[call.callee]) == original(&function.symbol);
            let mut calls = measured.calls.iter().filter(is_ours).filter(|call| !is_own_part(call));
            has_file
                && (!function.body.is_decoded
                    || calls.all(|call| !places::calls(profile, call, function, None).is_empty()))
        };
        let likeness = all.entry(key.program).or_default();
        if found.iter().any(could_call) {
            likeness.same += 1;
        } else {
            likeness.differing.push(found[0]);
        }
    }
    for (&program, likeness) in &mut all {
        let name = &profile.names[program];
        let program = Some(Path::new(name)).filter(|program| is_older(program, path));
        if let Some(program) = program.and_then(|program| Program::read(program).ok()) {
            *likeness = compare(&program, name, costs).1;
        }
    }
    all
}
