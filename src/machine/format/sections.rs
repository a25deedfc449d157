//! The sections of debug and call frame information, with an object file's relocations applied.

use std::sync::Arc;

use gimli::{EndianArcSlice, RunTimeEndian};
use object::{
    Architecture, BinaryFormat, Object, ObjectSection, Relocation, RelocationFlags, RelocationKind, elf,
};

use super::image::Image;
use super::sink::MAX_BYTES;

pub(super) type Bytes = EndianArcSlice<RunTimeEndian>;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Error {
    #[error(transparent)]
    Dwarf(#[from] gimli::Error),
    #[error(transparent)]
    Section(#[from] object::Error),
    #[error("a section is over {} GiB", MAX_BYTES >> 30)]
    TooLarge,
    #[error("its split debug information in {0} is missing, or of another build")]
    NoSplit(String),
}

/// Empty if the file has none of this name.
pub(super) fn read(image: &Image, name: Option<&str>) -> Result<Bytes, Error> {
    let endian = if image.file.is_little_endian() { RunTimeEndian::Little } else { RunTimeEndian::Big };
    let Some(section) = name.and_then(|name| image.file.section_by_name(name)) else {
        return Ok(Bytes::new(Arc::default(), endian));
    };
    let packed = section.compressed_data()?;
    if packed.uncompressed_size > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let mut bytes = packed.decompress()?;
    // Mach-O's objects need none.
    if !image.is_linked() && image.file.format() != BinaryFormat::MachO {
        let mut minuend = 0;
        for (offset, relocation) in section.relocations() {
            if let Some(field) = bytes.to_mut().get_mut(offset as usize..) {
                apply(image, &relocation, offset, field, &mut minuend);
            }
        }
    }
    Ok(Bytes::new(bytes.into(), endian))
}

/// RISC-V's linker may shorten code, so even a distance within one section is two relocations: the address that is set or
/// added, and the one that is subtracted. `minuend` carries the first of a pair to the second.
fn apply(
    image: &Image,
    relocation: &Relocation,
    offset: u64,
    field: &mut [u8],
    minuend: &mut u64,
) -> Option<()> {
    let is_riscv = matches!(image.file.architecture(), Architecture::Riscv32 | Architecture::Riscv64);
    let Some(value) = image.value(relocation) else {
        // What another file defines must point at nothing in this one.
        return field.get_mut(..usize::from(relocation.size() / 8)).map(|field| field.fill(0xff));
    };
    let (size, value, adds) = match (relocation.kind(), relocation.flags()) {
        (RelocationKind::Absolute | RelocationKind::SectionOffset, _) => {
            (relocation.size() / 8, value, relocation.has_implicit_addend())
        }
        (RelocationKind::Relative, _) => {
            (relocation.size() / 8, value.wrapping_sub(offset), relocation.has_implicit_addend())
        }
        (_, RelocationFlags::Elf { r_type }) if is_riscv => match r_type {
            elf::R_RISCV_32_PCREL => (4, value.wrapping_sub(offset), false),
            elf::R_RISCV_ADD16 => (2, value, true),
            elf::R_RISCV_ADD32 => (4, value, true),
            elf::R_RISCV_ADD64 => (8, value, true),
            elf::R_RISCV_SUB16 => (2, value.wrapping_neg(), true),
            elf::R_RISCV_SUB32 => (4, value.wrapping_neg(), true),
            elf::R_RISCV_SUB64 => (8, value.wrapping_neg(), true),
            elf::R_RISCV_SET_ULEB128 => {
                *minuend = value;
                return Some(());
            }
            elf::R_RISCV_SUB_ULEB128 => {
                let (length, distance) = (
                    field.iter().take(9).position(|byte| byte & 0x80 == 0)? + 1,
                    minuend.wrapping_sub(value),
                );
                field[..length]
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(byte, at)| *byte = *byte & 0x80 | (distance >> (7 * at)) as u8 & 0x7f);
                return Some(());
            }
            _ => return None,
        },
        _ => return None,
    };
    let (field, is_big) = (field.get_mut(..usize::from(size).min(8))?, !image.file.is_little_endian());
    is_big.then(|| field.reverse());
    let held = field.iter().rfold(0_u64, |held, &byte| held << 8 | u64::from(byte));
    field.copy_from_slice(&value.wrapping_add(if adds { held } else { 0 }).to_le_bytes()[..field.len()]);
    is_big.then(|| field.reverse())
}
