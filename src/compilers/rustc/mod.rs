//! rustc. Its records are LLVM's, and its notes in a log are its own.

mod notes;
#[cfg(unix)]
pub(super) mod recording;

use super::compiler::{Compiler, Language};
use super::llvm;
use super::reading::log::LogFormat;
use crate::data::{Family, Place};
use crate::machine::{Lookup, Name};
use crate::names::symbol;

/// It writes one file for each stage of each codegen unit.
const ENDINGS: [&str; 4] = [".opt.opt.yaml", ".codegen.opt.yaml", ".lto.opt.yaml", ".thin-lto.opt.yaml"];

pub(super) struct Rustc;

impl Compiler for Rustc {
    fn name(&self) -> &'static str {
        "rustc"
    }

    fn family(&self) -> Family {
        llvm::FAMILY
    }

    fn log_formats(&self) -> Vec<Box<dyn LogFormat>> {
        vec![Box::<notes::Notes>::default()]
    }

    /// What follows the crate's name holds a hash that changes with the compiler.
    fn unit_in_name(&self, name: &str) -> Option<usize> {
        name.find('.').filter(|_| ENDINGS.iter().any(|ending| name.ends_with(ending)))
    }

    #[cfg(unix)]
    fn recorder(&self) -> Option<&'static dyn super::calls::recorder::Recorder> {
        Some(&recording::RustcRecorder)
    }

    fn language(&self) -> Language {
        Language::Rust
    }

    fn inlines_silently(&self) -> bool {
        true
    }

    /// Every `for` calls an iterator's `next`, and has that method's place.
    #[cfg(unix)]
    fn loops_in_source(
        &self,
        file: &std::path::Path,
        line: u32,
        name: &str,
    ) -> Vec<std::ops::RangeInclusive<u32>> {
        let text = super::reading::read_text(file).unwrap_or_default();
        super::outline::Outline::new(text.as_bytes(), Language::Rust)
            .for_loops(line, name)
            .unwrap_or_default()
    }

    /// A remark drops the folder of a file of another crate, so a dependency's `src/lib.rs` looks like the user's.
    fn whole_path<'c>(
        &self,
        code: &'c Lookup,
        function: Name,
        owner: &str,
        at: Place<&str>,
    ) -> Option<&'c str> {
        let is_in_root =
            |file: &str| !file.is_empty() && !file.starts_with('/') && !symbol::is_system_file(file);
        let mut files = is_in_root(at.file).then(|| code.files_at(function, at))?;
        if files.is_empty() {
            // Its code is gone. Cargo names a package's folder after it and its version.
            let folder = format!("/{}-", symbol::crate_of(owner)?.replace('_', "-"));
            files = code.namesakes(at.file).filter(|file| file.replace('_', "-").contains(&folder)).collect();
        }
        // Where no path is within the root, the build has renamed them all.
        files
            .first()
            .copied()
            .filter(|&file| files.len() == 1 && file != at.file && code.files().any(is_in_root))
    }
}
