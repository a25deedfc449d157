//! `optstat try`.

use std::path::PathBuf;

use anyhow::Context;

use super::exit::Exit;
use super::flags::{Limit, Trust, one_of};
use super::output;
use super::sources::{self, Reading};
use crate::experiment::fixes::{Case, Plan, QUESTIONS};
use crate::model::target::Target;
use crate::render::{Format, cures as render};

/// Each costs several compilations.
const USUAL_SITES: usize = 3;

/// Compile a site's unit again with each cure that fits, and tell which work; for an accepted site, try to switch it off
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  \
    optstat try run parser.c:120\n  \
    optstat try run parser.c:120 --cure always_inline --patch cure.patch\n\n\
    Nothing in the tree is touched. The exit status is 0 also if no cure works.")]
pub(super) struct Args {
    /// A run that `optstat record` made
    run: PathBuf,
    /// FILE:LINE, FILE:LINE:COLUMN, a site's id, or a function by its symbol or its name in the source
    site: Target,
    /// Only the cures with this text in their names; may be repeated
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    cure: Vec<String>,
    /// Write the first edit that works to this file, for `git apply`
    #[arg(long, value_name = "FILE")]
    patch: Option<PathBuf>,
    #[command(flatten)]
    trust: Trust,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(&[Format::Table, Format::Json]))]
    format: Format,
    #[command(flatten)]
    limit: Limit,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let run = Reading::default().open(std::slice::from_ref(&self.run), None);
        let plan = Plan::new(
            run.source(&QUESTIONS)?,
            &self.site,
            self.limit.rows(Format::Table, USUAL_SITES),
            self.trust.code.as_deref(),
        )?;
        output::warn(&plan.warnings);
        let cases = plan.run(&self.cure, &sources::compiling())?;
        output::show(self.format, &cases)?;
        output::say(render::asides(&cases, plan.left_out, self.format).join("\n"));
        match (&self.patch, cases.iter().find_map(Case::patch)) {
            (Some(file), Some(patch)) => {
                std::fs::write(file, patch).with_context(|| format!("cannot write {}", file.display()))?
            }
            (Some(file), None) => {
                output::warn([format!("no edit worked, so {} was not written", file.display())])
            }
            (None, _) => {}
        }
        Ok(Exit::Done)
    }
}
