//! `optstat record`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::exit::Exit;
use super::flags::Trust;
use super::{import, output, sources};
use crate::experiment::replay::Replaying;
use crate::experiment::stored_build::stored_build;
use crate::record::scratch;
use crate::record::{Base, Census, Error, Recording, Request, Target};
use crate::render::counted;
use crate::store::Writer;

/// Run a build, and store what its compilers decided
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat record -o run -- make -j8\n  \
    optstat record -o run -- cmake --build build --clean-first\n  \
    optstat record -o run --pass inline -- cargo build --release\n  \
    optstat record -o new --base old -- make -j8\n  \
    optstat record -o new --from old --compiler clang-22\n  \
    optstat record -o pinned --replay old -- make -j8 CC=clang-22\n\n\
    Only what the command compiles is recorded, so clean first, or give --base.")]
pub(super) struct Args {
    /// The run to write; an earlier run of this name is replaced
    #[arg(short, long, value_name = "RUN")]
    output: PathBuf,
    /// Take the units that are not compiled again from this earlier run of the tree
    #[arg(long, value_name = "RUN")]
    base: Option<PathBuf>,
    /// Collect only these passes, such as inline or loop-vectorize, which costs less
    #[arg(long = "pass", value_name = "PASS", value_delimiter = ',')]
    passes: Vec<String>,
    /// Make clang and rustc inline as in this run, which may be one of `opt`
    #[arg(long, value_name = "RUN")]
    replay: Option<PathBuf>,
    /// A plain run of this build, whose symbols and columns the replayed decisions are respelt in
    #[arg(long, value_name = "RUN", requires = "replay")]
    spelling: Option<PathBuf>,
    /// Put the compilers' commands in the run, for `try` on another machine. They may hold secrets
    #[arg(long)]
    keep_commands: bool,
    /// In place of a build, run the commands of this run or compile_commands.json again, outside the tree
    #[arg(long, value_name = "RUN", conflicts_with_all = ["command", "base"])]
    from: Option<PathBuf>,
    /// With --from, use this compiler; for C++, its sibling such as clang++ is used
    #[arg(long, value_name = "COMMAND", requires = "from", value_parser = words)]
    compiler: Option<Words>,
    /// With --from, add these options to each compile and link
    #[arg(long, value_name = "WORDS", requires = "from", allow_hyphen_values = true, value_parser = words)]
    flags: Option<Words>,
    /// With --from, keep the programs in this new folder, to run or profile them
    #[arg(long, value_name = "DIR", requires = "from")]
    keep_programs: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    /// The build command, after `--`
    #[arg(required_unless_present = "from", trailing_var_arg = true, value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
}

#[derive(Clone, Default)]
struct Words(Vec<String>);

fn words(text: &str) -> Result<Words, &'static str> {
    shlex::split(text).map(Words).ok_or("a quote is not closed")
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        // Both are tried now and opened afterwards, since a build may clean the folder that the run is in.
        drop(Writer::create(&self.output)?);
        self.base.as_deref().map(Base::open).transpose()?;
        let replaying =
            self.replay.as_deref().map(|run| Replaying::of(run, self.spelling.as_deref())).transpose()?;
        let replay = replaying.as_ref().map(|replaying| replaying.replay.clone());
        let request = Request { replay, ..Request::new(self.passes.clone())? };
        let outputs = self.from.as_ref().map(|_| scratch()).transpose()?;
        let recording = match self.from.as_ref().zip(outputs.as_ref()) {
            Some((from, outputs)) => self.rebuild(from, request, outputs.path())?,
            None => Recording::of(Command::new(&self.command[0]).args(&self.command[1..]), request)?,
        };
        let failure = recording.failure();
        let review = replaying.as_ref().map(|replaying| |made: &Path| replaying.review(made));
        let review = review.as_ref().map(|review| review as _);
        let target = Target {
            path: &self.output,
            base: self.base.as_deref(),
            review,
            keeps_commands: self.keep_commands,
        };
        let stored = recording.store(&target, &sources::progress());
        match stored {
            Err(nothing @ Error::Nothing(_)) if failure.is_some() => output::say(nothing),
            stored => {
                let report = stored?;
                sources::warn(&report.run);
                output::say(summary(&report.census));
                output::say(import::stored(&report.run, &self.output));
            }
        }
        Ok(failure.map_or(Exit::Done, Exit::Build))
    }

    fn rebuild(&self, from: &Path, request: Request, temporary: &Path) -> anyhow::Result<Recording> {
        let (mut rebuild, warnings) = stored_build(from, self.trust.code.as_deref())?;
        output::warn(warnings);
        [rebuild.compiler, rebuild.flags] =
            [&self.compiler, &self.flags].map(|words| words.clone().unwrap_or_default().0);
        let folder = std::path::absolute(self.keep_programs.as_deref().unwrap_or(temporary))?;
        let is_empty = folder.read_dir().map_or(true, |mut entries| entries.next().is_none());
        anyhow::ensure!(is_empty, "{} is not empty; give --keep-programs a new folder", folder.display());
        Ok(Recording::of_rebuild(&rebuild, request, &folder, &sources::compiling())?)
    }
}

fn summary(census: &Census) -> String {
    let compiled =
        format!("{} compiled, {} gave records", counted(census.compiled, "unit"), census.with_records);
    let more = [
        (census.links, "", "link-time job", " too"),
        (census.dumps, "read ", "dump", ""),
        (census.carried, "took ", "unit", " from the base"),
        (census.missed, "missed ", "unit", ""),
        (census.probes, "left out ", "configure probe", ""),
        (census.unoptimised, "left out ", "unit", " without optimisation, such as build scripts"),
    ];
    let more = more.into_iter().filter(|(count, ..)| *count > 0);
    let more = more.map(|(count, before, noun, after)| format!("{before}{}{after}", counted(count, noun)));
    let is_only_dumps = census.compiled == 0 && census.dumps > 0;
    (!is_only_dumps).then_some(compiled).into_iter().chain(more).collect::<Vec<_>>().join("; ")
}
