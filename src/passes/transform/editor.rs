//! Adds, moves and replaces instructions, and puts the blocks in order once, at the end.

use rustc_hash::FxHashMap;

use super::blocks;
use super::rewrites::Rewrites;
use crate::passes::ir::{
    BlockId, Body, Inst, InstId, Module, Name, Opcode, Operand, Predicate, Type, TypeId, Value,
};

pub(super) struct Editor<'e, 'a> {
    pub(super) module: &'e Module<'a>,
    pub(super) body: &'e mut Body<'a>,
    pub(super) rewrites: Rewrites,
    /// What goes before each of the instructions that the blocks list.
    inserted: FxHashMap<InstId, Vec<InstId>>,
    anchor: InstId,
}

impl<'e, 'a> Editor<'e, 'a> {
    pub(super) fn new(module: &'e Module<'a>, body: &'e mut Body<'a>) -> Self {
        Self {
            module,
            rewrites: Rewrites::new(body),
            body,
            inserted: FxHashMap::default(),
            anchor: InstId::new(0),
        }
    }

    /// What is added from now on goes before `anchor`, and has its source line.
    pub(super) fn before(&mut self, anchor: InstId) -> &mut Self {
        self.anchor = anchor;
        self
    }

    pub(super) fn at_end_of(&mut self, block: BlockId) -> &mut Self {
        self.before(self.body.terminator_id(block))
    }

    pub(super) fn add(&mut self, inst: Inst<'a>) -> Operand {
        let (anchor, ty) = (&self.body[self.anchor], inst.ty);
        let takes_line = !matches!(inst.op, Opcode::Alloca | Opcode::Phi | Opcode::Debug);
        let location = inst.location.or(anchor.location.filter(|_| takes_line));
        let id = self.body.create(anchor.block, inst.at(location));
        self.inserted.entry(self.anchor).or_default().push(id);
        Operand::new(Value::Inst(id), ty)
    }

    /// Takes an instruction from another block.
    pub(super) fn bring(&mut self, id: InstId) {
        self.body[id].block = self.body[self.anchor].block;
        self.inserted.entry(self.anchor).or_default().push(id);
    }

    /// Drops what is unreachable now, and leaves the body compact.
    pub(super) fn finish(self) {
        let Self { body, rewrites, mut inserted, .. } = self;
        for block in body.block_ids().filter(|_| !inserted.is_empty()).collect::<Vec<_>>() {
            for id in std::mem::take(&mut body[block].insts) {
                let stays = body[id].block == block;
                let before = if stays { inserted.remove(&id) } else { None };
                body[block].insts.extend(before.into_iter().flatten().chain(stays.then_some(id)));
            }
        }
        rewrites.apply(body);
        blocks::arrange(body);
    }

    fn text(&self, ty: TypeId) -> &'e str {
        self.module.types.text(ty)
    }

    fn make(&self, op: Opcode, ty: TypeId, text: String, operands: &[Operand]) -> Inst<'a> {
        Inst::new(op, ty, self.module.source.keep(format!("{} {text}", <&str>::from(op))), operands)
    }

    /// A variable in the entry block. What is added next goes where it would have gone.
    pub(super) fn alloca(&mut self, ty: TypeId, name: Name<'a>) -> Operand {
        let mut alloca = self.make(Opcode::Alloca, TypeId::PTR, self.text(ty).to_owned(), &[]).named(name);
        alloca.aux = ty;
        let anchor = std::mem::replace(&mut self.anchor, self.body[BlockId::ENTRY].insts[0]);
        let pointer = self.add(alloca);
        self.anchor = anchor;
        pointer
    }

    /// Not yet added. Without an alignment, it has that of its type.
    pub(super) fn load(&self, ty: TypeId, pointer: Operand, alignment: Option<u64>) -> Inst<'a> {
        let text = format!("{}, {} \0{}", self.text(ty), self.text(pointer.ty), aligned(alignment));
        self.make(Opcode::Load, ty, text, &[pointer])
    }

    /// Not yet added.
    pub(super) fn store(&self, value: Operand, pointer: Operand, alignment: Option<u64>) -> Inst<'a> {
        let text = format!("{} \0, {} \0{}", self.text(value.ty), self.text(pointer.ty), aligned(alignment));
        self.make(Opcode::Store, TypeId::VOID, text, &[value, pointer])
    }

    pub(super) fn offset(&mut self, pointer: Operand, bytes: i64) -> Operand {
        if bytes == 0 {
            return pointer;
        }
        let (text, bytes) = (
            format!("i8, {} \0, i64 \0", self.text(pointer.ty)),
            Operand::new(Value::Int(bytes), TypeId::I64),
        );
        let mut address = self.make(Opcode::GetElementPtr, pointer.ty, text, &[pointer, bytes]);
        address.aux = TypeId::I8;
        self.add(address)
    }

    pub(super) fn cast(&mut self, op: Opcode, value: Operand, to: TypeId) -> Operand {
        if value.ty == to {
            return value;
        }
        self.add(self.make(op, to, format!("{} \0 to {}", self.text(value.ty), self.text(to)), &[value]))
    }

    pub(super) fn binary(&mut self, op: Opcode, left: Operand, right: Value) -> Operand {
        let operands = [left, Operand::new(right, left.ty)];
        self.add(self.make(op, left.ty, format!("{} \0, \0", self.text(left.ty)), &operands))
    }

    pub(super) fn compare(&mut self, predicate: Predicate, left: Operand, right: Value) -> Operand {
        let text = format!("{} {} \0, \0", <&str>::from(predicate), self.text(left.ty));
        let mut test = self.make(Opcode::ICmp, TypeId::I1, text, &[left, Operand::new(right, left.ty)]);
        test.predicate = Some(predicate);
        self.add(test)
    }

    pub(super) fn select(&mut self, condition: Value, [then, otherwise]: [Operand; 2]) -> Operand {
        let text = format!("i1 \0, {0} \0, {0} \0", self.text(then.ty));
        self.add(self.make(
            Opcode::Select,
            then.ty,
            text,
            &[Operand::new(condition, TypeId::I1), then, otherwise],
        ))
    }

    /// One part, of type `ty`, of a struct, an array or a vector.
    pub(super) fn extract(&mut self, whole: Operand, index: u64, ty: TypeId) -> Operand {
        self.add(self.part_access([Opcode::ExtractValue, Opcode::ExtractElement], &[whole], index, ty))
    }

    pub(super) fn insert(&mut self, whole: Operand, index: u64, part: Operand) -> Operand {
        self.add(self.part_access(
            [Opcode::InsertValue, Opcode::InsertElement],
            &[whole, part],
            index,
            whole.ty,
        ))
    }

    fn part_access(&self, ops: [Opcode; 2], operands: &[Operand], index: u64, ty: TypeId) -> Inst<'a> {
        let text: String = operands.iter().flat_map(|operand| [self.text(operand.ty), " \0, "]).collect();
        if !matches!(self.module.types.resolve(operands[0].ty), Type::Vector { .. }) {
            return self.make(ops[0], ty, format!("{text}{index}"), operands);
        }
        let lane = Operand::new(Value::Int(index as i64), TypeId::I64);
        self.make(ops[1], ty, text + "i64 \0", &[operands, &[lane]].concat())
    }
}

fn aligned(alignment: Option<u64>) -> String {
    alignment.map(|bytes| format!(", align {bytes}")).unwrap_or_default()
}
