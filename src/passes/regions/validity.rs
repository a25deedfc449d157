//! The tests that a region must pass, in their order. The first fault ends them, unless all are wanted.

use std::ops::ControlFlow;

use super::check::Check;
use super::effects::Effect;
use super::fault::Fault;
use super::kinds::Rejection;
use crate::passes::analysis::{Facts, Region};
use crate::passes::ir::{BlockId, Flags, InstId, Opcode, Value};

impl Check<'_, '_, '_> {
    /// Checks the whole region.
    pub(super) fn all(mut self) -> Vec<Fault> {
        let _ = self.border_and_contents();
        self.finish()
    }

    /// Checks the blocks from `first` on, which the region has grown by.
    pub(super) fn grown_from(mut self, first: BlockId) -> Vec<Fault> {
        let walk = self.survey.walk(Region { entry: first, ..self.region });
        let _ = self.contents(&walk.blocks);
        self.finish()
    }

    /// Nothing that was found with a spent budget can be trusted.
    fn finish(self) -> Vec<Fault> {
        if self.facts.budget.is_spent() {
            return vec![Fault::new(
                Rejection::BudgetSpent,
                self.facts.body.terminator_id(self.region.entry),
            )];
        }
        self.faults
    }

    /// Notes a fault in the terminator of `block`, if there is such a block.
    fn forbid(&mut self, kind: Rejection, block: Option<BlockId>) -> ControlFlow<()> {
        self.note(block.map_or(Ok(()), |block| Err(Fault::new(kind, self.facts.body.terminator_id(block)))))
    }

    fn border_and_contents(&mut self) -> ControlFlow<()> {
        let (Facts { body, cfg, .. }, Region { entry, exit }) = (self.facts, self.region);
        let is_dead_end = body.terminator(exit).op == Opcode::Unreachable;
        self.forbid(Rejection::UnreachableInExit, is_dead_end.then_some(exit))?;
        let is_indirect =
            |&block: &BlockId| matches!(body.terminator(block).op, Opcode::IndirectBr | Opcode::CallBr);
        self.facts.budget.spend(cfg.predecessors(entry).len());
        self.forbid(
            Rejection::IndirectPredecessor,
            cfg.predecessors(entry).iter().copied().find(is_indirect),
        )?;
        self.forbid(Rejection::Entry, (entry == cfg.entry()).then_some(entry))?;
        let walk = self.survey.walk(self.region);
        self.contents(&walk.blocks)?;
        self.forbid(Rejection::IrreducibleRegion, walk.irreducible)
    }

    fn contents(&mut self, blocks: &[BlockId]) -> ControlFlow<()> {
        let facts = self.facts;
        for id in blocks.iter().filter_map(|&block| facts.loops.headed_by(block)) {
            let outcome = self.check_loop(id);
            self.note(outcome)?;
        }
        for &block in blocks {
            let outcome = self.check_branch(block);
            self.note(outcome)?;
            if !self.is_error_block(block) {
                for &id in facts.body[block].insts.split_last().map_or(&[][..], |(_, before)| before) {
                    let outcome = self.check_instruction(id);
                    self.note(outcome)?;
                }
            }
        }
        self.check_deferred_accesses()
    }

    fn check_instruction(&mut self, id: InstId) -> Result<(), Fault> {
        let (facts, inst) = (self.facts, &self.facts.body[id]);
        let fault = |kind| Err(Fault::new(kind, id));
        if inst.op == Opcode::Debug {
            return Ok(());
        }
        facts.budget.spend(inst.operands.len());
        if let Some(&operand) =
            inst.operands.iter().find(|operand| self.comes_from_error_block(operand.value))
        {
            return Err(Fault::new(Rejection::ErrorBlockValue, id).about(operand));
        }
        match inst.op {
            Opcode::LandingPad => fault(Rejection::LandingPad),
            Opcode::Call => match self.survey.effect(inst) {
                Effect::None => Ok(()),
                Effect::Opaque => fault(Rejection::FuncCall),
                effect => self.check_block_operation(id, effect),
            },
            Opcode::Alloca => fault(Rejection::Alloca),
            Opcode::Load | Opcode::Store => {
                let (traffic, is_store) = (&mut self.model.traffic, inst.op == Opcode::Store);
                *if is_store { &mut traffic.stores } else { &mut traffic.loads } = true;
                if inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) {
                    return fault(Rejection::NonSimpleMemoryAccess);
                }
                self.check_load_or_store(id)
            }
            op if op.is_pure() => Ok(()),
            _ => fault(Rejection::UnknownInst),
        }
    }

    fn comes_from_error_block(&mut self, value: Value) -> bool {
        self.facts.inst(value).is_some_and(|inst| self.is_error_block(inst.block))
    }
}
