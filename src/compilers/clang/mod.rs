//! clang. Its records are LLVM's.

#[cfg(unix)]
pub(super) mod recording;
mod time_trace;

use super::compiler::Compiler;
use super::llvm::{self, Llvm};
use super::reading::input::Reader;
use crate::data::{Family, Origin};

pub(super) struct Clang;

impl Compiler for Clang {
    fn name(&self) -> &'static str {
        "clang"
    }

    fn family(&self) -> Family {
        llvm::FAMILY
    }

    fn readers(&self) -> &'static [&'static Reader] {
        &[&time_trace::READER]
    }

    #[cfg(unix)]
    fn recorder(&self) -> Option<&'static dyn super::calls::recorder::Recorder> {
        Some(&recording::ClangRecorder)
    }

    fn whole_cost_flags(&self, origin: &Origin) -> Option<&'static [&'static str]> {
        Llvm.whole_cost_flags(origin)
    }
}
