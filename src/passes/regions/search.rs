//! The search for maximal regions: down the region tree to the first valid ones, which then grow
//! across their exits. A verdict is reported only once nothing can change it.

use super::check::Check;
use super::fault::{Cause, Fault};
use super::kinds::{Rejection, Verdict};
use super::model::Model;
use super::report::Report;
use super::survey::Survey;
use super::{coverage, profit};
use crate::passes::analysis::{Facts, LoopId, Region, RegionId};

/// What the search has made of a canonical region.
#[derive(Default)]
struct Candidate {
    /// Set while it is valid: its extent, which growth enlarges, and its model.
    valid: Option<(Region, Box<Model>)>,
    /// The fault that alone keeps it from being accepted.
    blocker: Option<Fault>,
    /// Whether an earlier region has grown over it.
    is_absorbed: bool,
}

enum Task {
    Check(RegionId),
    GrowChildren(Option<RegionId>),
}

pub(super) fn search(survey: &mut Survey, report: &Report) {
    let tree = survey.tree;
    let mut candidates: Vec<_> = std::iter::repeat_with(Candidate::default).take(tree.len()).collect();
    let mut is_judged = vec![false; survey.facts.loops.len()];
    let descend = |id| {
        std::iter::once(Task::GrowChildren(id)).chain(tree.children(id).iter().rev().map(|&c| Task::Check(c)))
    };
    let mut tasks: Vec<_> = descend(None).collect();
    while let Some(task) = tasks.pop() {
        match task {
            Task::Check(id) => {
                let candidate = &mut candidates[id.index()];
                *candidate = check(survey, tree.region(id), report);
                if let (None, Some(id)) = (&candidate.valid, survey.leading_loop(tree.region(id))) {
                    is_judged[id.index()] = true;
                }
                if candidate.valid.is_none() && !survey.facts.budget.is_spent() {
                    tasks.extend(descend(Some(id)));
                }
            }
            Task::GrowChildren(id) => {
                tree.children(id).iter().for_each(|&child| grow(survey, child, &mut candidates, report));
            }
        }
    }

    let mut pending: Vec<_> = tree.children(None).iter().rev().collect();
    while let Some(&id) = pending.pop() {
        match &candidates[id.index()] {
            Candidate { is_absorbed: true, .. } => {}
            Candidate { valid: Some((region, model)), .. } => {
                conclude(survey, *region, model, report).iter().for_each(|id| is_judged[id.index()] = true);
            }
            Candidate { blocker, .. } => {
                blocker.iter().for_each(|fault| report.blocked(tree.region(id), fault));
                pending.extend(tree.children(Some(id)).iter().rev());
            }
        }
    }
    for id in survey.facts.loops.iter().filter(|id| !is_judged[id.index()]) {
        if survey.facts.budget.is_spent() {
            report.skipped(id, Verdict::BudgetSpent)
        } else {
            report.stray(id)
        }
    }
}

fn check(survey: &mut Survey, region: Region, report: &Report) -> Candidate {
    let options = survey.options;
    let fault = |kind| Fault::new(kind, survey.facts.body.terminator_id(region.entry));
    if !options.process_unprofitable && !survey.has_loop(region) {
        report.rejected(region, &[fault(Rejection::Unprofitable).because(Cause::NoLoop)]);
        return Candidate::default();
    }
    if survey.facts.budget.is_spent() {
        report.rejected(region, &[fault(Rejection::BudgetSpent)]);
        return Candidate::default();
    }
    let mut model = Model::default();
    let faults = Check::new(survey, region, &mut model).all();
    report.rejected(region, &faults);
    let mut obstacles = faults.iter().filter(|fault| !fault.is_detail);
    let Some(&first) = obstacles.next() else {
        return Candidate { valid: Some((region, Box::new(model))), ..Candidate::default() };
    };
    let is_alone = options.keep_going
        && obstacles.all(|fault| fault.kind == first.kind)
        && profit::check(survey, region, &model).is_ok();
    Candidate { blocker: is_alone.then_some(first), ..Candidate::default() }
}

/// Extends a valid region by what follows it, for as long as it stays valid.
fn grow(survey: &mut Survey, id: RegionId, candidates: &mut [Candidate], report: &Report) {
    let candidate = &mut candidates[id.index()];
    let is_absorbed = candidate.is_absorbed;
    let Some((mut region, mut model)) = candidate.valid.take().filter(|_| !is_absorbed) else { return };
    while let Some((larger, absorbed)) = next_extent(survey, region) {
        let traffic = model.traffic;
        // Only whether a load can be hoisted depends on what follows it.
        let faults = if model.aliases.has_loaded_base {
            let mut fresh = Box::default();
            let faults = Check::new(survey, larger, &mut fresh).grown_from(larger.entry);
            model = if faults.is_empty() { fresh } else { model };
            faults
        } else {
            Check::new(survey, larger, &mut model).grown_from(region.exit)
        };
        report.growth(larger, &faults);
        if !faults.is_empty() {
            model.traffic = traffic;
            break;
        }
        absorbed.iter().for_each(|id| candidates[id.index()].is_absorbed = true);
        region = larger;
    }
    candidates[id.index()].valid = Some((region, model));
}

/// The region together with the block or the canonical region at its exit, if that is a region.
fn next_extent(survey: &Survey, region: Region) -> Option<(Region, Option<RegionId>)> {
    let Facts { cfg, dominators, budget, .. } = survey.facts;
    let next = survey.tree.largest_from(region.exit);
    let added = match (next, cfg.successors(region.exit)) {
        (Some(id), _) => survey.tree.region(id),
        (None, &[exit]) => Region { entry: region.exit, exit },
        _ => return None,
    };
    let is_inside = |&block| {
        budget.spend(1);
        region.contains(dominators, block) || added.contains(dominators, block)
    };
    let is_sealed = added.exit != region.entry && cfg.predecessors(region.exit).iter().all(is_inside);
    is_sealed.then_some((Region { exit: added.exit, ..region }, next))
}

/// Gives a valid region its verdict, and the loops in it theirs. Returns those.
fn conclude(survey: &mut Survey, region: Region, model: &Model, report: &Report) -> Vec<LoopId> {
    let blocks = survey.walk(region).blocks;
    let loops = survey.loops_in(region, &blocks);
    let profit = profit::check(survey, region, model);
    match profit {
        Ok(()) => report.accepted(region, coverage::count(survey, &loops)),
        Err(fault) => {
            report.rejected(region, &[fault]);
            if survey.options.keep_going {
                report.blocked(region, &fault);
            }
        }
    }
    for &id in loops.iter().filter(|&&id| Some(id) != survey.leading_loop(region)) {
        match profit {
            Err(Fault { kind: Rejection::BudgetSpent, .. }) => report.skipped(id, Verdict::BudgetSpent),
            _ => report.member(id, region, profit.is_ok()),
        }
    }
    loops
}
