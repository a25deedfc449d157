//! Reads one instruction: its operands, its result's type, and its attachments.

use super::blocks::BodyReader;
use super::cursor::Result;
use crate::passes::ir::error::Fault;
use crate::passes::ir::{Flags, Opcode, Type, TypeId};

impl BodyReader<'_, '_> {
    pub(super) fn instruction(&mut self) -> Result<()> {
        self.start = self.reader.cursor.at;
        if self.reader.cursor.peek() == b'#' {
            self.debug_record()?;
        } else {
            self.opcode()?;
            self.inst.ty = self.operands()?;
            self.trailing_options()?;
        }
        if self.inst.op != Opcode::Phi {
            self.inst.text = self.reader.cursor.since(self.start);
        }
        let in_place;
        (self.inst.location, self.inst.attachments, in_place) = self.reader.attachments()?;
        if in_place {
            self.inst.flags |= Flags::INLINE_NODE;
        }
        Ok(())
    }

    fn opcode(&mut self) -> Result<()> {
        let cursor = &mut self.reader.cursor;
        let mut word = cursor.peek_word();
        let marker = match word {
            "tail" => Flags::TAIL,
            "musttail" => Flags::MUSTTAIL,
            "notail" => Flags::NOTAIL,
            _ => Flags::empty(),
        };
        if !marker.is_empty() {
            cursor.pass(word);
            word = Some(cursor.peek_word())
                .filter(|&word| word == "call")
                .ok_or_else(|| cursor.expected("`call`"))?;
        }
        self.inst.op = word.parse().map_err(|_| cursor.expected("an instruction"))?;
        cursor.pass(word);
        self.inst.flags = marker | self.reader.flags();
        Ok(())
    }

    /// Returns the type of the result.
    fn operands(&mut self) -> Result<TypeId> {
        use Opcode::*;
        let types = &self.reader.module.types;
        match self.inst.op {
            Load => {
                let ty = self.value_type()?;
                self.next_typed_value().map(|_| ty)
            }
            Store => self.typed_values(2).map(|_| TypeId::VOID),
            GetElementPtr => self.address(),
            Call | Invoke | CallBr => self.call(),
            Br | Switch | IndirectBr | Ret | Resume | Unreachable => self.branch().map(|()| TypeId::VOID),
            Phi => self.phi(),
            Alloca => self.alloca(),
            ICmp | FCmp => self.comparison(),
            Select => self.typed_values(3),
            FNeg | Freeze => self.typed_value(),
            ExtractValue | InsertValue => self.aggregate_access(),
            ExtractElement => {
                let element = types.element(self.typed_value()?, 0);
                self.next_typed_value()?;
                element.ok_or_else(|| Fault::at(self.start, "`extractelement` needs a vector"))
            }
            InsertElement => self.typed_values(3).map(|_| self.inst.operands[0].ty),
            ShuffleVector => {
                let mask = self.typed_values(3)?;
                Ok(self.shaped_like(mask, types.element(self.inst.operands[0].ty, 0).unwrap_or(mask)))
            }
            VaArg => {
                self.typed_value()?;
                self.reader.cursor.expect(b',')?;
                self.value_type()
            }
            Fence => Ok(TypeId::VOID),
            CmpXchg => {
                let fields = [self.typed_values(3)?, TypeId::I1].into();
                Ok(types.intern(Type::Struct { fields, packed: false }))
            }
            AtomicRmw => {
                self.reader.cursor.pass(self.reader.cursor.peek_word());
                self.typed_values(2)
            }
            LandingPad => self.landing_pad(),
            CatchSwitch | CatchPad | CatchRet | CleanupPad | CleanupRet => self.funclet(),
            op if op.is_cast() => {
                self.typed_value()?;
                self.reader.cursor.expect_word("to")?;
                self.value_type()
            }
            _ => self.pair(),
        }
    }

    /// A type that a value can have.
    #[inline]
    pub(super) fn value_type(&mut self) -> Result<TypeId> {
        let before = self.reader.cursor;
        match self.reader.ty()? {
            TypeId::VOID | TypeId::LABEL => Err(before.expected("the type of a value")),
            ty => Ok(ty),
        }
    }

