//! Whether what a load reads may have been overwritten, and whether it can be read at any time.
//!
//! Transforms rely on these answers, so in doubt, and once the budget is spent, all may be overwritten.

use rustc_hash::{FxHashMap, FxHashSet};

use super::address::{Address, alignment_at};
use super::alias::{Aliasing, Tags};
use super::calls::{Transfer, Writes};
use super::facts::Facts;
use super::lists::Lists;
use super::loops::LoopId;
use crate::passes::ir::{
    Flags, GlobalKind, Inst, InstId, Linkage, Opcode, Operand, ParamFlags, Type, TypeId, Value,
};

/// How many blocks may lie between two accesses, and how many writes in a loop, for an answer.
const MAX_BLOCKS: usize = 128;
const MAX_WRITES: usize = 512;

/// The bytes that a load or a store touches, which is neither volatile nor atomic.
#[derive(Clone, Copy)]
pub(crate) struct Cell {
    pub(crate) address: Address,
    pub(crate) ty: TypeId,
    size: u64,
    tags: Tags,
}

/// Why a cell may not keep its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hazard {
    Write(InstId),
    /// There is too much code to search.
    TooFar,
}

pub(crate) struct Memory<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    aliasing: Aliasing<'f, 'a>,
    /// The instructions of each block that may write.
    writers: Lists<InstId>,
    cells: FxHashMap<InstId, Option<Cell>>,
}

