//! Reads calls, invokes and debug records, whose arguments may be metadata.

use super::attribute;
use super::blocks::BodyReader;
use super::cursor::Result;
use crate::passes::ir::{Flags, Opcode, Type, TypeId, Value};

impl BodyReader<'_, '_> {
    /// Returns the type of the result.
    pub(super) fn call(&mut self) -> Result<TypeId> {
        let module = self.reader.module;
        let result = self.reader.param_attributes(true)?;
        let mut ty = self.reader.ty()?;
        if let Type::Function { result, .. } = *module.types.get(ty) {
            (self.inst.aux, ty) = (ty, result);
        }
        self.value(TypeId::VOID)?;
        self.inst.operands[0].flags = result.flags;
        self.list(b'(', b')', Self::argument)?;
        self.inst.arg_count = self.inst.operands.len() as u32 - 1;
        self.inst.attributes = attribute::intern(module, result.convention, self.reader.attribute_text()?);
        if self.reader.cursor.peek() == b'[' {
            self.inst.flags |= Flags::BUNDLES;
            self.list(b'[', b']', |this| {
                this.reader.cursor.string()?;
                this.list(b'(', b')', Self::argument)
            })?;
        }
        if self.inst.op != Opcode::Call {
            self.reader.cursor.expect_word("to")?;
            self.target()?;
        }
        match self.inst.op {
            Opcode::Invoke => self.reader.cursor.expect_word("unwind").and_then(|()| self.target())?,
            Opcode::CallBr => self.list(b'[', b']', Self::target)?,
            _ if ty == TypeId::VOID
                && module.callee(&self.inst).is_some_and(|f| f.name.starts_with("llvm.dbg.")) =>
            {
                self.inst.op = Opcode::Debug;
            }
            _ => {}
        }
        if ty == TypeId::LABEL {
            Err(self.reader.cursor.expected("a call that returns no label"))
        } else {
            Ok(ty)
        }
    }

    pub(super) fn argument(&mut self) -> Result<()> {
        // A `musttail` call forwards its caller's variable arguments so.
        if self.reader.cursor.eat_word("...") {
            return Ok(());
        }
        let ty = self.value_type()?;
        if ty == TypeId::METADATA {
            return self.metadata_argument();
        }
        let flags = self.reader.param_attributes(false)?.flags;
        self.value(ty)?;
        self.inst.operands.last_mut().into_iter().for_each(|operand| operand.flags = flags);
        Ok(())
    }

    pub(super) fn debug_record(&mut self) -> Result<()> {
        let before = self.reader.cursor;
        if !self.reader.cursor.name(b'#')?.starts_with("dbg_") {
            return Err(before.expected("an instruction"));
        }
        self.inst.op = Opcode::Debug;
        self.list(b'(', b')', Self::metadata_argument)
    }

    /// A value or a numbered node becomes an operand. An expression or a string stays in the text.
    fn metadata_argument(&mut self) -> Result<()> {
        let at = self.reader.cursor.at;
        let rest = &self.reader.cursor.text[at..];
        if !rest.starts_with('!') {
            return self.typed_value().map(drop);
        }
        if rest.starts_with("!DIArgList") {
            self.reader.cursor.name(b'!')?;
            return self.list(b'(', b')', |this| this.typed_value().map(drop));
        }
        match self.reader.node()? {
            Some(node) => self.push_operand(Value::Node(node), TypeId::METADATA, at),
            None if ["!DIExpression", "!\"", "!{}"].iter().any(|plain| rest.starts_with(plain)) => {}
            None => self.inst.flags |= Flags::INLINE_NODE,
        }
        Ok(())
    }
}
