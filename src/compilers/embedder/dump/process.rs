//! The run of one process, from its lines. Later lines may rename its compiler and take decisions back, so
//! nothing is counted before the last.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::kinds;
use super::line::{self, At, Chance, Line};
use super::tallies::Tallies;
use crate::compilers::reading::Wanted;
use crate::compilers::reading::input::Input;
use crate::data::{
    Batch, Family, FileError, Kind, KindId, Origin, OriginId, Place, Role, Row, Step, Sym, Unit, UnitId,
};
use crate::names::path::{Layout, Paths};
use crate::{Count, Distribution, Merge};

/// What one process left.
pub(crate) struct Trace {
    pub(crate) run: Batch,
    /// In the order in which they came. Only a bisection has any.
    pub(crate) chances: Vec<Chance>,
    /// By a chance's name: the decision that followed it.
    pub(crate) granted: FxHashMap<String, Row>,
}

pub(crate) struct Process<'n> {
    trace: Trace,
    wanted: &'n Wanted,
    compiler: Origin,
    origin: OriginId,
    paths: Paths,
    directory: Option<String>,
    /// By the name or path as it is written.
    units: FxHashMap<String, UnitId>,
    files: FxHashMap<String, Sym>,
    /// By pass and name.
    kinds: FxHashMap<String, FxHashMap<String, KindId>>,
    distributions: IndexMap<(String, String), Distribution, FxBuildHasher>,
    /// Each with the scopes around it.
    decisions: IndexMap<(Row, Vec<u64>), u64, FxBuildHasher>,
    discarded: FxHashSet<u64>,
    tallies: Tallies,
    /// Why the lines so far are not all.
    unfinished: Option<&'static str>,
}

const NO_END: &str = "the dump has no end: the compiler crashed, still runs, or left without `optstat::flush()`. \
    What it wrote is kept";
const CRASHED: &str = "the compiler crashed. What it wrote is kept";

impl<'n> Process<'n> {
    /// `directory` is where it ran.
    pub(crate) fn new(input: &Input, directory: Option<String>, wanted: &'n Wanted) -> Self {
        let (compiler, mut run) = (Origin::new(Family::REGISTRY, "compiler"), Batch::default());
        // Only `record` gives an input a folder, which is the run's root.
        let root = input.unit.directory.clone();
        let layout = |(compiled_in, root)| Layout { compiled_in, root, ..Layout::default() };
        let paths = directory.clone().zip(root.clone()).map(layout).map(Paths::new);
        let (chances, granted, units, files, kinds, distributions, decisions, discarded) = Default::default();
        Self {
            origin: run.add_origin(compiler.clone()),
            trace: Trace { run, chances, granted },
            paths: paths.unwrap_or_else(|| input.paths.clone()),
            directory: root.or(directory),
            unfinished: Some(NO_END),
            wanted,
            compiler,
            units,
            files,
            kinds,
            distributions,
            decisions,
            discarded,
            tallies: Tallies::default(),
        }
    }

    /// Its kinds, timers and histograms.
    pub(crate) fn declared(&self) -> usize {
        self.trace.run.counters.len() + self.distributions.len()
    }

    /// An error says why the line is skipped.
    pub(crate) fn add(&mut self, line: Line) -> Result<(), String> {
        self.unfinished = match line {
            Line::End => None,
            Line::Crash => Some(CRASHED),
            Line::Dump(_) | Line::Compiler(_) | Line::Unknown(_) => self.unfinished,
            _ => Some(NO_END),
        };
        match line {
            Line::Compiler(line::Compiler { name, version, options }) => {
                let known = &mut self.compiler;
                known.compiler = name.unwrap_or(std::mem::take(&mut known.compiler));
                known.version = version.or(known.version.take());
                known.options = options.or(known.options.take());
            }
            Line::Kind(kind) => self.declare(kind)?,
            Line::Decision(decision) => self.decide(decision)?,
            Line::Histogram(samples) => self.sample(kinds::distribution(samples, false)?),
            Line::Timer(samples) => self.sample(kinds::distribution(samples, true)?),
            Line::Count(part) => self.count_part(part)?,
            Line::Samples(samples) => self.sample_part(samples)?,
            Line::Discard(discard) => _ = self.discarded.insert(discard.scope),
            Line::Chance(chance) => self.trace.chances.push(chance),
            Line::Dump(_) | Line::End | Line::Crash | Line::Unknown(_) => {}
        }
        Ok(())
    }

    /// `last` is the number of its last line.
    pub(crate) fn finish(mut self, input: &Input, last: usize) -> Trace {
        let run = &mut self.trace.run;
        run.origins = Arc::new(IndexSet::from_iter([self.compiler]));
        let mut decided = FxHashMap::<_, u64>::default();
        for ((row, scopes), emissions) in self.decisions {
            if !scopes.iter().any(|scope| self.discarded.contains(scope)) {
                *decided.entry((row.unit, row.kind)).or_default() += emissions;
                if self.wanted.keeps(Role::Verdict) {
                    run.push(row, emissions);
                }
            }
        }
        run.distributions.extend(self.distributions.into_values().map(|samples| (self.origin, samples)));
        if let Err(cause) = self.tallies.add_to(run, decided) {
            run.warnings.damage(FileError::at(&input.path, last, cause));
        }
        if let Some(cause) = self.unfinished {
            run.warnings.damage(FileError::at(&input.path, last, cause));
        }
        self.trace
    }

