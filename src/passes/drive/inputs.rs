//! The files that are taken in, each once, with `-` for standard input.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::bitcode;
use crate::data::FileError;

/// The reader of IR counts bytes in 32 bits.
const MAX_BYTES: u64 = u32::MAX as u64;

pub(crate) struct Inputs(pub(super) Vec<Input>);

pub(super) struct Input {
    /// As the user wrote it. It names the unit.
    pub(super) path: PathBuf,
    /// Without links, if it exists.
    pub(super) real: Option<PathBuf>,
    /// What cannot be read twice, or has been rescaled.
    pub(super) held: Option<Vec<u8>>,
}

impl Inputs {
    pub(crate) fn open(paths: &[PathBuf]) -> Result<Self, FileError> {
        let (mut inputs, mut seen) = (Vec::new(), HashSet::new());
        for given in paths {
            let is_stdin = given.as_os_str() == "-";
            let real = if is_stdin { Path::new("/dev/stdin") } else { given }.canonicalize().ok();
            if !seen.insert(real.clone().unwrap_or_else(|| given.clone())) {
                continue;
            }
            let path = if is_stdin { "stdin.ll".into() } else { given.clone() };
            let held = match () {
                () if is_stdin => Some(read_all(&path, io::stdin().lock(), 0)?),
                () if path.is_file() => None,
                () => Some(read_file(&path)?),
            };
            inputs.push(Input { path, real, held });
        }
        Ok(Self(inputs))
    }
}

impl Input {
    pub(super) fn bytes(&self) -> Result<Cow<'_, [u8]>, FileError> {
        self.held.as_deref().map_or_else(|| read_file(&self.path).map(Cow::Owned), |held| Ok(held.into()))
    }

    /// The text of the module that `bytes` are.
    pub(super) fn text(&self, bytes: Cow<[u8]>) -> Result<String, FileError> {
        let bytes = if bitcode::is_bitcode(&bytes) {
            bitcode::disassemble(&self.path, &bytes)?
        } else {
            bytes.into_owned()
        };
        String::from_utf8(bytes).map_err(|error| {
            let line =
                memchr::memchr_iter(b'\n', &error.as_bytes()[..error.utf8_error().valid_up_to()]).count() + 1;
            FileError::at(&self.path, line, "not UTF-8, so not LLVM IR. Compile with -S -emit-llvm")
        })
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, FileError> {
    let file = File::open(path).map_err(FileError::of(path))?;
    let size = file.metadata().map_err(FileError::of(path))?.len();
    read_all(path, file, size)
}

/// `size` is 0 where it is not known beforehand.
fn read_all(path: &Path, from: impl Read, size: u64) -> Result<Vec<u8>, FileError> {
    let refuse = |size: &str| {
        FileError::new(
            path,
            format!("it has {size}, and a module must be under 4 GiB. Split it with llvm-split"),
        )
    };
    if size > MAX_BYTES {
        return Err(refuse(&format!("{size} bytes")));
    }
    let mut bytes = Vec::with_capacity(size as usize);
    let read = from.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(FileError::of(path))?;
    if read as u64 > MAX_BYTES { Err(refuse("4 GiB or more")) } else { Ok(bytes) }
}
