//! Trying a suspect's switches. A pass is confirmed if one takes at least half of the difference out of the machine code.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Serialize;

use super::blame::weight;
use crate::compilers::pipeline::{CALLS, key};
use crate::data::Batch;
use crate::data::listing::Listing;
use crate::data::measure::{BYTES, INSTRUCTIONS, Measure, STACK};
use crate::experiment::Progress;
use crate::experiment::error::Error;
use crate::model::diff::Both;
use crate::record::{self, Change, UnitCommand};

/// One switch that was tried.
#[derive(Serialize)]
pub(crate) struct Attempt {
    pub(crate) flags: Vec<String>,
    /// The build that was given the flags: `old`, `new` or `both`.
    pub(crate) build: &'static str,
    /// The part of the difference that is left, or `None` if the compiler refuses the flags.
    pub(crate) left: Option<f64>,
    pub(crate) works: bool,
    /// Those of the function that the flags changed, in the new build unless only the old was given them.
    pub(crate) measures: BTreeMap<&'static str, Both<u64>>,
}

/// A function's machine code, with all its parts, as far as it bears on how unlike two are.
#[derive(Default)]
pub(super) struct Shape {
    measures: BTreeMap<&'static str, u64>,
    /// By mnemonic, and by callee.
    counts: BTreeMap<String, u64>,
    pub(super) digest: Option<u64>,
}

/// One unit on both sides, and what each set of flags made of it.
pub(super) struct Laboratory<'l> {
    pub(super) commands: Both<&'l UnitCommand>,
    pub(super) plain: Both<Arc<Batch>>,
    pub(super) progress: Progress<'l>,
    /// By a switch's options. `None` where the compiler refused them.
    pub(super) tried: BTreeMap<Vec<String>, Both<Option<Arc<Batch>>>>,
}

impl Shape {
    pub(super) fn of(run: &Batch, function: &str) -> Self {
        let mut shape = Self::default();
        for part in run.functions.iter().filter(|it| it.is_code() && key(&it.symbol) == function) {
            let read =
                part.measures.iter().filter(|(name, _)| Measure::get(name).is_some_and(|it| !it.is_noted));
            read.for_each(|&(name, value)| *shape.measures.entry(name).or_default() += value);
            let mnemonics = Listing::lines(&part.listing)
                .filter(|line| line.length > 0)
                .filter_map(|line| line.text.split(' ').next());
            let calls = part
                .body
                .calls
                .iter()
                .filter_map(|call| Some(format!("{CALLS}{}", key(call.callee.as_ref()?))));
            mnemonics
                .map(str::to_owned)
                .chain(calls)
                .for_each(|name| *shape.counts.entry(name).or_default() += 1);
            shape.digest = part.digest.map(|digest| digest.wrapping_add(shape.digest.unwrap_or(0)));
        }
        shape
    }

    /// 0 only for the same code.
    fn distance(&self, other: &Self) -> f64 {
        let mut gaps = BTreeMap::<&str, i64>::new();
        for (shape, sign) in [(self, 1), (other, -1)] {
            let measures =
                shape.measures.iter().filter(|(name, _)| ![BYTES, STACK, INSTRUCTIONS].contains(name));
            for (name, count) in shape
                .counts
                .iter()
                .map(|(name, count)| (&**name, count))
                .chain(measures.map(|it| (*it.0, it.1)))
            {
                *gaps.entry(name).or_default() += sign * *count as i64;
            }
        }
        let unlike: f64 = gaps.into_iter().map(|(name, gap)| weight(name) * gap.abs() as f64).sum();
        unlike + f64::from(self.digest != other.digest)
    }
}

impl Laboratory<'_> {
    /// Compiles both sides with each of these switches.
    pub(super) fn compile(&mut self, switches: Vec<Vec<String>>) -> Result<(), Error> {
        let compile = |side: usize, options: &Vec<String>| {
            let command = self.commands[side];
            (self.progress)(&format!("{} with {}", command.facts.unit.name, options.join(" ")));
            match command.code_again(&Change { flags: command.pass_flags(options), ..Change::default() }) {
                Err(record::Error::Compile { .. }) => Ok(None),
                compiled => compiled.map(Some),
            }
        };
        let both = |options: Vec<String>| {
            let (old, new) = rayon::join(|| compile(0, &options), || compile(1, &options));
            Ok((options, [old?, new?]))
        };
        let compiled: Vec<_> = switches.into_par_iter().map(both).collect::<Result<_, Error>>()?;
        self.tried.extend(compiled);
        Ok(())
    }

    /// What a switch did to the function with these keys, on the side where it did most. `None` if it was not compiled.
    pub(super) fn attempt(&self, options: &[String], keys: Both<&str>) -> Option<Attempt> {
        let plain = [0, 1].map(|side| Shape::of(&self.plain[side], keys[side]));
        let tried = self.tried.get(options)?;
        let switched = [0, 1].map(|side| {
            tried[side].as_ref().map(|run| Shape::of(run, keys[side])).filter(|it| it.digest.is_some())
        });
        let [old, new] = switched.each_ref().map(Option::as_ref);
        let ways =
            [("new", Some(&plain[0]).zip(new)), ("old", old.zip(Some(&plain[1]))), ("both", old.zip(new))];
        let whole = plain[0].distance(&plain[1]).max(1.0);
        let ways = ways
            .into_iter()
            .filter_map(|(build, shapes)| shapes.map(|(old, new)| (build, old.distance(new) / whole)));
        // A switch for one build is a cure, and so says more than one for both.
        let rank = |&(build, left): &(&str, f64)| (left > 0.5, build == "both", (left * 1e6) as u64);
        let best = ways.min_by_key(rank);
        let (build, side) = best.map_or(("new", 1), |(build, _)| (build, usize::from(build != "old")));
        let after = switched[side].iter().flat_map(|shape| &shape.measures);
        let measures =
            after.filter_map(|(name, after)| Some((*name, [*plain[side].measures.get(name)?, *after])));
        Some(Attempt {
            flags: self.commands[side].pass_flags(options),
            build,
            left: best.map(|it| it.1),
            works: best.is_some_and(|it| it.1 <= 0.5),
            measures: measures.filter(|(_, [before, after])| before != after).collect(),
        })
    }
}
