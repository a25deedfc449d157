//! One object file or program, laid out so that every byte of code has an address of its own.

use std::ops::Range;

use object::{
    BinaryFormat, Object, ObjectKind, ObjectSection, ObjectSymbol, ObjectSymbolTable, Relocation,
    RelocationFlags, RelocationKind, RelocationTarget, SectionIndex, SectionKind, SymbolKind, elf,
};
use rustc_hash::FxHashMap;

use super::arch::step::Target;
use super::symbols::{Body, bodies, name_of};

/// The largest file, and the largest section once it is unpacked, in bytes.
pub(super) const MAX_BYTES: u64 = 4 << 30;

pub(crate) struct Image<'a> {
    pub(super) file: object::File<'a>,
    pub(super) bodies: Vec<Body>,
    /// In an object file every section starts at 0, so each section of code is moved by this much.
    shifts: FxHashMap<SectionIndex, u64>,
    /// Those of an object file's code, by address.
    relocations: Vec<(u64, Relocation)>,
    /// What each entry of a program's global offset table will hold.
    slots: FxHashMap<u64, Target<'a>>,
    /// The sections of stubs that lead to shared libraries, with their addresses.
    stubs: Vec<(u64, &'a [u8])>,
}

impl<'a> Image<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> object::Result<Self> {
        let file = object::File::parse(bytes)?;
        let (mut shifts, mut relocations, mut stubs) = (FxHashMap::default(), Vec::new(), Vec::new());
        for section in file.sections().filter(|section| section.kind() == SectionKind::Text) {
            let code = section.data()?;
            if file.kind() == ObjectKind::Relocatable {
                let shift =
                    if file.format() == BinaryFormat::MachO { 0 } else { (section.index().0 as u64) << 32 };
                shifts.insert(section.index(), shift);
                let start = shift.wrapping_add(section.address());
                relocations.extend(section.relocations().map(|(at, each)| (start.wrapping_add(at), each)));
            } else if section.name().is_ok_and(|name| name.starts_with(".plt") || name == ".iplt") {
                stubs.push((section.address(), code));
            }
        }
        relocations.sort_by_key(|&(address, _)| address);
        let bodies = bodies(&file, |section| shifts.get(&section).copied().unwrap_or(0));
        Ok(Self { slots: slots(&file), file, bodies, shifts, relocations, stubs })
    }

    pub(super) fn is_linked(&self) -> bool {
        self.file.kind() != ObjectKind::Relocatable
    }

    pub(super) fn is_stripped(&self) -> bool {
        self.is_linked() && self.file.symbols().next().is_none()
    }

    pub(super) fn code(&self, body: &Body) -> Option<&'a [u8]> {
        let section = self.file.section_by_index(body.section).ok()?;
        section.data_range(body.address.wrapping_sub(self.shift(body.section)), body.size).ok()?
    }

    pub(super) fn body_at(&self, address: u64) -> Option<&Body> {
        self.bodies.binary_search_by_key(&address, |body| body.address).ok().map(|index| &self.bodies[index])
    }

    /// The first instructions of the stub at `address`.
    pub(super) fn stub_at(&self, address: u64) -> Option<&'a [u8]> {
        self.stubs.iter().find_map(|&(start, code)| {
            let rest = code.get(usize::try_from(address.checked_sub(start)?).ok()?..)?;
            (!rest.is_empty()).then(|| &rest[..rest.len().min(24)])
        })
    }

    /// What an instruction names by its distance: `plain`, unless a relocation fills that in.
    /// `origin` is the address from which the processor counts, if that is not the relocated field's own.
    pub(super) fn target(&self, instruction: Range<u64>, plain: u64, origin: Option<u64>) -> Target<'a> {
        let Some((field, relocation)) = self.relocation(instruction) else { return Target::Address(plain) };
        match self.symbol(relocation) {
            Some(symbol) if symbol.kind() == SymbolKind::Text || symbol.is_undefined() => self.named(&symbol),
            _ if relocation.has_implicit_addend() => Target::Unknown,
            _ => self.value(relocation).map_or(Target::Unknown, |value| {
                Target::Address(value.wrapping_add(origin.map_or(0, |origin| origin.wrapping_sub(*field))))
            }),
        }
    }

    /// What an instruction loads from the address `plain`, if that is in the global offset table.
    /// Any other place is a variable, and may hold any function.
    pub(super) fn loaded(&self, instruction: Range<u64>, plain: u64) -> Target<'a> {
        let Some((_, relocation)) = self.relocation(instruction) else {
            return self.slots.get(&plain).copied().unwrap_or(Target::Unknown);
        };
        let is_relaxable = matches!(
            relocation.flags(),
            RelocationFlags::Elf { r_type: elf::R_X86_64_GOTPCRELX | elf::R_X86_64_REX_GOTPCRELX }
        );
        let symbol = self
            .symbol(relocation)
            .filter(|_| is_relaxable || relocation.kind() == RelocationKind::GotRelative);
        symbol.map_or(Target::Unknown, |symbol| self.named(&symbol))
    }

    /// The address that a relocation stands for, unless another file defines it.
    pub(super) fn value(&self, relocation: &Relocation) -> Option<u64> {
        let symbol = self.symbol(relocation)?;
        let address = symbol.address().wrapping_add(self.shift(symbol.section_index()?));
        Some(address.wrapping_add_signed(relocation.addend()))
    }

    fn shift(&self, section: SectionIndex) -> u64 {
        self.shifts.get(&section).copied().unwrap_or(0)
    }

    fn relocation(&self, instruction: Range<u64>) -> Option<&(u64, Relocation)> {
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

fn slots<'a>(file: &object::File<'a>) -> FxHashMap<u64, Target<'a>> {
    let mut slots = FxHashMap::default();
    for section in [".got", ".got.plt"].iter().filter_map(|name| file.section_by_name(name)) {
        let (words, _) = section.data().unwrap_or_default().as_chunks();
        slots.extend(words.iter().zip((0..).step_by(8)).map(|(&word, offset)| {
            (section.address().wrapping_add(offset), Target::Address(u64::from_le_bytes(word)))
        }));
    }
    let table = file.dynamic_symbol_table();
    for (address, relocation) in file.dynamic_relocations().into_iter().flatten() {
        let Some(slot) = slots.get_mut(&address) else { continue };
        match relocation.target() {
            RelocationTarget::Symbol(index) => {
                let symbol = table.as_ref().and_then(|table| table.symbol_by_index(index).ok());
                *slot =
                    symbol.and_then(|symbol| name_of(file, &symbol)).map_or(Target::Unknown, Target::Named);
            }
            _ if relocation.has_implicit_addend() => {}
            _ => *slot = Target::Address(relocation.addend() as u64),
        }
    }
    slots
}
