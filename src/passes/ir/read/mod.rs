//! The reader. `top_level` finds every entity and reads the headers, `blocks` reads one body on
//! demand, and the others read the pieces that both are made of.

mod attribute;
mod blocks;
mod call;
mod cursor;
mod header;
mod instruction;
mod operand;
mod top_level;
mod ty;

pub(super) use top_level::{INTRINSICS, block_addresses};

use super::{Body, Function, IrError, Module, Source};

impl<'a> Module<'a> {
    /// Reads all but the functions' bodies.
    pub(crate) fn read(source: &'a Source<'a>) -> Result<Self, IrError> {
        top_level::module(source).map_err(|fault| fault.locate(source.name, source.text))
    }

    /// The body of a definition, read on first use and then kept.
    pub(crate) fn body<'m>(&self, function: &'m Function<'a>) -> Result<&'m Body<'a>, IrError> {
        function.body.get_or_try_init(|| self.read_body(function))
    }

    /// The body as it stands in the source. It is not kept.
    pub(crate) fn read_body(&self, function: &Function<'a>) -> Result<Body<'a>, IrError> {
        blocks::body(self, function).map_err(|fault| fault.locate(self.source.name, self.source.text))
    }
}
