//! One ELF, Mach-O or COFF file, laid out so that every byte of code and data has an address of its own.

use std::ops::Range;

use object::{
    Architecture, BinaryFormat, Object, ObjectKind, ObjectSection, ObjectSymbol, Relocation, RelocationFlags,
    RelocationKind, RelocationTarget, SectionIndex, SectionKind, SymbolKind, elf,
};
use rustc_hash::FxHashMap;

use super::slots;
use super::symbols::{self, Body, address_of, name_of};
use crate::machine::arch::step::Target;

pub(crate) struct Image<'a> {
    pub(crate) file: object::File<'a>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) variables: Vec<Body>,
    /// What RISC-V's `gp` holds.
    pub(crate) global_pointer: Option<u64>,
    /// The sections of code and data, by address.
    sections: Vec<(Range<u64>, SectionIndex)>,
    /// In an object file every section starts at 0, so each is moved by this much.
    shifts: FxHashMap<SectionIndex, u64>,
    /// Those of an object file's code, by address.
    relocations: Vec<(u64, Relocation)>,
    /// What each entry of a program's global offset table will hold.
    slots: FxHashMap<u64, Target<'a>>,
    /// The sections of stubs that lead to shared libraries, with their addresses.
    stubs: Vec<(u64, &'a [u8])>,
    /// Where Arm code (`a`), Thumb code (`t`) and data (`d`) start, by address.
    marks: Vec<(u64, u8)>,
}

impl<'a> Image<'a> {
    pub(crate) fn parse(bytes: &'a [u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let is_object = file.kind() == ObjectKind::Relocatable;
        let (mut sections, mut shifts, mut relocations, mut stubs) =
            (Vec::new(), FxHashMap::default(), Vec::new(), Vec::new());
        let mut next = 0x1000_u64;
        for section in
            file.sections().filter(|section| section.kind() == SectionKind::Text || is_data(section.kind()))
        {
            let shift = if is_object && file.format() != BinaryFormat::MachO { next } else { 0 };
            let start = shift.wrapping_add(section.address());
            next = next.wrapping_add(section.size() & !0xf).wrapping_add(0x20);
            shifts.insert(section.index(), shift);
            sections.push((start..start.saturating_add(section.size()), section.index()));
            if section.kind() != SectionKind::Text {
                continue;
            } else if is_object {
                let own =
                    section.relocations().filter(|(_, each)| each.target() != RelocationTarget::Absolute);
                relocations.extend(own.map(|(at, each)| (start.wrapping_add(at), each)));
            } else if section
                .name()
                .is_ok_and(|name| name.starts_with(".plt") || [".iplt", "__stubs"].contains(&name))
            {
                stubs.push((start, section.data()?));
            }
        }
        sections.sort_by_key(|(range, _)| range.start);
        relocations.sort_by_key(|&(address, _)| address);
        let shift = |section| shifts.get(&section).copied().unwrap_or(0);
        Ok(Self {
            bodies: symbols::bodies(&file, &[SymbolKind::Text], shift),
            variables: symbols::bodies(&file, &[SymbolKind::Data, SymbolKind::Tls], shift),
            global_pointer: file.symbol_by_name("__global_pointer$").map(|symbol| symbol.address()),
            marks: marks(&file, shift),
            slots: slots::of(&file),
            file,
            sections,
            shifts,
            relocations,
            stubs,
        })
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.file.kind() != ObjectKind::Relocatable
    }

    /// Whether it is a program whose instructions may hold whole addresses.
    pub(crate) fn has_fixed_addresses(&self) -> bool {
        self.file.kind() == ObjectKind::Executable && self.file.format() == BinaryFormat::Elf
    }

    pub(crate) fn is_stripped(&self) -> bool {
        self.is_linked() && self.file.symbols().next().is_none()
    }

    pub(crate) fn holds(&self, address: u64) -> bool {
        self.section_at(address).is_some()
    }

    /// The section that holds an address, and its bytes from there on.
    pub(crate) fn section_at(&self, address: u64) -> Option<(object::Section<'a, '_>, &'a [u8])> {
        let (range, index) =
            self.sections[..self.sections.partition_point(|it| it.0.start <= address)].last()?;
        let section = self.file.section_by_index(*index).ok().filter(|_| range.contains(&address))?;
        let rest = section.data().ok()?.get((address - range.start) as usize..);
        Some((section, rest.unwrap_or_default()))
    }

