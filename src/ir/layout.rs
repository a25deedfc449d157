//! Sizes, alignments and field offsets, by the module's `target datalayout`. All are in bytes.

use rustc_hash::FxHashMap;

use super::{Module, Type, TypeId};

/// Deeper than any real type, and what ends the walk through a type that contains itself.
const MAX_DEPTH: usize = 512;

#[derive(Clone, Debug)]
pub(super) struct Extent {
    /// Without the padding that follows it in an array.
    stored: u64,
    align: u64,
    offsets: Box<[u64]>,
}

/// The entries of the layout string, by letter and width. A pointer's "width" is its address space.
#[derive(Debug)]
pub(super) struct DataLayout {
    entries: FxHashMap<(char, u64), Vec<u64>>,
    /// The address space of allocas.
    pub(super) stack_space: u64,
}

impl DataLayout {
    pub(super) fn parse(text: &str) -> Self {
        const DEFAULTS: &str = "p:64:64-i1:8-i8:8-i16:16-i32:32-i64:32";
        let mut layout = Self { entries: FxHashMap::default(), stack_space: 0 };
        for entry in DEFAULTS.split('-').chain(text.split('-')) {
            let mut letters = entry.chars();
            let letter = letters.next();
            let mut numbers = letters.as_str().split(':').map(|number| number.parse().unwrap_or(0));
            let key = numbers.next().unwrap_or(0);
            match letter {
                Some('A') => layout.stack_space = key,
                Some(letter) => drop(layout.entries.insert((letter, key), numbers.collect())),
                None => {}
            }
        }
        layout
    }

    fn field(&self, letter: char, key: u64, index: usize) -> Option<u64> {
        self.entries.get(&(letter, key))?.get(index).copied()
    }

    fn pointer(&self, space: u32, index: usize) -> u64 {
        self.field('p', space.into(), index).or(self.field('p', 0, index)).unwrap_or(64)
    }

    /// An integer without an entry aligns as the next wider one, or else as the widest.
    fn integer_align(&self, bits: u64) -> Option<u64> {
        let widths = || self.entries.keys().filter(|key| key.0 == 'i').map(|key| key.1);
        self.field('i', widths().filter(|&width| width >= bits).min().or(widths().max())?, 0)
    }
}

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

impl Extent {
    fn allocated(&self) -> Option<u64> {
        self.stored.checked_next_multiple_of(self.align)
    }
}
