//! Runs a list of passes over one unit. Functions are handled in parallel, each in a scope of its own.
//! The scopes are dropped in order, so the result is the same for any number of threads.

use std::borrow::Cow;

use rayon::prelude::*;
use strum::VariantNames;

use super::cleanup::{self, Step};
use super::config::{Config, ConfigError, Settings, unknown};
use super::ir::{Body, Function, IrError, Module, Source};
use super::{inline, regions};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Pass {
    None,
    Step(Step),
    Cleanup,
    Inline,
    Regions,
}

impl Pipeline {
    /// The passes that `optstat opt` runs unless told otherwise.
    pub const DEFAULT_PASSES: &str = "promote,simplify,inline,cleanup,regions";

    /// `passes` is a list with commas, or `none`.
    pub fn new(passes: &str, config: &Config) -> Result<Self, ConfigError> {
        let passes = passes.split(',').map(str::trim).map(Pass::named).collect::<Result<_, _>>()?;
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
        let warnings =
            (self.passes != [Pass::None]).then(|| optnone_advice(&module)).flatten().into_iter().collect();
        let scope = crate::context().unit(unit).child();
        // Passes on single functions run back to back, while the body is in the cache.
        let mut stages = self.passes.chunk_by(|a, b| a.is_cleanup() && b.is_cleanup());
        if let Err(error) = scope.enter(|| stages.try_for_each(|stage| self.apply(stage, &mut module))) {
            scope.discard();
            return Err(error);
        }
        Ok(Output { ir: print.then(|| module.print()), warnings })
    }

    fn apply(&self, stage: &[Pass], module: &mut Module) -> Result<(), IrError> {
        match stage {
            [Pass::None] => inspect(module, |_, _| ()),
            [Pass::Inline] => {
                let shrink =
                    self.passes.contains(&Pass::Cleanup).then_some(cleanup::shrink as inline::Shrink);
                edit(module, |module, function, body| {
                    shrink.is_some_and(|shrink| shrink(module, function, body))
                })?;
                inline::run(module, &self.settings.inline, shrink)
            }
            [Pass::Regions] => {
                let is_raw =
                    self.passes.iter().any(|pass| matches!(pass, Pass::Step(Step::Promote) | Pass::Cleanup));
                let options = &self.settings.regions.for_input(is_raw, self.passes.contains(&Pass::Inline));
                let module = &*module;
                regions::list(options);
                inspect(module, |function, body| regions::run(module, function, body, options))
            }
            _ => clean_up(stage, module),
        }
    }
}

impl Pass {
    const OTHERS: [(&str, Self); 4] = [
        ("cleanup", Self::Cleanup),
        ("inline", Self::Inline),
        ("regions", Self::Regions),
        ("none", Self::None),
    ];

    fn named(name: &str) -> Result<Self, ConfigError> {
        let other = Self::OTHERS.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        other.map(|&(_, pass)| pass).or_else(|| name.parse().ok().map(Self::Step)).ok_or_else(|| {
            let names = [Step::VARIANTS, &Self::OTHERS.map(|(name, _)| name)].concat();
            ConfigError::new(unknown("pass", name, &names))
        })
    }

    fn is_cleanup(self) -> bool {
        matches!(self, Self::Step(_) | Self::Cleanup)
    }
}

fn clean_up(stage: &[Pass], module: &mut Module) -> Result<(), IrError> {
    edit(module, |module, function, body| {
        stage.iter().fold(false, |changed, pass| match *pass {
            Pass::Step(step) => cleanup::once(step, module, function, body) | changed,
            _ => cleanup::settle(module, function, body) | changed,
        })
    })?;
    for pass in stage {
        if let Pass::Step(step) = pass { step.list() } else { cleanup::list_all() }
    }
    if stage.iter().any(|pass| matches!(pass, Pass::Step(Step::Simplify) | Pass::Cleanup)) {
        cleanup::remove_dead_functions(module)?;
    }
    Ok(())
}

fn optnone_advice(module: &Module) -> Option<String> {
    let mut definitions = module.functions.iter().filter(|function| function.is_definition());
    // At -O0 clang marks as noinline every function that it need not inline, and most as optnone.
    let is_marked =
        |function: &Function| function.attributes.has("alwaysinline") || function.attributes.has("noinline");
    let is_all = definitions.clone().any(cleanup::is_optnone) && definitions.all(is_marked);
    let advice = "its functions are optnone, as at -O0, so the passes leave them alone. For useful IR, compile with \
                  -O2 -Xclang -disable-llvm-passes -S -emit-llvm";
    is_all.then(|| advice.to_owned())
}

/// Hands each definition's body to `change`, which says whether it changed anything.
fn edit<'a>(
    module: &mut Module<'a>,
    change: impl Fn(&Module<'a>, &Function<'a>, &mut Body<'a>) -> bool + Sync,
) -> Result<(), IrError> {
    let here = crate::context();
    let bodies: Vec<_> = module.functions.iter_mut().map(Function::take_body).collect();
    let shared = &*module;
    let visit = |(function, body): (&Function<'a>, Option<Body<'a>>)| {
        function.is_definition().then(|| {
            let mut body = body.map_or_else(|| shared.read_body(function), Ok)?;
            let scope = here.function(&function.name).child();
            let changed = scope.enter(|| change(shared, function, &mut body));
            Ok((body, changed, scope))
        })
    };
    let visited: Vec<_> = shared.functions.par_iter().zip(bodies).map(visit).collect();
    for (function, result) in module.functions.iter_mut().zip(visited) {
        if let Some((body, changed, scope)) = result.transpose()? {
            function.put_body(body, changed);
            drop(scope);
        }
    }
    Ok(())
}

/// Shows each definition to `look`. A body that no pass has needed so far is not kept.
fn inspect<'a>(module: &Module<'a>, look: impl Fn(&Function<'a>, &Body<'a>) + Sync) -> Result<(), IrError> {
    let here = crate::context();
    let visit = |function: &Function<'a>| {
        let body = function.loaded_body().map(Cow::Borrowed);
        let body = body.map_or_else(|| module.read_body(function).map(Cow::Owned), Ok)?;
        let scope = here.function(&function.name).child();
        scope.enter(|| look(function, &body));
        Ok(scope)
    };
    let definitions = module.functions.par_iter().filter(|function| function.is_definition());
    let visited: Vec<_> = definitions.map(visit).collect();
    visited.into_iter().try_for_each(|scope| scope.map(drop))
}
