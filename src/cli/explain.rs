//! `optstat explain`.

use std::path::PathBuf;

use super::exit::Exit;
use super::flags::{Limit, Trust, one_of};
use super::output;
use super::sources::{self, Profiles, Reading};
use crate::data::Filter;
use crate::experiment::explain::Inquiry;
use crate::names::pattern::Pattern;
use crate::render::Format;

const USUAL_FUNCTIONS: usize = 20;

/// Name the passes that made a function's code differ between two runs
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat explain old new parse\n  \
    optstat explain old new --profile old.out --profile new.out\n  \
    optstat explain old new parse --reproducer report\n\n\
    The function's unit is compiled again on both sides. Nothing in the tree is touched.")]
pub(super) struct Args {
    /// A run that `optstat record` made
    old: PathBuf,
    /// Another such run
    new: PathBuf,
    /// By its symbol or its name in the source. Without it, those that changed most: in time with profiles, else in bytes
    function: Option<Pattern>,
    /// Only functions in this source file or folder
    #[arg(long, value_name = "PATH")]
    file: Vec<Pattern>,
    /// Write what a bug report needs to this new folder, for the first function
    #[arg(long, value_name = "DIR")]
    reproducer: Option<PathBuf>,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true)]
    #[arg(value_parser = one_of(&[Format::Table, Format::Json, Format::Markdown]))]
    format: Format,
    #[command(flatten)]
    profiles: Profiles,
    #[command(flatten)]
    trust: Trust,
    #[command(flatten)]
    limit: Limit,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let runs = self.profiles.open_both(Reading::default(), [&self.old, &self.new])?;
        let (filter, limit) = (
            Filter { files: self.file, ..Filter::default() },
            self.limit.rows(Format::Table, USUAL_FUNCTIONS),
        );
        let inquiry = Inquiry::new(
            runs.each_ref(),
            self.function.as_ref(),
            &filter,
            limit,
            self.trust.code.as_deref(),
        )?;
        output::warn(&inquiry.warnings);
        let found = inquiry.run(self.reproducer.as_deref(), &sources::compiling())?;
        output::show(self.format, &found)?;
        if let Some(folder) = &self.reproducer {
            output::say(format_args!(
                "wrote {}. It holds your source code, so read it before you share it",
                folder.display()
            ));
        }
        Ok(Exit::Done)
    }
}
