//! The tests of one memory access: a fixed base pointer, and an affine offset from it.

use super::check::Check;
use super::effects::Effect;
use super::fault::{Cause, Fault};
use super::kinds::Rejection;
use super::model::{Access, Traffic};
use crate::passes::analysis::algebra::{Expr, Form};
use crate::passes::ir::{InstId, Opcode, Operand};

/// The element size that Polly ascribes to `memset` and its like.
const BLOCK_ELEMENT: u64 = 8;

impl Check<'_, '_, '_> {
    pub(super) fn check_load_or_store(&mut self, id: InstId) -> Result<(), Fault> {
        let inst = &self.facts.body[id];
        let sized = inst.accessed().and_then(|(pointer, ty)| Some((pointer, self.facts.module.size_of(ty)?)));
        let (pointer, size) = sized.ok_or(Fault::new(Rejection::UnknownInst, id))?;
        self.check_access(id, pointer, size)
    }

    /// A `memset`, `memcpy` or `memmove` that fails is a `FuncCall` too.
    pub(super) fn check_block_operation(&mut self, id: InstId, effect: Effect) -> Result<(), Fault> {
        let (inst, fault) = (&self.facts.body[id], Fault::new(Rejection::FuncCall, id));
        // A front end copies a struct so, where an optimiser would load and store it.
        if self.options.canonicalizes() && effect == Effect::Copy {
            self.model.traffic = Traffic { loads: true, stores: true };
        }
        for &pointer in inst.args()[..if effect == Effect::Copy { 2 } else { 1 }].iter().rev() {
            if let Err(detail) = self.check_access(id, pointer, BLOCK_ELEMENT) {
                self.faults.push(detail);
                return Err(Fault { is_detail: true, cause: detail.cause, ..fault });
            }
        }
        let scope = self.facts.loops.innermost(inst.block);
        let length = self.survey.evolution.at(inst.args()[2], scope);
        self.affine(length, scope).map_err(|cause| fault.because(cause))
    }

    fn check_access(&mut self, id: InstId, pointer: Operand, size: u64) -> Result<(), Fault> {
        let access = self.split(id, pointer)?;
        if !self.model.arrays.note_element(access.base, size) && !self.options.differing_element_types {
            return Err(access.fault(Rejection::DifferentElementSize));
        }
        let inst = &self.facts.body[id];
        let opaque = self.opaque_loop_in(access.offset);
        let flaw =
            opaque.or_else(|| self.affine(Some(access.offset), self.facts.loops.innermost(inst.block)).err());
        let is_call = inst.op == Opcode::Call;
        let is_deferred = self.options.delinearize && opaque.is_none();
        if let Some(cause) = flaw.filter(|_| is_call || !(is_deferred || self.options.non_affine_accesses)) {
            return Err(access.fault(Rejection::NonAffineAccess).because(cause));
        }
        if is_deferred {
            self.model.arrays.add(access, flaw);
        }
        self.check_aliasing(access)
    }

    fn split(&mut self, id: InstId, pointer: Operand) -> Result<Access, Fault> {
        let fault = |kind| Fault::new(kind, id).about(pointer);
        let evolution = &mut self.survey.evolution;
        let address = evolution.at(pointer, self.facts.loops.innermost(self.facts.body[id].block));
        let address = address.ok_or(fault(Rejection::NoBasePtr))?;
        let root = evolution.algebra.base(address);
        let Form::Unknown(base, _) = evolution.algebra.form(root) else {
            return Err(fault(Rejection::NoBasePtr));
        };
        let (offset, is_abandoned) = (evolution.algebra.without_base(address), evolution.is_abandoned(root));
        match base.as_inst().map(|id| (id, self.facts.body[id].op)) {
            None if base.is_undefined() => Err(fault(Rejection::UndefBasePtr)),
            Some((_, Opcode::IntToPtr)) => Err(fault(Rejection::IntToPtr)),
            // Whether a loaded base stays the same matters only if it may alias another.
            Some((id, op)) if op != Opcode::Load && self.defines(base) => {
                let cause = if is_abandoned { Cause::TooLarge } else { Cause::Varies(id) };
                Err(fault(Rejection::VariantBasePtr).because(cause))
            }
            _ => Ok(Access { inst: id, pointer, base, offset }),
        }
    }

    fn opaque_loop_in(&self, offset: Expr) -> Option<Cause> {
        let (algebra, opaque, mut found) = (&self.survey.evolution.algebra, &self.model.opaque_loops, None);
        algebra.walk(offset, &mut |part| {
            if let Form::Recurrence(id) = algebra.form(part)
                && opaque.contains(&id)
            {
                found = Some(Cause::InOpaqueLoop(self.facts.loops.header(id)));
            }
            !opaque.is_empty()
        });
        found
    }
}
