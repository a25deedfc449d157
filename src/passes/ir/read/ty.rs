//! Reads a type.

use super::cursor::{Cursor, Result, key};
use crate::passes::ir::error::Fault;
use crate::passes::ir::{Module, Type, TypeId};

/// How deeply types and constants may nest. Real code stays under 30.
const MAX_NESTING: usize = 200;
const MAX_INT_BITS: u32 = 1 << 23;
const TYPED_POINTER: &str = "this is a typed pointer, which LLVM 15 replaced by `ptr`. Upgrade the file \
                             with LLVM 17 or later: llvm-as old.ll -o - | llvm-dis -o new.ll";

/// Reads the parts of the text that mean the same inside and outside a function.
pub(super) struct Reader<'m, 'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) module: &'m Module<'a>,
    /// False while the top level is read, where a type may be used before it is defined.
    pub(super) knows_all_types: bool,
    depth: usize,
}

impl<'m, 'a> Reader<'m, 'a> {
    pub(super) fn new(module: &'m Module<'a>, cursor: Cursor<'a>, knows_all_types: bool) -> Self {
        Self { cursor, module, knows_all_types, depth: 0 }
    }

    /// Runs `read` one level deeper, so that no input can exhaust the stack.
    pub(super) fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_NESTING {
            return Err(Fault::at(self.cursor.at, format!("this nests more than {MAX_NESTING} levels deep")));
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    pub(super) fn at_type(&self) -> bool {
        let word = self.cursor.peek_word();
        matches!(self.cursor.peek(), b'%' | b'[' | b'{' | b'<')
            || word == "target"
            || keyword_type(word).is_some()
    }

    #[inline]
    pub(super) fn ty(&mut self) -> Result<TypeId> {
        let word = self.cursor.peek_word();
        let common = match word {
            "ptr" => TypeId::PTR,
            "i32" => TypeId::I32,
            "i64" => TypeId::I64,
            "i8" => TypeId::I8,
            "i1" => TypeId::I1,
            "i16" => TypeId::I16,
            "label" => TypeId::LABEL,
            "void" => TypeId::VOID,
            "double" => TypeId::DOUBLE,
            "metadata" => TypeId::METADATA,
            _ => {
                let base = self.nested(Self::uncommon_type)?;
                return self.type_suffix(base);
            }
        };
        self.cursor.pass(word);
        if matches!(self.cursor.peek(), b'(' | b'*' | b'a') { self.type_suffix(common) } else { Ok(common) }
    }

    fn type_suffix(&mut self, mut ty: TypeId) -> Result<TypeId> {
        if self.cursor.eat_word("addrspace") {
            self.cursor.expect(b'(')?;
            let space = self.cursor.number()?;
            self.cursor.expect(b')')?;
            ty = self.module.types.intern(Type::Pointer(space));
        }
        if self.cursor.eat(b'(') {
            let (params, variadic) = self.nested(|reader| reader.type_list(b')'))?;
            ty = self.module.types.intern(Type::Function { result: ty, params, variadic });
        }
        if self.cursor.peek() == b'*' { Err(Fault::at(self.cursor.at, TYPED_POINTER)) } else { Ok(ty) }
    }

    fn uncommon_type(&mut self) -> Result<TypeId> {
        let start = self.cursor.at;
        let shape = if self.cursor.peek() == b'%' {
            let name = self.cursor.name(b'%')?;
            match self.module.named_types.get(key(name)) {
                Some(&known) => return Ok(known),
                None if self.knows_all_types => {
                    return Err(Fault::at(
                        start,
                        format!("expected a type, and %{name} is not defined as one"),
                    ));
                }
                None => Type::Named(name),
            }
        } else if self.cursor.eat(b'[') {
            let (length, element) = self.sequence(b']')?;
            Type::Array(length, element)
        } else if self.cursor.eat(b'{') {
            Type::Struct { fields: self.type_list(b'}')?.0, packed: false }
        } else if self.cursor.eat(b'<') {
            self.packed_struct_or_vector()?
        } else if self.cursor.eat_word("target") {
            self.cursor.skip(|_, _| ())?;
            Type::Other(self.cursor.since(start))
        } else {
            let word = self.cursor.peek_word();
            let shape = keyword_type(word).ok_or_else(|| self.cursor.expected("a type"))?;
            self.cursor.pass(word);
            shape
        };
        Ok(self.module.types.intern(shape))
    }

    fn packed_struct_or_vector(&mut self) -> Result<Type<'a>> {
        if self.cursor.eat(b'{') {
            let fields = self.type_list(b'}')?.0;
            self.cursor.expect(b'>')?;
            return Ok(Type::Struct { fields, packed: true });
        }
        let scalable = self.cursor.eat_word("vscale") && self.cursor.eat_word("x");
        let (length, element) = self.sequence(b'>')?;
        Ok(Type::Vector { length, element, scalable })
    }

    fn sequence(&mut self, close: u8) -> Result<(u64, TypeId)> {
        let length = self.cursor.number()?;
        self.cursor.expect_word("x")?;
        let element = self.ty()?;
        self.cursor.expect(close)?;
        Ok((length, element))
    }

    /// The types up to `close`, and whether they end in `...`.
    fn type_list(&mut self, close: u8) -> Result<(Box<[TypeId]>, bool)> {
        let (mut types, mut variadic) = (Vec::new(), false);
        while !self.cursor.eat(close) {
            if !types.is_empty() || variadic {
                self.cursor.expect(b',')?;
            }
            variadic = self.cursor.eat_word("...");
            if !variadic {
                types.push(self.ty()?);
            }
        }
        Ok((types.into(), variadic))
    }
}

fn keyword_type(word: &str) -> Option<Type<'_>> {
    Some(match word {
        "void" => Type::Void,
        "label" => Type::Label,
        "metadata" => Type::Metadata,
        "ptr" => Type::Pointer(0),
        "half" | "bfloat" => Type::Float(word, 16),
        "float" => Type::Float(word, 32),
        "double" => Type::Float(word, 64),
        "x86_fp80" => Type::Float(word, 80),
        "fp128" | "ppc_fp128" => Type::Float(word, 128),
        "token" | "x86_mmx" | "x86_amx" => Type::Other(word),
        _ => {
            Type::Int(word.strip_prefix('i')?.parse().ok().filter(|bits| (1..=MAX_INT_BITS).contains(bits))?)
        }
    })
}
