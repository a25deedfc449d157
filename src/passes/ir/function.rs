//! A function's header, and its body once someone has asked for it.

use std::borrow::Cow;
use std::ops::Range;

use once_cell::sync::OnceCell;

use super::{Attachments, Attributes, Body, GlobalId, MetaId, ParamFlags, TypeId};

pub(crate) struct Function<'a> {
    pub(crate) id: GlobalId,
    /// The symbol, without `@` or quotes.
    pub(crate) name: Cow<'a, str>,
    pub(crate) linkage: Linkage,
    pub(crate) result: TypeId,
    pub(crate) result_flags: ParamFlags,
    pub(crate) params: Vec<Param<'a>>,
    pub(crate) is_variadic: bool,
    pub(crate) attributes: Attributes<'a>,
    /// The typed constant, as written.
    pub(crate) personality: Option<&'a str>,
    pub(crate) gc: Option<&'a str>,
    pub(crate) has_comdat: bool,
    pub(crate) subprogram: Option<MetaId>,
    /// All attachments but `!dbg`.
    pub(crate) attachments: Attachments<'a>,
    /// Whether the body differs from the source.
    pub(crate) is_edited: bool,
    /// Whether the attributes, personality or attachments differ from the source.
    pub(crate) is_header_edited: bool,
    pub(crate) is_removed: bool,
    /// The number that the first unnamed block or value takes.
    pub(super) first_number: u32,
    pub(super) spans: Spans,
    pub(super) body: OnceCell<Body<'a>>,
}

/// Where the parts of a function are in the source.
#[derive(Clone, Debug, Default)]
pub(super) struct Spans {
    /// From `define` or `declare` to the end. Empty for a declaration that the source lacks.
    pub(super) whole: Range<usize>,
    pub(super) attributes: Range<usize>,
    /// Where the section, comdat, alignment and so on end, which follow the attributes.
    pub(super) placement_end: usize,
    /// From `{` to `}`. Empty for a declaration.
    pub(super) body: Range<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Param<'a> {
    pub(crate) ty: TypeId,
    pub(crate) flags: ParamFlags,
    /// The type in `byval(...)`.
    pub(crate) byval: Option<TypeId>,
    pub(crate) align: Option<u64>,
    /// The bytes that `dereferenceable(...)` promises, or 0.
    pub(crate) dereferenceable: u64,
    /// As written, without the `%`, or the number that it was given.
    pub(crate) name: &'a str,
}

/// What a linkage means for an optimiser.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Linkage {
    External,
    /// `internal` or `private`: every use is in this module.
    Local,
    /// `linkonce_odr` or `available_externally`: any copy is equivalent, and an unused one is dropped.
    Discardable,
    /// `weak_odr`: any copy is equivalent.
    Equivalent,
    /// The linker or the loader may put another definition in its place.
    Interposable,
}

impl<'a> Function<'a> {
    #[inline]
    pub(crate) fn is_definition(&self) -> bool {
        !self.spans.body.is_empty() && !self.is_removed
    }

    #[inline]
    pub(crate) fn is_intrinsic(&self) -> bool {
        self.name.starts_with("llvm.")
    }

    /// The body, if it has been read and is not out for editing.
    #[inline]
    pub(crate) fn loaded_body(&self) -> Option<&Body<'a>> {
        self.body.get()
    }

    /// Takes the body out for editing. [`Self::put_body`] gives it back.
    pub(crate) fn take_body(&mut self) -> Option<Body<'a>> {
        self.body.take()
    }

    pub(crate) fn remove(&mut self) {
        (self.is_removed, self.body) = (true, OnceCell::new());
    }

    pub(crate) fn put_body(&mut self, body: Body<'a>, edited: bool) {
        self.body = OnceCell::with_value(body);
        self.is_edited |= edited;
    }
}
