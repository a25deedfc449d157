//! Splits aggregates into one alloca for each scalar, which `promote` can then take, and turns
//! small copies into loads and stores.

mod fragments;
mod plan;

pub(crate) use plan::Whole;
use plan::{Plan, Span, is_scalar, parts};
use smallvec::SmallVec;

use super::dead_code::is_lifetime_marker;
use super::editor::Editor;
use crate::passes::analysis::alignment_at;
use crate::passes::analysis::calls::Transfer;
use crate::passes::analysis::debug_info::is_declare;
use crate::passes::ir::{
    Attachments, Body, Inst, InstId, MetaId, Module, Name, Opcode, Operand, Type, TypeId, Value,
};

/// What [`split`] did.
#[derive(Debug, Default)]
pub(crate) struct Split {
    pub(crate) aggregates: usize,
    pub(crate) copies: usize,
    /// The obstacle of each aggregate that stays.
    pub(crate) whole: Vec<Whole>,
}

/// Some bytes of an old alloca, and the new one that holds them.
#[derive(Clone, Copy)]
struct Piece {
    span: Span,
    ty: TypeId,
    slot: Operand,
}

struct Splitter<'e, 'a> {
    editor: Editor<'e, 'a>,
    plan: Plan,
    /// Those of each aggregate that is split.
    pieces: Vec<Option<Vec<Piece>>>,
}

pub(crate) fn split<'a>(module: &Module<'a>, body: &mut Body<'a>) -> Split {
    let (plan, mut done) = (Plan::new(module, body), Split::default());
    let (mut editor, mut pieces) = (Editor::new(module, body), Vec::new());
    for aggregate in &plan.aggregates {
        let is_split = aggregate.has_parts && aggregate.obstacle.is_none();
        done.aggregates += usize::from(is_split);
        done.whole.extend(aggregate.obstacle.filter(|_| aggregate.has_parts));
        let name = Name::copy_of(editor.body[aggregate.alloca].name.text);
        let piece = |span: Span| {
            let ty = span.ty.unwrap_or_else(|| integer(module, span.end - span.start));
            Piece { span, ty, slot: editor.alloca(ty, name) }
        };
        pieces.push(is_split.then(|| aggregate.pieces(module).into_iter().map(piece).collect()));
    }
    let insts: Vec<InstId> = editor.body.placed().map(|(id, _)| id).collect();
    let mut splitter = Splitter { editor, plan, pieces };
    for id in insts {
        done.copies += usize::from(splitter.rewrite(id));
    }
    if done.aggregates + done.copies > 0 {
        splitter.editor.finish();
    }
    done
}

fn integer(module: &Module, bytes: u64) -> TypeId {
    module.types.intern(Type::Int(bytes as u32 * 8))
}

