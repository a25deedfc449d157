//! Sizes, alignments and field offsets, by the module's `target datalayout`. All are in bytes.

use super::data_layout::Extent;
use super::{Module, Type, TypeId};

/// Deeper than any real type, and what ends the walk through a type that contains itself.
const MAX_DEPTH: usize = 512;

impl Module<'_> {
    /// The distance between two elements of an array of this type. `None` if it has no fixed size.
    pub(crate) fn size_of(&self, ty: TypeId) -> Option<u64> {
        self.extent(ty, 0)?.allocated()
    }

    /// The bytes that a store of this type writes.
    pub(crate) fn store_size_of(&self, ty: TypeId) -> Option<u64> {
        Some(self.extent(ty, 0)?.stored)
    }

    pub(crate) fn align_of(&self, ty: TypeId) -> Option<u64> {
        Some(self.extent(ty, 0)?.align)
    }

    pub(crate) fn field_offset(&self, ty: TypeId, field: usize) -> Option<u64> {
        self.extent(ty, 0)?.offsets.get(field).copied()
    }

    /// The width of an integer, a float or a pointer.
    pub(crate) fn bits_of(&self, ty: TypeId) -> Option<u64> {
        match *self.types.resolve(ty) {
            Type::Int(bits) | Type::Float(_, bits) => Some(bits.into()),
            Type::Pointer(space) => Some(self.layout.pointer(space, 0)),
            _ => None,
        }
    }

    pub(crate) fn is_big_endian(&self) -> bool {
        self.layout.entries.contains_key(&('E', 0))
    }

    /// Whether an alloca gives a plain `ptr`.
    pub(crate) fn has_plain_stack(&self) -> bool {
        self.layout.stack_space == 0
    }

    fn extent(&self, ty: TypeId, depth: usize) -> Option<&Extent> {
        let cell = &self.types.entry(ty).extent;
        if cell.get().is_none() && depth < MAX_DEPTH {
            let _ = cell.set(self.measure(ty, depth + 1)?);
        }
        cell.get()
    }

    fn measure(&self, ty: TypeId, depth: usize) -> Option<Extent> {
        let scalar = |bits: u64, align_bits: Option<u64>| {
            let stored = bits.div_ceil(8);
            let align = align_bits.map_or(stored.checked_next_power_of_two()?, |bits| bits / 8);
            Some(Extent { stored, align: align.max(1), offsets: Box::default() })
        };
        let layout = &self.layout;
        match *self.types.resolve(ty) {
            Type::Int(bits) => scalar(bits.into(), layout.integer_align(bits.into())),
            Type::Float(_, bits) => scalar(bits.into(), layout.field('f', bits.into(), 0)),
            Type::Pointer(space) => scalar(layout.pointer(space, 0), Some(layout.pointer(space, 1))),
            Type::Vector { length, element, scalable: false } => {
                let bits = length.checked_mul(self.bits_of(element)?)?;
                scalar(bits, layout.field('v', bits, 0))
            }
            Type::Array(length, element) => {
                let element = self.extent(element, depth)?;
                let stored = element.allocated()?.checked_mul(length)?;
                Some(Extent { stored, align: element.align, offsets: Box::default() })
            }
            Type::Struct { ref fields, packed } => {
                let (mut end, mut align, mut offsets) = (0_u64, 1, Vec::new());
                for &field in fields {
                    let field = self.extent(field, depth)?;
                    let field_align = if packed { 1 } else { field.align };
                    let offset = end.checked_next_multiple_of(field_align)?;
                    offsets.push(offset);
                    (end, align) = (offset.checked_add(field.allocated()?)?, align.max(field_align));
                }
                Some(Extent { stored: end.checked_next_multiple_of(align)?, align, offsets: offsets.into() })
            }
            _ => None,
        }
    }
}
