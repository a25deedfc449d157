//! Reads a function's body into blocks, and ties each local name to its definition.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::cursor::{Cursor, Result, key};
use super::ty::Reader;
use crate::passes::ir::error::Fault;
use crate::passes::ir::{
    BlockId, Body, Function, Inst, InstId, Module, Name, Opcode, Operand, TypeId, Value,
};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Local<'a> {
    Named(&'a str),
    Numbered(u32),
}

impl<'a> Local<'a> {
    #[inline]
    fn new(name: &'a str) -> Self {
        match name.as_bytes().first() {
            Some(b'0'..=b'9') => name.parse().map_or(Self::Named(name), Self::Numbered),
            _ => Self::Named(key(name)),
        }
    }
}

/// A use that comes before its definition.
struct Forward<'a> {
    inst: InstId,
    operand: usize,
    name: &'a str,
    at: usize,
}

pub(super) struct BodyReader<'m, 'a> {
    pub(super) reader: Reader<'m, 'a>,
    /// The instruction being read, and where its text starts.
    pub(super) inst: Inst<'a>,
    pub(super) start: usize,
    body: Body<'a>,
    locals: FxHashMap<Local<'a>, (Value, TypeId)>,
    forwards: Vec<Forward<'a>>,
    next_number: u32,
}

pub(super) fn body<'a>(module: &Module<'a>, function: &Function<'a>) -> Result<Body<'a>> {
    let span = &function.spans.body;
    let cursor = Cursor::new(&module.source.text[..span.end], span.start);
    // An instruction takes about this many bytes in clang's output.
    let expected = span.len() / 48;
    let mut reader = BodyReader {
        reader: Reader::new(module, cursor, true),
        inst: Inst::unreachable(),
        start: 0,
        body: Body { blocks: Vec::new(), insts: Vec::with_capacity(expected) },
        locals: FxHashMap::with_capacity_and_hasher(expected, Default::default()),
        forwards: Vec::new(),
        next_number: 0,
    };
    for (position, param) in (0..).zip(&function.params) {
        reader.define(param.name, Value::Arg(position), param.ty, function.spans.whole.start)?;
    }
    reader.reader.cursor.expect(b'{')?;
    while reader.body.blocks.is_empty() || reader.reader.cursor.peek() != b'}' {
        if !reader.body.blocks.is_empty() && reader.reader.cursor.eat_word("uselistorder") {
            reader.reader.cursor.skip_line(|_, _| ())?;
        } else {
            reader.block()?;
        }
    }
    reader.resolve_forwards()?;
    for &label in module.addressed_labels.get(&function.id).into_iter().flatten() {
        if let Some(&(Value::Block(block), _)) = reader.locals.get(&Local::new(label)) {
            reader.body[block].address = Some(label);
        }
    }
    reader.check_edges(span.start)?;
    Ok(reader.body)
}

