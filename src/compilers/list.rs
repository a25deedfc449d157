//! The one list of compilers.

#[cfg(unix)]
use super::calls::{job::Job, recorder::Recorder};
use super::compiler::Compiler;
use super::{clang, embedder, gcc, llvm, rustc};
use crate::data::{Family, Origin};

/// A file or a line of a log is offered to them in this order.
pub(super) const ALL: [&dyn Compiler; 6] =
    [&embedder::Embedder, &llvm::Llvm, &gcc::Gcc, &rustc::Rustc, &clang::Clang, &llvm::Swiftc];

/// The compiler that made `origin`'s decisions, or else the one that stands for its family.
pub(crate) fn of(origin: &Origin) -> &'static dyn Compiler {
    let is_it = |known: &&dyn Compiler| known.family() == origin.family && known.name() == origin.compiler;
    ALL.into_iter().find(is_it).unwrap_or_else(|| of_family(origin.family))
}

/// A family that this release does not know is treated as an embedder's, which has no vocabulary.
pub(crate) fn of_family(family: Family) -> &'static dyn Compiler {
    ALL.into_iter().find(|known| known.family() == family).unwrap_or(&embedder::Embedder)
}

/// The compiler that stands for each family.
pub(crate) fn families() -> impl Iterator<Item = &'static dyn Compiler> {
    ALL.into_iter().filter(|known| of_family(known.family()).name() == known.name())
}

#[cfg(unix)]
pub(crate) fn recorders() -> impl Iterator<Item = &'static dyn Recorder> {
    ALL.into_iter().filter_map(Compiler::recorder)
}

/// By the compiler's name.
#[cfg(unix)]
pub(crate) fn recorder(name: &str) -> Option<&'static dyn Recorder> {
    ALL.into_iter().find(|known| known.name() == name)?.recorder()
}

#[cfg(unix)]
impl Job {
    pub(crate) fn family(&self) -> Family {
        ALL.iter().find(|it| it.name() == self.compiler).map_or(Family::REGISTRY, |it| it.family())
    }

    pub(crate) fn can_replay(&self) -> bool {
        of_family(self.family()).is_replayable()
    }

    pub(crate) fn recorder(&self) -> &'static dyn Recorder {
        recorder(&self.compiler).expect("a recorder made the job")
    }
}
