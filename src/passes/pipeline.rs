//! Runs a list of passes over one unit. Functions are handled in parallel and counted in order, so
//! the result is the same for any number of threads.

use rayon::prelude::*;
use strum::{EnumString, VariantNames};

use super::config::{Config, ConfigError, Settings, unknown};
use super::regions;
use crate::ir::{Body, Function, IrError, Module, Source};
use crate::registry::Fork;

/// A list of passes with their settings. It can run on many units at once.
#[derive(Clone, Debug)]
pub struct Pipeline {
    passes: Vec<Pass>,
    settings: Settings,
}

/// What a pipeline made of one unit, beside its counts and decisions.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Output {
    /// The module after the passes, if it was asked for.
    pub ir: Option<String>,
    /// What a person should know about the result.
    pub warnings: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
enum Pass {
    None,
    Regions,
}

impl Pipeline {
    /// The passes that `optstat opt` runs unless told otherwise.
    pub const DEFAULT_PASSES: &str = "promote,simplify,inline,regions";

    /// `passes` is a list with commas, or `none`.
    pub fn new(passes: &str, config: &Config) -> Result<Self, ConfigError> {
        let parse =
            |name: &str| name.parse().map_err(|_| ConfigError::new(unknown("pass", name, Pass::VARIANTS)));
        let passes = passes.split(',').map(str::trim).map(parse).collect::<Result<_, _>>()?;
        Ok(Self { passes, settings: config.settings.clone() })
    }

    /// Runs the passes for their decisions alone. `unit` names the text in decisions and errors.
    /// After an error nothing has been counted.
    pub fn analyse(&self, unit: &str, ir: &str) -> Result<Output, IrError> {
        self.run(unit, ir, false)
    }

    /// As [`Self::analyse`], and prints the module too.
    pub fn rewrite(&self, unit: &str, ir: &str) -> Result<Output, IrError> {
        self.run(unit, ir, true)
    }

    fn run(&self, unit: &str, ir: &str, print: bool) -> Result<Output, IrError> {
        let source = Source::new(unit, ir);
        let mut module = Module::read(&source)?;
        let fork = Fork::here();
        let (result, branch) =
            fork.run(|| self.passes.iter().try_for_each(|&pass| self.apply(pass, &mut module)));
        result?;
        fork.join(branch, |decision| decision.unit = Some(unit.to_owned()));
        Ok(Output { ir: print.then(|| module.print()), warnings: Vec::new() })
    }

    fn apply(&self, pass: Pass, module: &mut Module) -> Result<(), IrError> {
        match pass {
            Pass::None => inspect(module, |_, _| ()),
            Pass::Regions => {
                let (module, options) = (&*module, &self.settings.regions);
                regions::measure(options);
                inspect(module, |function, body| regions::run(module, function, body, options))
            }
        }
    }
}

/// Shows each definition to `look`. A body that no pass has needed so far is not kept.
fn inspect<'a>(module: &Module<'a>, look: impl Fn(&Function<'a>, &Body<'a>) + Sync) -> Result<(), IrError> {
    let fork = Fork::here();
    let visit = |function: &Function<'a>| match function.loaded_body() {
        Some(body) => Ok(look(function, body)),
        None => module.read_body(function).map(|body| look(function, &body)),
    };
    let definitions = module.functions.par_iter().filter(|function| function.is_definition());
    let visited: Vec<_> = definitions.map(|function| fork.run(|| visit(function))).collect();
    visited.into_iter().try_for_each(|(result, branch)| result.map(|()| fork.join(branch, |_| ())))
}
