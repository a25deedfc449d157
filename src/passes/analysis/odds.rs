//! How likely each edge out of a block is: by branch weights where there are any, and else by guess.

use smallvec::SmallVec;

use super::cfg::Cfg;
use super::loops::Loops;
use crate::passes::ir::{BlockId, Body, Inst, Module, Opcode, Predicate, Value};

/// The odds of staying in a loop against leaving it, so that a plain loop runs ten times.
const STAYS: f64 = 10.0;
/// The odds of a path that throws, aborts, or is marked as unexpected.
const RARE: f64 = 1.0 / 2000.0;

/// Each edge's target and probability.
pub(super) type Edges = SmallVec<[(BlockId, f64); 2]>;

pub(super) struct Odds<'o, 'm, 'a> {
    module: &'o Module<'m>,
    body: &'o Body<'a>,
    loops: &'o Loops,
    is_rare: Vec<bool>,
}

impl<'o, 'm, 'a> Odds<'o, 'm, 'a> {
    pub(super) fn new(module: &'o Module<'m>, body: &'o Body<'a>, cfg: &Cfg, loops: &'o Loops) -> Self {
        Self { module, body, loops, is_rare: rare_blocks(module, body, cfg) }
    }

    /// `tested` has the values that the block's branch can find, each with its weight, if they are known.
    pub(super) fn edges(&self, block: BlockId, tested: &[(i64, f64)]) -> Edges {
        let branch = self.body.terminator(block);
        let mut edges: Edges = branch.successors().map(|to| (to, 1.0)).collect();
        if edges.len() < 2 {
            return edges;
        }
        let weights = self.module.metadata.branch_weights(branch.attachments);
        if weights.len() == edges.len() && weights.iter().any(|&weight| weight > 0) {
            edges.iter_mut().zip(weights).for_each(|(edge, weight)| edge.1 = weight as f64);
        } else if matches!(branch.op, Opcode::Br | Opcode::Switch)
            && tested.iter().any(|value| value.1.is_normal())
        {
            edges.iter_mut().for_each(|edge| edge.1 = 0.0);
            tested.iter().for_each(|&(value, weight)| edges[branch.edge_for(value)].1 += weight);
        } else if branch.op == Opcode::IndirectBr && edges.iter().any(|&(to, _)| self.runs_of(to) > 0.0) {
            edges.iter_mut().for_each(|edge| edge.1 = self.runs_of(edge.0));
        } else if let Some(taken) = self.expected(branch) {
            edges[usize::from(taken)].1 = RARE;
        } else {
            let around = self.loops.innermost(block);
            for (to, weight) in &mut edges {
                if self.is_rare[to.index()] {
                    *weight = RARE;
                } else if around.is_some_and(|id| self.loops.contains(id, *to)) {
                    *weight = STAYS;
                }
            }
        }
        let total: f64 = edges.iter().map(|edge| edge.1).sum();
        edges.iter_mut().for_each(|edge| edge.1 /= total);
        edges
    }

    /// A computed goto has no weights. The first branch after each target shows how often that ran.
    fn runs_of(&self, target: BlockId) -> f64 {
        let jumps = std::iter::successors(Some(self.body.terminator(target)), |jump| {
            Some(self.body.terminator(jump.operands.first()?.value.as_block()?))
        });
        let weights =
            jumps.take(8).flat_map(|branch| self.module.metadata.branch_weights(branch.attachments));
        weights.map(|weight| weight as f64).sum()
    }

    /// What `__builtin_expect` says a branch's condition will be.
    fn expected(&self, branch: &Inst) -> Option<bool> {
        let hint = |value: Value| {
            let call = &self.body[value.as_inst()?];
            let is_hint = self.module.callee(call)?.name.starts_with("llvm.expect.i");
            call.args().get(1).filter(|_| is_hint).map(|expected| expected.value)
        };
        let condition = (branch.op == Opcode::Br).then(|| branch.operand(0))?;
        let test = &self.body[condition.as_inst()?];
        match test.predicate {
            Some(Predicate::Eq) => Some(hint(test.operand(0))? == test.operand(1)),
            Some(Predicate::Ne) => Some(hint(test.operand(0))? != test.operand(1)),
            _ => Some(hint(condition)? != Value::Int(0)),
        }
    }
}

/// The blocks from which every path throws, aborts or calls a cold function.
fn rare_blocks(module: &Module, body: &Body, cfg: &Cfg) -> Vec<bool> {
    let is_sign = |inst: &Inst| match inst.op {
        Opcode::Unreachable | Opcode::Resume | Opcode::LandingPad => true,
        op => op.is_call() && module.call_attribute(inst, "cold").is_some(),
    };
    let mut is_rare = vec![false; body.blocks.len()];
    for &block in cfg.reverse_postorder().iter().rev() {
        let next = cfg.successors(block);
        is_rare[block.index()] = !next.is_empty() && next.iter().all(|to| is_rare[to.index()])
            || body.insts_of(block).any(|(_, inst)| is_sign(inst));
    }
    is_rare
}
