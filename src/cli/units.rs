//! The files that `opt` and `profile merge` take in and write out. An input is never written to.

use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, bail};

use crate::run::FileError;

const BITCODE_MAGICS: [&[u8]; 2] = [b"BC\xc0\xde", b"\xde\xc0\x17\x0b"];

pub(super) fn read(path: &Path) -> Result<Vec<u8>, FileError> {
    fs::read(path).map_err(FileError::of(path))
}

/// The text of the module whose file holds `bytes`.
pub(super) fn ir_text(path: &Path, mut bytes: Vec<u8>) -> Result<String, FileError> {
    if BITCODE_MAGICS.iter().any(|magic| bytes.starts_with(magic)) {
        bytes = disassemble(path)?;
    }
    String::from_utf8(bytes).map_err(|error| {
        let line =
            memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count() + 1;
        FileError::at(path, line, "not UTF-8, so not LLVM IR. Compile with -S -emit-llvm")
    })
}

fn disassemble(path: &Path) -> Result<Vec<u8>, FileError> {
    let program = PathBuf::from(env::var_os("LLVM_DIS").unwrap_or("llvm-dis".into()));
    let name = program.display();
    let input = fs::File::open(path).map_err(FileError::of(path))?;
    let cause = match Command::new(&program).stdin(input).output() {
        Ok(done) if done.status.success() => return Ok(done.stdout),
        Ok(done) => format!(
            "{name} cannot read it: {}. Set LLVM_DIS to the llvm-dis of the compiler that wrote it",
            String::from_utf8_lossy(&done.stderr).trim()
        ),
        Err(error) if error.kind() == ErrorKind::NotFound => format!(
            "this is bitcode, which is read through {name}, and that was not found. Install LLVM, set \
             LLVM_DIS to a name such as llvm-dis-19, or compile with -S -emit-llvm"
        ),
        Err(error) => format!("cannot run {name}: {error}"),
    };
    Err(FileError::new(path, cause))
}

/// Where each input goes in `folder`: under its own file name, bitcode as `.ll`.
pub(super) fn destinations(inputs: &[PathBuf], folder: &Path) -> anyhow::Result<Vec<PathBuf>> {
    let originals: HashMap<_, _> =
        inputs.iter().filter_map(|input| Some((input.canonicalize().ok()?, input))).collect();
    let mut taken = HashMap::new();
    let mut outputs = Vec::with_capacity(inputs.len());
    for input in inputs {
        let mut output =
            folder.join(input.file_name().with_context(|| format!("{}: not a file", input.display()))?);
        if output.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("bc")) {
            output.set_extension("ll");
        }
        if let Some(other) = taken.insert(output.clone(), input) {
            bail!(
                "{} and {} would both be written to {}; rename one",
                other.display(),
                input.display(),
                output.display()
            );
        }
        if let Some(original) = output.canonicalize().ok().and_then(|output| originals.get(&output)) {
            bail!(
                "{} would be overwritten; choose another folder than {}",
                original.display(),
                folder.display()
            );
        }
        outputs.push(output);
    }
    Ok(outputs)
}
