//! Seeded properties of the matcher, on units full of sites that are alike.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::{Depth, Matcher, SiteBuilder};
use crate::Outcome;
use crate::data::{Batch, Family, Kind, Origin, Place, Row, Site, Unit};

/// The function, the callee, the line, the column, and the verdict.
type Call = (usize, usize, u32, u32, usize);

/// A site by its id, on each side that has it.
type Match = [Option<(u64, bool)>; 2];

const NAMES: [&str; 4] = ["f", "g", "_Z1hi", "_Z1hd"];

fn run_of(calls: &[Call]) -> Batch {
    let mut run = Batch::default();
    let origin = run.add_origin(Origin::new(Family("llvm"), "llvm"));
    let unit = run.add_unit(origin, Unit { name: "u".to_owned(), ..Unit::default() });
    let kinds =
        [("Inlined", Outcome::Accepted), ("TooCostly", Outcome::Rejected), ("Never", Outcome::Rejected)]
            .map(|(name, outcome)| run.declare(origin, Kind { outcome, ..Kind::new("inline", name) }));
    for &(function, callee, line, column, verdict) in calls {
        let [function, callee, file] =
            [NAMES[function], NAMES[callee], "u.c"].map(|text| run.strings.intern(text));
        run.push(Row::new(unit, kinds[verdict], function, callee, Place { file, line, column }), 1);
    }
    let mut builder = SiteBuilder::new(Depth::Histories);
    builder.add(run).unwrap();
    builder.take().unwrap()
}

fn matches(runs: [&Batch; 2]) -> Vec<Match> {
    let mut matcher = Matcher::new(runs, false, |run, kind| run[kind].name.clone());
    let found = matcher.pair(runs.map(|run| run.sites.iter().collect()));
    let named = |site: &Site| Some((site.id.0, site.is_accepted));
    let alone =
        found.alone.iter().map(|alone| [0, 1].map(|side| named(alone.site).filter(|_| side == alone.side)));
    let mut all: Vec<_> = found.pairs.iter().map(|pair| pair.map(named)).chain(alone).collect();
    all.sort_unstable();
    all
}

fn holds(property: impl Fn(Vec<Call>, Vec<Call>) -> Result<(), TestCaseError>) {
    let calls = || prop::collection::vec((0..4_usize, 0..4_usize, 1..12_u32, 1..3_u32, 0..3_usize), 0..40);
    let config =
        Config { rng_seed: RngSeed::Fixed(3), failure_persistence: None, cases: 200, ..Config::default() };
    TestRunner::new(config).run(&(calls(), calls()), |(old, new)| property(old, new)).unwrap();
}

#[test]
fn moving_lines_changes_nothing() {
    holds(|old, gaps| {
        // Lines are added above, so each call moves at least as far as those before it.
        let moved_by = |line| gaps.iter().filter(|gap| gap.2 <= line).count() as u32;
        let new: Vec<_> =
            old.iter().map(|&(f, g, line, column, v)| (f, g, line + moved_by(line), column, v)).collect();
        prop_assert!(matches([&run_of(&old), &run_of(&new)]).iter().all(|[old, new]| old == new));
        Ok(())
    });
}

#[test]
fn swapping_the_runs_swaps_lost_and_gained() {
    holds(|old, new| {
        let (old, new) = (run_of(&old), run_of(&new));
        let mut swapped: Vec<_> = matches([&new, &old]).into_iter().map(|[new, old]| [old, new]).collect();
        swapped.sort_unstable();
        prop_assert_eq!(matches([&old, &new]), swapped);
        Ok(())
    });
}

#[test]
fn each_site_is_matched_once() {
    holds(|old, new| {
        let runs = [run_of(&old), run_of(&new)];
        let found = matches(runs.each_ref());
        for (side, run) in runs.iter().enumerate() {
            let mut matched: Vec<_> = found.iter().filter_map(|pair| Some(pair[side]?.0)).collect();
            let mut all: Vec<_> = run.sites.iter().map(|site| site.id.0).collect();
            matched.sort_unstable();
            all.sort_unstable();
            prop_assert!(all.is_sorted_by(|a, b| a < b), "ids differ within a unit");
            prop_assert_eq!(matched, all);
        }
        Ok(())
    });
}

#[test]
fn one_flip_in_place_is_found_alone() {
    holds(|mut old, _| {
        old.sort_unstable();
        old.dedup_by_key(|call| (call.0, call.1, call.2, call.3));
        let mut new = old.clone();
        let Some(flipped) = new.iter_mut().find(|call| call.4 == 0) else { return Ok(()) };
        flipped.4 = 1;
        let mut changed = matches([&run_of(&old), &run_of(&new)]);
        changed.retain(|[old, new]| old != new);
        prop_assert!(
            matches!(changed[..], [[Some((old, true)), Some((new, false))]] if old == new),
            "{changed:?}"
        );
        Ok(())
    });
}
