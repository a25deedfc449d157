//! `optstat asm`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::one_of;
use super::output;
use super::sources::{self, Profiles, Reading, SourceRoot};
use crate::data::Filter;
use crate::model::{View, assembly};
use crate::names::pattern::Pattern;
use crate::render::Format;
use crate::render::assembly::Assemblies;
use crate::store::SourceFiles;

/// Print a function's instructions under its source lines, or what changed in them
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat asm run parse\n  \
    optstat asm new parse --base old\n  \
    optstat asm new parse --base old --profile old.out --profile new.out")]
pub(super) struct Args {
    /// A recorded run, an object file, an archive or a program
    source: PathBuf,
    /// By its symbol or its name in the source
    function: Pattern,
    /// Show what changed since this run
    #[arg(long, value_name = "OLD")]
    base: Option<PathBuf>,
    /// Only a function in this source file or folder
    #[arg(long, value_name = "PATH")]
    file: Vec<Pattern>,
    /// With --base, show the unchanged instructions too
    #[arg(long)]
    all: bool,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Table, Format::Json, Format::Markdown]))]
    format: Format,
    #[command(flatten)]
    profiles: Profiles,
    #[command(flatten)]
    root: SourceRoot,
    #[command(flatten)]
    reading: Reading,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let (base, run) = self.profiles.open(self.reading, self.base.as_ref(), &self.source)?;
        let view = View { filter: Filter { files: self.file, ..Filter::default() }, ..View::default() };
        let all = assembly::find(base.as_ref(), &run, &self.function, &view)?;
        let lacks_costs = !self.profiles.paths.is_empty()
            && all.iter().filter_map(|it| it[1].as_ref()).any(|it| !it.has_costs);
        output::warn(lacks_costs.then_some(
            "the profile has only lines; for the cost of each instruction, give callgrind --dump-instr=yes",
        ));
        let (files, is_edited) = (
            SourceFiles::new(&run.source(&[])?.catalog, &self.source, self.root.path.as_deref()),
            sources::edits(&run)?,
        );
        let source = |unit, file: &str| {
            let (bytes, lines) = SourceFiles::read(&files.find(unit, file)?)?;
            (is_edited(file, &bytes) != Some(true)).then_some(lines)
        };
        output::show(
            self.format,
            &Assemblies { all, is_diff: base.is_some(), is_whole: self.all, source: &source },
        )
    }
}