impl<'a> BodyReader<'_, 'a> {
    fn block(&mut self) -> Result<()> {
        let at = self.reader.cursor.at;
        let label = self.label()?.unwrap_or_default();
        let block = BlockId::new(self.body.blocks.len());
        let name = self.define(label, Value::Block(block), TypeId::LABEL, at)?;
        self.body.add_block(name);
        let first = self.body.insts.len();
        let mut only_phis = true;
        loop {
            let at = self.reader.cursor.at;
            let op = self.statement(block)?;
            if op == Opcode::Phi && !only_phis {
                return Err(Fault::at(at, "a phi must come before the other instructions of its block"));
            }
            only_phis &= op == Opcode::Phi;
            if op.is_terminator() {
                self.body[block].insts = (first..self.body.insts.len()).map(InstId::new).collect();
                return Ok(());
            }
        }
    }

    #[inline]
    fn label(&mut self) -> Result<Option<&'a str>> {
        let cursor = &mut self.reader.cursor;
        let (start, end) = (cursor.at, cursor.name_end(cursor.at)?);
        let is_label = end > start && cursor.byte(end) == b':';
        if is_label {
            cursor.advance_to(end + 1);
        }
        Ok(is_label.then(|| &cursor.text[start..end]))
    }

    fn statement(&mut self, block: BlockId) -> Result<Opcode> {
        let at = self.reader.cursor.at;
        let mut result = "";
        if self.reader.cursor.peek() == b'%' {
            result = self.reader.cursor.name(b'%')?;
            self.reader.cursor.expect(b'=')?;
        } else if self.reader.cursor.peek() == b'}' || self.label()?.is_some() {
            return Err(Fault::at(
                at,
                "the block before this does not end in a terminator such as `br` or `ret`",
            ));
        }
        self.instruction()?;
        let id = InstId::new(self.body.insts.len());
        if self.inst.ty != TypeId::VOID {
            self.inst.name = self.define(result, Value::Inst(id), self.inst.ty, at)?;
        } else if !result.is_empty() {
            return Err(Fault::at(at, format!("%{result} names an instruction that has no value")));
        }
        self.inst.block = block;
        let op = self.inst.op;
        self.body.insts.push(std::mem::replace(&mut self.inst, Inst::unreachable()));
        Ok(op)
    }

    /// An empty name stands for the next number.
    fn define(&mut self, text: &'a str, value: Value, ty: TypeId, at: usize) -> Result<Name<'a>> {
        let local = if text.is_empty() { Local::Numbered(self.next_number) } else { Local::new(text) };
        match self.locals.entry(local) {
            Entry::Vacant(slot) => slot.insert((value, ty)),
            Entry::Occupied(_) if text.is_empty() => {
                return Err(Fault::at(
                    at,
                    format!("this takes the number %{}, which is in use", self.next_number),
                ));
            }
            Entry::Occupied(_) => return Err(Fault::at(at, format!("%{text} is defined twice"))),
        };
        let Local::Numbered(number) = local else { return Ok(Name { text, is_copy: false }) };
        self.next_number = number.saturating_add(1);
        Ok(Name::default())
    }

    /// Reads a value of type `ty` as the instruction's next operand.
    pub(super) fn value(&mut self, ty: TypeId) -> Result<()> {
        let at = self.reader.cursor.at;
        let value = if self.reader.cursor.peek() == b'%' {
            let name = self.reader.cursor.name(b'%')?;
            self.look_up(name, ty, at)?.unwrap_or_else(|| {
                let (inst, operand) = (InstId::new(self.body.insts.len()), self.inst.operands.len());
                self.forwards.push(Forward { inst, operand, name, at });
                Value::Poison
            })
        } else if ty == TypeId::LABEL {
            return Err(self.reader.cursor.expected("a block's name"));
        } else {
            self.reader.constant(ty)?
        };
        self.push_operand(value, ty, at);
        Ok(())
    }

    /// Adds the operand whose text starts at `at` and ends with the last token.
    #[inline]
    pub(super) fn push_operand(&mut self, value: Value, ty: TypeId, at: usize) {
        let span = ((at - self.start) as u32, (self.reader.cursor.end - self.start) as u32);
        self.inst.operands.push(Operand { span, ..Operand::new(value, ty) });
    }

    #[inline]
    fn look_up(&self, name: &'a str, used_as: TypeId, at: usize) -> Result<Option<Value>> {
        let types = &self.reader.module.types;
        match self.locals.get(&Local::new(name)) {
            // A callee's type is not written, and a name may stand for a type that is no struct.
            Some(&(_, ty))
                if ty != used_as
                    && used_as != TypeId::VOID
                    && types.resolve(ty) != types.resolve(used_as) =>
            {
                let (is, wanted) = (types.text(ty), types.text(used_as));
                Err(Fault::at(at, format!("%{name} has the type {is}, and is used as {wanted}")))
            }
            Some((Value::Block(_), _)) if used_as != TypeId::LABEL => {
                Err(Fault::at(at, format!("%{name} is a block, and cannot be called")))
            }
            found => Ok(found.map(|&(value, _)| value)),
        }
    }

    fn resolve_forwards(&mut self) -> Result<()> {
        for Forward { inst, operand, name, at } in std::mem::take(&mut self.forwards) {
            let value = self.look_up(name, self.body[inst].operands[operand].ty, at)?;
            let undefined = || Fault::at(at, format!("%{name} is not defined in this function"));
            self.body[inst].operands[operand].value = value.ok_or_else(undefined)?;
        }
        Ok(())
    }

    /// Transforms rely on the entry having no predecessor, and on a phi having a value for each edge.
    fn check_edges(&self, body_start: usize) -> Result<()> {
        let (body, text) = (&self.body, self.reader.cursor.text);
        let fault =
            |inst: &Inst, cause| Err(Fault::at(inst.text.as_ptr().addr() - text.as_ptr().addr(), cause));
        // The number of edges into each block, and a sum over their sources that any order gives.
        let mark = |(count, sum): (usize, u64), from: BlockId| {
            (count + 1, sum.wrapping_add((from.index() as u64 + 1).wrapping_pow(3)))
        };
        let mut edges = vec![(0, 0); body.blocks.len()];
        for from in body.block_ids() {
            for to in body.successors(from) {
                if to == BlockId::ENTRY {
                    return fault(body.terminator(from), "nothing may branch to a function's first block");
                }
                edges[to.index()] = mark(edges[to.index()], from);
            }
        }
        for (_, phi) in body.block_ids().flat_map(|block| body.phis(block)) {
            if phi.incoming().map(|(_, from)| from).fold((0, 0), mark) != edges[phi.block.index()] {
                return fault(phi, "this phi needs one value for each edge into its block");
            }
        }
        match body[BlockId::ENTRY].address {
            Some(_) => Err(Fault::at(body_start, "the address of a function's first block cannot be taken")),
            None => Ok(()),
        }
    }
}
