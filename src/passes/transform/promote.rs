//! Turns allocas into SSA values, with phis at the iterated dominance frontier of their stores where
//! they are live (Cytron et al., "Efficiently Computing Static Single Assignment Form", 1991).

use super::blocks;
use super::dead_code::is_lifetime_marker;
use super::rewrites::Rewrites;
use crate::passes::analysis::debug_info::is_declare;
use crate::passes::analysis::{Cfg, Dominators, Frontiers};
use crate::passes::ir::{BlockId, Body, Flags, Inst, InstId, Module, Name, Opcode, Operand, TypeId, Value};

/// Why an alloca stays in memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Obstacle {
    NotStatic,
    AddressUsed,
    Volatile,
    MixedTypes,
}

struct Variable<'a> {
    alloca: InstId,
    obstacle: Option<Obstacle>,
    /// The type of all its loads and stores, or void while there is none.
    ty: TypeId,
    /// The blocks that write it, and those that read it before they write it.
    writers: Vec<BlockId>,
    readers: Vec<BlockId>,
    /// Its `dbg_declare`s, and later the `dbg_value`s to copy after each write.
    debug: Vec<Inst<'a>>,
}

/// A body's allocas.
struct Variables<'a> {
    list: Vec<Variable<'a>>,
    /// The position in `list` of each instruction that is an alloca or one of the new phis.
    of_inst: Vec<Option<u32>>,
}

/// Returns each alloca's obstacle, `None` for those promoted. If there is any such, the body is compact.
pub(crate) fn promote<'a>(module: &Module<'a>, body: &mut Body<'a>) -> Vec<Option<Obstacle>> {
    promote_first(module, body, usize::MAX)
}

/// As [`promote`], for the first `count` allocas alone.
pub(super) fn promote_first<'a>(
    module: &Module<'a>,
    body: &mut Body<'a>,
    count: usize,
) -> Vec<Option<Obstacle>> {
    let mut variables = Variables::find(module, body, count);
    let verdicts: Vec<_> = variables.list.iter().map(|variable| variable.obstacle).collect();
    if verdicts.iter().all(Option::is_some) {
        return verdicts;
    }
    let order = blocks::layout(body);
    if order.len() < body.blocks.len() {
        blocks::prune(body, &order);
        for block in body.block_ids() {
            if body[block].insts.is_empty() {
                body.append(block, Inst::unreachable());
            }
        }
    }
    let cfg = Cfg::new(body);
    let dominators = Dominators::new(&cfg);
    for variable in &mut variables.list {
        if variable.obstacle.is_some() {
            variables.of_inst[variable.alloca.index()] = None;
        } else {
            let declares = std::mem::take(&mut variable.debug).into_iter();
            variable.debug =
                declares.filter_map(|declare| debug_value(module, body, variable, declare)).collect();
        }
    }
    variables.place_phis(body, &cfg, &dominators);
    variables.rename(module, body, &cfg, &dominators);
    blocks::compact(body, order);
    verdicts
}

impl<'a> Variables<'a> {
    fn find(module: &Module, body: &Body<'a>, count: usize) -> Self {
        let mut variables = Self { list: Vec::new(), of_inst: vec![None; body.insts.len()] };
        for (alloca, inst) in body.placed().filter(|(_, inst)| inst.op == Opcode::Alloca).take(count) {
            variables.of_inst[alloca.index()] = Some(variables.list.len() as u32);
            let obstacle = (!inst.is_single_alloca()).then_some(Obstacle::NotStatic);
            let (writers, readers, debug) = Default::default();
            variables.list.push(Variable { alloca, obstacle, ty: TypeId::VOID, writers, readers, debug });
        }
        if variables.list.is_empty() {
            return variables;
        }
        for (_, inst) in body.placed() {
            for (position, operand) in inst.operands.iter().enumerate() {
                if let Some(index) = variables.index(operand.value) {
                    let variable = &mut variables.list[index];
                    variable.obstacle =
                        variable.obstacle.or_else(|| variable.note_use(module, body, inst, position));
                }
            }
        }
        variables
    }

