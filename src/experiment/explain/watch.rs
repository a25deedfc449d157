//! One unit, compiled again on both sides with its dumps on, for all of its functions that are to be explained.

use std::collections::{BTreeMap, BTreeSet};

use super::blame::{Blamed, Comparison};
use super::confirm::{Laboratory, Shape};
use super::evidence::Evidence;
use super::{Cause, Suspect};
use crate::compilers::pipeline::{Table, key};
use crate::data::function::Text;
use crate::data::{Batch, Roles, UnitId};
use crate::experiment::Progress;
use crate::experiment::error::Error;
use crate::model::diff::Both;
use crate::model::diff::functions::Whole;
use crate::names::symbol;
use crate::record::UnitCommand;
use crate::store::{Question, Source};

const MOST_SUSPECTS: usize = 3;
/// A switch that leaves no more than this part of the difference explains all of it.
const TRACE: f64 = 0.1;
/// So many inlined callees of a unit are watched, the nearest first.
const MOST_CALLEES: usize = 200;
/// Each dump of a function costs LLVM a walk of the whole unit. So the callees times the unit's sites stay within this.
const CALLEES_BY_SITES: usize = 500_000;
pub(super) const QUESTIONS: [Question; 2] = [Question::Functions, Question::Sites(Roles::Verdicts)];

pub(super) struct Watch<'w> {
    pub(super) sources: Both<&'w Source>,
    pub(super) units: Both<UnitId>,
    pub(super) commands: Both<&'w UnitCommand>,
    /// What matters most comes first.
    pub(super) functions: Vec<Both<&'w Whole>>,
    /// Each costs a compilation on both sides.
    pub(super) most_switches: usize,
    pub(super) progress: Progress<'w>,
}

/// A function's suspects, each with the switches to try.
struct Case {
    keys: Both<String>,
    cause: Cause,
    suspects: Vec<(Suspect, Vec<Vec<String>>)>,
}

impl Watch<'_> {
    /// For each function, its cause and its suspects.
    pub(super) fn run(&self) -> Result<Vec<(Cause, Vec<Suspect>)>, Error> {
        let recorded = [0, 1].map(|side| self.sources[side].of_unit(self.units[side], &QUESTIONS));
        let [old, new] = recorded;
        let symbols = self.symbols([&*old?, &*new?]);
        let watch = |side: usize| {
            (self.progress)(&self.commands[side].facts.unit.name);
            self.commands[side].watch(&symbols[side])
        };
        let (old, new) = rayon::join(|| watch(0), || watch(1));
        let watched = [old?, new?];
        let [old, new] = self.commands.map(|command| &command.facts.origin);
        let table = watched[1].pipeline.table();
        let is_one_compiler =
            old.label() == new.label() && crate::compilers::level(old) == crate::compilers::level(new);
        let comparison =
            Comparison { table, dumps: watched.each_ref().map(|it| &*it.dumps), is_one_compiler };
        let plain = watched.each_ref().map(|it| it.run.clone());
        let case = |wholes: &Both<&Whole>| {
            let keys = wholes.map(|whole| key(&whole.symbol));
            let today = [0, 1].map(|side| Shape::of(&plain[side], &keys[side]).digest);
            if today[0] == today[1] {
                let why = "it is the same on both sides when its unit is compiled today, so a header or a compiler has changed";
                return Ok(Case::without_suspects(keys, Cause::Unknown(why.to_owned())));
            }
            let blamed = comparison.suspects([&keys[0], &keys[1]])?;
            Case::new(keys, blamed, table)
        };
        let mut cases =
            self.functions.iter().map(case).collect::<Result<Vec<_>, _>>().map_err(Error::Setup)?;
        drop(watched);
        self.confirm(
            &mut cases,
            Laboratory { commands: self.commands, plain, progress: self.progress, tried: BTreeMap::new() },
        )?;
        Ok(cases.into_iter().map(Case::finish).collect())
    }

    /// The functions, and the callees that either side inlined into them, as each side spells them.
    fn symbols(&self, runs: Both<&Batch>) -> Both<Vec<Text>> {
        let (mut inlined, mut spellings) =
            (BTreeMap::<_, BTreeSet<_>>::new(), Both::<BTreeMap<_, Text>>::default());
        let sites = runs[1].sites_of(&[self.units[1]]).count();
        let callees = MOST_CALLEES.min(CALLEES_BY_SITES / sites.max(1));
        for (side, run) in runs.into_iter().enumerate() {
            for site in run.sites_of(&[self.units[side]]).filter(|site| site.key.is_call()) {
                let [caller, callee] = [site.key.function, site.key.callee].map(|name| &run.strings[name]);
                spellings[side].insert(key(callee), callee.into());
                inlined.entry(key(caller)).or_default().extend(site.is_accepted.then(|| key(callee)));
            }
        }
        let mut reached: indexmap::IndexSet<_> =
            self.functions.iter().flatten().map(|whole| key(&whole.symbol)).collect();
        let (most, mut next) = (reached.len() + callees, 0);
        while let Some(caller) = reached.get_index(next) {
            reached.extend(inlined.remove(caller).into_iter().flatten());
            next += 1;
        }
        [0, 1].map(|side| {
            let own = self.functions.iter().map(|wholes| &wholes[side].symbol);
            // A link may add to a symbol.
            let own = own.flat_map(|symbol| [symbol.clone(), symbol::without_link_suffix(symbol).into()]);
            let callees = reached.iter().take(most).filter_map(|name| spellings[side].get(name)).cloned();
            own.chain(callees).collect::<BTreeSet<_>>().into_iter().collect()
        })
    }

    /// In rounds: each function gets its next switch, first those that have no confirmed suspect yet.
    fn confirm(&self, cases: &mut [Case], mut laboratory: Laboratory) -> Result<(), Error> {
        loop {
            let (confirmed, open): (Vec<_>, Vec<_>) =
                cases.iter().partition(|case| case.least_left().is_some());
            let rivals = confirmed.into_iter().filter_map(Case::rival_switch);
            let next: indexmap::IndexSet<_> =
                open.into_iter().filter_map(Case::next_switch).chain(rivals).cloned().collect();
            let next: Vec<_> = next.into_iter().take(self.most_switches - laboratory.tried.len()).collect();
            if next.is_empty() {
                return Ok(());
            }
            laboratory.compile(next)?;
            for Case { keys, suspects, .. } in cases.iter_mut() {
                for (suspect, switches) in suspects {
                    switches.retain(|options| {
                        let attempt = laboratory.attempt(options, [&keys[0], &keys[1]]);
                        suspect.confirmed |= attempt.as_ref().is_some_and(|it| it.works);
                        attempt.map(|it| suspect.attempts.push(it)).is_none()
                    });
                }
            }
        }
    }
}

