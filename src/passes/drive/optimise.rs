//! The passes over many modules, into one run. Modules are handled in parallel and added in their order.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::error::DriveError;
use super::inputs::{Input, Inputs};
use super::settings::Sweep;
use crate::Scope;
use crate::data::{Batch, Catalog, FileError, Origin, Warnings};
use crate::passes::{Config, Pipeline};
use crate::store::{Source, Writer, replace_file};

/// So many modules are held at a time.
const BATCH: usize = 64;
/// These count or print decisions as they happen, so that the order of the modules shows.
const ORDERED_BY: [&str; 2] = ["OPTSTAT_LIMIT", "OPTSTAT_REMARKS"];

/// The modules to optimise, and the list of passes.
pub(crate) struct Modules<'a> {
    pub(crate) inputs: Inputs,
    pub(crate) passes: &'a str,
    /// Where the settings came from. It is an input too.
    pub(crate) config_file: Option<&'a Path>,
}

/// What is done to each module.
struct Treatment {
    pipeline: Pipeline,
    origin: Origin,
    is_stored: bool,
    has_named_calls: bool,
}

/// The settings' names of calls that some decision was about, as the argument's key and value.
type Matched = HashSet<(&'static str, String)>;

impl Modules<'_> {
    /// Stores the run at `output`, writes the modules to `emit`, and returns the counters and warnings.
    pub(crate) fn optimise(
        &self,
        config: &Config,
        output: Option<&Path>,
        emit: Option<&Path>,
    ) -> Result<Catalog, DriveError> {
        let options = [format!("passes={}", self.passes)].into_iter().chain(config.changes());
        let treatment = Treatment {
            pipeline: Pipeline::new(self.passes, config).map_err(DriveError::of("--passes"))?,
            origin: Origin::our_passes(options.collect()),
            is_stored: output.is_some(),
            has_named_calls: config.named_calls().next().is_some(),
        };
        let destinations =
            emit.map(|folder| self.inputs.destinations(folder)).transpose()?.unwrap_or_default();
        let kept: Vec<_> = emit.into_iter().chain(self.config_file).collect();
        let create = |run| self.inputs.keep_out_of(run, &kept).and_then(|()| Writer::create(run));
        let (mut writer, mut unstored) = (output.map(create).transpose()?, Batch::default());
        let mut add = |run| match &mut writer {
            Some(writer) => writer.add(run).map_err(DriveError::from),
            None => unstored.absorb(run).map_err(DriveError::from),
        };

        let matched = self.treat_all(&treatment, &destinations, &mut add)?;
        let mut notes = Warnings::default();
        for (setting, key, name) in config.named_calls() {
            if !matched.contains(&(key, name.to_owned())) {
                notes.warn(format_args!("{setting}: `{name}` names no call that the inliner saw"));
            }
        }
        add(notes.into())?;
        Ok(writer.map_or(Ok(unstored.catalog), Writer::finish)?)
    }

    /// The counters under each value. A warning comes only with the first run that has it.
    pub(crate) fn sweep(&self, sweep: &Sweep) -> Result<Vec<Source>, DriveError> {
        let mut warned = HashSet::new();
        let count = |config| {
            let mut run = self.optimise(config, None, None)?;
            run.warnings.messages.retain(|warning| warned.insert(warning.clone()));
            Ok(Source::of_decisions(run.into(), &[])?)
        };
        sweep.configs.iter().map(count).collect()
    }

    fn treat_all(
        &self,
        treatment: &Treatment,
        destinations: &[PathBuf],
        add: &mut dyn FnMut(Batch) -> Result<(), DriveError>,
    ) -> Result<Matched, DriveError> {
        // As in any compiler that embeds the registry. `record` and `bisect` read the dump.
        crate::name_compiler(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION"));
        let _dump = crate::dump_on_exit();
        let work: Vec<_> =
            self.inputs.0.iter().enumerate().map(|(at, input)| (input, destinations.get(at))).collect();
        let is_ordered = ORDERED_BY.iter().any(|name| std::env::var_os(name).is_some());
        let mut matched = Matched::new();
        for batch in work.chunks(if is_ordered { 1 } else { BATCH }) {
            let done = batch.par_iter().map(|&(input, emit)| treatment.apply(input, emit));
            for unit in done.collect::<Vec<_>>() {
                let (run, names) = unit?;
                add(run)?;
                matched.extend(names);
            }
        }
        Ok(matched)
    }
}

impl Treatment {
    fn apply(&self, input: &Input, emit: Option<&PathBuf>) -> Result<(Batch, Matched), DriveError> {
        let (unit, ir) = (input.path.to_string_lossy(), input.text(input.bytes()?)?);
        let scope = if self.is_stored || self.has_named_calls { Scope::collecting() } else { Scope::new() };
        let run_passes = if emit.is_some() { Pipeline::rewrite } else { Pipeline::analyse };
        let output = scope.enter(|| run_passes(&self.pipeline, &unit, &ir))?;
        drop(ir);
        if let Some((emit, ir)) = emit.zip(output.ir) {
            replace_file(emit, ir.as_bytes())?;
        }
        let (mut run, decisions) = (Batch::default(), scope.take_decisions());
        run.add_passes(
            &self.origin,
            &unit,
            &scope.snapshot(),
            if self.is_stored { &decisions } else { &[] },
        )?;
        output
            .warnings
            .into_iter()
            .for_each(|warning| run.warnings.warn(FileError::new(&input.path, warning)));
        let args = decisions.into_iter().flat_map(|decision| decision.args);
        Ok((run, args.filter(|arg| matches!(arg.0, "hint" | "forbid")).collect()))
    }
}
