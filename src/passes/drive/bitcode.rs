//! Bitcode becomes text through an `llvm-dis`: that of the LLVM that wrote it, if it is installed.

use std::io::{ErrorKind, Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use llvm_bitcode::Cursor;
use llvm_bitcode::bitcode::Signature;

use crate::data::FileError;

const MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];
/// From the first LLVM without typed pointers to well past today's.
const VERSIONS: std::ops::RangeInclusive<u64> = 15..=40;

pub(super) fn is_bitcode(bytes: &[u8]) -> bool {
    MAGICS.iter().any(|magic| bytes.starts_with(magic))
}

pub(super) fn disassemble(path: &Path, bytes: &[u8]) -> Result<Vec<u8>, FileError> {
    let mut input = tempfile::tempfile().map_err(FileError::of(path))?;
    input.write_all(bytes).map_err(FileError::of(path))?;
    let chosen = std::env::var_os("LLVM_DIS").filter(|name| !name.is_empty()).map(PathBuf::from);
    let programs = chosen.map_or_else(|| programs(producer(bytes)), |program| vec![program]);
    let mut failure = None;
    for program in &programs {
        let input = input.rewind().and_then(|()| input.try_clone()).map_err(FileError::of(path))?;
        let said = match Command::new(program).stdin(input).output() {
            Ok(done) if done.status.success() => return Ok(done.stdout),
            Ok(done) => String::from_utf8_lossy(&done.stderr).lines().next().unwrap_or_default().to_owned(),
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            Err(error) => error.to_string(),
        };
        failure.get_or_insert(format!("{} cannot read it: {said}", program.display()));
    }
    let wanted = programs[0].display();
    let missing = || format!("this is bitcode, which is read through {wanted}, and that was not found");
    let advice =
        "Install the LLVM that wrote it, name its llvm-dis in LLVM_DIS, or compile with -S -emit-llvm";
    Err(FileError::new(path, format!("{}. {advice}", failure.unwrap_or_else(missing))))
}

/// A newer LLVM reads any older bitcode, but prints text that the older compiler may not read back.
fn programs(producer: Option<u64>) -> Vec<PathBuf> {
    let named = |version| PathBuf::from(format!("llvm-dis-{version}"));
    let plain = [PathBuf::from("llvm-dis")];
    match producer.filter(|version| VERSIONS.contains(version)) {
        Some(own) => {
            [named(own)].into_iter().chain(plain).chain((own + 1..=*VERSIONS.end()).map(named)).collect()
        }
        None => plain.into_iter().chain(VERSIONS.rev().map(named)).collect(),
    }
}

/// The 19 of `LLVM19.1.7`, which LLVM writes in six-bit characters at a fixed place in its first block.
fn producer(bytes: &[u8]) -> Option<u64> {
    const LLVM: [u64; 4] = [37, 37, 47, 38];
    const ZERO: u64 = 52;
    let mut bits = Cursor::new(Signature::parse(bytes)?.1.get(8..)?);
    // The abbreviation of the record, its id, and the length of the text.
    bits.read(27 + 5 + 6).ok()?;
    let mut characters = std::iter::from_fn(|| bits.read(6).ok());
    let is_llvm = characters.by_ref().take(LLVM.len()).eq(LLVM);
    let digits = characters.take(2).map_while(|code| code.checked_sub(ZERO).filter(|&digit| digit < 10));
    is_llvm.then(|| digits.fold(0, |number, digit| number * 10 + digit))
}
