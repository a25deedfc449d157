//! Object files, archives and linked programs, read into functions.
//!
//! Reading never fails: what is damaged or not understood is left out, with a warning.

mod arch;
mod debug;
mod flow;
mod image;
mod index;
mod lookup;
mod name;
mod spans;
mod symbols;

use std::io;
use std::path::Path;

use object::read::archive::ArchiveFile;
use object::{FileKind, Object};

use self::debug::Debug;
use self::image::{Image, MAX_BYTES};
use crate::data::Function;
use crate::names::path::Paths;

pub(crate) use self::index::{Item, is_at};
pub(crate) use self::lookup::Lookup;
pub(crate) use self::name::Name;
pub(crate) use self::symbols::Program;

/// Bitcode, bare or wrapped, is what a compiler leaves in an object's place under LTO.
const BITCODE: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

/// The functions of one file.
struct Code<'p> {
    functions: Vec<Function>,
    paths: &'p Paths,
    warnings: Vec<String>,
}

/// Whether a file that starts with `head` is machine code, or stands in its place.
pub(crate) fn claims(head: &[u8]) -> bool {
    // Some formats have a magic number of two bytes, which text may start with too.
    head.starts_with(b"\x7fELF")
        || is_bitcode(head)
        || FileKind::parse(head).is_ok_and(|kind| kind == FileKind::Archive || head.contains(&0))
}

/// The functions of a file, whose unit is yet to be set, and the warnings. `paths` spells the source files.
pub(crate) fn read(path: &Path, paths: &Paths) -> (Vec<Function>, Vec<String>) {
    let mut code = Code { functions: Vec::new(), paths, warnings: Vec::new() };
    let name = path.display().to_string();
    match load(path) {
        Ok(bytes) if FileKind::parse(&*bytes) == Ok(FileKind::Archive) => {
            if let Err(cause) = code.add_archive(&name, &bytes) {
                code.warn(&name, format_args!("the rest of the archive was not read: {cause}"));
            }
        }
        Ok(bytes) => code.add(&name, &bytes),
        Err(cause) => code.warn(&name, format_args!("its machine code was not read: {cause}")),
    }
    (code.functions, code.warnings)
}

fn is_bitcode(head: &[u8]) -> bool {
    BITCODE.iter().any(|magic| head.starts_with(magic))
}

fn load(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        file if !file.is_file() => Err(io::Error::other("it is not a regular file")),
        file if file.len() > MAX_BYTES => {
            Err(io::Error::other(format!("it is over {} GiB", MAX_BYTES >> 30)))
        }
        _ => std::fs::read(path),
    }
}

impl Code<'_> {
    fn add_archive(&mut self, name: &str, bytes: &[u8]) -> object::Result<()> {
        let archive = ArchiveFile::parse(bytes)?;
        if archive.is_thin() {
            self.warn(name, "a thin archive holds no code; name its object files instead");
            return Ok(());
        }
        for member in archive.members() {
            let member = member?;
            let (member, bytes) = (String::from_utf8_lossy(member.name()), member.data(bytes)?);
            // An rlib also holds Rust's metadata.
            if claims(bytes) || member.ends_with(".o") {
                self.add(&format!("{name}({member})"), bytes);
            }
        }
        Ok(())
    }

    fn add(&mut self, name: &str, bytes: &[u8]) {
        if is_bitcode(bytes) {
            return;
        }
        let image = match Image::parse(bytes) {
            Ok(image) => image,
            Err(cause) => return self.warn(name, format_args!("its machine code was not read: {cause}")),
        };
        if image.is_stripped() {
            return self.warn(name, "it is stripped of its symbols, so its functions are unknown");
        }
        if image.bodies.is_empty() {
            return;
        }
        let decode = arch::decoder(&image);
        if decode.is_none() {
            let (processor, format) = (image.file.architecture(), image.file.format());
            self.warn(
                name,
                format_args!("only sizes are read from {processor:?} {format:?}, not calls or stack"),
            );
        }
        let debug = Debug::read(&image, self.paths).unwrap_or_else(|cause| {
            self.warn(name, format_args!("its source lines and inlined frames were not read: {cause}"));
            Debug::default()
        });
        let mut undecoded = 0;
        for body in &image.bodies {
            let flow = decode.and_then(|decode| flow::follow(&image, body, decode));
            undecoded += usize::from(decode.is_some() && flow.is_none());
            self.functions.push(spans::assemble(body, flow, &debug));
        }
        if undecoded > 0 {
            let cause = "hold bytes that are no known instruction, so their calls and stack are unknown";
            self.warn(name, format_args!("{undecoded} of its functions {cause}"));
        }
    }

    fn warn(&mut self, name: &str, cause: impl std::fmt::Display) {
        self.warnings.push(format!("{name}: {cause}"));
    }
}
