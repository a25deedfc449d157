//! Finds a function's static control parts (SCoPs): the largest single-entry single-exit regions
//! whose control flow and memory accesses are affine. It changes nothing.
//!
//! The criteria, and the order in which they are tested, are Polly's: Grosser, Größlinger and
//! Lengauer, "Polly: Performing Polyhedral Optimizations on a Low-Level Intermediate
//! Representation", Parallel Processing Letters 22(4), 2012.

mod access;
mod affine;
mod aliases;
mod arrays;
mod check;
mod control;
mod coverage;
mod effects;
mod explain;
mod fault;
mod kinds;
mod profit;
mod report;
mod search;
mod spell;
mod survey;

use serde::{Deserialize, Serialize};

use crate::Reason;
use crate::analysis::{Budget, Facts, RegionTree};
use crate::ir::{Body, Function, Module};
use crate::registry::Sealed;
use coverage::Coverage;
use kinds::{Blocker, Expansion, Verdict};
use report::Report;
use survey::Survey;

/// The `regions` section of the configuration.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Options {
    /// Tolerate any condition on a branch that guards no loop.
    non_affine_branches: bool,
    /// Assume that conditional blocks with calls never run.
    error_blocks: bool,
    /// Recover the subscripts of arrays whose sizes are parameters.
    delinearize: bool,
    /// Tolerate arrays that may overlap, if a check before the region can tell.
    runtime_alias_checks: bool,
    /// Tolerate accesses of several sizes to one array.
    differing_element_types: bool,
    /// Read the IR as if its loops were rotated and its counters widened, as Polly has it prepared.
    /// Unset, it is on for a front end's IR.
    canonicalize: Option<bool>,
    /// Skip the test of profit.
    process_unprofitable: bool,
    /// Report all of a region's reasons, and not only the first.
    keep_going: bool,
    /// Tolerate any subscript.
    non_affine_accesses: bool,
    /// Tolerate any loop bound, and any condition around a loop.
    non_affine_loops: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            non_affine_branches: true,
            error_blocks: true,
            delinearize: true,
            runtime_alias_checks: true,
            differing_element_types: true,
            canonicalize: None,
            process_unprofitable: false,
            keep_going: false,
            non_affine_accesses: false,
            non_affine_loops: false,
        }
    }
}

impl Options {
    /// The options for IR that comes straight from a front end, or not.
    pub(crate) fn for_input(&self, is_raw: bool) -> Self {
        Self { canonicalize: self.canonicalize.or(Some(is_raw)), ..self.clone() }
    }

    fn canonicalizes(&self) -> bool {
        self.canonicalize == Some(true)
    }
}

/// Lists the pass's kinds, so that those which never fire read 0. Sole blockers are known only
/// when all of a region's reasons are.
pub(crate) fn measure(options: &Options) {
    Verdict::measure();
    Expansion::measure();
    Coverage::measure();
    if options.keep_going {
        Blocker::measure();
    }
}

/// Counts and records the verdict on each region of one function.
pub(crate) fn run<'a>(module: &Module<'a>, function: &Function<'a>, body: &Body<'a>, options: &Options) {
    let facts = Facts::new(module, function, body, budget(body));
    Coverage::Loops.add(facts.loops.len() as u64);
    if function.attributes.has("optnone") || function.attributes.has("polly.skip.fn") {
        return Coverage::SkippedFunctions.count();
    }
    if facts.loops.is_empty() && !options.process_unprofitable {
        return;
    }
    let report = Report::new(&facts);
    match RegionTree::new(&facts.cfg, &facts.dominators, &facts.budget) {
        Some(tree) => search::search(&mut Survey::new(&facts, &tree, options), &report),
        None => report.budget_spent(),
    }
}

/// Linear in the function's size. A region is checked once for each rejected one around it, so
/// there is a bounded allowance on top for nests of up to some thousand levels.
fn budget(body: &Body) -> Budget {
    let size = body.insts.len() as u64;
    Budget::new((1 << 20) + 256 * size + 4 * size.min(1 << 12).pow(2))
}
