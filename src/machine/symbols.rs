//! Which bytes of a file belong to which function.

use std::path::Path;

use object::{BinaryFormat, Object, ObjectSection, ObjectSegment, ObjectSymbol, SectionIndex, SymbolKind};

use crate::data::FileError;

/// The bytes that one or more symbols name.
pub(crate) struct Body {
    pub(crate) address: u64,
    pub(crate) size: u64,
    /// Never empty. The first is the one to go by.
    pub(crate) names: Vec<String>,
    /// For a local symbol, the source file that the symbol table puts it under.
    pub(crate) source: Option<String>,
    /// Many object files may define it.
    pub(super) is_weak: bool,
    pub(super) section: SectionIndex,
}

/// What a profile's addresses need of a linked program or library.
pub(crate) struct Program {
    pub(crate) build_id: Option<Vec<u8>>,
    /// By address.
    pub(crate) bodies: Vec<Body>,
    /// The offset in the file, the size and the address of each.
    segments: Vec<(u64, u64, u64)>,
}

impl Program {
    pub(crate) fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = super::load(path).map_err(FileError::of(path))?;
        let file = object::File::parse(&*bytes).map_err(FileError::of(path))?;
        let segments = file.segments().map(|each| (each.file_range().0, each.file_range().1, each.address()));
        Ok(Self {
            build_id: file.build_id().ok().flatten().map(<[u8]>::to_vec),
            bodies: bodies(&file, |_| 0),
            segments: segments.collect(),
        })
    }

    /// The index of the body that holds this byte of the file, and the byte's offset in it.
    pub(crate) fn locate(&self, position: u64) -> Option<(usize, u32)> {
        let address = self.segments.iter().find_map(|&(start, size, address)| {
            address.checked_add(position.checked_sub(start).filter(|&offset| offset < size)?)
        })?;
        let index = self.bodies.partition_point(|body| body.address <= address).checked_sub(1)?;
        let offset = address - self.bodies[index].address;
        (offset < self.bodies[index].size).then_some((index, offset as u32))
    }
}

/// The functions of a file by address, each section moved by its `shift`. No two overlap.
pub(super) fn bodies(file: &object::File, shift: impl Fn(SectionIndex) -> u64) -> Vec<Body> {
    let has_sizes = file.format() == BinaryFormat::Elf;
    let table = if file.symbols().next().is_some() { file.symbols() } else { file.dynamic_symbols() };
    let (mut found, mut source) = (Vec::new(), None);
    for symbol in table {
        let name = name_of(file, &symbol);
        if symbol.kind() == SymbolKind::File {
            source = name;
        }
        let (SymbolKind::Text, Some(name), Some(section)) = (symbol.kind(), name, symbol.section_index())
        else {
            continue;
        };
        let Ok(home) = file.section_by_index(section) else { continue };
        let Some(room) =
            symbol.address().checked_sub(home.address()).and_then(|at| home.size().checked_sub(at))
        else {
            continue;
        };
        let size = if has_sizes { symbol.size().min(room) } else { room }.min(u32::MAX.into());
        let address = symbol.address().wrapping_add(shift(section));
        // Mach-O's assembler marks the start of each section with a label of its own.
        if size > 0 && address.checked_add(size).is_some() && (has_sizes || !name.starts_with("ltmp")) {
            let source = source.filter(|_| symbol.is_local()).map(str::to_owned);
            let body = Body {
                address,
                size,
                names: vec![name.to_owned()],
                source,
                is_weak: symbol.is_weak(),
                section,
            };
            found.push((symbol.is_local(), body));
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
pub(super) fn name_of<'a>(file: &object::File, symbol: &impl ObjectSymbol<'a>) -> Option<&'a str> {
    let name = symbol.name().ok().filter(|name| !name.is_empty())?;
    match file.format() {
        BinaryFormat::MachO => Some(name.strip_prefix('_').unwrap_or(name)),
        BinaryFormat::Elf => name.split('@').next(),
        _ => Some(name),
    }
}
