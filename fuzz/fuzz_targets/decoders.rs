//! Any bytes as the code of a function, for each processor. The first byte picks that.
#![no_main]

mod command;

use object::write::{Object, StandardSection, Symbol, SymbolSection};
use object::{Architecture, BinaryFormat, Endianness, SymbolFlags, SymbolKind, SymbolScope};

/// Each with the low bit of a function's address, which Thumb sets.
const PROCESSORS: [(Architecture, u64); 7] = [
    (Architecture::X86_64, 0),
    (Architecture::I386, 0),
    (Architecture::Aarch64, 0),
    (Architecture::Arm, 0),
    (Architecture::Arm, 1),
    (Architecture::Riscv32, 0),
    (Architecture::Riscv64, 0),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&first, code)) = bytes.split_first() else { return };
    let (processor, value) = PROCESSORS[usize::from(first) % PROCESSORS.len()];
    let mut object = Object::new(BinaryFormat::Elf, processor, Endianness::Little);
    let text = object.section_id(StandardSection::Text);
    object.append_section_data(text, code, 4);
    object.add_symbol(Symbol {
        name: b"f".into(),
        value,
        size: code.len() as u64,
        kind: SymbolKind::Text,
        scope: SymbolScope::Dynamic,
        weak: false,
        section: SymbolSection::Section(text),
        flags: SymbolFlags::None,
    });
    command::run(&[("u.o", &object.write().unwrap())], "optstat asm u.o f");
});
