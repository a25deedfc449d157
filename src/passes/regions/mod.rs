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
mod cure;
mod effects;
mod explain;
mod fault;
mod kinds;
mod model;
mod options;
mod profit;
mod report;
mod search;
mod spell;
mod stray;
mod survey;
mod validity;
mod variables;

use coverage::Coverage;
use kinds::{Blocker, Expansion, Verdict};
pub(crate) use options::Options;
use report::Report;
use survey::Survey;

use super::analysis::{Budget, Facts, RegionTree};
use super::ir::{Body, Function, Module};
use crate::Reason;

/// Lists the pass's kinds, so that those which never fire read 0. Sole blockers are known only
/// when all of a region's reasons are.
pub(crate) fn list(options: &Options) {
    Verdict::list();
    Expansion::list();
    Coverage::list();
    if options.keep_going {
        Blocker::list();
    }
}

/// Counts and records the verdict on each region and each loop of one function.
pub(crate) fn run<'a>(module: &Module<'a>, function: &Function<'a>, body: &Body<'a>, options: &Options) {
    let _timer = Verdict::Time.start();
    let is_skipped = function.attributes.has("optnone") || function.attributes.has("polly.skip.fn");
    Coverage::SkippedFunctions.add(is_skipped.into());
    // Every cycle has an edge that does not lead further down the text.
    let may_loop = body.block_ids().any(|block| body.successors(block).any(|to| to <= block));
    if !may_loop && !options.process_unprofitable {
        return;
    }
    let facts = Facts::new(module, function, body, budget(body));
    Coverage::Loops.add(facts.loops.len() as u64);
    if facts.loops.is_empty() && !options.process_unprofitable {
        return;
    }
    let report = Report::new(&facts);
    if is_skipped {
        facts.loops.iter().for_each(|id| report.skipped(id, Verdict::OptNone));
    } else if let Some(tree) = RegionTree::new(&facts.cfg, &facts.dominators, &facts.budget) {
        search::search(&mut Survey::new(&facts, &tree, options), &report);
    } else if facts.loops.is_empty() {
        report.budget_spent();
    } else {
        facts.loops.iter().for_each(|id| report.skipped(id, Verdict::BudgetSpent));
    }
}

/// Linear in the function's size. A region is checked once for each rejected one around it, so
/// there is a bounded allowance on top for nests of up to some thousand levels.
fn budget(body: &Body) -> Budget {
    let size = body.insts.len() as u64;
    Budget::new((1 << 20) + 256 * size + 4 * size.min(1 << 12).pow(2))
}
