//! What the slots hold through which a linked program calls shared libraries.

use object::read::macho::{MachOFile64, Section};
use object::{Object, ObjectSection, ObjectSymbolTable, RelocationTarget};
use rustc_hash::FxHashMap;

use super::symbols::name_of;
use crate::machine::arch::step::Target;

/// By address.
pub(super) fn of<'a>(file: &object::File<'a>) -> FxHashMap<u64, Target<'a>> {
    match file {
        object::File::MachO64(inner) => of_mach_o(file, inner).unwrap_or_default(),
        _ => of_elf(file),
    }
}

fn of_elf<'a>(file: &object::File<'a>) -> FxHashMap<u64, Target<'a>> {
    let (mut slots, width) = (FxHashMap::default(), if file.is_64() { 8 } else { 4 });
    for section in [".got", ".got.plt"].iter().filter_map(|name| file.section_by_name(name)) {
        let words = section.data().unwrap_or_default().chunks_exact(width).zip((0..).step_by(width));
        slots.extend(words.map(|(word, offset)| {
            let value = word.iter().rfold(0, |value, &byte| value << 8 | u64::from(byte));
            (section.address().wrapping_add(offset), Target::Address(value))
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

fn of_mach_o<'a>(file: &object::File<'a>, inner: &MachOFile64<'a>) -> Option<FxHashMap<u64, Target<'a>>> {
    let (endian, mut slots) = (inner.endian(), FxHashMap::default());
    let command = inner.macho_load_commands().ok()?.find_map(|command| command.ok()?.dysymtab().ok()?)?;
    let all = command.indirect_symbols(endian, inner.data()).ok()?;
    for section in inner.sections().filter(|section| section.name() != Ok("__stubs")) {
        let listed = section.macho_section().indirect_symbols(endian, all).ok()?.iter().zip((0..).step_by(8));
        slots.extend(listed.filter_map(|(entry, offset)| {
            let symbol =
                file.symbol_by_index(object::SymbolIndex(entry.get(endian).index()? as usize)).ok()?;
            Some((section.address().wrapping_add(offset), Target::Named(name_of(file, &symbol)?)))
        }));
    }
    Some(slots)
}
