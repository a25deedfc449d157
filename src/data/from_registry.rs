//! A run from what the registry counted and collected, in our passes or in an embedder's.

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::ids::{KindId, UnitId};
use super::kind::Kind;
use super::origin::{Family, Origin, Unit};
use super::row::Row;
use super::strings::{Chain, Place, Step, Strings, Sym};
use crate::names::path::Paths;
use crate::names::symbol;
use crate::{CountError, Decision, Location, Snapshot};

/// By the path as a pass gave it.
type Files<'d> = FxHashMap<&'d str, Sym>;

impl Origin {
    /// This program's passes. `options` are the pass list and every setting that differs from the default.
    pub(crate) fn our_passes(options: Vec<String>) -> Self {
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        Self { version, options: Some(options), ..Self::new(Family::REGISTRY, "optstat") }
    }
}

impl Batch {
    /// Adds counts, and those of their decisions that were collected. `unit` is for decisions that name none.
    pub(crate) fn add_passes(
        &mut self,
        origin: &Origin,
        unit: &str,
        counts: &Snapshot,
        decisions: &[Decision],
    ) -> Result<(), CountError> {
        let origin = self.add_origin(origin.clone());
        let (mut units, mut kinds) = (FxHashMap::default(), FxHashMap::default());
        let mut unit_of = |run: &mut Self, name| {
            let add =
                |name: &&str| run.add_unit(origin, Unit { name: (*name).to_owned(), ..Unit::default() });
            *units.entry(name).or_insert_with_key(add)
        };
        if !unit.is_empty() {
            unit_of(self, unit);
        }
        self.rows.reserve(decisions.len());
        let mut files = Files::default();
        for decision in decisions {
            let declared = decision.kind;
            // A kind that the snapshot leaves out is left out of the run.
            let declare =
                || counts.find(declared.pass, declared.name).map(|_| self.declare(origin, declared.into()));
            let Some(kind) = *kinds.entry((declared.pass, declared.name)).or_insert_with(declare) else {
                continue;
            };
            let unit = unit_of(self, decision.unit.as_deref().unwrap_or(unit));
            let row = self.strings.describe(unit, kind, decision, &mut files);
            self.push(row, 1);
        }
        for counter in counts.counters() {
            let kind = self.declare(origin, Kind::from(counter));
            self.count(kind, counter.count)?;
        }
        counts.distributions().iter().try_for_each(|samples| self.add_distribution(origin, samples.clone()))
    }
}

impl Strings {
    fn describe<'d>(
        &mut self,
        unit: UnitId,
        kind: KindId,
        decision: &'d Decision,
        files: &mut Files<'d>,
    ) -> Row {
        let [function, callee, message] = [&decision.function, &decision.callee, &decision.message]
            .map(|text| self.intern(text.as_deref().unwrap_or_default()));
        let mut row = Row::new(unit, kind, function, callee, self.locate(decision.location.as_ref(), files));
        let args: Vec<_> = decision.args.iter().map(|(key, value)| self.arg(key, value)).collect();
        let frames = decision.chain.iter();
        let steps: Vec<_> = frames
            .map(|frame| Step {
                function: self.intern(&frame.function),
                at: self.locate(frame.location.as_ref(), files),
            })
            .collect();
        (row.message, row.hotness) = (message, decision.hotness);
        (row.args, row.chain) = (self.intern_args(&args), self.intern_chain(&steps));
        let start = decision.start.as_ref().map(|start| self.locate(Some(start), files));
        self.keyed(row, start, decision.site)
    }

    /// `row`, with the key that a user of the registry means by it.
    pub(crate) fn keyed(&mut self, mut row: Row, start: Option<Place>, number: u32) -> Row {
        if let (Some(entry), Some(exit)) = (self.find(row.args, "entry"), self.find(row.args, "exit")) {
            let region = format!("{entry} => {exit}");
            (row.site.region, row.site.callee) = (self.intern(&region), Sym::NONE);
        }
        (row.site.at, row.site.via, row.site.number) = (start.unwrap_or(row.at), self.via(row.chain), number);
        row
    }

    pub(crate) fn via(&mut self, chain: Chain) -> Sym {
        let names: Vec<_> = self[chain].iter().map(|step| symbol::bare(&self[step.function])).collect();
        self.intern(&names.join(", "))
    }

    fn locate<'d>(&mut self, at: Option<&'d Location>, files: &mut Files<'d>) -> Place {
        let Some(Location { file, line, column }) = at else { return Place::default() };
        let file = *files.entry(file).or_insert_with(|| self.intern(&Paths::default().spell(file)));
        Place { file, line: *line, column: *column }
    }
}
