//! The symbols of a linked program or library, for a profile's addresses and for what the linker kept.

use std::path::Path;

use object::{Object, ObjectSegment, ObjectSymbol, SymbolKind};
use rustc_hash::FxHashMap;

use super::format::symbols::{self, Body};
use crate::data::FileError;

pub(crate) struct Program {
    pub(crate) build_id: Option<Vec<u8>>,
    /// The functions, by address.
    pub(crate) bodies: Vec<Body>,
    /// Whether it still has the symbols of its static functions.
    pub(crate) has_local_symbols: bool,
    /// Each symbol that it defines, with the entry of `bodies` if it is a function.
    defined: FxHashMap<String, Option<usize>>,
    /// The offset in the file, the size and the address of each.
    segments: Vec<(u64, u64, u64)>,
}

impl Program {
    pub(crate) fn read(path: &Path) -> Result<Self, FileError> {
        let bytes = super::format::sink::load(path).map_err(FileError::of(path))?;
        let file = object::File::parse(&*bytes).map_err(FileError::of(path))?;
        let segments = file.segments().map(|each| (each.file_range().0, each.file_range().1, each.address()));
        let bodies = symbols::bodies(&file, &[SymbolKind::Text], |_| 0);
        let others = file.symbols().filter(|symbol| !symbol.is_undefined());
        let others = others.filter_map(|symbol| Some((symbols::name_of(&file, &symbol)?.to_owned(), None)));
        let functions = bodies
            .iter()
            .zip(0..)
            .flat_map(|(body, at)| body.names.iter().map(move |it| (it.clone(), Some(at))));
        Ok(Self {
            build_id: file.build_id().ok().flatten().map(<[u8]>::to_vec),
            has_local_symbols: file
                .symbols()
                .any(|symbol| symbol.is_local() && symbol.kind() == SymbolKind::Text),
            defined: others.chain(functions).collect(),
            segments: segments.collect(),
            bodies,
        })
    }

    pub(crate) fn defines(&self, symbol: &str) -> bool {
        self.defined.contains_key(symbol)
    }

    pub(crate) fn body_of(&self, symbol: &str) -> Option<&Body> {
        self.bodies.get((*self.defined.get(symbol)?)?)
    }

    /// The index of the body that holds this byte of the file, and the byte's offset in it.
    pub(crate) fn locate(&self, position: u64) -> Option<(usize, u32)> {
        let address = self.segments.iter().find_map(|&(start, size, address)| {
            address.checked_add(position.checked_sub(start).filter(|&offset| offset < size)?)
        })?;
        symbols::holding(&self.bodies, address).map(|(index, offset)| (index, offset as u32))
    }
}
