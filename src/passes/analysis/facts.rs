//! One function with its control-flow analyses, which the analyses of values all start from.

use super::budget::Budget;
use super::cfg::Cfg;
use super::dominators::Dominators;
use super::lists::Lists;
use super::loops::{LoopId, Loops};
use crate::passes::ir::{BlockId, Body, Function, Inst, Module, Operand, Value};

/// The steps charged for an exit edge, which also takes memory.
const EXIT_COST: usize = 16;

/// A header phi with one value on entry, and one on all back edges.
#[derive(Clone, Copy)]
pub(crate) struct Cycle {
    pub(crate) id: LoopId,
    pub(crate) start: Operand,
    pub(crate) next: Operand,
}

pub(crate) struct Facts<'f, 'a> {
    pub(crate) module: &'f Module<'a>,
    pub(crate) function: &'f Function<'a>,
    pub(crate) body: &'f Body<'a>,
    pub(crate) cfg: Cfg,
    pub(crate) dominators: Dominators,
    pub(crate) loops: Loops,
    pub(crate) budget: Budget,
    exits: Lists<(BlockId, BlockId)>,
}

impl<'f, 'a> Facts<'f, 'a> {
    /// The loops' exits are complete only while `budget` is not spent.
    pub(crate) fn new(
        module: &'f Module<'a>,
        function: &'f Function<'a>,
        body: &'f Body<'a>,
        budget: Budget,
    ) -> Self {
        let cfg = Cfg::new(body);
        let dominators = Dominators::new(&cfg);
        let loops = Loops::new(&cfg, &dominators);
        let mut edges = Vec::new();
        for &from in cfg.reverse_postorder() {
            for &to in cfg.successors(from) {
                let is_left = |&id: &LoopId| !loops.contains(id, to) && budget.spend(EXIT_COST).is_some();
                edges.extend(loops.around(from).take_while(is_left).map(|id| (id.index(), (from, to))));
            }
        }
        let exits = Lists::group(loops.len(), edges.iter().copied());
        Self { module, function, body, cfg, dominators, loops, budget, exits }
    }

    /// The edges that leave a loop, in reverse postorder of their sources.
    pub(crate) fn exits(&self, id: LoopId) -> &[(BlockId, BlockId)] {
        self.exits.of(id.index())
    }

    /// The source of each of a loop's back edges.
    pub(crate) fn latches(&self, id: LoopId) -> impl DoubleEndedIterator<Item = BlockId> {
        let sources = self.cfg.predecessors(self.loops.header(id));
        sources.iter().copied().filter(move |&block| self.loops.contains(id, block))
    }

    pub(crate) fn cycle(&self, phi: &Inst) -> Option<Cycle> {
        let loops = &self.loops;
        let id = loops.headed_by(phi.block)?;
        let only = |from_inside: bool| {
            let mut values = phi.incoming().filter(|&(_, from)| loops.contains(id, from) == from_inside);
            let (first, _) = values.next()?;
            values.all(|(value, _)| value == first).then(|| Operand::new(first, phi.ty))
        };
        Some(Cycle { id, start: only(false)?, next: only(true)? })
    }

    /// For a phi that joins the two arms of a branch: the condition, and the value if it holds and if not.
    pub(crate) fn diamond(&self, phi: &Inst) -> Option<(Value, [Value; 2])> {
        let fork = self.dominators.idom(phi.block).filter(|_| phi.operands.len() == 4)?;
        let (condition, [then, otherwise]) = self.body.terminator(fork).as_fork()?;
        let value_by = |target: BlockId| {
            let comes_by = |from| {
                if target == phi.block { from == fork } else { self.edge_leads_to(fork, target, from) }
            };
            phi.incoming().find(|&(_, from)| comes_by(from)).map(|(value, _)| value)
        };
        Some((condition, [value_by(then)?, value_by(otherwise)?]))
    }

    /// Whether every path to `block` takes the edge from `source` to `target`.
    pub(crate) fn edge_leads_to(&self, source: BlockId, target: BlockId, block: BlockId) -> bool {
        let (dominators, others) = (&self.dominators, self.cfg.predecessors(target));
        dominators.dominates(target, block)
            && self.budget.spend(others.len()).is_some()
            && others.iter().all(|&other| other == source || dominators.dominates(target, other))
    }

    /// The instruction that computes `value`.
    pub(crate) fn inst(&self, value: Value) -> Option<&'f Inst<'a>> {
        Some(&self.body[value.as_inst()?])
    }

    /// The instruction or the constant expression that computes `value`.
    pub(crate) fn operation(&self, value: Value) -> Option<&'f Inst<'a>> {
        if let Value::Constant(id) = value {
            self.module.constant(id).expression.as_ref()
        } else {
            self.inst(value)
        }
    }

    /// The name of the intrinsic that `inst` calls, without its `llvm.`.
    pub(crate) fn intrinsic(&self, inst: &Inst) -> Option<&'f str> {
        self.module.callee(inst)?.name.strip_prefix("llvm.")
    }

    /// A call's arguments, each with what the call and its callee say of it.
    pub(crate) fn arguments<'i>(&self, call: &'i Inst) -> impl Iterator<Item = Operand> + use<'i, 'f, 'a> {
        let params = self.module.callee(call).map_or(&[][..], |callee| &callee.params);
        call.args().iter().enumerate().map(move |(index, argument)| {
            let mut argument = *argument;
            argument.flags |= params.get(index).map(|param| param.flags).unwrap_or_default();
            argument
        })
    }
}
