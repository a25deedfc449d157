//! What an operand refers to. A value's type is kept by the operand.

use super::{BlockId, ConstantId, GlobalId, InstId, MetaId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    Inst(InstId),
    /// The function's parameter at this position.
    Arg(u32),
    Block(BlockId),
    Global(GlobalId),
    /// An integer of any width whose value fits, sign-extended: `true` is -1.
    Int(i64),
    Null,
    Undef,
    Poison,
    /// Any other constant: a float, an aggregate, an expression, inline assembly.
    Constant(ConstantId),
    /// A numbered metadata node, as an argument.
    Node(MetaId),
}

impl Value {
    /// The integer of this width whose low bits are those of `value`.
    pub(crate) fn int(value: i64, bits: u32) -> Self {
        let unused = 64_u32.saturating_sub(bits).min(63);
        Self::Int(value << unused >> unused)
    }

    #[inline]
    pub(crate) fn is_constant(self) -> bool {
        !matches!(self, Self::Inst(_) | Self::Arg(_) | Self::Block(_))
    }

    pub(crate) fn is_undefined(self) -> bool {
        matches!(self, Self::Undef | Self::Poison)
    }

    #[inline]
    pub(crate) fn as_inst(self) -> Option<InstId> {
        if let Self::Inst(id) = self { Some(id) } else { None }
    }

    #[inline]
    pub(crate) fn as_block(self) -> Option<BlockId> {
        if let Self::Block(id) = self { Some(id) } else { None }
    }
}
