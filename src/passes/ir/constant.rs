//! A constant that is more than an integer or a global's name.

use super::{GlobalId, Inst};

#[derive(Debug)]
pub(crate) struct Constant<'a> {
    /// As written, without its type.
    pub(crate) text: &'a str,
    /// For a constant expression: its opcode, flags, operands and `aux`, as an instruction has them.
    pub(crate) expression: Option<Inst<'a>>,
    /// Every global that it names, at any depth.
    pub(crate) globals: Vec<GlobalId>,
}

impl Constant<'_> {
    pub(crate) fn is_inline_asm(&self) -> bool {
        self.text.starts_with("asm")
    }
}