impl Case {
    fn without_suspects(keys: Both<String>, cause: Cause) -> Self {
        Self { keys, cause, suspects: Vec::new() }
    }

    fn new(keys: Both<String>, blamed: Option<Vec<Blamed>>, table: &Table) -> std::io::Result<Self> {
        let cause = match blamed.as_deref() {
            None => Cause::Unknown("the compiler's dumps do not follow it to its machine code".to_owned()),
            Some([]) => {
                Cause::Unknown("it has the same sorts of instructions, in another order or form".to_owned())
            }
            Some([first, ..]) if first.row.is_front_end() => Cause::FrontEnd,
            Some(_) => Cause::Pass,
        };
        let mut case = Self::without_suspects(keys, cause);
        for blamed in blamed.iter().flatten().filter(|it| !it.row.is_front_end()).take(MOST_SUSPECTS) {
            let (step, evidence) = (blamed.row.step(), Some(Evidence::of(blamed, table)?));
            let suspect = Suspect {
                pass: step.pass.clone(),
                in_callee: blamed.callee.clone(),
                confirmed: false,
                evidence,
                attempts: Vec::new(),
            };
            case.suspects.push((suspect, table.switches(&step.pass, step.level)));
        }
        Ok(case)
    }

    /// Every suspect gets one try before any gets a second.
    fn next_switch(&self) -> Option<&Vec<String>> {
        let is_tried = |attempt: &&super::Attempt| attempt.left.is_some();
        let left = self.suspects.iter().filter(|(_, switches)| !switches.is_empty());
        left.min_by_key(|(suspect, _)| suspect.attempts.iter().filter(is_tried).count())?.1.first()
    }

    /// A later pass may have made half of the difference only because of an earlier one. So while more than a
    /// trace is left, the suspects that have had no try get one.
    fn rival_switch(&self) -> Option<&Vec<String>> {
        let untried = self.suspects.iter().filter(|(suspect, _)| suspect.attempts.is_empty());
        untried
            .filter_map(|(_, switches)| switches.first())
            .next()
            .filter(|_| self.least_left() > Some(TRACE))
    }

    fn least_left(&self) -> Option<f64> {
        self.suspects.iter().filter_map(|(suspect, _)| suspect.left()).reduce(f64::min)
    }

    fn finish(self) -> (Cause, Vec<Suspect>) {
        let mut suspects: Vec<_> = self.suspects.into_iter().map(|it| it.0).collect();
        let left = |suspect: &Suspect| suspect.left().map_or(1.0, |left| left.max(TRACE));
        suspects.sort_by(|a, b| left(a).total_cmp(&left(b)));
        match (self.cause, suspects.first()) {
            (_, Some(first)) if first.confirmed => (Cause::Pass, suspects),
            (Cause::Pass, _) => (Cause::Pass, suspects),
            (cause, _) => (cause, Vec::new()),
        }
    }
}
