//! Puts a callee's body in the place of a call. Whether that is legal or wise is not decided here.
//!
//! A splice takes time in the callee's size alone. The call's id becomes the phi of the returned
//! values, so its uses stay as they are, and its block is split later, with all others, in `finish`.

mod attributes;
mod metadata;
mod splits;
mod unwind;

pub(crate) use attributes::merge_attributes;
use metadata::MetadataCopier;
use splits::{Split, Splits};
use unwind::Unwind;

use crate::passes::ir::{
    BlockId, Body, Flags, Inst, InstId, MetaId, Module, Name, Opcode, Operand, TypeId, Value,
};

/// Whether an alloca has a fixed size and runs once for each entry of its function.
pub(crate) fn is_static_alloca(inst: &Inst) -> bool {
    inst.op == Opcode::Alloca
        && inst.block == BlockId::ENTRY
        && !inst.flags.contains(Flags::BOUND_TO_CALL)
        && inst.operands.iter().all(|count| matches!(count.value, Value::Int(_)))
}

/// Splices into one caller. Between `splice` and `finish` the body's blocks are not well formed.
#[derive(Default)]
pub(crate) struct Splicer {
    splits: Splits,
    /// Allocas on their way to the caller's entry.
    hoisted: Vec<InstId>,
}

/// What one splice added.
pub(crate) struct Spliced {
    /// The callee's instruction `n` is now the caller's `first + n`.
    pub(crate) first: usize,
    /// Whether the call's result is now known, or the call never returns.
    pub(crate) settles_result: bool,
}

impl Splicer {
    /// Whether [`merge_attributes`] settles a difference in this attribute between caller and callee.
    pub(crate) fn merges(attribute: &str) -> bool {
        attributes::is_merged(attribute)
    }