    #[inline]
    pub(super) fn typed_value(&mut self) -> Result<TypeId> {
        let ty = self.value_type()?;
        self.value(ty).map(|()| ty)
    }

    #[inline]
    fn next_typed_value(&mut self) -> Result<TypeId> {
        self.reader.cursor.expect(b',')?;
        self.typed_value()
    }

    /// Returns the type of the last.
    fn typed_values(&mut self, count: usize) -> Result<TypeId> {
        let first = self.typed_value()?;
        (1..count).try_fold(first, |_, _| self.next_typed_value())
    }

    /// `i32 %a, %b`
    fn pair(&mut self) -> Result<TypeId> {
        let ty = self.typed_value()?;
        self.reader.cursor.expect(b',')?;
        self.value(ty).map(|()| ty)
    }

    pub(super) fn target(&mut self) -> Result<()> {
        self.reader.cursor.expect_word("label")?;
        self.value(TypeId::LABEL)
    }

    /// Items between `open` and `close`, with commas between them.
    pub(super) fn list(&mut self, open: u8, close: u8, item: fn(&mut Self) -> Result<()>) -> Result<()> {
        self.reader.cursor.expect(open)?;
        let mut is_first = true;
        while !self.reader.cursor.eat(close) {
            if !std::mem::take(&mut is_first) && !self.reader.cursor.eat(b',') {
                return Err(self.reader.cursor.expected(&format!("`,` or `{}`", close as char)));
            }
            item(self)?;
        }
        Ok(())
    }

    /// Passes a comma that is followed by another operand, and not by an option or an attachment.
    #[inline]
    fn more_operands(&mut self) -> bool {
        let mut ahead = self.reader.cursor;
        let more = ahead.eat(b',') && !matches!(ahead.peek(), b'!' | b'a');
        if more {
            self.reader.cursor = ahead;
        }
        more
    }

    /// `element`, or a vector of it if `model` is a vector.
    fn shaped_like(&self, model: TypeId, element: TypeId) -> TypeId {
        let types = &self.reader.module.types;
        match *types.resolve(model) {
            Type::Vector { length, scalable, .. } => types.intern(Type::Vector { length, element, scalable }),
            _ => element,
        }
    }

    fn address(&mut self) -> Result<TypeId> {
        self.inst.aux = self.reader.ty()?;
        let base = self.next_typed_value()?;
        let mut ty = base;
        while self.more_operands() {
            let index = self.typed_value()?;
            if ty == base
                && !matches!(index, TypeId::I32 | TypeId::I64)
                && self.reader.module.bits_of(base).is_some()
            {
                ty = self.shaped_like(index, base);
            }
        }
        Ok(ty)
    }

    fn branch(&mut self) -> Result<()> {
        match self.inst.op {
            Opcode::Unreachable => Ok(()),
            Opcode::Ret if self.reader.cursor.eat_word("void") => Ok(()),
            Opcode::Ret | Opcode::Resume => self.typed_value().map(drop),
            Opcode::Br if self.reader.cursor.peek_word() == "label" => self.target(),
            op => {
                self.typed_value()?;
                self.reader.cursor.expect(b',')?;
                if op == Opcode::IndirectBr {
                    return self.list(b'[', b']', Self::target);
                }
                self.target()?;
                if op == Opcode::Br {
                    self.reader.cursor.expect(b',')?;
                    return self.target();
                }
                self.reader.cursor.expect(b'[')?;
                while !self.reader.cursor.eat(b']') {
                    self.typed_value()?;
                    self.reader.cursor.expect(b',')?;
                    self.target()?;
                }
                Ok(())
            }
        }
    }

    fn phi(&mut self) -> Result<TypeId> {
        self.inst.text = self.reader.cursor.since(self.start);
        let ty = self.value_type()?;
        let mut more = self.reader.cursor.peek() == b'[';
        while more {
            self.reader.cursor.expect(b'[')?;
            self.value(ty)?;
            self.reader.cursor.expect(b',')?;
            self.value(TypeId::LABEL)?;
            self.reader.cursor.expect(b']')?;
            more = self.more_operands();
        }
        Ok(ty)
    }

