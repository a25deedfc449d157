//! What to do about one call of a compiler. Each compiler has a pure function that gives it.

use std::path::Path;

use super::job::{CODE, Invocation, Job, State};
use crate::compilers::llvm;
use crate::compilers::vocabulary::Vocabulary;

/// What a plan may know of the recording.
pub(crate) struct Setting<'s> {
    /// A folder for this call alone.
    pub(crate) folder: &'s str,
    /// Units are named relative to it.
    pub(crate) root: &'s Path,
    /// LLVM's names of the passes to collect. None means all.
    pub(crate) passes: &'s [String],
    /// LLVM's options that replay the inlining of the named unit.
    pub(crate) replay: &'s dyn Fn(&str) -> Vec<String>,
    pub(crate) exists: &'s dyn Fn(&str) -> bool,
    /// Whether a file is an object, or an archive of them, that a linker would optimise.
    pub(crate) is_for_lto: &'s dyn Fn(&str) -> bool,
    /// Whether the compiler would colour its messages, were they not read by us first.
    pub(crate) colour: bool,
    /// The answer that an earlier call of this recording had for a key, or else the new one.
    pub(crate) remembered: &'s dyn Fn(&str, &dyn Fn() -> String) -> String,
    /// Whether anyone will read the records. A search only steers the build.
    pub(crate) is_read: bool,
}

/// Without steps, the call runs untouched, and the jobs say why.
#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub(crate) jobs: Vec<Job>,
    /// Run in place of the call. If one fails, the call runs untouched after all.
    pub(crate) steps: Vec<Step>,
    pub(crate) environment: Vec<(&'static str, String)>,
    /// What the call would have said before its first step.
    pub(crate) warnings: String,
    /// The file that takes the steps' standard output, if that is ours and not the build's.
    pub(crate) output: Option<String>,
    /// What to put by once the steps are done.
    pub(crate) keep: Vec<Keep>,
    /// How to sort the compiler's messages, and the file for those that are logged.
    pub(crate) messages: Option<(SortLine, Option<String>)>,
    pub(crate) vet: Option<Vet>,
    /// A second compilation, for the records that the real one cannot give without changing its code.
    pub(crate) survey: Option<Box<Plan>>,
    /// The steps leave out something that the call does, so it runs afterwards, and only its messages show.
    pub(crate) then_untouched: bool,
    /// Whether the steps may tell the build that it can go on, so that they cannot run as a trial.
    pub(crate) announces: bool,
}

/// A test of a file that the steps leave.
#[derive(Debug)]
pub(crate) struct Vet {
    pub(crate) file: String,
    pub(crate) is_unusable: fn(&[u8]) -> bool,
    /// What to run if the build could not go on with the file.
    pub(crate) instead: Vec<Step>,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// The call as it was made, with these arguments after its own.
    Append(Vec<String>),
    /// A program and its arguments.
    Run(Vec<String>),
    /// A recorded call, in its own folder and with its own variables.
    Other(Invocation),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Keep {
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
    /// What the call would have printed on its standard output.
    Print {
        from: String,
    },
    /// The members of an archive, if their names have this start and ending.
    Members {
        archive: String,
        prefix: String,
        ending: &'static str,
        folder: String,
    },
}

/// What becomes of a line of a compiler's messages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Line {
    /// It is the user's.
    Shown,
    /// Only we asked for it, and it goes to the log.
    Logged,
    ShownAndLogged,
    /// It tells the build that it can go on. It is shown at once, and there can be no second attempt.
    Announcement,
}

/// Sorts a line, given what the line before it was.
pub(crate) type SortLine = fn(&[u8], Line) -> Line;

impl Plan {
    pub(crate) fn untouched(job: Job, state: State) -> Self {
        Self { jobs: vec![Job { state, ..job }], ..Self::default() }
    }
}

impl Keep {
    /// A file of machine code.
    pub(crate) fn code(file: &str, job: &Job) -> Self {
        Self::Copy { from: file.to_owned(), to: format!("{}/{CODE}/unit.o", job.folder) }
    }

    /// The user's own list of the files that the compiler read.
    pub(crate) fn dependencies(file: &str, job: &Job) -> Self {
        Self::Copy { from: file.to_owned(), to: job.dependency_file() }
    }
}

impl Setting<'_> {
    pub(crate) fn job_folder(&self, index: usize) -> String {
        format!("{}/{index}", self.folder)
    }

    pub(crate) fn replay_of(&self, job: &Job) -> Vec<String> {
        (self.replay)(&job.unit_name(self.root))
    }

    /// Whether a link of these files is optimised, with or without `-flto`.
    pub(crate) fn has_lto_input(&self, words: &[String]) -> bool {
        let is_ours = |word: &&String| !word.starts_with('-') && !word.starts_with("/usr/lib");
        words
            .iter()
            .filter(is_ours)
            .any(|word| (word.ends_with(".o") || word.ends_with(".a")) && (self.is_for_lto)(word))
    }

    pub(crate) fn wants(&self, pass: &str) -> bool {
        self.passes.is_empty() || self.passes.iter().any(|wanted| wanted == pass)
    }

    /// The passes as a POSIX pattern, which can have no empty branch.
    pub(crate) fn pass_pattern(&self) -> Option<String> {
        let named: Vec<_> = self.passes.iter().filter(|pass| !pass.is_empty()).map(|pass| &**pass).collect();
        let optional = if named.len() < self.passes.len() { "?" } else { "" };
        (!named.is_empty()).then(|| format!("^({}){optional}$", named.join("|")))
    }
}

/// LLVM's passes for a topic. Any other name is taken as that of a pass.
pub(crate) fn passes_of(name: &str) -> Vec<String> {
    let topic = Vocabulary::of(llvm::FAMILY).0.iter().find(|topic| topic.topic == name);
    topic.map_or_else(|| vec![name.to_owned()], |topic| topic.passes.clone())
}