    /// Replaces `call` in `body` by `copy`, a compact body of the function `callee`. `caller` and
    /// `callee` are positions in the module. The caller's header is left to [`merge_attributes`].
    pub(crate) fn splice<'a>(
        &mut self,
        module: &mut Module<'a>,
        (caller, body): (usize, &mut Body<'a>),
        call: InstId,
        (callee, mut copy): (usize, Body<'a>),
    ) -> Spliced {
        let site = body[call].clone();
        let (first, first_block) = (body.insts.len(), body.blocks.len());
        let mut metadata = MetadataCopier::new(module, caller, callee, site.location);
        copy.insts.iter_mut().for_each(|inst| metadata.update(module, inst));
        let keeps_debug = metadata.keeps_debug_records();

        // The copy's ids are reserved first, so that each is its old one plus a constant.
        let is_hoisted: Vec<bool> = copy.insts.iter().map(is_static_alloca).collect();
        body.insts.append(&mut copy.insts);
        for block in &copy.blocks {
            body.add_block(Name::copy_of(block.name.text));
        }
        let entry = BlockId::new(first_block);
        let args = self.arguments(module, body, &site, callee, (entry, metadata.call_location()));
        // `tail` says that a call reads nothing of its function's stack. Of the caller's stack, only
        // a call that was `tail` itself says so, and then not of the copies made for `byval`.
        let keeps_tail = site.flags.contains(Flags::TAIL) && !site.args().iter().any(Operand::is_by_value);
        for inst in &mut body.insts[first..first + is_hoisted.len()] {
            relocate(inst, &args, first, first_block);
            if inst.flags.contains(Flags::TAIL) && !keeps_tail {
                inst.drop_tail_marker();
            }
        }

        let rest =
            body.add_block(Name::copy_of(if body[site.block].name.text.is_empty() { "" } else { "return" }));
        let mut result = site.as_phi(rest);
        let mut unwind = Unwind::new(module, body, &site);
        let mut last_part = Vec::with_capacity(copy.blocks.len());
        for (index, block) in copy.blocks.iter().enumerate() {
            let mut current = BlockId::new(first_block + index);
            for old in &block.insts {
                let id = InstId::new(first + old.index());
                let inst = &mut body[id];
                inst.block = if is_hoisted[old.index()] { BlockId::ENTRY } else { current };
                match inst.op {
                    _ if is_hoisted[old.index()] => self.hoisted.push(id),
                    Opcode::Debug if !keeps_debug => {}
                    Opcode::Ret => {
                        result.add_incoming(
                            inst.operands.first().map_or(Value::Poison, |value| value.value),
                            current,
                        );
                        *inst = inst.as_jump(rest);
                        body[current].insts.push(id);
                    }
                    _ => {
                        body[current].insts.push(id);
                        current = unwind.adapt(module, body, &mut self.splits, id).unwrap_or(current);
                    }
                }
            }
            last_part.push(current);
        }
        for index in 0..copy.blocks.len() {
            let renamed = |from: BlockId| last_part[from.index() - first_block];
            body.edit_phis(BlockId::new(first_block + index), |_, phi| phi.rename_sources(renamed));
        }

        let settles_result = result.operands.is_empty()
            || site.ty != TypeId::VOID && result.operands.len() == 2 && result.operand(0).is_constant();
        body[call] = result;
        body[rest].insts.extend((site.ty != TypeId::VOID).then_some(call));
        self.connect(body, (call, &site), entry, rest);
        Spliced { first, settles_result }
    }

    /// Splits the blocks that held spliced calls. Blocks may now be unreachable.
    pub(crate) fn finish(&mut self, body: &mut Body) {
        self.splits.apply(body);
        body[BlockId::ENTRY].insts.splice(..0, self.hoisted.drain(..));
    }

    /// The values of the callee's parameters. One passed `byval` is a copy, made in `entry`.
    fn arguments<'a>(
        &mut self,
        module: &Module<'a>,
        body: &mut Body<'a>,
        site: &Inst,
        callee: usize,
        (entry, location): (BlockId, Option<MetaId>),
    ) -> Vec<Value> {
        let mut args: Vec<Value> = site.args().iter().map(|arg| arg.value).collect();
        for (arg, param) in args.iter_mut().zip(&module.functions[callee].params) {
            let copied = param.byval.and_then(|ty| Some((ty, module.size_of(ty)?, module.align_of(ty)?)));
            let (Some((ty, size, natural)), Some(memcpy)) =
                (copied, module.global_named("llvm.memcpy.p0.p0.i64"))
            else {
                continue;
            };
            let align = natural.max(param.align.unwrap_or(1));
            let text = module.source.keep(format!("alloca {}, align {align}", module.types.text(ty)));
            let alloca = body.create(BlockId::ENTRY, Inst::new(Opcode::Alloca, TypeId::PTR, text, &[]));
            body[alloca].aux = ty;
            self.hoisted.push(alloca);
            let operands = [
                Operand::new(Value::Global(memcpy), TypeId::PTR),
                Operand::new(Value::Inst(alloca), TypeId::PTR),
                Operand::new(std::mem::replace(arg, Value::Inst(alloca)), TypeId::PTR),
                Operand::new(Value::Int(size as i64), TypeId::I64),
                Operand::new(Value::Int(0), TypeId::I1),
            ];
            let text = "call void \0(ptr \0, ptr \0, i64 \0, i1 \0)";
            body.append(entry, Inst::new(Opcode::Call, TypeId::VOID, text, &operands).at(location));
        }
        args
    }

    /// Leads the call's block into the copy, and `rest` on to what followed the call.
    fn connect(&mut self, body: &mut Body, (call, site): (InstId, &Inst), entry: BlockId, rest: BlockId) {
        let mut targets = site.successors();
        let (Some(normal), Some(pad)) = (targets.next(), targets.next()) else {
            self.splits.places.insert(call, Split { target: entry, rest, location: site.location });
            return;
        };
        body[site.block].insts.pop();
        body.append(site.block, Inst::jump(entry).at(site.location));
        body.append(rest, Inst::jump(normal).at(site.location));
        body.edit_phis(pad, |_, phi| phi.retain_incoming(|from| from != site.block));
        body.edit_phis(normal, |_, phi| {
            phi.rename_sources(|from| if from == site.block { rest } else { from })
        });
    }
}

/// Moves an instruction of the callee into the caller's numbering.
fn relocate(inst: &mut Inst, args: &[Value], first: usize, first_block: usize) {
    inst.name.is_copy = true;
    for operand in &mut inst.operands {
        operand.value = match operand.value {
            Value::Inst(id) => Value::Inst(InstId::new(first + id.index())),
            Value::Block(id) => Value::Block(BlockId::new(first_block + id.index())),
            Value::Arg(position) => args[position as usize],
            constant => constant,
        };
    }
}
