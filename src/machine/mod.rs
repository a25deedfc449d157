//! Object files, archives and linked programs, read into functions and data.
//!
//! Reading never fails: what is damaged or not understood is left out, with a warning.

mod arch;
mod flow;
mod format;
mod index;
mod listing;
mod lookup;
mod name;
mod program;
mod spans;

use std::path::Path;

use object::FileKind;
use object::read::archive::ArchiveFile;

use self::format::FORMATS;
use self::format::sink::{Sink, load};
pub(crate) use self::index::{Item, is_at};
pub(crate) use self::lookup::Lookup;
pub(crate) use self::name::Name;
pub(crate) use self::program::Program;
use crate::data::Function;
use crate::names::path::Paths;

/// Bitcode, bare or wrapped, is what a compiler leaves in an object's place under LTO.
const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// Whether a file that starts with `head` is machine code, or stands in its place.
pub(crate) fn claims(head: &[u8]) -> bool {
    // Some formats have a magic number of two bytes, which text may start with too.
    head.starts_with(b"\x7fELF")
        || FORMATS.iter().any(|(start, _)| !start.is_empty() && head.starts_with(start))
        || is_bitcode(head)
        || FileKind::parse(head).is_ok_and(|kind| kind == FileKind::Archive || head.contains(&0))
}

/// The functions and data of a file, whose unit is yet to be set, and the warnings. `paths` spells the source files.
pub(crate) fn read(path: &Path, paths: &Paths) -> (Vec<Function>, Vec<String>) {
    let name = path.display().to_string();
    let mut sink = Sink { name: name.clone(), paths, functions: Vec::new(), warnings: Vec::new() };
    match load(path) {
        Ok(bytes) if FileKind::parse(&*bytes) == Ok(FileKind::Archive) => {
            if let Err(cause) = add_archive(&name, &bytes, &mut sink) {
                sink.warnings.push(format!("{name}: the rest of the archive was not read: {cause}"));
            }
        }
        Ok(bytes) => add(&bytes, &mut sink),
        Err(cause) => sink.warn(format_args!("its machine code was not read: {cause}")),
    }
    (sink.functions, sink.warnings)
}

fn is_bitcode(head: &[u8]) -> bool {
    BITCODE.iter().any(|magic| head.starts_with(magic))
}

fn add_archive(name: &str, bytes: &[u8], sink: &mut Sink) -> object::Result<()> {
    let archive = ArchiveFile::parse(bytes)?;
    if archive.is_thin() {
        sink.warn("a thin archive holds no code; name its object files instead");
        return Ok(());
    }
    for member in archive.members() {
        let member = member?;
        let (member, bytes) = (String::from_utf8_lossy(member.name()), member.data(bytes)?);
        // An rlib also holds Rust's metadata.
        if claims(bytes) || member.ends_with(".o") {
            sink.name = format!("{name}({member})");
            add(bytes, sink);
        }
    }
    Ok(())
}

fn add(bytes: &[u8], sink: &mut Sink) {
    let format = FORMATS.iter().find(|(start, _)| bytes.starts_with(start) && !is_bitcode(bytes));
    if let Some(Err(cause)) = format.map(|(_, read)| read(bytes, sink)) {
        sink.warn(format_args!("its machine code was not read: {cause}"));
    }
}
