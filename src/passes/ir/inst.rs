//! An instruction: its text as written, with the places of its operands marked.

use smallvec::SmallVec;
use strum::{EnumString, IntoStaticStr};

use super::{Attachments, AttributesId, BlockId, MetaId, Name, ParamFlags, TypeId, Value};

/// Marks an operand in the text given to [`Inst::new`]. The reader refuses a source that holds it.
pub(crate) const HOLE: char = '\0';

#[derive(Clone, Debug)]
pub(crate) struct Inst<'a> {
    pub(crate) op: Opcode,
    pub(crate) flags: Flags,
    /// Of a comparison.
    pub(crate) predicate: Option<Predicate>,
    /// The result's type.
    pub(crate) ty: TypeId,
    /// What an alloca allocates, what a `getelementptr` indexes, and a call's function type where
    /// that is written out. Otherwise void.
    pub(crate) aux: TypeId,
    /// In the order of the text. A store has value, pointer. A call has callee, arguments, bundle
    /// operands, labels. A phi has pairs of value and block. A switch has value, default, and pairs
    /// of case and block.
    pub(crate) operands: SmallVec<[Operand; 2]>,
    /// How many of a call's operands are arguments.
    pub(super) arg_count: u32,
    /// Of a call.
    pub(crate) attributes: AttributesId,
    pub(crate) block: BlockId,
    pub(crate) name: Name<'a>,
    /// The `!dbg` attachment.
    pub(crate) location: Option<MetaId>,
    /// All other attachments.
    pub(crate) attachments: Attachments<'a>,
    /// A mark that a pass may set, which moves with the instruction. 0 between passes.
    pub(crate) tag: u32,
    /// From the opcode up to the attachments. For a phi, only what precedes its type.
    pub(super) text: &'a str,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub(crate) value: Value,
    pub(crate) ty: TypeId,
    /// Of a call's argument. The callee operand has those of the result.
    pub(crate) flags: ParamFlags,
    /// Where the value stands in the instruction's text.
    pub(super) span: (u32, u32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub(crate) enum Opcode {
    Load, Store, GetElementPtr, Call, Br, ICmp, Alloca, Phi, Select, Ret,
    Add, Sub, Mul, UDiv, SDiv, URem, SRem, Shl, LShr, AShr, And, Or, Xor,
    FNeg, FAdd, FSub, FMul, FDiv, FRem, FCmp,
    Trunc, ZExt, SExt, FPTrunc, FPExt, FPToUI, FPToSI, UIToFP, SIToFP,
    PtrToInt, PtrToAddr, IntToPtr, BitCast, AddrSpaceCast, Freeze,
    ExtractValue, InsertValue, ExtractElement, InsertElement, ShuffleVector,
    Switch, IndirectBr, Invoke, CallBr, Resume, Unreachable, LandingPad,
    CatchSwitch, CatchPad, CatchRet, CleanupPad, CleanupRet,
    Fence, CmpXchg, AtomicRmw,
    #[strum(serialize = "va_arg")]
    VaArg,
    /// A `#dbg_*` record or a call of `llvm.dbg.*`. Its operands keep no value alive.
    #[strum(serialize = "#dbg")]
    Debug,
}

/// The predicates of `icmp`. Those of `fcmp` stay in the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumString, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
#[rustfmt::skip]
pub(crate) enum Predicate { Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle }

impl Predicate {
    /// The predicate that holds when this one does not.
    pub(crate) fn inverse(self) -> Self {
        use Predicate::*;
        let pairs = [[Eq, Ne], [Ugt, Ule], [Uge, Ult], [Sgt, Sle], [Sge, Slt]];
        let other = |[a, b]: [Self; 2]| (self == a).then_some(b).or((self == b).then_some(a));
        pairs.into_iter().find_map(other).unwrap_or(self)
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub(crate) struct Flags: u32 {
        const NSW = 1;
        const NUW = 1 << 1;
        const EXACT = 1 << 2;
        const INBOUNDS = 1 << 3;
        const NUSW = 1 << 4;
        const DISJOINT = 1 << 5;
        const NNEG = 1 << 6;
        const SAMESIGN = 1 << 7;
        /// Any fast-math flag.
        const FAST_MATH = 1 << 8;
        const VOLATILE = 1 << 9;
        const ATOMIC = 1 << 10;
        /// Atomic, with the ordering `unordered`.
        const UNORDERED = 1 << 11;
        const TAIL = 1 << 12;
        const MUSTTAIL = 1 << 13;
        const NOTAIL = 1 << 14;
        /// A call with operand bundles.
        const BUNDLES = 1 << 15;
        /// A landing pad that is a cleanup.
        const CLEANUP = 1 << 16;
        /// An `inalloca` or `swifterror` alloca.
        const BOUND_TO_CALL = 1 << 17;
        /// It holds a metadata node written in place, which cloning cannot rewrite.
        const INLINE_NODE = 1 << 18;
    }
}

impl Opcode {
    #[inline]
    pub(crate) fn is_terminator(self) -> bool {
        use Opcode::*;
        matches!(self, Ret | Br | Switch | IndirectBr | Invoke | CallBr | Resume | Unreachable)
            || matches!(self, CatchSwitch | CatchRet | CleanupRet)
    }

    #[inline]
    pub(crate) fn is_call(self) -> bool {
        matches!(self, Self::Call | Self::Invoke | Self::CallBr)
    }

    #[inline]
    pub(crate) fn is_funclet(self) -> bool {
        use Opcode::*;
        matches!(self, CatchSwitch | CatchPad | CatchRet | CleanupPad | CleanupRet)
    }

    #[inline]
    pub(crate) fn is_binary(self) -> bool {
        use Opcode::*;
        matches!(self, Add | Sub | Mul | UDiv | SDiv | URem | SRem | Shl | LShr | AShr | And | Or | Xor)
            || matches!(self, FAdd | FSub | FMul | FDiv | FRem)
    }

    #[inline]
    pub(crate) fn is_cast(self) -> bool {
        use Opcode::*;
        matches!(self, Trunc | ZExt | SExt | FPTrunc | FPExt | FPToUI | FPToSI | UIToFP | SIToFP)
            || matches!(self, PtrToInt | PtrToAddr | IntToPtr | BitCast | AddrSpaceCast)
    }

    /// Whether it only computes a value from its operands.
    #[inline]
    pub(crate) fn is_pure(self) -> bool {
        use Opcode::*;
        self.is_binary()
            || self.is_cast()
            || matches!(self, GetElementPtr | ICmp | FCmp | FNeg | Phi | Select | Freeze | ShuffleVector)
            || matches!(self, ExtractValue | InsertValue | ExtractElement | InsertElement)
    }
}

impl Operand {
    /// An operand of a phi, or one for [`Inst::new`] to place.
    #[inline]
    pub(crate) fn new(value: Value, ty: TypeId) -> Self {
        Self { value, ty, flags: ParamFlags::empty(), span: (0, 0) }
    }

    pub(crate) fn is_by_value(&self) -> bool {
        self.flags.contains(ParamFlags::BYVAL)
    }

    #[inline]
    pub(crate) fn label(block: BlockId) -> Self {
        Self::new(Value::Block(block), TypeId::LABEL)
    }
}

impl<'a> Inst<'a> {
    /// A new instruction. `text` has a [`HOLE`] for each operand.
    #[inline]
    pub(crate) fn new(op: Opcode, ty: TypeId, text: &'a str, operands: &[Operand]) -> Self {
        let holes = memchr::memchr_iter(HOLE as u8, text.as_bytes()).map(|at| (at as u32, at as u32 + 1));
        Self {
            op,
            flags: Flags::empty(),
            predicate: None,
            ty,
            aux: TypeId::VOID,
            operands: operands
                .iter()
                .zip(holes)
                .map(|(&operand, span)| Operand { span, ..operand })
                .collect(),
            arg_count: operands.len().saturating_sub(1) as u32,
            attributes: AttributesId::NONE,
            block: BlockId::ENTRY,
            name: Name::default(),
            location: None,
            attachments: Attachments::default(),
            tag: 0,
            text,
        }
    }

    pub(crate) fn jump(target: BlockId) -> Self {
        Self::new(Opcode::Br, TypeId::VOID, "br label \0", &[Operand::label(target)])
    }

    /// A branch that goes to the first block if `condition` holds.
    pub(crate) fn fork(condition: Value, [then, otherwise]: [BlockId; 2]) -> Self {
        let operands = [Operand::new(condition, TypeId::I1), Operand::label(then), Operand::label(otherwise)];
        Self::new(Opcode::Br, TypeId::VOID, "br i1 \0, label \0, label \0", &operands)
    }

    #[inline]
    pub(crate) fn unreachable() -> Self {
        Self::new(Opcode::Unreachable, TypeId::VOID, "unreachable", &[])
    }

    /// A phi with no incoming value yet.
    pub(crate) fn phi(ty: TypeId) -> Self {
        Self::new(Opcode::Phi, ty, "phi", &[])
    }

    pub(crate) fn at(self, location: Option<MetaId>) -> Self {
        Self { location, ..self }
    }

    pub(crate) fn named(self, name: Name<'a>) -> Self {
        Self { name, ..self }
    }

    /// A jump with this instruction's block and location.
    pub(crate) fn as_jump(&self, target: BlockId) -> Self {
        Self { block: self.block, location: self.location, ..Self::jump(target) }
    }

    /// An empty phi in `block`, with this instruction's name and type.
    pub(crate) fn as_phi(&self, block: BlockId) -> Self {
        Self { block, name: self.name, ..Self::phi(self.ty) }
    }

    #[inline]
    pub(crate) fn operand(&self, index: usize) -> Value {
        self.operands[index].value
    }

    /// The blocks that a terminator may go to, one for each edge.
    #[inline]
    pub(crate) fn successors(&self) -> impl DoubleEndedIterator<Item = BlockId> + Clone + '_ {
        self.operands.iter().filter_map(|operand| operand.value.as_block())
    }

    /// The position among its successors of the edge that a branch or a switch takes for `value`.
    pub(crate) fn edge_for(&self, value: i64) -> usize {
        let mut cases = self.operands.iter().skip(2).step_by(2);
        match self.op {
            Opcode::Switch => {
                cases.position(|case| case.value == Value::Int(value)).map_or(0, |case| case + 1)
            }
            _ => usize::from(value == 0),
        }
    }

    /// For a branch between two blocks: its condition, and where it goes if that holds and if not.
    pub(crate) fn as_fork(&self) -> Option<(Value, [BlockId; 2])> {
        let (Opcode::Br, [condition, then, otherwise]) = (self.op, &self.operands[..]) else { return None };
        let targets = [then.value.as_block()?, otherwise.value.as_block()?];
        (targets[0] != targets[1]).then_some((condition.value, targets))
    }

    /// The pointer of a load or a store, and the type of its value.
    pub(crate) fn accessed(&self) -> Option<(Operand, TypeId)> {
        match self.op {
            Opcode::Load => Some((self.operands[0], self.ty)),
            Opcode::Store => Some((self.operands[1], self.operands[0].ty)),
            _ => None,
        }
    }

    /// Whether this allocates one object, once for each entry of its function.
    pub(crate) fn is_single_alloca(&self) -> bool {
        self.op == Opcode::Alloca
            && self.block == BlockId::ENTRY
            && !self.flags.contains(Flags::BOUND_TO_CALL)
            && self.operands.iter().all(|count| count.value == Value::Int(1))
    }

    /// That of a load, a store or an alloca, if it is written.
    pub(crate) fn alignment(&self) -> Option<u64> {
        number_after_align(self.suffix())
    }

    /// That of a call's operand, if it is written.
    pub(crate) fn alignment_of(&self, index: usize) -> Option<u64> {
        number_after_align(self.prefix(index))
    }

    /// A call's arguments.
    #[inline]
    pub(crate) fn args(&self) -> &[Operand] {
        &self.operands[1..][..self.arg_count as usize]
    }

    /// A phi's values, each with the block that it comes from.
    #[inline]
    pub(crate) fn incoming(&self) -> impl Iterator<Item = (Value, BlockId)> + Clone + '_ {
        self.operands.chunks_exact(2).filter_map(|pair| Some((pair[0].value, pair[1].value.as_block()?)))
    }

    pub(crate) fn add_incoming(&mut self, value: Value, from: BlockId) {
        self.operands.extend([Operand::new(value, self.ty), Operand::label(from)]);
    }

    /// Changes the blocks that a phi's values come from.
    pub(crate) fn rename_sources(&mut self, rename: impl Fn(BlockId) -> BlockId) {
        for operand in &mut self.operands {
            if let Value::Block(from) = &mut operand.value {
                *from = rename(*from);
            }
        }
    }

    pub(crate) fn retain_incoming(&mut self, mut keep: impl FnMut(BlockId) -> bool) {
        let mut kept = 0;
        for pair in (0..self.operands.len()).step_by(2) {
            if self.operand(pair + 1).as_block().is_some_and(&mut keep) {
                self.operands.copy_within(pair..pair + 2, kept);
                kept += 2;
            }
        }
        self.operands.truncate(kept);
    }

    /// The text with a [`HOLE`] for each operand, to make a variant of this instruction from.
    pub(crate) fn template(&self) -> String {
        let (mut template, mut from) = (String::with_capacity(self.text.len()), 0);
        for &Operand { span: (start, end), .. } in &self.operands {
            template.push_str(&self.text[from..start as usize]);
            template.push(HOLE);
            from = end as usize;
        }
        template + &self.text[from..]
    }

    /// Gives the instruction another text, with a [`HOLE`] for each of its operands.
    pub(crate) fn set_template(&mut self, text: &'a str) {
        self.operands = Self::new(self.op, self.ty, text, &self.operands).operands;
        self.text = text;
    }

    /// What follows the last operand, such as the indices of an `extractvalue`.
    pub(crate) fn suffix(&self) -> &'a str {
        &self.text[self.operands.last().map_or(0, |last| last.span.1 as usize)..]
    }

    /// What precedes an operand, back to the one before: an argument's type and attributes.
    pub(crate) fn prefix(&self, index: usize) -> &'a str {
        let from = index.checked_sub(1).map_or(0, |before| self.operands[before].span.1);
        &self.text[from as usize..self.operands[index].span.0 as usize]
    }

    /// Makes a `tail call` or a `notail call` a plain one.
    pub(crate) fn drop_tail_marker(&mut self) {
        let marker = self.text.find("call").unwrap_or(0);
        self.text = &self.text[marker..];
        for Operand { span, .. } in &mut self.operands {
            *span = (span.0 - marker as u32, span.1 - marker as u32);
        }
        self.flags -= Flags::TAIL | Flags::NOTAIL;
    }
}

fn number_after_align(text: &str) -> Option<u64> {
    text.rsplit_once(" align ")?.1.split([' ', ',']).next()?.parse().ok()
}
