//! The formats of files with machine code. Each has a reader that fills a `Sink`, and a place in [`FORMATS`].

mod data;
pub(super) mod debug;
mod frames;
pub(super) mod image;
mod native;
mod sections;
pub(super) mod sink;
mod slots;
pub(super) mod symbols;
mod wasm;

/// How a file starts, and its reader. The last takes ELF, Mach-O and COFF.
pub(super) const FORMATS: [(&[u8], sink::Reader); 2] = [(b"\0asm", wasm::read), (b"", native::read)];
