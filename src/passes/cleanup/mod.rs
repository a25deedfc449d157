//! The passes that make a front end's IR fit for the others, alone or repeated until they settle.
//!
//! Each function here returns whether the body changed. A rejection is counted once it is final.

mod kinds;
mod step;

use kinds::{Cleanup, Promote, Simplify};
pub(super) use step::Step;
use strum::VariantArray;

use super::ir::{Body, Function, IrError, Module, Opcode};
use super::transform;
use crate::Reason;

/// How often the steps go round, and how often one runs in a row: `hoist` moves by one loop.
const MAX_ROUNDS: usize = 6;
const MAX_IN_A_ROW: usize = 6;

/// The steps that take variables out of memory, which is what makes a callee small.
const SHRINKING: [Step; 4] = [Step::Split, Step::Promote, Step::Simplify, Step::Combine];

pub(super) fn is_optnone(function: &Function) -> bool {
    function.attributes.has("optnone")
}

pub(super) fn list_all() {
    Cleanup::list();
    Step::VARIANTS.iter().for_each(|step| step.list());
}

/// Runs one step, once.
pub(super) fn once<'a>(
    step: Step,
    module: &Module<'a>,
    function: &Function<'a>,
    body: &mut Body<'a>,
) -> bool {
    let mut changed = false;
    match (step, obstacle(function, body)) {
        (Step::Promote, Some(Cleanup::OptNone)) => {
            Promote::OptNone.add(body.placed().filter(|(_, inst)| inst.op == Opcode::Alloca).count() as u64);
            return false;
        }
        (Step::Simplify, Some(Cleanup::OptNone)) => {
            Simplify::OptNone.count();
            return false;
        }
        (Step::Promote | Step::Simplify, _) => {}
        (_, Some(kind)) => {
            kind.count();
            return false;
        }
        (_, None) => changed = transform::put_in_order(body),
    }
    let outcome = step.run(module, function, body);
    (outcome.count_rejections)();
    changed || outcome.changed
}

/// Repeats all steps until none changes anything.
pub(super) fn settle<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> bool {
    let _timer = Cleanup::Time.start();
    if let Some(kind) = obstacle(function, body) {
        kind.count();
        return false;
    }
    let repeated = repeat(Step::VARIANTS, module, function, body);
    repeated.rejections.into_iter().flatten().for_each(|count| count());
    if repeated.is_settled {
        Cleanup::Settled.count()
    } else {
        Cleanup::RoundsSpent.count()
    }
    repeated.changed
}

/// The part of [`settle`] that goes with inlining. It leaves the rejections to that.
pub(super) fn shrink<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> bool {
    obstacle(function, body).is_none() && repeat(&SHRINKING, module, function, body).changed
}

struct Repeated {
    changed: bool,
    is_settled: bool,
    /// What counts those of each step's last run.
    rejections: Vec<Option<Box<dyn FnOnce()>>>,
}

fn repeat<'a>(steps: &[Step], module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Repeated {
    let rejections = steps.iter().map(|_| None).collect();
    let mut repeated = Repeated { changed: transform::put_in_order(body), is_settled: false, rejections };
    let mut idle = 0;
    for (index, &step) in steps.iter().enumerate().cycle().take(MAX_ROUNDS * steps.len()) {
        let goes_on = matches!(step, Step::Thread | Step::Hoist);
        for _ in 0..if goes_on { MAX_IN_A_ROW } else { 1 } {
            let outcome = step.run(module, function, body);
            // An alloca that stays was counted when `promote` ran on its own.
            repeated.rejections[index] = (step != Step::Promote).then_some(outcome.count_rejections);
            if !outcome.changed {
                idle += 1;
                break;
            }
            (repeated.changed, idle) = (true, 0);
            if matches!(step, Step::Combine | Step::Thread | Step::Prove) {
                Step::Simplify.run(module, function, body);
            }
        }
        if idle == steps.len() {
            repeated.is_settled = true;
            break;
        }
    }
    repeated
}

/// Why a function is left alone. Code cannot be placed freely around these instructions.
fn obstacle(function: &Function, body: &Body) -> Option<Cleanup> {
    if is_optnone(function) {
        return Some(Cleanup::OptNone);
    }
    let mut ends = body.block_ids().map(|block| body.terminator(block).op);
    let has_funclets = function.personality.is_some() && body.placed().any(|(_, inst)| inst.op.is_funclet());
    (has_funclets || function.attributes.has("presplitcoroutine") || ends.any(|op| op == Opcode::CallBr))
        .then_some(Cleanup::Unsupported)
}

pub(super) fn remove_dead_functions(module: &mut Module) -> Result<(), IrError> {
    transform::remove_dead_functions(module).map(|removed| Simplify::DeadFunction.add(removed as u64))
}
