//! Whether a valid region is worth a polyhedral optimiser's time.

use super::fault::{Cause, Fault};
use super::kinds::Rejection;
use super::model::Model;
use super::survey::Survey;
use crate::passes::analysis::{LoopId, Region};
use crate::passes::ir::{BlockId, Opcode};

/// A loop that repeats no more often than this is better unrolled.
const FEW_BACK_EDGES: u128 = 8;

pub(super) fn check(survey: &mut Survey, region: Region, model: &Model) -> Result<(), Fault> {
    let fault = |kind| Fault::new(kind, survey.facts.body.terminator_id(region.entry));
    let (unprofitable, budget_spent) = (fault(Rejection::Unprofitable), fault(Rejection::BudgetSpent));
    if survey.options.process_unprofitable {
        return Ok(());
    }
    if !(model.traffic.loads && model.traffic.stores) {
        return Err(unprofitable.because(Cause::NoLoadsOrStores));
    }
    let blocks = survey.walk(region).blocks;
    let (opaque, affine): (Vec<_>, Vec<_>) =
        survey.loops_in(region, &blocks).into_iter().partition(|id| model.opaque_loops.contains(id));
    let long = opaque.iter().chain(&affine).filter(|&&id| !is_short(survey, id)).count();
    match long.saturating_sub(opaque.len()) {
        _ if survey.facts.budget.is_spent() => Err(budget_spent),
        2.. => Ok(()),
        1 if affine.first().is_some_and(|&id| may_be_split(survey, id)) => Ok(()),
        _ => Err(unprofitable.because(Cause::TooFewLoops)),
    }
}

fn is_short(survey: &mut Survey, id: LoopId) -> bool {
    let facts = survey.facts;
    // Rotation would save a loop that tests at its top one trip along the back edge.
    let tests_last = facts.exits(id).iter().any(|&(from, _)| facts.latches(id).next() == Some(from));
    let limit = FEW_BACK_EDGES + u128::from(survey.options.canonicalizes() && !tests_last);
    let count = survey.evolution.back_edge_count(id);
    count.and_then(|count| survey.evolution.algebra.as_unsigned(count)).is_some_and(|count| count <= limit)
}

/// A loop with stores in several blocks may be distributed over them.
fn may_be_split(survey: &Survey, id: LoopId) -> bool {
    let (body, loops) = (survey.facts.body, &survey.facts.loops);
    let stores = |&&block: &&BlockId| body.insts_of(block).any(|(_, inst)| inst.op == Opcode::Store);
    loops.nest(id).flat_map(|inner| loops.own_blocks(inner)).filter(stores).nth(1).is_some()
}
