//! Which functions are explained, whether their commands may be run, and what can be said without running them.

use std::collections::BTreeMap;
use std::path::Path;

use rayon::prelude::*;

use super::watch::{QUESTIONS, Watch};
use super::{Cause, Explanation, Explanations, Suspect, reproducer};
use crate::data::measure::{BYTES, Basis};
use crate::data::{Filter, UnitId};
use crate::experiment::Progress;
use crate::experiment::error::Error;
use crate::experiment::units::Units;
use crate::model::Handle;
use crate::model::diff::functions::{Pair, Whole, side_by_side};
use crate::model::diff::unlike::ChangedFunction;
use crate::model::diff::{Both, SIDES};
use crate::names::pattern::Pattern;
use crate::names::symbol;
use crate::record::UnitCommand;
use crate::store::Source;

/// Unasked, functions are taken until they make this part of the whole change.
const ENOUGH: f64 = 0.97;
/// So many switches are tried in a unit: for a function that the user named, and otherwise.
const MOST_SWITCHES: Both<usize> = [8, 3];
/// Between two versions a switch seldom confirms a pass. There a unit gets one for each such part of the whole change.
const WORTH_A_SWITCH: f64 = 0.03;
/// The name of the pass that is blamed where one side has a function and the other only inlined copies.
const INLINER: &str = "inline";
const AT_LINK_TIME: &str = "its code is made at link time, and a link cannot be watched; record both builds without \
                            link-time optimisation";

pub(crate) struct Inquiry<'i> {
    sources: Both<&'i Source>,
    subjects: Vec<Subject>,
    commands: BTreeMap<Both<UnitId>, Both<UnitCommand>>,
    unit: String,
    whole: Option<f64>,
    /// What is other than when the runs were recorded.
    pub(crate) warnings: Vec<String>,
}

struct Subject {
    pair: Pair,
    changed: ChangedFunction,
    change: f64,
    /// `None` if it has to be watched.
    known: Option<Cause>,
    /// A file of it that the two runs had with different texts.
    edited: Option<String>,
}

impl<'i> Inquiry<'i> {
    /// Nothing is compiled yet. `code` is what the user was shown beside a stranger's commands.
    pub(crate) fn new(
        runs: Both<&'i Handle>,
        name: Option<&Pattern>,
        filter: &Filter,
        limit: usize,
        code: Option<&str>,
    ) -> Result<Self, Error> {
        let sources = [runs[0].source(&QUESTIONS)?, runs[1].source(&QUESTIONS)?];
        crate::model::functions::require_code(&sources)?;
        let filter = Filter { functions: name.into_iter().cloned().collect(), ..filter.clone() };
        let pairs = side_by_side(sources, [&filter; 2])?;
        let last_word = |name: &str| symbol::last_word(&symbol::bare(name)).to_owned();
        let inlined: rustc_hash::FxHashSet<_> = pairs
            .iter()
            .flat_map(|it| it.0.iter().flatten())
            .flat_map(|it| &it.inlined)
            .map(|it| &it.0)
            .collect();
        let inlined: rustc_hash::FxHashSet<_> = inlined.into_iter().map(|name| last_word(name)).collect();
        let time = sources[0].catalog.time.as_ref().and(sources[1].catalog.time.as_ref());
        let subject = |pair: Pair| {
            let changed = ChangedFunction::of(&pair);
            let [old, new] =
                pair.map(|whole| whole.value(BYTES).unwrap_or(0) as f64).map(Option::unwrap_or_default);
            let known = match pair.0.iter().position(Option::is_none) {
                Some(_) if inlined.contains(&last_word(&changed.symbol)) => Some(Cause::Pass),
                Some(side) => Some(Cause::Unknown(format!("the {} run does not have it", SIDES[side]))),
                None => (pair.is_same() == Some(true)).then_some(Cause::None),
            };
            Subject {
                change: time.map_or(new - old, |_| changed.time_moved),
                pair,
                changed,
                known,
                edited: None,
            }
        };
        let taken =
            pairs.into_iter().filter(|pair| pair.is_taken(&filter) && pair.latest().basis == Basis::Code);
        let mut subjects: Vec<_> =
            taken.filter(|pair| name.is_some() || pair.is_same() != Some(true)).map(subject).collect();
        if let Some(name) = name.filter(|_| subjects.is_empty()) {
            return Err(crate::model::assembly::not_found(sources[1], name)?.into());
        }
        subjects.sort_by(|a, b| {
            b.change.abs().total_cmp(&a.change.abs()).then(b.changed.weight.cmp(&a.changed.weight))
        });
        let whole = name.is_none().then(|| subjects.iter().map(|it| it.change.abs()).sum::<f64>());
        let before =
            subjects.iter().scan(0.0, |sum, it| Some(std::mem::replace(sum, *sum + it.change.abs())));
        let needed =
            before.take_while(|&sum| whole.is_none_or(|whole| sum < ENOUGH * whole || whole == 0.0)).count();
        subjects.truncate(needed.min(limit));

        let unit = time.map_or(BYTES, |time| &time.unit).to_owned();
        let mut inquiry =
            Self { sources, subjects, commands: BTreeMap::new(), unit, whole, warnings: Vec::new() };
        inquiry.find_commands(code).map(|()| inquiry)
    }

