//! What to do about a rejection, in the words of C++ or of Rust. The kinds' own advice is in those of C.

use super::kinds::Verdict;
use crate::passes::ir::{Function, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Language {
    C,
    Cpp,
    Rust,
}

impl Language {
    /// By the function's debug information, or else by the name of the module's source.
    pub(super) fn of(module: &Module, function: &Function) -> Self {
        let unit = function.subprogram.and_then(|subprogram| module.metadata.node_field(subprogram, "unit"));
        let file = module.source_file.as_deref().unwrap_or_default();
        match unit.and_then(|unit| module.metadata.field(unit, "language")) {
            Some("DW_LANG_Rust") => Self::Rust,
            Some(language) if language.contains("plus_plus") => Self::Cpp,
            None if file.contains("-cgu.") => Self::Rust,
            None if [".cpp", ".cc", ".cxx", ".C"].iter().any(|end| file.ends_with(end)) => Self::Cpp,
            _ => Self::C,
        }
    }
}

/// `None` where the kind's own advice serves.
pub(super) fn cure(kind: Verdict, language: Language) -> Option<&'static str> {
    use Language::{Cpp, Rust};
    use Verdict::*;
    Some(match (kind, language) {
        (FailingCheck, Cpp) => {
            "Test once before the loops, index with `[]` and not `at`, or define `NDEBUG`."
        }
        (FailingCheck, Rust) => {
            "Count up to the slice's own `len()`, cut it to length before the loops (`let a = &a[..n]`), or iterate \
             over it, by rows with `chunks_exact`. Move an `assert!` before the loops."
        }
        (MayThrow | InvalidTerminator | LandingPad, Cpp) => {
            "Declare the callee `noexcept`, or define it where it can be inlined."
        }
        (MayThrow | InvalidTerminator | LandingPad, Rust) => {
            "Mark the callee `#[inline]`, or build with `-Cpanic=abort`."
        }
        (LoopBound, Cpp) => {
            "Copy the bound, such as `v.size()`, into a local before the loops, and step by a constant."
        }
        (LoopBound, Rust) => {
            "Bind the bound with `let` before the loops, and count over `a..b`, not `a..=b`, or over a slice."
        }
        (NonAffineAccess, Cpp) => {
            "Gather the data in a loop of its own, copy members that hold sizes into locals, index with `int` or \
             `std::size_t` and not `unsigned`, or set `non-affine-accesses`."
        }
        (NonAffineAccess, Rust) => {
            "Gather the data in a loop of its own, bind sizes with `let` before the loops, compute indices as \
             `usize`, or set `non-affine-accesses`."
        }
        (Alias, Cpp) => {
            "Keep the matrix in one `std::vector`, not a vector of vectors, and take its `data()` before the loops."
        }
        (Alias, Rust) => {
            "Keep the matrix in one `Vec`, not a `Vec` of `Vec`s, and borrow it as a slice before the loops."
        }
        (FuncCall, Cpp) => {
            "Define the callee where it can be inlined, or declare it `[[gnu::const]]` and `noexcept`."
        }
        (FuncCall, Rust) => {
            "Mark the callee `#[inline]`, take a generic closure and not a `dyn Fn`, or call it outside the loops."
        }
        (VariantBasePtr | NoBasePtr, Rust) => {
            "Choose the slice before the loops, or use each in a branch of its own. Count over `a..b` and index."
        }
        (NonSimpleMemoryAccess | UnknownInst, Rust) => {
            "Accumulate in a local, and use the atomic, or `read_volatile` and `write_volatile`, outside the loops."
        }
        (PointerComparison, Rust) => "Count with an index, or iterate over a slice.",
        (IntToPtr, Rust) => "Keep a pointer or a slice, and not an address in a `usize`.",
        (UndefCond | UndefOperand | UndefBasePtr, Rust) => "Initialise the `MaybeUninit` before it is read.",
        (OptNone, Rust) => "Compile with `-O -Cno-prepopulate-passes`, and remove `#[optimize(none)]`.",
        _ => return None,
    })
}
