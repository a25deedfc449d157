//! One translation unit: its globals, functions, types and metadata, over the text that it borrows.

use std::borrow::Cow;
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::attributes::Attribute;
use super::data_layout::DataLayout;
use super::intern::Interner;
use super::types::Types;
use super::{
    Attributes, AttributesId, Body, Constant, ConstantId, Function, GlobalId, Inst, Linkage, Metadata,
    Source, TypeId, Value,
};

pub(crate) struct Module<'a> {
    pub(crate) source: &'a Source<'a>,
    /// The `source_filename`.
    pub(crate) source_file: Option<Cow<'a, str>>,
    /// The first part of the `target triple`, or nothing.
    pub(crate) architecture: &'a str,
    pub(super) has_semantic_interposition: bool,
    pub(crate) types: Types<'a>,
    pub(crate) globals: Vec<Global<'a>>,
    /// In the order of the text.
    pub(crate) functions: Vec<Function<'a>>,
    pub(crate) metadata: Metadata<'a>,
    pub(super) layout: DataLayout,
    /// By name without quotes.
    pub(super) global_ids: FxHashMap<&'a str, GlobalId>,
    pub(super) named_types: FxHashMap<&'a str, TypeId>,
    pub(super) constants: Interner<&'a str, Constant<'a>>,
    /// By convention and text.
    pub(super) attributes: Interner<(&'a str, &'a str), Attributes<'a>>,
    pub(super) attribute_groups: FxHashMap<u64, Vec<Attribute<'a>>>,
    /// For each function, the labels that some `blockaddress` names.
    pub(super) addressed_labels: FxHashMap<GlobalId, Vec<&'a str>>,
    /// The `uselistorder` directives, which any edit makes wrong.
    pub(super) use_list_orders: Vec<Range<usize>>,
}

pub(crate) struct Global<'a> {
    /// As written, with any quotes and without the `@`.
    pub(crate) name: &'a str,
    pub(crate) kind: GlobalKind,
    pub(crate) linkage: Linkage,
    /// Whether something other than a function's body names it.
    pub(crate) is_pinned: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlobalKind {
    /// Its position in [`Module::functions`].
    Function(usize),
    Variable {
        ty: TypeId,
        is_constant: bool,
    },
    /// An alias or an ifunc.
    Alias,
}

impl<'a> Module<'a> {
    #[inline]
    pub(crate) fn global(&self, id: GlobalId) -> &Global<'a> {
        &self.globals[id.index()]
    }

    pub(crate) fn global_named(&self, name: &str) -> Option<GlobalId> {
        self.global_ids.get(name).copied()
    }

    /// The position in [`Self::functions`] of the function that `value` is.
    #[inline]
    pub(crate) fn function_index(&self, value: Value) -> Option<usize> {
        let Value::Global(id) = value else { return None };
        if let GlobalKind::Function(index) = self.global(id).kind { Some(index) } else { None }
    }

    /// The function that `inst` calls directly.
    #[inline]
    pub(crate) fn callee(&self, inst: &Inst) -> Option<&Function<'a>> {
        let callee = inst.op.is_call().then(|| inst.operand(0))?;
        Some(&self.functions[self.function_index(callee)?])
    }

    #[inline]
    pub(crate) fn constant(&self, id: ConstantId) -> &Constant<'a> {
        self.constants.get(id.index())
    }

    #[inline]
    pub(crate) fn attributes(&self, id: AttributesId) -> &Attributes<'a> {
        self.attributes.get(id.index())
    }

    /// The attribute's value on a call or else on its callee.
    pub(crate) fn call_attribute(&self, call: &Inst, key: &str) -> Option<&'a str> {
        self.attributes(call.attributes).get(key).or_else(|| self.callee(call)?.attributes.get(key))
    }

    /// A call's attributes with one more, which has no value.
    pub(crate) fn with_attribute(&self, id: AttributesId, key: &'static str) -> AttributesId {
        let mut attributes = self.attributes(id).clone();
        attributes.items.push(Attribute { key, value: "", text: key });
        let text = attributes.items.iter().map(|item| item.text).collect::<Vec<_>>().join(" ");
        AttributesId::new(
            self.attributes.intern((attributes.convention, self.source.keep(text)), |_| attributes),
        )
    }

    /// The globals that a body names, once for each time.
    #[inline]
    pub(crate) fn globals_used<'m>(&'m self, body: &'m Body) -> impl Iterator<Item = GlobalId> + 'm {
        let operands = body.placed().flat_map(|(_, inst)| &inst.operands);
        operands.flat_map(|operand| self.globals_in(&operand.value)).copied()
    }

    /// The globals that a value is or names.
    #[inline]
    pub(crate) fn globals_in<'m>(&'m self, value: &'m Value) -> &'m [GlobalId] {
        match value {
            Value::Global(id) => std::slice::from_ref(id),
            Value::Constant(id) => &self.constant(*id).globals,
            _ => &[],
        }
    }
}
