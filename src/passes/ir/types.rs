//! Types, interned: two are the same if and only if their ids are.

use std::borrow::Cow;

use once_cell::sync::OnceCell;

use super::data_layout::Extent;
use super::intern::Interner;

super::index_type! {
    /// A type of one module.
    TypeId
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type<'a> {
    Void,
    Label,
    Metadata,
    Int(u32),
    /// Its keyword and its width in bits.
    Float(&'a str, u32),
    /// Its address space.
    Pointer(u32),
    Array(u64, TypeId),
    Vector {
        length: u64,
        element: TypeId,
        scalable: bool,
    },
    Struct {
        fields: Box<[TypeId]>,
        packed: bool,
    },
    /// `%name`. [`Types::resolve`] gives what it stands for.
    Named(&'a str),
    Function {
        result: TypeId,
        params: Box<[TypeId]>,
        variadic: bool,
    },
    /// `token`, `target(...)` and the like, as written.
    Other(&'a str),
}

impl TypeId {
    pub(crate) const VOID: Self = Self(0);
    pub(crate) const LABEL: Self = Self(1);
    pub(crate) const METADATA: Self = Self(2);
    pub(crate) const PTR: Self = Self(3);
    pub(crate) const I1: Self = Self(4);
    pub(crate) const I8: Self = Self(5);
    pub(crate) const I16: Self = Self(6);
    pub(crate) const I32: Self = Self(7);
    pub(crate) const I64: Self = Self(8);
    pub(crate) const DOUBLE: Self = Self(9);
    pub(crate) const TOKEN: Self = Self(10);
}

pub(super) struct Entry<'a> {
    shape: Type<'a>,
    text: Cow<'a, str>,
    /// What a named type stands for; unset while it is opaque.
    definition: OnceCell<TypeId>,
    pub(super) extent: OnceCell<Extent>,
}

pub(crate) struct Types<'a>(Interner<Type<'a>, Entry<'a>>);

impl<'a> Types<'a> {
    pub(super) fn new() -> Self {
        use Type::*;
        let types = Self(Interner::default());
        // In the order of `TypeId`'s constants.
        let common = [Void, Label, Metadata, Pointer(0), Int(1), Int(8), Int(16), Int(32), Int(64)];
        for shape in common.into_iter().chain([Float("double", 64), Other("token")]) {
            types.intern(shape);
        }
        types
    }

    pub(crate) fn intern(&self, shape: Type<'a>) -> TypeId {
        TypeId::new(self.0.intern(shape, |shape| Entry {
            shape: shape.clone(),
            text: self.spell(shape),
            definition: OnceCell::new(),
            extent: OnceCell::new(),
        }))
    }

    pub(crate) fn get(&self, id: TypeId) -> &Type<'a> {
        &self.entry(id).shape
    }

    /// As [`Self::get`], looking through a name. An opaque type stays `Named`.
    pub(crate) fn resolve(&self, id: TypeId) -> &Type<'a> {
        self.get(self.entry(id).definition.get().copied().unwrap_or(id))
    }

    pub(crate) fn text(&self, id: TypeId) -> &str {
        &self.entry(id).text
    }

    /// The width of an integer type.
    pub(crate) fn int_bits(&self, id: TypeId) -> Option<u32> {
        if let Type::Int(bits) = *self.get(id) { Some(bits) } else { None }
    }

    /// The type of a struct's field, or of an array's or a vector's element.
    pub(crate) fn element(&self, id: TypeId, index: u64) -> Option<TypeId> {
        match self.resolve(id) {
            Type::Array(_, element) | Type::Vector { element, .. } => Some(*element),
            Type::Struct { fields, .. } => fields.get(usize::try_from(index).ok()?).copied(),
            _ => None,
        }
    }

    pub(super) fn define(&self, name: TypeId, definition: TypeId) {
        // The reader has refused a second definition before it gets here.
        let _ = self.entry(name).definition.set(definition);
    }

    pub(super) fn entry(&self, id: TypeId) -> &Entry<'a> {
        self.0.get(id.index())
    }

    fn spell(&self, shape: &Type<'a>) -> Cow<'a, str> {
        let list = |ids: &[TypeId]| ids.iter().map(|&id| self.text(id)).collect::<Vec<_>>();
        match shape {
            Type::Void => "void".into(),
            Type::Label => "label".into(),
            Type::Metadata => "metadata".into(),
            Type::Pointer(0) => "ptr".into(),
            Type::Float(text, _) | Type::Other(text) => (*text).into(),
            Type::Named(name) => format!("%{name}").into(),
            Type::Int(bits) => format!("i{bits}").into(),
            Type::Pointer(space) => format!("ptr addrspace({space})").into(),
            Type::Array(length, element) => format!("[{length} x {}]", self.text(*element)).into(),
            Type::Vector { length, element, scalable } => {
                let scale = if *scalable { "vscale x " } else { "" };
                format!("<{scale}{length} x {}>", self.text(*element)).into()
            }
            Type::Struct { fields, packed: false } => format!("{{ {} }}", list(fields).join(", ")).into(),
            Type::Struct { fields, packed: true } => format!("<{{ {} }}>", list(fields).join(", ")).into(),
            Type::Function { result, params, variadic } => {
                let mut params = list(params);
                params.extend(variadic.then_some("..."));
                format!("{} ({})", self.text(*result), params.join(", ")).into()
            }
        }
    }
}
