//! A run from what our own passes counted and collected.

use rustc_hash::FxHashMap;

use super::{Arg, Family, Origin, Place, Row, Run, Step, Unit};
use crate::{CountError, Decision, Snapshot};

impl Origin {
    /// This program's passes. `options` are the pass list and every setting that differs from the default.
    pub(crate) fn our_passes(options: Vec<String>) -> Self {
        let version = Some(env!("CARGO_PKG_VERSION").to_owned());
        Self { version, options: Some(options), ..Self::new(Family::Registry, "optstat") }
    }
}

impl Run {
    /// Adds one unit's counts, and those of its decisions that were collected.
    pub(crate) fn add_passes(
        &mut self,
        origin: &Origin,
        unit: &str,
        counts: &Snapshot,
        decisions: &[Decision],
    ) -> Result<(), CountError> {
        let origin = self.add_origin(origin.clone());
        let unit = self.add_unit(origin, Unit { name: unit.to_owned(), ..Unit::default() });
        let mut classes = FxHashMap::default();
        for counter in counts.counters() {
            classes.insert((&*counter.pass, &*counter.kind), self.add_entry(origin, counter.into())?);
        }
        self.rows.reserve(decisions.len());
        for decision in decisions {
            // A kind that the snapshot leaves out is left out of the run.
            let Some(&class) = classes.get(&(decision.kind.pass, decision.kind.name)) else { continue };
            let [at, start] = [&decision.location, &decision.start].map(|at| {
                let at = at.as_ref()?;
                Some(Place { file: self.strings.intern(&at.file), line: at.line, column: at.column })
            });
            let row = Row::new(unit, class, at.unwrap_or_default());
            let row = self.describe(Row { site: start.unwrap_or(row.at), ..row }, decision);
            self.push(row, 1);
        }
        Ok(())
    }

    fn describe(&mut self, row: Row, decision: &Decision) -> Row {
        let args: Vec<_> = decision.args.iter().map(|(key, value)| Arg::new(key, value)).collect();
        let chain: Vec<_> = (decision.chain.iter())
            .map(|frame| Step {
                function: frame.function.as_str().into(),
                at: frame.location.as_ref().map(ToString::to_string),
            })
            .collect();
        let arg = |key| args.iter().find(|arg| arg.key == key).map(|arg| &arg.value);
        let region = arg("entry").zip(arg("exit")).map(|(entry, exit)| format!("{entry} => {exit}"));
        let mut intern = |text: &Option<String>| self.strings.intern(text.as_deref().unwrap_or_default());
        Row {
            function: intern(&decision.function),
            callee: intern(&decision.callee),
            region: intern(&region),
            message: intern(&decision.message),
            chain: self.strings.intern_list(&chain),
            args: self.strings.intern_list(&args),
            hotness: decision.hotness,
            ..row
        }
    }
}