impl<'f, 'a> Memory<'f, 'a> {
    /// The body must be compact.
    pub(crate) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        let may_write = |inst: &Inst| match inst.op {
            Opcode::Load => inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC),
            op if op.is_call() => Writes::of(facts.module, inst) != Writes::default(),
            Opcode::Store | Opcode::Fence | Opcode::CmpXchg | Opcode::AtomicRmw | Opcode::VaArg => true,
            op => op.is_funclet(),
        };
        let writers = facts.body.placed().filter(|(_, inst)| may_write(inst));
        let writers: Vec<_> = writers.map(|(id, inst)| (inst.block.index(), id)).collect();
        let writers = Lists::group(facts.body.blocks.len(), writers.iter().copied());
        Self { facts, aliasing: Aliasing::new(facts), writers, cells: FxHashMap::default() }
    }

    pub(crate) fn cell(&mut self, id: InstId) -> Option<Cell> {
        let Facts { module, body, .. } = self.facts;
        let inst = &body[id];
        let (pointer, ty) =
            inst.accessed().filter(|_| !inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC))?;
        *self.cells.entry(id).or_insert_with(|| {
            let address = Address::of(module, body, pointer.value);
            // Two cells are compared by their bases, and the nulls of two address spaces are different places.
            (address.base != Value::Null || pointer.ty == TypeId::PTR).then_some(())?;
            Some(Cell { address, ty, size: module.store_size_of(ty)?, tags: Tags::of_types(inst) })
        })
    }

    /// Tests all that can run after `first` and before `last`, which `first` dominates.
    pub(crate) fn keeps_between(&mut self, cell: Cell, first: InstId, last: InstId) -> Result<(), Hazard> {
        let Facts { body, cfg, .. } = self.facts;
        let (from, to) = (body[first].block, body[last].block);
        self.keeps_in(cell, to.index(), |id| id < last && (from != to || id > first))?;
        let (mut pending, mut seen) = (Vec::from_iter((from != to).then_some(to)), FxHashSet::default());
        while let Some(block) = pending.pop() {
            for &before in cfg.predecessors(block) {
                if seen.len() > MAX_BLOCKS || self.facts.budget.spend(1).is_none() {
                    return Err(Hazard::TooFar);
                } else if seen.insert(before) {
                    self.keeps_in(cell, before.index(), |id| before != from || id > first)?;
                    pending.extend((before != from).then_some(before));
                }
            }
        }
        Ok(())
    }

    /// Tests all of a loop, in which the cell's address does not change.
    pub(crate) fn keeps_throughout(&mut self, cell: Cell, id: LoopId) -> Result<(), Hazard> {
        let (loops, mut writes) = (&self.facts.loops, 0);
        loops.nest(id).flat_map(|inner| loops.own_blocks(inner)).try_for_each(|block| {
            writes += self.writers.of(block.index()).len();
            if writes > MAX_WRITES || self.facts.budget.spend(1).is_none() {
                return Err(Hazard::TooFar);
            }
            self.keeps_in(cell, block.index(), |_| true)
        })
    }

    fn keeps_in(&mut self, cell: Cell, block: usize, runs: impl Fn(InstId) -> bool) -> Result<(), Hazard> {
        for position in (0..self.writers.of(block).len()).rev() {
            let writer = self.writers.of(block)[position];
            self.facts.budget.spend(1).ok_or(Hazard::TooFar)?;
            if runs(writer) && !self.is_constant(cell) && self.may_overwrite(writer, cell) {
                return Err(Hazard::Write(writer));
            }
        }
        Ok(())
    }

    fn is_constant(&self, cell: Cell) -> bool {
        match cell.address.base {
            Value::Arg(position) => self.facts.function.params[position as usize]
                .flags
                .contains(ParamFlags::NOALIAS | ParamFlags::READONLY),
            Value::Global(id) => {
                matches!(self.facts.module.global(id).kind, GlobalKind::Variable { is_constant: true, .. })
            }
            _ => false,
        }
    }

    fn may_overwrite(&mut self, writer: InstId, cell: Cell) -> bool {
        let (facts, base) = (self.facts, cell.address.base);
        let inst = &facts.body[writer];
        if let Some(written) = self.cell(writer) {
            if written.address.base != base {
                return self
                    .aliasing
                    .accesses_may_alias((written.address.base, written.tags), (base, cell.tags));
            }
            let ahead = i128::from(written.address.offset) - i128::from(cell.address.offset);
            return ahead < cell.size.into() && -ahead < written.size.into();
        } else if let Some(transfer) = Transfer::of(facts.module, inst) {
            return self.aliasing.may_alias(transfer.target, base);
        } else if !inst.op.is_call() {
            return true;
        }
        let writes = Writes::of(facts.module, inst);
        let may_be_errno = writes.errno && cell.size <= 4;
        let mut leads_there = |argument: Operand| match facts.module.types.resolve(argument.ty) {
            _ if argument.flags.intersects(ParamFlags::READONLY | ParamFlags::READNONE) => false,
            Type::Pointer(_) => self.aliasing.may_alias(argument.value, base),
            shape => matches!(shape, Type::Vector { .. } | Type::Struct { .. } | Type::Array(..)),
        };
        writes.arguments && facts.arguments(inst).any(&mut leads_there)
            || inst.flags.contains(Flags::BUNDLES)
            || (writes.anything || may_be_errno) && !self.aliasing.is_private(base)
    }

    /// If `size` bytes at `address` can be read anywhere in the function: their known alignment.
    pub(crate) fn readable(&self, address: Address, ty: TypeId) -> Option<u64> {
        let Facts { module, function, .. } = self.facts;
        // A sanitizer would report a read that the program does not make.
        if function.attributes.keys().any(|key| key.starts_with("sanitize_")) {
            return None;
        }
        let (extent, alignment) = match address.base {
            Value::Arg(position) => {
                let param = &function.params[position as usize];
                (param.byval.map_or(Some(param.dereferenceable), |ty| module.size_of(ty))?, param.align)
            }
            Value::Global(id) => match module.global(id).kind {
                _ if module.global(id).linkage == Linkage::Interposable => return None,
                GlobalKind::Variable { ty, .. } => (module.size_of(ty)?, None),
                _ => return None,
            },
            base => {
                let alloca = self.facts.inst(base).filter(|inst| inst.is_single_alloca())?;
                (module.size_of(alloca.aux)?, alloca.alignment())
            }
        };
        let offset = u64::try_from(address.offset).ok()?;
        let is_inside = offset.checked_add(module.store_size_of(ty)?)? <= extent;
        is_inside.then(|| alignment_at(alignment.unwrap_or(1), offset))
    }
}
