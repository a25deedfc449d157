//! A function's instructions under their source lines, alone or as a diff.

use std::io::{self, Write};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::page::Page;
use super::phrases::{self, counted, grouped};
use super::{Output, json};
use crate::data::function::Text;
use crate::data::{Place, UnitId};
use crate::model::SiteInfo;
use crate::model::assembly::{Assembly, Instruction, Row, align};
use crate::model::diff::Both;
use crate::names::symbol::{self, base_name};

/// In a diff, so many unchanged instructions are shown on each side of a change.
const CONTEXT: usize = 4;

pub(crate) struct Assemblies<'a> {
    pub(crate) all: Vec<Both<Option<Assembly>>>,
    pub(crate) is_diff: bool,
    /// Whether a diff also has all that did not change.
    pub(crate) is_whole: bool,
    /// The lines of a source file of the new run, if it is there and was not edited.
    pub(crate) source: &'a dyn Fn(UnitId, &str) -> Option<Vec<String>>,
}

/// At work on one function.
struct Printer<'p> {
    of: &'p Assemblies<'p>,
    sides: Both<Option<&'p Assembly>>,
    lines: Vec<String>,
    last_place: Option<&'p Place<Text>>,
    files: FxHashMap<&'p str, Option<Vec<String>>>,
    /// The new run's sites that are yet to be shown, by their lines.
    sites: FxHashMap<(&'p str, u32), Vec<&'p SiteInfo>>,
}

fn instructions(sides: &Both<Option<Assembly>>) -> Both<&[Instruction]> {
    sides.each_ref().map(|side| side.as_ref().map_or(&[][..], |it| &it.instructions))
}

impl Output for Assemblies<'_> {
    fn page(&self) -> Page {
        let mut page = Page::default();
        for sides in &self.all {
            let (code, latest) =
                (instructions(sides), sides.iter().flatten().next_back().expect("one side has it"));
            let rows = align(code);
            let is_change = |row: &Row| {
                self.is_diff && row.contains(&None) && row[1].is_none_or(|index| !code[1][index].is_label())
            };
            let sizes = code.map(|side| side.iter().filter(|it| !it.is_label()).count());
            let [added, removed] = [0, 1]
                .map(|side| grouped(rows.iter().filter(|row| is_change(row) && row[side].is_none()).count()));
            let size = match self.is_diff {
                true if !rows.iter().any(is_change) => {
                    format!("the same {}, but for registers and order", counted(sizes[1], "instruction"))
                }
                true => format!(
                    "{} -> {}, {removed} removed and {added} added",
                    grouped(sizes[0]),
                    counted(sizes[1], "instruction")
                ),
                false => counted(sizes[1], "instruction"),
            };
            page.heading(
                format!("{} {}: {size}", symbol::short(&latest.symbol), phrases::line(&latest.at))
                    .replace(" :", ":"),
            );
            let changes =
                rows.iter().enumerate().filter(|(_, row)| is_change(row) || costs_differ(code, row));
            let near: FxHashSet<_> =
                changes.flat_map(|(at, _)| at.saturating_sub(CONTEXT)..=at + CONTEXT).collect();
            let mut printer = Printer::new(self, sides);
            for (at, row) in rows.iter().enumerate() {
                match self.is_whole || !self.is_diff || near.contains(&at) {
                    true => printer.add(code, *row, is_change(row)),
                    false => printer.skip(),
                }
            }
            page.code(if near.is_empty() && self.is_diff && !self.is_whole {
                Vec::new()
            } else {
                printer.lines
            });
        }
        page
    }

    fn json(&self, out: &mut dyn Write) -> io::Result<()> {
        #[derive(Serialize)]
        struct Sides<'s> {
            old: Option<&'s Instruction>,
            new: Option<&'s Instruction>,
        }
        #[derive(Serialize)]
        struct Line<'l> {
            function: &'l str,
            instructions: Vec<Sides<'l>>,
            sites: &'l [SiteInfo],
        }
        let lines = self.all.iter().filter_map(|sides| {
            let (code, latest) = (instructions(sides), sides.iter().flatten().next_back()?);
            let rows = align(code)
                .into_iter()
                .map(|[old, new]| Sides { old: old.map(|it| &code[0][it]), new: new.map(|it| &code[1][it]) });
            Some(Line { function: &latest.symbol, instructions: rows.collect(), sites: &latest.sites })
        });
        json::lines(lines, out)
    }
}

