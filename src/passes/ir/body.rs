//! A function's blocks and instructions.
//!
//! As read, and after [`Body::compact`], every instruction is in the block that it names, ids follow
//! the order of the text, and each block ends in its one terminator. While a transform is at work,
//! `insts` also holds instructions that no block lists any more.

use std::ops::{Index, IndexMut};

use super::{BlockId, Inst, InstId, Name, Opcode, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Body<'a> {
    pub(crate) blocks: Vec<Block<'a>>,
    pub(crate) insts: Vec<Inst<'a>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Block<'a> {
    pub(crate) name: Name<'a>,
    pub(crate) insts: Vec<InstId>,
    /// The label by which some `blockaddress` names it. Such a block is never merged or removed.
    pub(crate) address: Option<&'a str>,
}

impl<'a> Body<'a> {
    #[inline]
    pub(crate) fn block_ids(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.blocks.len()).map(BlockId::new)
    }

    #[inline]
    pub(crate) fn insts_of(&self, block: BlockId) -> impl DoubleEndedIterator<Item = (InstId, &Inst<'a>)> {
        self[block].insts.iter().map(|&id| (id, &self[id]))
    }

    /// Every instruction that is in a block.
    #[inline]
    pub(crate) fn placed(&self) -> impl Iterator<Item = (InstId, &Inst<'a>)> {
        self.block_ids().flat_map(|block| self.insts_of(block))
    }

    #[inline]
    pub(crate) fn phis(&self, block: BlockId) -> impl Iterator<Item = (InstId, &Inst<'a>)> {
        self.insts_of(block).take_while(|(_, inst)| inst.op == Opcode::Phi)
    }

    #[inline]
    pub(crate) fn terminator_id(&self, block: BlockId) -> InstId {
        self[block].insts[self[block].insts.len() - 1]
    }

    #[inline]
    pub(crate) fn terminator(&self, block: BlockId) -> &Inst<'a> {
        &self[self.terminator_id(block)]
    }

    #[inline]
    pub(crate) fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + Clone {
        self.terminator(block).successors()
    }

    /// The number of instructions, debug information aside.
    pub(crate) fn size(&self) -> usize {
        self.placed().filter(|(_, inst)| inst.op != Opcode::Debug).count()
    }

    pub(crate) fn add_block(&mut self, name: Name<'a>) -> BlockId {
        self.blocks.push(Block { name, ..Block::default() });
        BlockId::new(self.blocks.len() - 1)
    }

    /// Gives an instruction of `block` its id. The caller lists it in the block.
    pub(crate) fn create(&mut self, block: BlockId, inst: Inst<'a>) -> InstId {
        self.insts.push(Inst { block, ..inst });
        InstId::new(self.insts.len() - 1)
    }

    pub(crate) fn append(&mut self, block: BlockId, inst: Inst<'a>) -> InstId {
        let id = self.create(block, inst);
        self[block].insts.push(id);
        id
    }

    pub(crate) fn edit_phis(&mut self, block: BlockId, mut edit: impl FnMut(InstId, &mut Inst<'a>)) {
        for &id in &self.blocks[block.index()].insts {
            match &mut self.insts[id.index()] {
                phi if phi.op == Opcode::Phi => edit(id, phi),
                _ => break,
            }
        }
    }

    /// Keeps the blocks in `order` and the instructions in them, and numbers both anew. A use of
    /// an instruction that is gone becomes poison.
    pub(crate) fn compact(&mut self, order: &[BlockId]) {
        let mut new_block = vec![BlockId::ENTRY; self.blocks.len()];
        let mut new_inst = vec![None; self.insts.len()];
        let mut kept = 0;
        for (position, &block) in order.iter().enumerate() {
            new_block[block.index()] = BlockId::new(position);
            for id in &self[block].insts {
                new_inst[id.index()] = Some(InstId::new(kept));
                kept += 1;
            }
        }
        let mut insts = Vec::with_capacity(kept);
        let mut blocks = Vec::with_capacity(order.len());
        for &old in order {
            let mut block = std::mem::take(&mut self[old]);
            for id in &mut block.insts {
                let operands = std::mem::take(&mut self[*id].operands);
                let mut inst = Inst { block: new_block[old.index()], operands, ..self[*id] };
                for operand in &mut inst.operands {
                    operand.value = match operand.value {
                        Value::Inst(id) => new_inst[id.index()].map_or(Value::Poison, Value::Inst),
                        Value::Block(id) => Value::Block(new_block[id.index()]),
                        other => other,
                    };
                }
                *id = InstId::new(insts.len());
                insts.push(inst);
            }
            blocks.push(block);
        }
        *self = Self { blocks, insts };
    }
}

impl<'a> Index<BlockId> for Body<'a> {
    type Output = Block<'a>;

    #[inline]
    fn index(&self, id: BlockId) -> &Block<'a> {
        &self.blocks[id.index()]
    }
}

impl<'a> IndexMut<BlockId> for Body<'a> {
    #[inline]
    fn index_mut(&mut self, id: BlockId) -> &mut Block<'a> {
        &mut self.blocks[id.index()]
    }
}

impl<'a> Index<InstId> for Body<'a> {
    type Output = Inst<'a>;

    #[inline]
    fn index(&self, id: InstId) -> &Inst<'a> {
        &self.insts[id.index()]
    }
}

impl<'a> IndexMut<InstId> for Body<'a> {
    #[inline]
    fn index_mut(&mut self, id: InstId) -> &mut Inst<'a> {
        &mut self.insts[id.index()]
    }
}