    pub(crate) fn code(&self, body: &Body) -> Option<&'a [u8]> {
        self.section_at(body.address)?.1.get(..body.size as usize)
    }

    pub(crate) fn body_at(&self, address: u64) -> Option<&Body> {
        self.bodies.binary_search_by_key(&address, |body| body.address).ok().map(|index| &self.bodies[index])
    }

    /// The pieces of `code`, each with the mark that holds for it.
    pub(crate) fn marked(&self, code: Range<u64>) -> Vec<(u8, Range<u64>)> {
        let first = self.marks.partition_point(|mark| mark.0 <= code.start);
        let mut pieces = vec![(self.marks[..first].last().map_or(b'a', |mark| mark.1), code.clone())];
        for &(start, mark) in self.marks[first..].iter().take_while(|mark| mark.0 < code.end) {
            pieces.last_mut().into_iter().for_each(|(_, last)| last.end = start);
            pieces.push((mark, start..code.end));
        }
        pieces
    }

    /// The first instructions of the stub at `address`.
    pub(crate) fn stub_at(&self, address: u64) -> Option<&'a [u8]> {
        self.stubs.iter().find_map(|&(start, code)| {
            let rest = code.get(usize::try_from(address.checked_sub(start)?).ok()?..)?;
            (!rest.is_empty()).then(|| &rest[..rest.len().min(24)])
        })
    }

    /// What an instruction names: `plain`, unless a relocation fills that in. `origin` is the address from which the
    /// processor counts a distance.
    pub(crate) fn target(&self, instruction: Range<u64>, plain: u64, origin: u64) -> Target<'a> {
        let Some((field, relocation)) = self.relocation(instruction) else { return Target::Address(plain) };
        let Some(symbol) = self.symbol(relocation) else { return Target::Address(plain) };
        let is_named = symbol.kind() == SymbolKind::Text || symbol.is_undefined();
        if is_named && !symbol.name().is_ok_and(symbols::is_made_up) {
            return self.named(&symbol);
        }
        let from = if relocation.has_implicit_addend() { plain } else { origin };
        let beyond =
            if relocation.kind() == RelocationKind::Absolute { 0 } else { from.wrapping_sub(*field) };
        self.value(relocation).map_or(Target::Unknown, |value| Target::Address(value.wrapping_add(beyond)))
    }

    /// What an instruction loads from the address `plain`, if that is in the global offset table.
    /// Any other place is a variable, and may hold any function.
    pub(crate) fn loaded(&self, instruction: Range<u64>, plain: u64) -> Target<'a> {
        let Some((_, relocation)) = self.relocation(instruction) else {
            return self.slots.get(&plain).copied().unwrap_or(Target::Unknown);
        };
        let is_slot = relocation.kind() == RelocationKind::GotRelative
            || matches!(
                relocation.flags(),
                RelocationFlags::Elf { r_type: elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX }
            );
        match self.symbol(relocation).map(|symbol| self.named(&symbol)) {
            Some(Target::Named(name)) if name.starts_with("__imp_") => Target::Named(&name["__imp_".len()..]),
            named => named.filter(|_| is_slot).unwrap_or(Target::Unknown),
        }
    }

    /// The address that a relocation stands for, unless another file defines it.
    pub(crate) fn value(&self, relocation: &Relocation) -> Option<u64> {
        let symbol = self.symbol(relocation)?;
        let shift = self.shifts.get(&symbol.section_index()?).copied().unwrap_or(0);
        Some(address_of(&self.file, &symbol).wrapping_add(shift).wrapping_add_signed(relocation.addend()))
    }

    pub(crate) fn relocation(&self, instruction: Range<u64>) -> Option<&(u64, Relocation)> {
        let first = self.relocations.partition_point(|&(address, _)| address < instruction.start);
        self.relocations.get(first).filter(|(address, _)| instruction.contains(address))
    }

    fn symbol(&self, relocation: &Relocation) -> Option<object::Symbol<'a, '_>> {
        let RelocationTarget::Symbol(index) = relocation.target() else { return None };
        self.file.symbol_by_index(index).ok()
    }

    fn named(&self, symbol: &object::Symbol<'a, '_>) -> Target<'a> {
        name_of(&self.file, symbol).map_or(Target::Unknown, Target::Named)
    }
}

pub(crate) fn is_data(kind: SectionKind) -> bool {
    use SectionKind::*;
    matches!(
        kind,
        Data | ReadOnlyData
            | ReadOnlyDataWithRel
            | ReadOnlyString
            | UninitializedData
            | Tls
            | UninitializedTls
    )
}

/// Without mapping symbols, a function's own symbol tells whether it is Thumb.
fn marks(file: &object::File, shift: impl Fn(SectionIndex) -> u64) -> Vec<(u64, u8)> {
    let mark = |symbol: object::Symbol| {
        let mark = match symbol.name_bytes().ok()? {
            [b'$', mark] | [b'$', mark, b'.', ..] => *mark,
            _ if symbol.kind() == SymbolKind::Text && symbol.address() & 1 == 1 => b't',
            _ => return None,
        };
        Some((address_of(file, &symbol).wrapping_add(shift(symbol.section_index()?)), mark))
    };
    let mut marks: Vec<_> =
        file.symbols().take_while(|_| file.architecture() == Architecture::Arm).filter_map(mark).collect();
    marks.sort_unstable();
    marks
}
