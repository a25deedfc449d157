//! Removes instructions and internal functions that nothing needs, cycles of them too.

use crate::passes::ir::{Body, Flags, Inst, InstId, IrError, Linkage, Module, Opcode, TypeId, Value};

#[inline]
pub(crate) fn is_lifetime_marker(module: &Module, inst: &Inst) -> bool {
    inst.op == Opcode::Call
        && module.callee(inst).is_some_and(|callee| callee.name.starts_with("llvm.lifetime."))
}

/// Returns how many were removed. Debug information about them turns to poison on compaction.
pub(super) fn remove_dead_insts(module: &Module, body: &mut Body) -> usize {
    let mut is_live = vec![false; body.insts.len()];
    let (mut work, mut markers) = (Vec::new(), Vec::new());
    for (id, inst) in body.placed() {
        if inst.op == Opcode::Debug {
            is_live[id.index()] = true;
        } else if let Some(alloca) = marked_alloca(module, body, inst) {
            markers.push((id, alloca));
        } else if has_effect(module, inst) {
            is_live[id.index()] = true;
            work.push(id);
        }
    }
    while let Some(id) = work.pop() {
        let used = body[id].operands.iter().filter_map(|operand| operand.value.as_inst());
        work.extend(used.filter(|used| !std::mem::replace(&mut is_live[used.index()], true)));
    }
    for (marker, alloca) in markers {
        is_live[marker.index()] = is_live[alloca.index()];
    }
    let mut removed = 0;
    for block in &mut body.blocks {
        let before = block.insts.len();
        block.insts.retain(|id| is_live[id.index()]);
        removed += before - block.insts.len();
    }
    removed
}

fn marked_alloca(module: &Module, body: &Body, inst: &Inst) -> Option<InstId> {
    let pointer = is_lifetime_marker(module, inst).then(|| inst.args().last())??;
    pointer.value.as_inst().filter(|&id| body[id].op == Opcode::Alloca)
}

fn has_effect(module: &Module, inst: &Inst) -> bool {
    match inst.op {
        Opcode::Load => inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC),
        Opcode::Alloca => inst.flags.contains(Flags::BOUND_TO_CALL),
        Opcode::Call
            if inst.ty != TypeId::TOKEN && !inst.flags.intersects(Flags::BUNDLES | Flags::MUSTTAIL) =>
        {
            let attribute = |key| module.call_attribute(inst, key);
            let only_reads = attribute("memory").is_some_and(|effects| !effects.contains("write"));
            !(only_reads && attribute("nounwind").is_some() && attribute("willreturn").is_some())
                || module.callee(inst).is_none()
        }
        op => !op.is_pure(),
    }
}

/// Marks as removed the internal functions that nothing live refers to. Returns their number.
pub(crate) fn remove_dead_functions(module: &mut Module) -> Result<usize, IrError> {
    let functions = &module.functions;
    let is_root = |index: usize| {
        let function = &functions[index];
        function.linkage != Linkage::Local || function.has_comdat || module.global(function.id).is_pinned
    };
    let mut is_live: Vec<bool> = (0..functions.len()).map(is_root).collect();
    let mut work: Vec<usize> = (0..functions.len()).filter(|&index| is_live[index]).collect();
    while let Some(index) = work.pop() {
        if functions[index].is_definition() {
            let used = module.globals_used(module.body(&functions[index])?);
            let used = used.filter_map(|global| module.function_index(Value::Global(global)));
            work.extend(used.filter(|&used| !std::mem::replace(&mut is_live[used], true)));
        }
    }
    let dead =
        module.functions.iter_mut().zip(is_live).filter(|(function, live)| !live && function.is_definition());
    let mut removed = 0;
    for (function, _) in dead {
        function.remove();
        removed += 1;
    }
    Ok(removed)
}
