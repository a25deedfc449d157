//! What the machine code says where a compiler said nothing.

use std::cell::OnceCell;

use super::homes::VECTORISER;
use crate::data::function::Fate;
use crate::data::{Batch, Function, Place, Site, UnitId};
use crate::machine::{Lookup, Name};
use crate::names::Pattern;
use crate::names::symbol::{self, base_name};

const STRAIGHT_LINE: &str = "slp-vectorizer";

/// The machine code of some units on one side of a diff. It is indexed once it is asked about.
pub(crate) struct Witness<'r> {
    run: &'r Batch,
    units: &'r [UnitId],
    own: OnceCell<Lookup>,
    linked: &'r Lookup,
}

impl<'r> Witness<'r> {
    /// `linked` has the functions of the run's link-time units.
    pub(crate) fn new(run: &'r Batch, units: &'r [UnitId], linked: &'r Lookup) -> Self {
        Self { run, units, own: OnceCell::new(), linked }
    }

    /// How this code shows that the other side's accepted `site` is not optimised here, though no remark says so.
    /// `line` is where the site's line is likeliest to be here. If its function was renamed or moved, `moved` has the
    /// symbol and the file that it has here.
    pub(crate) fn contradicts(
        &self,
        other: &Self,
        site: &Site,
        line: i64,
        moved: Option<[&str; 2]>,
    ) -> Option<&'static str> {
        let (code, strings) = (self.code(), &other.run.strings);
        if code.is_empty() {
            return None;
        }
        let (theirs, at) = (Name::of_function(site, strings), strings.place(site.key.at));
        let bare = moved.map(|[symbol, _]| symbol::bare(symbol)).unwrap_or_default();
        let function = moved.map_or_else(|| code.spelling(theirs), |[symbol, _]| Name::new(symbol, &bare));
        let file = moved.filter(|_| other.body(theirs, at).is_some()).map_or(at.file, |[_, file]| file);
        let bodies = [other.body(theirs, at), self.body(function, Place { file, ..at })];
        let line = match bodies {
            // Lines were deleted from it, so other code may stand at this one now.
            [Some(was), Some(is)] if !site.key.is_call() && length(is) < length(was) => return None,
            [Some(was), Some(is)] if length(is) == length(was) && is_own_line(was, at) => {
                i64::from(at.line) + i64::from(is.at.line) - i64::from(was.at.line)
            }
            _ => line,
        };
        let here = Place { file, line: line.try_into().ok()?, ..at };
        match other.run[site.kind()].topic() {
            _ if site.key.is_call() => {
                let callee = code.spelling(Name::of_callee(site, strings));
                still_called(code, function, callee, here).filter(|_| site.in_code == Some(false))
            }
            VECTORISER => {
                let are_vectors = |code: &Lookup, function, at| {
                    code.loops_at(function, at).iter().map(|&(each, _)| code.has_vectors(each)).max()
                };
                let both = (are_vectors(other.code(), theirs, at), are_vectors(code, function, here));
                (both == (Some(true), Some(false))).then_some("a scalar loop in the machine code")
            }
            STRAIGHT_LINE => {
                let both = (other.code().are_vectors_at(theirs, at), code.are_vectors_at(function, here));
                (both == (Some(true), Some(false))).then_some("scalar instructions in the machine code")
            }
            _ => None,
        }
    }

    fn code(&self) -> &Lookup {
        let is_ours = |it: &&Function| {
            self.units.contains(&it.unit)
                && !self.run[it.unit].link_time
                && (it.fate == Fate::Kept || self.linked.is_empty())
        };
        let own = self
            .own
            .get_or_init(|| Lookup::new(self.run.functions.iter().filter(is_ours).cloned().collect()));
        if own.is_empty() { self.linked } else { own }
    }

    /// The one function of this name that starts in the file of `at`.
    fn body(&self, name: Name, at: Place<&str>) -> Option<&Function> {
        let code = self.code();
        let is_whole = |it: &&Function| symbol::original(&it.symbol) == &*it.symbol;
        let mut bodies = code.bodies(name).map(|index| &code.functions[index]).filter(is_whole);
        bodies.next().filter(|it| bodies.next().is_none() && base_name(&it.at.file) == base_name(at.file))
    }
}

fn still_called(code: &Lookup, function: Name, callee: Name, at: Place<&str>) -> Option<&'static str> {
    let calls = code.calls_at(at).filter(|&call| code.is_call_in(function, call));
    calls.map(|call| code.call(call)).find_map(|call| match &call.callee {
        Some(symbol) => code.is(callee, symbol).then_some("a call in the machine code"),
        None => (call.at.column == at.column).then_some("an indirect call in the machine code"),
    })
}

/// How many lines lie between the function's first and its last that has code.
fn length(function: &Function) -> u32 {
    function.last_line() - function.at.line
}

/// Not if it is of a function that was inlined.
fn is_own_line(function: &Function, at: Place<&str>) -> bool {
    at.line.checked_sub(function.at.line).is_some_and(|below| below <= length(function))
}

/// What the code holds where there is no site, as sentences. `name` is a file if there is a `line`, or else a callee.
pub(crate) fn explain(run: &Batch, name: &Pattern, line: Option<u32>) -> Vec<String> {
    let is_meant = |callee: &str, at: &Place<_>| match line {
        Some(line) => at.line == line && name.is_path(Place::borrowed(at).file),
        // An inlined call may be known by its last word alone.
        None => name.last_word().is_some_and(|word| {
            let bare = callee.contains(word).then(|| symbol::bare(callee));
            bare.is_some_and(|bare| bare == word || name.is_name(&bare))
        }),
    };
    let mut notes = Vec::new();
    for function in run.functions.iter().filter(|function| function.fate == Fate::Kept) {
        let mut note = |at: &Place<_>, what: String| {
            let place = if at.line == 0 { String::new() } else { format!("{at}: ") };
            notes.push(format!(
                "{place}{what} {} in the machine code, with no remark",
                symbol::short(&function.symbol)
            ));
        };
        for frame in function.body.inlined.iter().filter(|frame| is_meant(&frame.function, &frame.at)) {
            note(&frame.at, format!("{} is inlined into", symbol::short(&frame.function)));
        }
        for call in &function.body.calls {
            match call.callee.as_deref() {
                callee if !is_meant(callee.unwrap_or_default(), &call.at) => {}
                Some(callee) => note(&call.at, format!("{} is called by", symbol::short(callee))),
                None => note(&call.at, "a pointer or a virtual function is called by".to_owned()),
            }
        }
    }
    notes.sort();
    notes.dedup();
    notes
}
