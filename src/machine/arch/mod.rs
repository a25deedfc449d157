//! The processors whose instructions are decoded. Each is one file, and one arm in [`decoder`].

mod aarch64;
mod arm;
mod decoder;
mod disassembler;
mod riscv;
pub(super) mod step;
mod x86;

use object::{Architecture, Object};

pub(super) use self::decoder::Decoder;

pub(super) fn decoder(file: &object::File) -> Option<Decoder> {
    match file.architecture() {
        _ if !file.is_little_endian() => None,
        Architecture::X86_64 => Some(x86::DECODER),
        Architecture::Aarch64 => Some(aarch64::DECODER),
        Architecture::Arm => Some(arm::DECODER),
        Architecture::Riscv32 | Architecture::Riscv64 => Some(riscv::DECODER),
        _ => None,
    }
}