impl<'a> Splitter<'_, 'a> {
    /// The aggregate that `pointer` leads into, if it is split, and the offset.
    fn place(&self, pointer: Value) -> Option<(usize, u64)> {
        let (index, offset) = self.plan.place(pointer)?;
        self.pieces[index].as_ref().map(|_| (index, offset as u64))
    }

    fn covered(&self, (index, start): (usize, u64), length: u64) -> SmallVec<[Piece; 4]> {
        let pieces = self.pieces[index].iter().flatten().copied();
        pieces.filter(|piece| piece.span.start >= start && piece.span.start - start < length).collect()
    }

    /// Returns whether the instruction was a copy or a fill, and is now loads and stores.
    fn rewrite(&mut self, id: InstId) -> bool {
        let (module, inst) = (self.editor.module, &self.editor.body[id]);
        let transfer = Transfer::of(module, inst);
        let place = inst
            .operands
            .iter()
            .map(|o| o.value)
            .chain([Value::Inst(id)])
            .find_map(|value| self.place(value));
        let is_small =
            transfer.is_some_and(|copy| !copy.is_fill && matches!(copy.length, Some(1 | 2 | 4 | 8)));
        if place.is_none() && !is_small {
            return false;
        }
        let inst = inst.clone();
        self.editor.before(id);
        let mut result = Value::Poison;
        match (inst.op, place, transfer) {
            (_, _, Some(transfer)) => self.transfer(&inst, transfer),
            (Opcode::Load, Some(place), _) => result = self.read(place, inst.ty).value,
            (Opcode::Store, Some(place), _) => self.write(place, inst.operands[0]),
            (Opcode::Debug, Some((index, 0)), _) if is_declare(module, &inst) => self.declare(&inst, index),
            (Opcode::Debug, ..) if !is_declare(module, &inst) => return false,
            (op, ..) => debug_assert!(op != Opcode::Call || is_lifetime_marker(module, &inst)),
        }
        self.editor.rewrites.replace(id, result);
        transfer.is_some()
    }

    fn declare(&mut self, whole: &Inst<'a>, index: usize) {
        for piece in self.covered((index, 0), u64::MAX) {
            if let Some(mut record) = fragments::declare(self.editor.module, whole, piece.span) {
                let pointers = record.operands.iter_mut().filter(|operand| operand.value.as_inst().is_some());
                pointers.for_each(|pointer| pointer.value = piece.slot.value);
                self.editor.add(record);
            }
        }
    }

    fn read(&mut self, place: (usize, u64), ty: TypeId) -> Operand {
        let module = self.editor.module;
        if !is_scalar(module, ty) {
            let parts = (0..).zip(parts(module, ty).unwrap_or_default());
            return parts.fold(Operand::new(Value::Undef, ty), |whole, (index, (offset, ty))| {
                let part = self.read((place.0, place.1 + offset), ty);
                self.editor.insert(whole, index, part)
            });
        }
        let size = module.store_size_of(ty).unwrap_or(0);
        let (wide, mut whole) = (integer(module, size), None);
        for piece in self.covered(place, size) {
            let value = self.editor.add(self.editor.load(piece.ty, piece.slot, None));
            if piece.span.end - piece.span.start == size {
                return self.convert(value, ty);
            }
            let narrow = self.convert(value, integer(module, piece.span.end - piece.span.start));
            let extended = self.editor.cast(Opcode::ZExt, narrow, wide);
            let shifted = self.editor.binary(Opcode::Shl, extended, self.shift(piece, place.1, size));
            whole = Some(whole.map_or(shifted, |whole| self.editor.binary(Opcode::Or, whole, shifted.value)));
        }
        self.convert(whole.unwrap_or(Operand::new(Value::Undef, wide)), ty)
    }

    fn write(&mut self, place: (usize, u64), value: Operand) {
        let module = self.editor.module;
        if !is_scalar(module, value.ty) {
            for (index, (offset, ty)) in (0..).zip(parts(module, value.ty).unwrap_or_default()) {
                let part = self.editor.extract(value, index, ty);
                self.write((place.0, place.1 + offset), part);
            }
            return;
        }
        let size = module.store_size_of(value.ty).unwrap_or(0);
        for piece in self.covered(place, size) {
            let mut part = value;
            if piece.span.end - piece.span.start < size {
                let whole = self.convert(value, integer(module, size));
                let shifted = self.editor.binary(Opcode::LShr, whole, self.shift(piece, place.1, size));
                part = self.editor.cast(
                    Opcode::Trunc,
                    shifted,
                    integer(module, piece.span.end - piece.span.start),
                );
            }
            let part = self.convert(part, piece.ty);
            self.editor.add(self.editor.store(part, piece.slot, None));
        }
    }

    /// The lowest bit of a piece in an integer of `size` bytes at `start`.
    fn shift(&self, Piece { span, .. }: Piece, start: u64, size: u64) -> Value {
        let bytes =
            if self.editor.module.is_big_endian() { start + size - span.end } else { span.start - start };
        Value::Int(8 * bytes as i64)
    }

    /// The same bits as another scalar type of the same size.
    fn convert(&mut self, value: Operand, to: TypeId) -> Operand {
        if value.ty == to {
            return value;
        }
        let module = self.editor.module;
        let from = if value.ty == TypeId::PTR { Opcode::PtrToInt } else { Opcode::BitCast };
        let bits = self.editor.cast(from, value, integer(module, module.store_size_of(to).unwrap_or(0)));
        self.editor.cast(if to == TypeId::PTR { Opcode::IntToPtr } else { Opcode::BitCast }, bits, to)
    }

    /// Reads all before it writes any, as the two ends may overlap.
    fn transfer(&mut self, call: &Inst<'a>, transfer: Transfer) {
        let (module, length) = (self.editor.module, transfer.length.unwrap_or(0));
        let [target, source] = [transfer.target, transfer.source].map(|end| self.place(end));
        let layout: Vec<(u64, TypeId)> = match target.or(source) {
            Some(place) => {
                self.covered(place, length).iter().map(|it| (it.span.start - place.1, it.ty)).collect()
            }
            None => vec![(0, integer(module, length))],
        };
        let outside = |this: &mut Self, end: usize, offset: u64| {
            let pointer = this.editor.offset(Operand::new(call.operand(end), TypeId::PTR), offset as i64);
            (pointer, Some(alignment_at(call.alignment_of(end).unwrap_or(1), offset)))
        };
        let mut values = Vec::new();
        for &(offset, ty) in &layout {
            values.push(match (source, transfer.source) {
                (Some((index, start)), _) => self.read((index, start + offset), ty),
                (None, Value::Int(byte)) => self.repeated(byte, ty),
                (None, _) => {
                    let (pointer, alignment) = outside(self, 2, offset);
                    let mut load = self.editor.load(ty, pointer, alignment);
                    load.attachments = type_tag(module, call, offset, ty);
                    self.editor.add(load)
                }
            });
        }
        for ((offset, ty), value) in layout.into_iter().zip(values) {
            if let Some((index, start)) = target {
                self.write((index, start + offset), value);
            } else {
                let (pointer, alignment) = outside(self, 1, offset);
                let mut store = self.editor.store(value, pointer, alignment);
                store.attachments = type_tag(module, call, offset, ty);
                self.editor.add(store);
            }
        }
    }

    /// The scalar whose bytes are all `byte`.
    fn repeated(&mut self, byte: i64, ty: TypeId) -> Operand {
        let size = self.editor.module.store_size_of(ty).unwrap_or(0);
        let wide = integer(self.editor.module, size);
        let ones = Operand::new(Value::Int(-1), wide);
        let bits = match byte {
            0 | -1 => Operand::new(Value::Int(byte), wide),
            _ if size <= 8 => {
                Operand::new(Value::int(i64::from_ne_bytes([byte as u8; 8]), size as u32 * 8), wide)
            }
            _ => {
                let units = self.editor.binary(Opcode::UDiv, ones, Value::Int(0xff));
                self.editor.binary(Opcode::Mul, units, Value::Int(byte & 0xff))
            }
        };
        self.convert(bits, ty)
    }
}

/// The `!tbaa` that a copy's `!tbaa.struct` gives to one of its fields.
fn type_tag<'a>(module: &Module<'a>, copy: &Inst, offset: u64, ty: TypeId) -> Attachments<'a> {
    let fields = copy.attachments.get("tbaa.struct").into_iter().flat_map(|node| module.metadata.items(node));
    let wanted = [offset, module.store_size_of(ty).unwrap_or(0)].map(|number| format!("i64 {number}"));
    let fields: Vec<&str> = fields.collect();
    let tag =
        fields.chunks_exact(3).find(|field| field[..2] == wanted).and_then(|field| MetaId::parse(field[2]));
    Attachments::default().with(module.source, "tbaa", tag)
}
