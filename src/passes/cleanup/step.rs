//! Runs one transform on one function, and counts what it did.

use strum::{EnumString, VariantArray, VariantNames};

use super::kinds::{Combine, Forward, Hoist, Promote, Prove, Simplify, Split, Thread};
use crate::Reason;
use crate::passes::analysis::Hazard;
use crate::passes::ir::{Body, Function, Module};
use crate::passes::transform::{self, Anchor, Obstacle, Whole};

/// A pass that looks at one function at a time. They are listed in the order in which they repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, VariantArray, VariantNames)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(in crate::passes) enum Step {
    Split,
    Promote,
    Simplify,
    Combine,
    Forward,
    Thread,
    Prove,
    Hoist,
}

/// What a step did is counted at once. What it left may yet be taken by a later run.
pub(super) struct Outcome {
    pub(super) changed: bool,
    pub(super) count_rejections: Box<dyn FnOnce()>,
}

impl Outcome {
    fn new<R: Reason, const N: usize>(
        done: [(R, usize); N],
        left: impl IntoIterator<Item = R> + 'static,
    ) -> Self {
        let changed = done.iter().any(|&(_, count)| count > 0);
        done.into_iter().filter(|&(_, count)| count > 0).for_each(|(kind, count)| kind.add(count as u64));
        Self { changed, count_rejections: Box::new(|| left.into_iter().for_each(R::count)) }
    }
}

impl Step {
    /// Lists its kinds, so that those which never fire read 0.
    pub(in crate::passes) fn list(self) {
        match self {
            Self::Split => Split::list(),
            Self::Promote => Promote::list(),
            Self::Simplify => Simplify::list(),
            Self::Combine => Combine::list(),
            Self::Forward => Forward::list(),
            Self::Thread => Thread::list(),
            Self::Prove => Prove::list(),
            Self::Hoist => Hoist::list(),
        }
    }

    pub(super) fn run<'a>(
        self,
        module: &Module<'a>,
        function: &Function<'a>,
        body: &mut Body<'a>,
    ) -> Outcome {
        match self {
            Self::Split => split(module, body),
            Self::Promote => promote(module, body),
            Self::Simplify => simplify(module, body),
            Self::Combine => {
                let _timer = Combine::Time.start();
                let done = transform::combine(module, function, body);
                Outcome::new([(Combine::Value, done.values), (Combine::Branch, done.branches)], [])
            }
            Self::Forward => forward(module, function, body),
            Self::Thread => {
                let _timer = Thread::Time.start();
                let done = transform::thread(module, function, body);
                let left = std::iter::repeat_n(Thread::NotCopied, done.kept);
                Outcome::new([(Thread::Edge, done.edges), (Thread::Exit, done.exits)], left)
            }
            Self::Prove => {
                let _timer = Prove::Time.start();
                let done = transform::prove(module, function, body);
                Outcome::new([(Prove::Branch, done.branches), (Prove::Hint, done.hints)], [])
            }
            Self::Hoist => hoist(module, function, body),
        }
    }
}

fn split<'a>(module: &Module<'a>, body: &mut Body<'a>) -> Outcome {
    let _timer = Split::Time.start();
    let done = transform::split(module, body);
    let left = done.whole.into_iter().map(|obstacle| match obstacle {
        Whole::AddressUsed => Split::AddressUsed,
        Whole::VariableOffset => Split::VariableOffset,
        Whole::Volatile => Split::Volatile,
        Whole::TooManyParts => Split::TooManyParts,
        Whole::OddAccess => Split::OddAccess,
    });
    Outcome::new([(Split::Aggregate, done.aggregates), (Split::SmallCopy, done.copies)], left)
}

fn promote<'a>(module: &Module<'a>, body: &mut Body<'a>) -> Outcome {
    let _timer = Promote::Time.start();
    let verdicts = transform::promote(module, body);
    let promoted = verdicts.iter().filter(|verdict| verdict.is_none()).count();
    let left = verdicts.into_iter().flatten().map(|obstacle| match obstacle {
        Obstacle::AddressUsed => Promote::AddressUsed,
        Obstacle::Volatile => Promote::Volatile,
        Obstacle::MixedTypes => Promote::MixedTypes,
        Obstacle::NotStatic => Promote::NotStatic,
    });
    Outcome::new([(Promote::Promoted, promoted)], left)
}

fn simplify(module: &Module, body: &mut Body) -> Outcome {
    let _timer = Simplify::Time.start();
    let done = transform::simplify(module, body);
    let counts = [
        (Simplify::FoldedValue, done.folded_values),
        (Simplify::FoldedBranch, done.folded_branches),
        (Simplify::MergedBlock, done.merged_blocks),
        (Simplify::DeadBlock, done.dead_blocks),
        (Simplify::DeadInstruction, done.dead_insts),
    ];
    Outcome::new(counts, [])
}

fn forward<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Outcome {
    let _timer = Forward::Time.start();
    let done = transform::forward(module, function, body);
    let counts = [
        (Forward::Store, done.stores),
        (Forward::Load, done.loads),
        (Forward::Computation, done.computations),
        (Forward::Choice, done.choices),
    ];
    let left = done.kept.into_iter().map(|hazard| match hazard {
        Hazard::Write(_) => Forward::MayBeOverwritten,
        Hazard::TooFar => Forward::TooFar,
    });
    Outcome::new(counts, left)
}

fn hoist<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Outcome {
    let _timer = Hoist::Time.start();
    let done = transform::hoist(module, function, body);
    let counts = [
        (Hoist::Load, done.loads),
        (Hoist::GuardedLoad, done.guarded_loads),
        (Hoist::Computation, done.computations),
    ];
    let left = done.kept.into_iter().map(|anchor| match anchor {
        Anchor::Hazard(Hazard::Write(_)) => Hoist::MayBeOverwritten,
        Anchor::Hazard(Hazard::TooFar) => Hoist::TooLarge,
        Anchor::MayNotRun => Hoist::MayNotRun,
        Anchor::NoPreheader => Hoist::NoPreheader,
    });
    Outcome::new(counts, left)
}
