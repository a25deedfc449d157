//! Reads a constant, and the flags that instructions and constant expressions share.

use super::cursor::{Result, key};
use super::ty::Reader;
use crate::passes::ir::error::Fault;
use crate::passes::ir::{Constant, ConstantId, Flags, GlobalId, Inst, Opcode, Operand, TypeId, Value};

/// Whether a word begins a value, where it might also be an attribute.
pub(super) fn is_constant_keyword(word: &str) -> bool {
    match word {
        "noundef" | "nonnull" | "align" => false,
        "null" | "true" | "false" | "undef" | "poison" | "zeroinitializer" | "none" | "c" | "asm" => true,
        "blockaddress" | "dso_local_equivalent" | "no_cfi" | "splat" | "ptrauth" => true,
        _ => word.starts_with("u0x") || word.starts_with("s0x") || word.parse::<Opcode>().is_ok(),
    }
}

impl<'a> Reader<'_, 'a> {
    #[inline]
    pub(super) fn flags(&mut self) -> Flags {
        let mut flags = Flags::empty();
        loop {
            let word = self.cursor.peek_word();
            flags |= match word {
                "inbounds" => Flags::INBOUNDS,
                "nsw" => Flags::NSW,
                "nuw" => Flags::NUW,
                "nusw" => Flags::NUSW,
                "exact" => Flags::EXACT,
                "disjoint" => Flags::DISJOINT,
                "nneg" => Flags::NNEG,
                "samesign" => Flags::SAMESIGN,
                "volatile" => Flags::VOLATILE,
                "atomic" => Flags::ATOMIC,
                "inalloca" | "swifterror" => Flags::BOUND_TO_CALL,
                "fast" | "nnan" | "ninf" | "nsz" | "arcp" | "contract" | "afn" | "reassoc" => {
                    Flags::FAST_MATH
                }
                "weak" => Flags::empty(),
                _ => return flags,
            };
            self.cursor.pass(word);
        }
    }

    pub(super) fn constant(&mut self, ty: TypeId) -> Result<Value> {
        let start = self.cursor.at;
        if self.cursor.peek() == b'@' {
            let name = self.cursor.name(b'@')?;
            return self.global(name, start).map(Value::Global);
        }
        let word = self.cursor.peek_word();
        let bits = || self.module.types.int_bits(ty);
        let simple = match word {
            "null" => Some(Value::Null),
            "undef" => Some(Value::Undef),
            "poison" => Some(Value::Poison),
            "true" => Some(Value::Int(-1)),
            "false" => Some(Value::Int(0)),
            "zeroinitializer" => bits().map(|_| Value::Int(0)),
            _ => word.parse::<i128>().ok().zip(bits()).and_then(|(value, bits)| {
                (bits <= 64 || i64::try_from(value).is_ok()).then(|| Value::int(value as i64, bits))
            }),
        };
        if let Some(value) = simple {
            self.cursor.pass(word);
            return Ok(value);
        }
        let (expression, globals) = self.nested(|reader| reader.compound_constant(word, ty))?;
        let text = self.cursor.since(start);
        let index = self.module.constants.intern(text, |_| Constant { text, expression, globals });
        Ok(Value::Constant(ConstantId::new(index)))
    }

    fn global(&self, name: &str, at: usize) -> Result<GlobalId> {
        let unknown = || Fault::at(at, format!("@{name} is neither defined nor declared"));
        self.module.global_named(key(name)).ok_or_else(unknown)
    }

    fn compound_constant(&mut self, word: &str, ty: TypeId) -> Result<(Option<Inst<'a>>, Vec<GlobalId>)> {
        if let Ok(op) = word.parse::<Opcode>()
            && (op == Opcode::GetElementPtr || op.is_cast() || op.is_binary())
        {
            self.cursor.pass(word);
            let expression = self.expression(op, ty)?;
            let operands = expression.operands.iter();
            let globals =
                operands.flat_map(|operand| self.module.globals_in(&operand.value)).copied().collect();
            return Ok((Some(expression), globals));
        }
        let mut names = Vec::new();
        let mut note = |name, at| names.push((name, at));
        match self.cursor.peek() {
            b'[' | b'{' | b'<' => self.cursor.skip(&mut note)?,
            b'0'..=b'9' | b'-' | b'+' => self.skip_number(),
            _ if word == "asm" => self.skip_inline_asm()?,
            _ if matches!(word, "zeroinitializer" | "none") || word.contains("0x") => self.cursor.pass(word),
            _ if is_constant_keyword(word) => {
                // The keyword, perhaps a predicate, and then one string, name or group.
                while self.cursor.peek().is_ascii_lowercase() {
                    self.cursor.pass(self.cursor.peek_word());
                }
                self.cursor.skip(&mut note)?;
            }
            _ => return Err(self.cursor.expected("a value")),
        }
        Ok((None, names.into_iter().map(|(name, at)| self.global(name, at)).collect::<Result<_>>()?))
    }

    fn expression(&mut self, op: Opcode, ty: TypeId) -> Result<Inst<'a>> {
        let mut inst = Inst { flags: self.flags(), ..Inst::new(op, ty, "", &[]) };
        if self.cursor.eat_word("inrange") {
            self.cursor.skip(|_, _| ())?;
        }
        self.cursor.expect(b'(')?;
        if op == Opcode::GetElementPtr {
            inst.aux = self.ty()?;
            self.cursor.expect(b',')?;
        }
        while inst.operands.is_empty() || self.cursor.eat(b',') {
            self.cursor.eat_word("inrange");
            let ty = self.ty()?;
            inst.operands.push(Operand::new(self.constant(ty)?, ty));
        }
        if op.is_binary() && inst.operands.len() != 2 {
            return Err(self.cursor.expected("two operands in all"));
        }
        if op.is_cast() {
            self.cursor.expect_word("to")?;
            self.ty()?;
        }
        self.cursor.expect(b')')?;
        Ok(inst)
    }

    /// A `+` is part of `1.0e+10`, and of no word.
    fn skip_number(&mut self) {
        let rest = &self.cursor.text[self.cursor.at..];
        let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"+-.".contains(c));
        self.cursor.pass(&rest[..length.unwrap_or(rest.len())]);
    }

    fn skip_inline_asm(&mut self) -> Result<()> {
        while self.cursor.peek().is_ascii_lowercase() {
            self.cursor.pass(self.cursor.peek_word());
        }
        self.cursor.string()?;
        self.cursor.expect(b',')?;
        self.cursor.string().map(drop)
    }
}