    fn find_commands(&mut self, code: Option<&str>) -> Result<(), Error> {
        let units = [Units::of(self.sources[0])?, Units::of(self.sources[1])?];
        for subject in self.subjects.iter_mut().filter(|it| it.known.is_none()) {
            let Some(wholes) = subject.pair.both() else { continue };
            let command =
                |side: usize| units[side].needed_command(&self.sources[side].catalog, wholes[side].unit);
            let commands = [command(0)?, command(1)?];
            let files = || [wholes[1].at.file.to_string()].into_iter().chain(commands[1].source_file());
            subject.edited = files().find(|file| Units::had_other_texts(units.each_ref(), file));
            let changes = [0, 1]
                .map(|side| units[side].source_changes(commands[side], [&*wholes[side].at.file].into_iter()));
            let stale = (0..2).find_map(|side| {
                Some(format!(
                    "{} (the {} run), so it cannot be compiled as it was",
                    changes[side].first()?,
                    SIDES[side]
                ))
            });
            let [old, new] = commands.map(|command| &command.facts.origin);
            subject.known = match (&subject.edited, stale) {
                (Some(file), Some(_)) if old == new => Some(Cause::Source(file.clone())),
                (_, Some(why)) => Some(Cause::Unknown(why)),
                _ if commands.iter().any(|command| command.is_link()) => {
                    Some(Cause::Unknown(AT_LINK_TIME.to_owned()))
                }
                _ if old.family != new.family => {
                    let [old, new] = [old.label(), new.label()];
                    Some(Cause::Unknown(format!("{old} and {new} have no passes in common")))
                }
                _ => None,
            };
            if subject.known.is_none() {
                self.commands
                    .entry(wholes.map(|whole| whole.unit))
                    .or_insert_with(|| commands.map(Clone::clone));
            }
        }
        Units::consent(self.commands.values_mut().flatten().collect(), code)?;
        self.warnings = Units::compiler_changes(self.commands.values().flatten())?;
        Ok(())
    }

    pub(crate) fn run(self, reproducer: Option<&Path>, progress: Progress) -> Result<Explanations, Error> {
        let watch = |(&units, commands): (&Both<UnitId>, &Both<UnitCommand>)| {
            let (indices, functions): (Vec<usize>, _) =
                self.watched().filter(|it| it.1.map(|whole| whole.unit) == units).unzip();
            let mut most_switches = MOST_SWITCHES[usize::from(self.whole.is_some())];
            let [old, new] = commands.each_ref().map(|command| command.facts.origin.label());
            if let Some(whole) = self.whole.filter(|&whole| old != new && whole > 0.0) {
                let change: f64 = indices.iter().map(|&index| self.subjects[index].change.abs()).sum();
                most_switches = most_switches.min((change / whole / WORTH_A_SWITCH) as usize);
            }
            let watch = Watch {
                sources: self.sources,
                units,
                commands: commands.each_ref(),
                functions,
                most_switches,
                progress,
            };
            Ok(indices.into_iter().zip(watch.run()?).collect())
        };
        let watched: Vec<Vec<_>> = self.commands.par_iter().map(watch).collect::<Result<_, Error>>()?;
        let mut watched: BTreeMap<_, _> = watched.into_iter().flatten().collect();
        let first = self
            .watched()
            .next()
            .map(|(index, wholes)| (index, wholes.map(|it| (it.unit, it.symbol.clone()))));
        let explain = |(index, Subject { changed, change, known, edited, .. })| {
            let inliner = || Suspect {
                pass: INLINER.into(),
                in_callee: None,
                confirmed: false,
                evidence: None,
                attempts: Vec::new(),
            };
            let (cause, passes) = match (watched.remove(&index), known, edited) {
                (Some((Cause::FrontEnd, _)), _, Some(file)) => (Cause::Source(file), Vec::new()),
                (Some(found), ..) => found,
                (_, Some(Cause::Pass), _) => (Cause::Pass, vec![inliner()]),
                (_, known, _) => (known.unwrap_or(Cause::None), Vec::new()),
            };
            Explanation {
                function: changed.symbol.clone(),
                at: changed.at.clone(),
                change,
                changed,
                cause,
                passes,
            }
        };
        let functions: Vec<_> = self.subjects.into_iter().enumerate().map(explain).collect();
        if let Some(folder) = reproducer {
            let (index, sides) = first.ok_or_else(|| {
                Error::NoReproducer("no function that differs can be compiled again".to_owned())
            })?;
            let commands = self.commands[&sides.each_ref().map(|it| it.0)].each_ref();
            reproducer::write(folder, commands, sides.each_ref().map(|it| &it.1), &functions[index])?;
        }
        Ok(Explanations { functions, unit: self.unit, whole: self.whole })
    }

    fn watched(&self) -> impl Iterator<Item = (usize, Both<&Whole>)> {
        let open = self.subjects.iter().enumerate().filter(|(_, subject)| subject.known.is_none());
        open.filter_map(|(index, subject)| Some((index, subject.pair.both()?)))
    }
}
