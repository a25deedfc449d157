//! Counters, decisions, sites and functions, as a program sees them. Symbols are as the compiler wrote them.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;

use crate::data::{self, Place, Row};
use crate::names::symbol;
use crate::query::group::{Labels, Totals};
use crate::query::{catalog, measure};
use crate::{Count, Location, Outcome};

/// A kind's total in one compiler.
#[derive(Clone, Debug)]
pub struct Counter {
    pub(super) labels: Labels,
    pub(super) totals: Totals,
}

/// One event of a kind, or several equal ones.
#[derive(Clone)]
pub struct Decision {
    pub(super) run: Arc<data::Run>,
    pub(super) row: Row,
    pub(super) count: u64,
}

/// One call, loop or region, with its history and one verdict. It displays as one line.
#[derive(Clone)]
pub struct Site {
    pub(super) run: Arc<data::Run>,
    pub(super) site: data::Site,
}

/// One body in the machine code.
#[derive(Clone, Debug)]
pub struct Function(pub(super) data::Function);

impl Counter {
    /// The compiler and its version.
    pub fn origin(&self) -> &str {
        self.labels.origin.as_deref().unwrap_or_default()
    }

    /// The pass that counts it.
    pub fn pass(&self) -> &str {
        self.labels.pass.as_deref().unwrap_or_default()
    }

    /// The kind's name.
    pub fn kind(&self) -> &str {
        self.labels.kind.as_deref().unwrap_or_default()
    }

    /// A finer reason, where the compiler's text gives one.
    pub fn detail(&self) -> Option<&str> {
        self.labels.detail.as_deref()
    }

    /// The kind's outcome.
    pub fn outcome(&self) -> Outcome {
        self.labels.outcome.unwrap_or(Outcome::Note)
    }

    /// The kind's category, which may be an embedder's own.
    pub fn category(&self) -> &str {
        self.labels.category.as_deref().unwrap_or_default()
    }

    /// The emissions that the filter takes.
    pub fn count(&self) -> Count {
        self.totals.count
    }
}

impl Decision {
    /// The pass that decided.
    pub fn pass(&self) -> &str {
        &self.run[self.row.kind].pass
    }

    /// The kind's name.
    pub fn kind(&self) -> &str {
        &self.run[self.row.kind].name
    }

    /// The kind's outcome.
    pub fn outcome(&self) -> Outcome {
        self.run[self.row.kind].outcome
    }

    /// The compilation that it was part of.
    pub fn unit(&self) -> &str {
        &self.run[self.row.unit].name
    }

    /// The function that it is in.
    pub fn function(&self) -> Option<&str> {
        self.run.strings.get(self.row.function)
    }

    /// The function that is called there.
    pub fn callee(&self) -> Option<&str> {
        self.run.strings.get(self.row.callee)
    }

    /// Where the compiler put it.
    pub fn location(&self) -> Option<Location> {
        location(self.run.strings.place(self.row.at))
    }

    /// The compiler's own words.
    pub fn message(&self) -> Option<&str> {
        self.run.strings.get(self.row.message)
    }

    /// The figures and names behind it, by their keys.
    pub fn args(&self) -> impl Iterator<Item = (&str, Cow<'_, str>)> {
        let strings = &self.run.strings;
        strings[self.row.args].iter().map(|arg| (&strings[arg.key], strings.text(arg.value)))
    }

    /// How often it was emitted.
    pub fn count(&self) -> u64 {
        self.count
    }
}

impl Site {
    /// What `optstat why` takes. It survives another compiler, folder, line and verdict.
    pub fn id(&self) -> String {
        self.site.id.to_string()
    }

    /// The job that it was weighed for, such as `inline`.
    pub fn topic(&self) -> &str {
        self.run[self.site.kind()].topic()
    }

    /// The function that it is in.
    pub fn function(&self) -> Option<&str> {
        self.run.strings.get(self.site.key.function)
    }

    /// The function that is called, if it is a call.
    pub fn callee(&self) -> Option<&str> {
        self.run.strings.get(self.site.key.callee)
    }

    /// Where it is in the source.
    pub fn location(&self) -> Option<Location> {
        location(self.run.strings.place(self.site.key.at))
    }

    /// Whether it was optimised in the end. The machine code has the last word, where the run has it.
    pub fn is_accepted(&self) -> bool {
        self.site.is_accepted
    }

    /// The names of the kinds that stand. Only a rejected loop or region has several.
    pub fn kinds(&self) -> impl Iterator<Item = &str> {
        self.site.reasons.iter().map(|&kind| &*self.run[kind].name)
    }

    /// Whether the call or loop is still in the machine code, if that is known.
    pub fn in_code(&self) -> Option<bool> {
        self.site.in_code
    }

    /// Each attempt, in order.
    pub fn history(&self) -> impl Iterator<Item = Decision> {
        self.site.history.iter().map(|&(row, count)| Decision { run: self.run.clone(), row, count })
    }

    /// What would change a rejection.
    pub fn cures(&self) -> Vec<String> {
        catalog::cures(&self.run, &self.site)
    }
}

impl Function {
    /// Its symbol.
    pub fn symbol(&self) -> &str {
        &self.0.symbol
    }

    /// Its qualified name in the source, without template arguments or parameters.
    pub fn name(&self) -> String {
        symbol::bare(&self.0.symbol)
    }

    /// `bytes`, `stack` or `bounds-checks`, if it is known.
    pub fn measure(&self, name: &str) -> Option<u64> {
        measure::of_function(&self.0).into_iter().find(|(known, _)| *known == name)?.1
    }

    /// The callee of each call that it still makes. `None` is an indirect call.
    pub fn calls(&self) -> impl Iterator<Item = Option<&str>> {
        self.0.body.calls.iter().map(|call| call.callee.as_deref())
    }
}

pub(super) fn location(Place { file, line, column }: Place<&str>) -> Option<Location> {
    (!file.is_empty()).then(|| Location::new(file, line, column))
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [function, callee] = self.site.names.map(|name| &self.run.strings[name]);
        let (at, kinds) =
            (self.run.strings.place(self.site.key.at), self.kinds().collect::<Vec<_>>().join(", "));
        let into = if callee.is_empty() { "" } else { " into " };
        write!(f, "{at}: {}: {callee}{into}{function}: {} ({kinds})", self.topic(), self.site.outcome())
    }
}

impl fmt::Debug for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Site({self})")
    }
}

impl fmt::Debug for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Decision({}: {}.{})", self.run.strings.place(self.row.at), self.pass(), self.kind())
    }
}