    fn index(&self, value: Value) -> Option<usize> {
        Some((*self.of_inst.get(value.as_inst()?.index())?)? as usize)
    }

    /// The variable whose alloca `value` is.
    fn at(&self, value: Value) -> Option<usize> {
        self.index(value).filter(|&index| value == Value::Inst(self.list[index].alloca))
    }

    fn place_phis(&mut self, body: &mut Body<'a>, cfg: &Cfg, dominators: &Dominators) {
        let frontiers = Frontiers::new(cfg, dominators);
        // Each holds the last variable for which a block had the property, so none needs clearing.
        let [mut writes, mut is_live, mut is_joined] = [(); 3].map(|()| vec![usize::MAX; body.blocks.len()]);
        let mut phis: Vec<Vec<InstId>> = vec![Vec::new(); body.blocks.len()];
        for (index, variable) in self.list.iter_mut().enumerate().filter(|(_, v)| v.obstacle.is_none()) {
            let first_time = |marks: &mut [usize], block: BlockId| {
                std::mem::replace(&mut marks[block.index()], index) != index
            };
            let (mut writers, mut readers) =
                (std::mem::take(&mut variable.writers), std::mem::take(&mut variable.readers));
            if writers.iter().all(|&block| frontiers.of(block).is_empty()) {
                continue;
            }
            writers.iter().for_each(|block| writes[block.index()] = index);
            while let Some(block) = readers.pop() {
                if first_time(&mut is_live, block) {
                    readers
                        .extend(cfg.predecessors(block).iter().filter(|from| writes[from.index()] != index));
                }
            }
            while let Some(block) = writers.pop() {
                for &join in frontiers.of(block) {
                    if is_live[join.index()] == index && first_time(&mut is_joined, join) {
                        let name = Name::copy_of(body[variable.alloca].name.text);
                        let phi = body.create(join, Inst::phi(variable.ty).named(name));
                        self.of_inst.resize(phi.index(), None);
                        self.of_inst.push(Some(index as u32));
                        phis[join.index()].push(phi);
                        writers.push(join);
                    }
                }
            }
        }
        for (block, phis) in body.blocks.iter_mut().zip(phis) {
            block.insts.splice(..0, phis);
        }
    }

    /// Walks the dominator tree with each variable's current value.
    fn rename(&self, module: &Module, body: &mut Body<'a>, cfg: &Cfg, dominators: &Dominators) {
        let mut rewrites = Rewrites::new(body);
        let mut values = vec![Value::Undef; self.list.len()];
        let mut undo: Vec<(BlockId, usize, Value)> = Vec::new();
        let mut unreported = Vec::new();
        for &block in dominators.preorder() {
            while let Some((_, index, old)) = undo.pop_if(|(by, ..)| !dominators.dominates(*by, block)) {
                values[index] = old;
            }
            let old = std::mem::take(&mut body[block].insts);
            let mut kept = Vec::with_capacity(old.len());
            for id in old {
                let inst = &body[id];
                // Debug records cannot stand among phis, nor before a pad.
                if !matches!(inst.op, Opcode::Phi | Opcode::LandingPad) && !inst.op.is_funclet() {
                    for index in unreported.drain(..) {
                        kept.extend(self.report(body, block, index, values[index]));
                    }
                }
                let inst = &body[id];
                let variable = inst.operands.iter().find_map(|operand| self.at(operand.value));
                let written = match (inst.op, variable) {
                    (Opcode::Phi, _) => self.index(Value::Inst(id)).map(|index| (index, Value::Inst(id))),
                    (Opcode::Store, Some(index)) => Some((index, inst.operand(0))),
                    (Opcode::Call, Some(index)) => Some((index, Value::Undef)),
                    (Opcode::Load, Some(index)) => {
                        rewrites.replace(id, values[index]);
                        None
                    }
                    _ => None,
                };
                if let Some((index, value)) = written {
                    undo.push((block, index, std::mem::replace(&mut values[index], value)));
                    unreported.extend((inst.op != Opcode::Call).then_some(index));
                }
                if self.at(Value::Inst(id)).is_some() {
                    rewrites.remove(id);
                } else if variable.is_none() || inst.op == Opcode::Debug && !is_declare(module, inst) {
                    kept.push(id);
                }
            }
            unreported.clear();
            body[block].insts = kept;
            for &to in cfg.successors(block) {
                body.edit_phis(to, |id, phi| {
                    if let Some(index) = self.index(Value::Inst(id)) {
                        phi.add_incoming(values[index], block);
                    }
                });
            }
        }
        rewrites.apply(body);
    }

