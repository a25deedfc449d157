//! What to do about one call of a compiler. Each compiler has a pure function that gives it.

use std::path::Path;

use super::job::{CODE, Job, State};

/// What a plan may know of the recording.
pub(super) struct Setting<'s> {
    /// A folder for this call alone.
    pub(super) folder: &'s str,
    /// Units are named relative to it.
    pub(super) root: &'s Path,
    /// LLVM's names of the passes to collect. None means all.
    pub(super) passes: &'s [String],
    /// LLVM's options that replay the inlining of the named unit.
    pub(super) replay: &'s dyn Fn(&str) -> Vec<String>,
    pub(super) exists: &'s dyn Fn(&str) -> bool,
    /// Whether a file is an object, or an archive of them, that a linker would optimise.
    pub(super) is_for_lto: &'s dyn Fn(&str) -> bool,
    /// Whether the compiler would colour its messages, were they not read by us first.
    pub(super) colour: bool,
    /// Whether anyone will read the records. A search only steers the build.
    pub(super) is_read: bool,
}

/// Without steps, the call runs untouched, and the jobs say why.
#[derive(Debug, Default)]
pub(super) struct Plan {
    pub(super) jobs: Vec<Job>,
    /// Run in place of the call. If one fails, the call runs untouched after all.
    pub(super) steps: Vec<Step>,
    pub(super) environment: Vec<(&'static str, String)>,
    /// What the call would have said before its first step.
    pub(super) warnings: String,
    /// What to put by once the steps are done.
    pub(super) keep: Vec<Keep>,
    /// Lines of the compiler's messages to put in a file.
    pub(super) divert: Option<(Lines, String)>,
    pub(super) vet: Option<Vet>,
    /// A second compilation, for the records that the real one cannot give without changing its code.
    pub(super) survey: Option<Box<Plan>>,
    /// The steps leave out something that the call does, so it runs afterwards, and only its messages show.
    pub(super) then_untouched: bool,
}

/// A test of a file that the steps leave.
#[derive(Debug)]
pub(super) struct Vet {
    pub(super) file: String,
    pub(super) is_unusable: fn(&[u8]) -> bool,
    /// What to run if the build could not go on with the file.
    pub(super) instead: Vec<Step>,
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// The call as it was made, with these arguments after its own.
    Append(Vec<String>),
    /// A program and its arguments.
    Run(Vec<String>),
}

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Keep {
    Copy {
        from: String,
        to: String,
    },
    Move {
        from: String,
        to: String,
    },
    /// Copies each new file whose name starts with that of `from` and has the ending, and keeps the rest of its name.
    Family {
        from: String,
        ending: String,
        to: String,
    },
    /// What the steps printed.
    Output {
        to: String,
    },
    /// The objects of a Rust crate in an archive, if their names start like `prefix`.
    Members {
        archive: String,
        prefix: String,
        folder: String,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Lines {
    /// LLVM's `remark:` lines, which only we asked for.
    Remarks,
    /// All of them, and the user sees them too.
    All,
}

impl Plan {
    pub(super) fn untouched(job: Job, state: State) -> Self {
        Self { jobs: vec![Job { state, ..job }], ..Self::default() }
    }
}

impl Keep {
    /// A file of machine code.
    pub(super) fn code(file: &str, job: &Job) -> Self {
        Self::Copy { from: file.to_owned(), to: format!("{}/{CODE}/unit.o", job.folder) }
    }

    /// The user's own list of the files that the compiler read.
    pub(super) fn dependencies(file: &str, job: &Job) -> Self {
        Self::Copy { from: file.to_owned(), to: job.dependency_file() }
    }
}

impl Setting<'_> {
    pub(super) fn job_folder(&self, index: usize) -> String {
        format!("{}/{index}", self.folder)
    }

    pub(super) fn replay_of(&self, job: &Job) -> Vec<String> {
        (self.replay)(&job.unit_name(self.root))
    }

    /// Whether a link of these files is optimised, with or without `-flto`.
    pub(super) fn has_lto_input(&self, words: &[String]) -> bool {
        let is_ours = |word: &&String| !word.starts_with('-') && !word.starts_with("/usr/lib");
        words
            .iter()
            .filter(is_ours)
            .any(|word| (word.ends_with(".o") || word.ends_with(".a")) && (self.is_for_lto)(word))
    }

    pub(super) fn wants(&self, pass: &str) -> bool {
        self.passes.is_empty() || self.passes.iter().any(|wanted| wanted == pass)
    }

    /// The passes as a POSIX pattern, which can have no empty branch.
    pub(super) fn pass_pattern(&self) -> Option<String> {
        let named: Vec<_> = self.passes.iter().filter(|pass| !pass.is_empty()).map(|pass| &**pass).collect();
        let optional = if named.len() < self.passes.len() { "?" } else { "" };
        (!named.is_empty()).then(|| format!("^({}){optional}$", named.join("|")))
    }
}
