//! The user's variables, by the values that they hold and the memory that they occupy.

use rustc_hash::FxHashMap;

use crate::passes::analysis::Facts;
use crate::passes::analysis::debug_info::{self, Members};
use crate::passes::ir::{MetaId, Metadata, Opcode, Value};

#[derive(Clone, Copy)]
struct Record {
    variable: MetaId,
    /// The bit at which the value lies in the variable, if it is only a part of that.
    part: Option<u64>,
    /// Whether the value is the variable's address.
    is_address: bool,
}

/// Something that the user can name, and its type if that is known.
pub(super) struct Named {
    pub(super) text: String,
    pub(super) ty: Option<MetaId>,
}

pub(super) struct Variables<'f, 'a> {
    metadata: &'f Metadata<'a>,
    /// All that each value is said to be, in order.
    records: FxHashMap<Value, Vec<Record>>,
}

impl<'f, 'a> Variables<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        let mut records = FxHashMap::<_, Vec<_>>::default();
        for (_, inst) in facts.body.placed().filter(|(_, inst)| inst.op == Opcode::Debug) {
            let value = inst.operands.iter().map(|operand| operand.value).find(|value| !value.is_constant());
            let Some((value, variable)) = value.zip(debug_info::variable(inst)) else { continue };
            let template = inst.template();
            let fragment = template.split_once("!DIExpression(DW_OP_LLVM_fragment, ");
            let part = fragment.and_then(|(_, rest)| rest.split(',').next()?.parse().ok());
            if part.is_some() || template.contains("!DIExpression()") {
                let is_address = debug_info::is_declare(facts.module, inst);
                records.entry(value).or_default().push(Record { variable, part, is_address });
            }
        }
        Self { metadata: &facts.module.metadata, records }
    }

    /// The variable that holds `value`, or else the member of one.
    pub(super) fn holder(&self, value: Value) -> Option<Named> {
        self.find(value, |record| !record.is_address && record.part.is_none())
            .or_else(|| self.find(value, |record| !record.is_address))
    }

    /// The variable whose address is `pointer`.
    pub(super) fn at(&self, pointer: Value) -> Option<Named> {
        self.find(pointer, |record| record.is_address)
    }

    fn find(&self, value: Value, fits: impl Fn(&Record) -> bool) -> Option<Named> {
        let is_users =
            |record: &&Record| fits(record) && !debug_info::is_in_library(self.metadata, record.variable);
        self.records.get(&value)?.iter().filter(is_users).find_map(|&Record { variable, part, .. }| {
            // What a compiler has made up starts with two underscores.
            let name = self.metadata.string_field(variable, "name").filter(|name| !name.starts_with("__"))?;
            let Some(offset) = part else {
                return Some(Named { text: name.into_owned(), ty: Some(variable) });
            };
            Some(Named::member(&name, ".", debug_info::members(self.metadata, variable, offset)?))
        })
    }
}

impl Named {
    pub(super) fn member(object: &str, access: &str, Members { names, ty }: Members) -> Self {
        // These are the two halves of a slice in Rust.
        let text = match names.split_last() {
            Some((last, before)) if last == "data_ptr" => {
                return Self::member(object, access, Members { names: before.to_vec(), ty });
            }
            None => object.to_owned(),
            _ => format!("{object}{access}{}", names.join(".")),
        };
        Self { text, ty }
    }
}
