//! The processors whose instructions are decoded. Each is one file, and one arm in [`decoder`].

mod aarch64;
mod decoder;
pub(super) mod step;
mod x86;

use object::{Architecture, BinaryFormat, Object};

pub(super) use self::decoder::Decoder;
use super::image::Image;

pub(super) fn decoder(image: &Image) -> Option<Decoder> {
    // Only ELF's ways into shared libraries are known.
    if image.is_linked() && image.file.format() != BinaryFormat::Elf || !image.file.is_little_endian() {
        return None;
    }
    match image.file.architecture() {
        Architecture::X86_64 => Some(x86::DECODER),
        Architecture::Aarch64 => Some(aarch64::DECODER),
        _ => None,
    }
}