    fn find(&self, pass: &str, kind: &str) -> Option<KindId> {
        self.kinds.get(pass)?.get(kind).copied()
    }

    fn declare(&mut self, line: line::Kind) -> Result<(), String> {
        let (count, known) = (line.count, self.find(&line.pass, &line.kind));
        let run = &mut self.trace.run;
        let before = known.map_or_else(|| Kind::new(&line.pass, &line.kind), |id| run[id].clone());
        let kind = kinds::amended(before, line)?;
        if known.is_some_and(|id| run[id] != kind || run[id].merge != kind.merge) {
            return Err(format!("{}.{} is declared above with another meaning", kind.pass, kind.name));
        }
        let (of_pass, name) = (self.kinds.entry(kind.pass.clone()).or_default(), kind.name.clone());
        let id = *of_pass.entry(name).or_insert(run.declare(self.origin, kind));
        if let Some(count) = count {
            run.counters[id.index()] = Count::from_u128(count);
        }
        Ok(())
    }

    fn sample(&mut self, samples: Distribution) {
        self.distributions.insert((samples.pass.clone(), samples.kind.clone()), samples);
    }

    fn count_part(
        &mut self,
        line::Part { pass, kind, unit, function, count }: line::Part,
    ) -> Result<(), String> {
        let kind = self
            .find(&pass, &kind)
            .ok_or_else(|| format!("no `kind` line above declares {pass:.80}.{kind:.80}"))?;
        let (unit, function) =
            (self.unit(unit.as_ref()), self.trace.run.strings.intern(&function.unwrap_or_default()));
        // What is more than one word stays in the counter alone.
        let count =
            u64::try_from(count.unwrap_or(0)).ok().filter(|_| self.trace.run[kind].merge == Merge::Sum);
        self.tallies.counts.extend(count.map(|count| ((unit, function, kind), count)));
        Ok(())
    }

    fn sample_part(&mut self, mut line: line::Samples) -> Result<(), String> {
        let (unit, function) = (
            self.unit(line.unit.as_ref()),
            self.trace.run.strings.intern(&line.function.take().unwrap_or_default()),
        );
        let whole = self.distributions.get(&(line.pass.clone(), line.kind.clone()));
        let is_timer = whole.map_or(line.self_time.is_some(), |whole| whole.is_timer);
        let samples = kinds::distribution(line, is_timer)?;
        self.tallies.samples.insert((unit, function, samples.pass.clone(), samples.kind.clone()), samples);
        Ok(())
    }

    fn decide(&mut self, mut decision: line::Decision) -> Result<(), String> {
        let undeclared =
            || format!("no `kind` line above declares {:.80}.{:.80}", decision.pass, decision.kind);
        let kind = self.find(&decision.pass, &decision.kind).ok_or_else(undeclared)?;
        // Rows add up across processes, and would exceed a maximum.
        if self.trace.run[kind].merge == Merge::Max {
            return Ok(());
        }
        // The dump's own name holds a process id, and would match nothing in another run.
        let unit = self.unit(decision.unit.as_ref().or(decision.at.as_ref().map(|at| &at.0)));
        let row = match self.wanted.keeps(Role::Verdict) {
            true => self.describe(unit, kind, &decision),
            false => Row::new(unit, kind, Sym::NONE, Sym::NONE, Place::default()),
        };
        self.trace.granted.extend(decision.chances.take().into_iter().flatten().map(|name| (name, row)));
        *self.decisions.entry((row, decision.scopes.unwrap_or_default())).or_default() += 1;
        Ok(())
    }

    fn describe(&mut self, unit: UnitId, kind: KindId, decision: &line::Decision) -> Row {
        let (at, start) =
            (self.place(decision.at.as_ref()), decision.start.as_ref().map(|at| self.place(Some(at))));
        let step = |(function, at): &(String, Option<At>)| Step {
            at: self.place(at.as_ref()),
            function: self.trace.run.strings.intern(function),
        };
        let steps: Vec<_> = decision.chain.iter().flatten().map(step).collect();
        let strings = &mut self.trace.run.strings;
        let [function, callee, message] = [&decision.function, &decision.callee, &decision.message]
            .map(|text| strings.intern(text.as_deref().unwrap_or_default()));
        let args = decision.args.iter().flatten();
        let args: Vec<_> = args.map(|(key, value)| strings.arg(key, &line::text(value))).collect();
        let row = Row {
            args: strings.intern_args(&args),
            chain: strings.intern_chain(&steps),
            message,
            hotness: decision.hotness,
            ..Row::new(unit, kind, function, callee, at)
        };
        strings.keyed(row, start, decision.site.unwrap_or(0))
    }

    fn unit(&mut self, name: Option<&String>) -> UnitId {
        let name = name.map_or("", String::as_str);
        self.units.get(name).copied().unwrap_or_else(|| {
            let unit =
                Unit { name: self.paths.spell(name), directory: self.directory.clone(), ..Unit::default() };
            *self.units.entry(name.to_owned()).or_insert(self.trace.run.add_unit(self.origin, unit))
        })
    }

    fn place(&mut self, at: Option<&At>) -> Place {
        let Some(&(ref file, line, column)) = at else { return Place::default() };
        let file = self.files.get(file).copied().unwrap_or_else(|| {
            *self.files.entry(file.clone()).or_insert(self.trace.run.strings.intern(&self.paths.spell(file)))
        });
        Place { file, line, column }
    }
}