/// With what it points to demangled.
pub(super) fn readable(instruction: &Instruction) -> String {
    let (text, pointee) = instruction.split();
    let shown = |it: &str| if it.starts_with('_') { symbol::short(it) } else { it.to_owned() };
    let colon = if instruction.is_label() { ":" } else { "" };
    pointee.map_or(text.to_owned(), |it| format!("{text}<{}>{colon}", shown(it)))
}

/// An instruction that stayed is news if it ran much more or less often.
fn costs_differ(code: Both<&[Instruction]>, row: &Row) -> bool {
    let [old, new] = [0, 1].map(|side| code[side][row[side]?].cost);
    old.zip(new).is_some_and(|(old, new)| old.abs_diff(new) > 100.max(old.min(new) / 2))
}

impl<'p> Printer<'p> {
    fn new(of: &'p Assemblies, sides: &'p Both<Option<Assembly>>) -> Self {
        let mut sites = FxHashMap::<_, Vec<_>>::default();
        for site in sides[1].iter().flat_map(|it| &it.sites) {
            sites.entry((base_name(&site.at.file), site.at.line)).or_default().push(site);
        }
        Self {
            of,
            sides: sides.each_ref().map(Option::as_ref),
            lines: Vec::new(),
            last_place: None,
            files: FxHashMap::default(),
            sites,
        }
    }

    fn skip(&mut self) {
        self.last_place = None;
        self.lines.extend((self.lines.last().is_none_or(|last| last != "  ...")).then(|| "  ...".to_owned()));
    }

    fn add(&mut self, code: Both<&'p [Instruction]>, row: Row, is_change: bool) {
        let both = [0, 1].map(|side| row[side].map(|index| &code[side][index]));
        let Some(instruction) = both[1].or(both[0]) else { return };
        let text = readable(instruction);
        if instruction.is_label() {
            return self.lines.push(format!("  {text}"));
        } else if instruction.places.first().is_some_and(|at| self.last_place.replace(at) != Some(at)) {
            self.add_place(instruction, both[1].is_some());
        }
        let costed = (0..2).filter(|&side| self.sides[side].is_some_and(|it| it.has_costs));
        let cost = |side: usize| {
            both[side].and_then(|it| it.cost).filter(|&cost| cost > 0).map(grouped).unwrap_or_default()
        };
        let costs: String = costed.map(|side| format!("{:>14}", cost(side))).collect();
        let mark = if !is_change {
            ' '
        } else if both[1].is_some() {
            '+'
        } else {
            '-'
        };
        self.lines.push(format!("{mark}{costs}     {text}"));
    }

    /// An old instruction's line may hold something else now.
    fn add_place(&mut self, instruction: &'p Instruction, is_new: bool) {
        let (at, outermost) = (&instruction.places[0], instruction.places[1..].last());
        let new = self.sides[1].filter(|_| is_new);
        let file = new.and_then(|it| {
            self.files.entry(&at.file).or_insert_with(|| (self.of.source)(it.unit, &at.file)).as_ref()
        });
        let text =
            file.and_then(|lines| lines.get(at.line as usize - 1)).map(|line| format!("  {}", line.trim()));
        let within = instruction
            .inlined
            .as_ref()
            .zip(outermost)
            .map(|(name, call)| format!(" in {}, from {}", symbol::short(name), phrases::line(call)));
        self.lines.push(format!(
            "  ; {}{}{}",
            phrases::line(at),
            within.unwrap_or_default(),
            text.unwrap_or_default()
        ));
        let sites = instruction
            .places
            .iter()
            .rev()
            .filter(|_| is_new)
            .filter_map(|at| self.sites.remove(&(base_name(&at.file), at.line)));
        for site in sites.flatten() {
            let subject =
                if site.is_call() { format!(" {}", symbol::short(&site.callee)) } else { String::new() };
            self.lines.push(format!(
                "  ;   {}{subject}: {} ({})",
                site.kind().topic(),
                site.outcome(),
                phrases::verdict(site)
            ));
        }
    }
}
