//! Tells a debugger which part of a variable each piece of a split alloca is.

use super::plan::Span;
use crate::passes::analysis::debug_info;
use crate::passes::ir::{Inst, Module};

/// The declaration of one piece, given that of the whole. Its pointer is still the whole's.
pub(super) fn declare<'a>(module: &Module<'a>, whole: &Inst<'a>, piece: Span) -> Option<Inst<'a>> {
    let (size, template) =
        (debug_info::size_in_bits(&module.metadata, debug_info::variable(whole)?)?, whole.template());
    let (start, end, mut record) = (piece.start * 8, piece.end * 8, whole.clone());
    if end > size || !template.contains("!DIExpression()") {
        return None;
    } else if end - start < size {
        let fragment = format!("!DIExpression(DW_OP_LLVM_fragment, {start}, {})", end - start);
        record.set_template(module.source.keep(template.replacen("!DIExpression()", &fragment, 1)));
    }
    Some(record)
}
