//! How much code a callee is reckoned to be, by the settings' cost for each instruction.

use super::options::Options;
use crate::passes::ir::{Body, Inst, Module, Opcode, Value};
use crate::passes::transform::is_lifetime_marker;

impl Options {
    pub(super) fn complexity(&self, module: &Module, body: &Body) -> u32 {
        body.placed().map(|(_, inst)| self.cost(module, inst)).fold(0, u32::saturating_add)
    }

    #[inline]
    pub(super) fn cost(&self, module: &Module, inst: &Inst) -> u32 {
        match inst.op {
            _ if self.free_instructions && is_free(module, inst) => 0,
            Opcode::Ret | Opcode::Resume | Opcode::Debug => 0,
            Opcode::Br if inst.operands.len() == 1 => 0,
            Opcode::Br if self.free_instructions => 1,
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => inst.successors().count() as u32,
            Opcode::Phi => self.phi_cost,
            Opcode::Call
                if module
                    .callee(inst)
                    .is_some_and(|f| f.is_intrinsic() && !f.name.starts_with("llvm.mem")) =>
            {
                self.call_cost.min(1)
            }
            Opcode::Call | Opcode::Invoke => {
                self.argument_cost.saturating_mul(inst.args().len() as u32).saturating_add(self.call_cost)
            }
            _ => 1,
        }
    }
}

/// Whether an instruction usually becomes no machine code of its own.
#[inline]
fn is_free(module: &Module, inst: &Inst) -> bool {
    use Opcode::*;
    const MARKERS: [&str; 3] = ["llvm.expect", "llvm.assume", "llvm.experimental.noalias"];
    match inst.op {
        Alloca | Trunc | ZExt | BitCast | PtrToInt | IntToPtr | Freeze | Unreachable => true,
        ExtractValue | InsertValue => true,
        GetElementPtr => inst.operands[1..].iter().all(|index| matches!(index.value, Value::Int(_))),
        Call => {
            is_lifetime_marker(module, inst)
                || module
                    .callee(inst)
                    .is_some_and(|f| MARKERS.iter().any(|marker| f.name.starts_with(marker)))
        }
        _ => false,
    }
}