    fn alloca(&mut self) -> Result<TypeId> {
        self.inst.aux = self.value_type()?;
        if self.more_operands() {
            self.typed_value()?;
        }
        let space = self.trailing_options()?;
        Ok(space.map_or(TypeId::PTR, |space| self.reader.module.types.intern(Type::Pointer(space))))
    }

    fn comparison(&mut self) -> Result<TypeId> {
        let cursor = &mut self.reader.cursor;
        let word = cursor.peek_word();
        if self.inst.op == Opcode::ICmp {
            self.inst.predicate =
                Some(word.parse().map_err(|_| cursor.expected("a predicate such as `eq`"))?);
        }
        cursor.pass(word);
        let compared = self.pair()?;
        Ok(self.shaped_like(compared, TypeId::I1))
    }

    fn aggregate_access(&mut self) -> Result<TypeId> {
        let is_insert = self.inst.op == Opcode::InsertValue;
        self.typed_values(1 + usize::from(is_insert))?;
        let aggregate = self.inst.operands[0].ty;
        let mut field = aggregate;
        while self.more_operands() {
            let (at, index) = (self.reader.cursor.at, self.reader.cursor.number()?);
            let element = self.reader.module.types.element(field, index);
            field = element.ok_or_else(|| Fault::at(at, format!("the aggregate has no field {index}")))?;
        }
        Ok(if is_insert { aggregate } else { field })
    }

    fn landing_pad(&mut self) -> Result<TypeId> {
        let ty = self.value_type()?;
        // A block may be called `cleanup`, but none starts right after a landing pad.
        self.inst.flags.set(Flags::CLEANUP, self.reader.cursor.eat_word("cleanup"));
        while self.reader.cursor.eat_word("catch") || self.reader.cursor.eat_word("filter") {
            self.typed_value()?;
        }
        Ok(ty)
    }

    fn funclet(&mut self) -> Result<TypeId> {
        let op = self.inst.op;
        let returns = matches!(op, Opcode::CatchRet | Opcode::CleanupRet);
        self.reader.cursor.expect_word(if returns { "from" } else { "within" })?;
        self.value(TypeId::TOKEN)?;
        match op {
            Opcode::CatchRet => self.reader.cursor.expect_word("to").and_then(|()| self.target())?,
            Opcode::CatchSwitch => self.list(b'[', b']', Self::target)?,
            Opcode::CleanupRet => {}
            _ => self.list(b'[', b']', Self::argument)?,
        }
        if matches!(op, Opcode::CatchSwitch | Opcode::CleanupRet) {
            self.reader.cursor.expect_word("unwind")?;
            if !(self.reader.cursor.eat_word("to") && self.reader.cursor.eat_word("caller")) {
                self.target()?;
            }
        }
        Ok(if returns { TypeId::VOID } else { TypeId::TOKEN })
    }

    /// Orderings, `align` and `addrspace`. Returns the last of these.
    fn trailing_options(&mut self) -> Result<Option<u32>> {
        let cursor = &mut self.reader.cursor;
        while cursor.same_line && cursor.peek().is_ascii_lowercase() {
            let word = cursor.peek_word();
            match word {
                "unordered" => self.inst.flags |= Flags::UNORDERED,
                "syncscope" | "monotonic" | "acquire" | "release" | "acq_rel" | "seq_cst" => {}
                _ => break,
            }
            cursor.pass(word);
            if word == "syncscope" {
                cursor.skip(|_, _| ())?;
            }
        }
        let mut space = None;
        loop {
            let mut ahead = *cursor;
            if !ahead.eat(b',') || ahead.peek() == b'!' {
                return Ok(space);
            } else if ahead.eat_word("align") {
                ahead.number::<u64>()?;
            } else if ahead.eat_word("addrspace") && ahead.eat(b'(') {
                space = Some(ahead.number()?);
                ahead.expect(b')')?;
            } else {
                return Err(ahead.expected("`align` or a metadata attachment"));
            }
            *cursor = ahead;
        }
    }
}
