//! Which bytes of a file belong to which function or variable.

use object::{
    Architecture, BinaryFormat, ComdatKind, Object, ObjectComdat, ObjectSection, ObjectSymbol, SectionIndex,
    SymbolKind,
};
use rustc_hash::FxHashSet;
/// The bytes that one or more symbols name.
pub(crate) struct Body {
    pub(crate) address: u64,
    pub(crate) size: u64,
    /// Never empty. The first is the one to go by.
    pub(crate) names: Vec<String>,
    /// For a local symbol, the source file that the symbol table puts it under.
    pub(crate) source: Option<String>,
    /// Many object files may define it.
    pub(crate) is_weak: bool,
    pub(crate) section: SectionIndex,
}

/// The functions or the variables of a file by address, each section moved by its `shift`. No two overlap.
pub(crate) fn bodies(
    file: &object::File,
    kinds: &[SymbolKind],
    shift: impl Fn(SectionIndex) -> u64,
) -> Vec<Body> {
    let has_sizes = file.format() == BinaryFormat::Elf;
    let table = if file.symbols().next().is_some() { file.symbols() } else { file.dynamic_symbols() };
    let shared = file
        .comdats()
        .filter(|it| file.format() == BinaryFormat::Coff && it.kind() != ComdatKind::NoDuplicates);
    let shared: FxHashSet<_> = shared.map(|comdat| comdat.symbol()).collect();
    let (mut found, mut source) = (Vec::new(), None);
    for symbol in table {
        let name = name_of(file, &symbol);
        if symbol.kind() == SymbolKind::File {
            source = name;
        }
        let (true, Some(name), Some(section)) =
            (kinds.contains(&symbol.kind()), name, symbol.section_index())
        else {
            continue;
        };
        let (Ok(home), address) = (file.section_by_index(section), address_of(file, &symbol)) else {
            continue;
        };
        let Some(room) = address.checked_sub(home.address()).and_then(|at| home.size().checked_sub(at))
        else {
            continue;
        };
        let size = if has_sizes { symbol.size().min(room) } else { room }.min(u32::MAX.into());
        let address = address.wrapping_add(shift(section));
        // Mach-O's assembler marks the start of each section with a label of its own.
        if size > 0 && address.checked_add(size).is_some() && (has_sizes || !name.starts_with("ltmp")) {
            let source = source.filter(|_| symbol.is_local()).map(str::to_owned);
            let is_weak = symbol.is_weak() || shared.contains(&symbol.index());
            found.push((
                symbol.is_local(),
                Body { address, size, names: vec![name.to_owned()], source, is_weak, section },
            ));
        }
    }
    // Of a constructor's two symbols, the later in the alphabet is the one that remarks name.
    found.sort_by(|(a_is_local, a), (b_is_local, b)| {
        (a.address, a_is_local, &b.names).cmp(&(b.address, b_is_local, &a.names))
    });
    let mut bodies: Vec<Body> = Vec::with_capacity(found.len());
    for (_, body) in found {
        match bodies.last_mut() {
            Some(last) if last.address == body.address => last.names.extend(body.names),
            Some(last) => {
                last.size = last.size.min(body.address - last.address);
                bodies.push(body);
            }
            None => bodies.push(body),
        }
    }
    bodies
}

/// The name that the compiler knows a symbol by: without a library's version, or Mach-O's underscore.
pub(crate) fn name_of<'a>(file: &object::File, symbol: &impl ObjectSymbol<'a>) -> Option<&'a str> {
    let name = symbol.name().ok().filter(|name| !name.is_empty())?;
    match file.format() {
        BinaryFormat::MachO => Some(name.strip_prefix('_').unwrap_or(name)),
        BinaryFormat::Elf => name.split('@').next(),
        _ => Some(name),
    }
}

/// The lowest bit of a Thumb function's symbol is no part of its address.
pub(super) fn address_of<'a>(file: &object::File, symbol: &impl ObjectSymbol<'a>) -> u64 {
    symbol.address()
        & !u64::from(file.architecture() == Architecture::Arm && symbol.kind() == SymbolKind::Text)
}

/// The entry of `bodies` that holds an address, and the offset in it.
pub(crate) fn holding(bodies: &[Body], address: u64) -> Option<(usize, u64)> {
    let index = bodies.partition_point(|body| body.address <= address).checked_sub(1)?;
    Some((index, address - bodies[index].address)).filter(|&(_, offset)| offset < bodies[index].size)
}

/// Whether the compiler made the name up, for a literal or a table. Such names are numbered anew by any edit.
pub(crate) fn is_made_up(name: &str) -> bool {
    const STARTS: [&str; 16] = [
        ".L",
        "L_",
        "l_",
        "LCPI",
        "lCPI",
        "LJTI",
        "lJTI",
        "ltmp",
        "anon.",
        "alloc_",
        "vtable.",
        "CSWTCH.",
        "GCC_except_table",
        "??_C@",
        "__real@",
        "__xmm@",
    ];
    STARTS.iter().any(|start| name.starts_with(start))
}
