//! The cures that fit a site, made ready for it: each with its flags, its value and its patch.

use super::patch::Patch;
use crate::compilers::outline::Outline;
use crate::compilers::vocabulary::{Cure, Span};
use crate::data::function::Text;
use crate::data::{Batch, Place, Site};
use crate::model;
use crate::model::near_misses::Miss;
use crate::names::path::is_foreign;
use crate::names::symbol;
use crate::record::UnitCommand;

/// So many of a flag's values are tried.
const MOST_VALUES: usize = 3;

/// One way to compile a unit otherwise.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Remedy {
    pub(crate) name: String,
    pub(crate) flags: Vec<String>,
    pub(crate) patch: Option<Patch>,
    /// How it changes what the program means.
    pub(crate) caveats: Vec<&'static str>,
}

/// A site of the unit as it compiles today, and the command that compiles it.
#[derive(Clone, Copy)]
pub(super) struct TargetSite<'p> {
    pub(super) command: &'p UnitCommand,
    pub(super) run: &'p Batch,
    pub(super) site: &'p Site,
    pub(super) resolved: &'p model::Site,
    pub(super) library: Option<&'p Library>,
}

/// The other unit that defines a site's callee, in a language whose units can inline from each other.
pub(super) struct Library {
    pub(super) command: UnitCommand,
    pub(super) callee: Place<Text>,
}

impl Remedy {
    /// Both at once, if their edits allow it.
    pub(super) fn and(&self, other: &Self) -> Option<Self> {
        let patch = match (&self.patch, &other.patch) {
            (Some(first), Some(second)) => Some(first.and(second)?),
            (first, second) => first.clone().or(second.clone()),
        };
        let (flags, caveats) =
            ([&self.flags[..], &other.flags].concat(), [&self.caveats[..], &other.caveats].concat());
        Some(Self { name: format!("{}, with {}", self.name, other.name), flags, patch, caveats })
    }
}

impl TargetSite<'_> {
    /// The cures for the reasons of `rejected`, or the ways to switch it off if it is accepted after all.
    pub(super) fn cures(&self, rejected: &model::Site) -> Vec<&'static Cure> {
        let message = rejected.verdict().map_or("", |decision| &decision.message);
        let fits = |cure: &&Cure| {
            rejected.info.reasons.iter().any(|kind| cure.fits(&self.command.facts.origin, kind, message))
        };
        Cure::all().iter().filter(fits).collect()
    }

    /// One for each value worth trying. None if the cure is an edit that does not apply here.
    pub(super) fn remedies(&self, cure: &'static Cure) -> Vec<Remedy> {
        let caveats = cure.changes_meaning.as_deref().into_iter().collect();
        let plain = Remedy { name: cure.name(), flags: cure.flags.clone(), patch: None, caveats };
        if !cure.edits.is_empty() {
            return self
                .patch(cure)
                .map(|patch| Remedy { patch: Some(patch), ..plain })
                .into_iter()
                .collect();
        } else if !cure.has_values() {
            return vec![plain];
        }
        let with = |value: u32| {
            let fill = |text: &String| text.replace("{}", &value.to_string());
            Remedy { name: fill(&plain.name), flags: plain.flags.iter().map(fill).collect(), ..plain.clone() }
        };
        // Both have the same bonuses, so the flag must grow by as much as the cost exceeds the limit.
        let cost = Miss::of(&self.resolved.info).map_or(0.0, |miss| miss.cost / 1.5);
        let values: Vec<_> = cure.values(cost).collect();
        let spread =
            values.iter().enumerate().filter(|&(index, _)| index < MOST_VALUES || index + 1 == values.len());
        spread.map(|(_, &value)| with(value)).collect()
    }

    fn patch(&self, cure: &Cure) -> Option<Patch> {
        cure.edits.iter().find_map(|edit| {
            let strings = &self.run.strings;
            let (at, name) = match (edit.span, self.library) {
                (Span::Callee, Some(library)) => {
                    (library.callee.borrowed(), symbol::last_word(&strings[self.site.names[1]]))
                }
                (Span::Callee, None) => self.callee().map(|(at, name)| (strings.place(at), name))?,
                _ => (strings.place(self.site.key.at), ""),
            };
            let file = Some(at.file).filter(|file| !file.is_empty() && !is_foreign(file))?;
            let text = std::fs::read(Some(self.command.path_of(file)).filter(|path| path.is_file())?).ok()?;
            let outline = Outline::new(&text, crate::compilers::of(&self.command.facts.origin).language());
            let (offset, keyword) =
                (|| outline.offset(at.line, at.column), || outline.keyword(at.line, at.column));
            let span = match edit.span {
                Span::Callee if at.line == 0 => outline.first_definition(name),
                Span::Callee => outline.definition(at.line, name),
                Span::Function => outline.function(offset()?),
                Span::Statement => Some(outline.statement(offset()?)),
                Span::Loop => keyword().map(|start| start..start),
                Span::Block => outline.block(keyword()?).map(|start| start..start),
            };
            Patch::new(file, &outline, span?, edit)
        })
    }

    /// Where the callee is defined, and its name. For a loop, that is the callee which it was rejected for.
    fn callee(&self) -> Option<(Place, &str)> {
        let (Self { run, site, .. }, strings) = (self, &self.run.strings);
        let is_blamed = |call: &&Site| {
            let is_there = |at: Place| (at.file, at.line) == (call.key.at.file, call.key.at.line);
            call.key.is_call()
                && !call.is_accepted
                && run.history(site).into_iter().flatten().any(|(row, _)| is_there(row.at))
        };
        let calls: Vec<_> =
            if site.key.is_call() { vec![*site] } else { run.sites.iter().filter(is_blamed).collect() };
        let callees = calls.into_iter().map(|call| {
            let callee = &strings[call.key.callee];
            let arguments = run.rows.keys().flat_map(|row| &strings[row.args]);
            let mut named = arguments
                .filter(|arg| arg.at.line > 0 && strings.text(arg.value) == callee)
                .map(|arg| arg.at);
            // A codegen unit that lacks the body does not know its place. The machine code does.
            let in_code = || {
                let at = &run
                    .functions
                    .iter()
                    .find(|function| symbol::original(&function.symbol) == symbol::original(callee))?
                    .at;
                let file = run.rows.keys().map(|row| row.at.file).find(|&file| strings[file] == *at.file)?;
                Some(Place { file, line: at.line, column: 0 })
            };
            let inlined = (call.reach.first != 0).then_some(Place {
                file: call.reach.file,
                line: call.reach.first,
                column: 0,
            });
            let somewhere = Place { file: call.key.at.file, ..Place::default() };
            (
                named.next().or_else(in_code).or(inlined).unwrap_or(somewhere),
                symbol::last_word(&strings[call.names[1]]),
            )
        });
        callees.min_by_key(|(place, _)| place.line == 0)
    }
}