    /// Makes the `dbg_value`s that say a variable now holds `value`.
    fn report(&self, body: &mut Body<'a>, block: BlockId, index: usize, value: Value) -> Vec<InstId> {
        let variable = &self.list[index];
        let copy = |model: &Inst<'a>| {
            let mut record = model.clone();
            for operand in record.operands.iter_mut().filter(|o| o.value == Value::Inst(variable.alloca)) {
                operand.value = value;
            }
            body.create(block, record)
        };
        variable.debug.iter().map(copy).collect()
    }
}

impl<'a> Variable<'a> {
    fn note_use(
        &mut self,
        module: &Module,
        body: &Body,
        user: &Inst<'a>,
        position: usize,
    ) -> Option<Obstacle> {
        let is_written_here = self.writers.last() == Some(&user.block);
        let ty = match (user.op, position) {
            (Opcode::Load, _) => user.ty,
            (Opcode::Store, 1) => user.operands[0].ty,
            (Opcode::Debug, _) => {
                self.debug.extend(is_declare(module, user).then(|| user.clone()));
                return None;
            }
            // A variable holds nothing at either end of its lifetime.
            _ if is_lifetime_marker(module, user) && user.ty == TypeId::VOID => self.ty,
            _ => return Some(Obstacle::AddressUsed),
        };
        if user.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) {
            return Some(Obstacle::Volatile);
        }
        if ty != self.ty {
            let allocated = body[self.alloca].aux;
            let fits = || {
                module.store_size_of(ty).zip(module.size_of(allocated)).is_some_and(|(part, all)| part <= all)
            };
            if self.ty != TypeId::VOID || ty != allocated && !fits() {
                return Some(Obstacle::MixedTypes);
            }
            self.ty = ty;
        }
        let blocks = if user.op == Opcode::Load { &mut self.readers } else { &mut self.writers };
        if !is_written_here && blocks.last() != Some(&user.block) {
            blocks.push(user.block);
        }
        None
    }
}

/// The `dbg_value` for a `dbg_declare`, if the variable's value means what its memory did.
fn debug_value<'a>(
    module: &Module<'a>,
    body: &Body,
    variable: &Variable,
    mut record: Inst<'a>,
) -> Option<Inst<'a>> {
    let template = record.template();
    let expressions = ["!DIExpression()", "!DIExpression(DW_OP_LLVM_fragment", "!DIExpression(DW_OP_deref)"];
    if !expressions.iter().any(|plain| template.contains(plain))
        || module.size_of(variable.ty)? != module.size_of(body[variable.alloca].aux)?
    {
        return None;
    }
    let ty = module.types.text(variable.ty);
    let (old, new) = if template.starts_with('#') {
        ("#dbg_declare(ptr \0", format!("#dbg_value({ty} \0"))
    } else {
        record.operands[0] = Operand::new(Value::Global(module.global_named("llvm.dbg.value")?), TypeId::PTR);
        ("(metadata ptr \0", format!("(metadata {ty} \0"))
    };
    record.operands.iter_mut().find(|operand| operand.value == Value::Inst(variable.alloca))?.ty =
        variable.ty;
    record.set_template(module.source.keep(template.contains(old).then(|| template.replacen(old, &new, 1))?));
    Some(record)
}
