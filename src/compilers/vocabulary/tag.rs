//! What a compiler itself calls a remark: passed, missed, or an analysis.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tag {
    Passed,
    Missed,
    #[default]
    Analysis,
}

impl Tag {
    /// From LLVM's YAML tag, or the word that rustc or GCC has for it. A later tag counts as an analysis.
    pub(crate) fn named(word: &str) -> Self {
        match word {
            "Passed" | "success" => Self::Passed,
            "Missed" | "Failure" | "missed" | "failure" => Self::Missed,
            _ => Self::Analysis,
        }
    }
}
