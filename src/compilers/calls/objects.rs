//! What kind of object a file is, from its headers alone.

use std::fs::File;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{Object, ObjectSection, ObjectSymbol, ReadCache, ReadRef, SymbolKind};

use super::arguments::file_name;

/// LLVM's bitcode, bare or wrapped.
const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// Whether an object, or the first one in an archive, is for a linker to optimise. It then does so unasked.
pub(crate) fn is_for_lto(file: &Path) -> bool {
    let Some(file) = open(file) else { return false };
    let first = ArchiveFile::parse(&file).ok().and_then(|archive| archive.members().next()?.ok());
    let (start, length) = first.map_or((0, (&file).len().unwrap_or(0)), |member| member.file_range());
    let data = file.range(start, length);
    let is_gccs = |name: &[u8]| name.starts_with(b".gnu.lto_");
    data.read_bytes_at(0, 4).is_ok_and(|magic| BITCODE.contains(&magic))
        || object::File::parse(data)
            .is_ok_and(|object| object.sections().any(|section| section.name_bytes().is_ok_and(is_gccs)))
}

pub(crate) fn has_line_tables(file: &Path) -> bool {
    open(file).is_some_and(|file| object::File::parse(&file).is_ok_and(|file| file.has_debug_symbols()))
}

/// The source of an object, as the compiler noted it there.
pub(crate) struct Provenance {
    /// Without its folder.
    pub(crate) source: String,
    /// GCC can, by its path. clang is seen however it is called.
    pub(crate) may_escape_shims: bool,
}

/// For an object, or each one in an archive, that clang or GCC compiled. An assembler leaves no such note.
pub(crate) fn provenances(file: &Path) -> Vec<Provenance> {
    let Some(file) = open(file) else { return Vec::new() };
    let ranges = match ArchiveFile::parse(&file) {
        Ok(archive) => archive.members().map_while(Result::ok).map(|member| member.file_range()).collect(),
        Err(_) => vec![(0, (&file).len().unwrap_or(0))],
    };
    let provenance = |(start, length)| {
        let object = object::File::parse(file.range(start, length)).ok()?;
        let comment = object.section_by_name(".comment")?.data().ok()?;
        let [may_escape_shims, is_other] =
            [&b"GCC: "[..], b"clang version"].map(|name| memchr::memmem::find(comment, name).is_some());
        let source = object.symbols().find(|symbol| symbol.kind() == SymbolKind::File)?.name().ok()?;
        (may_escape_shims || is_other)
            .then(|| Provenance { source: file_name(source).to_owned(), may_escape_shims })
    };
    ranges.into_iter().filter_map(provenance).collect()
}

/// Never a pipe, which would wait for a writer.
pub(crate) fn open(file: &Path) -> Option<ReadCache<File>> {
    file.is_file().then(|| File::open(file).ok()).flatten().map(ReadCache::new)
}
