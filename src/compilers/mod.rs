//! All that is particular to a compiler: its readers, vocabulary, recording and switches.
//!
//! Each compiler has a folder, an implementation of [`Compiler`], and a place in the list in `list`. `reading`, `calls` and
//! `vocabulary` are what the compilers share. No code outside this folder names a compiler.

#[cfg(unix)]
pub(crate) mod calls;
mod clang;
mod compiler;
pub(crate) mod embedder;
mod gcc;
mod list;
mod llvm;
#[cfg(unix)]
pub(crate) mod outline;
#[cfg(unix)]
pub(crate) mod pipeline;
pub(crate) mod reading;
mod rustc;
pub(crate) mod vocabulary;

pub(crate) use compiler::{Compiler, Language};
pub(crate) use list::{families, of, of_family};
#[cfg(unix)]
pub(crate) use vocabulary::level;
#[cfg(unix)]
pub(crate) use {
    list::{recorder, recorders},
    llvm::replay,
};
