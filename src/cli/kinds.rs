//! `optstat kinds`.

use anyhow::bail;

use super::exit::Exit;
use super::flags::{FORMATS, one_of};
use super::output;
use crate::model::{kinds, spelling};
use crate::render::{self, Format};

/// Explain what each reason means, and what to do about it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  optstat kinds\n  optstat kinds TooCostly\n  optstat kinds loop-vectorize"
)]
pub(super) struct Args {
    /// A kind, or a pass or a category for all of its kinds
    kind: Option<String>,
    /// How to print the result
    #[arg(long, default_value = "table", ignore_case = true, value_parser = one_of(FORMATS))]
    format: Format,
}

impl Args {
    pub(super) fn run(self) -> anyhow::Result<Exit> {
        let kinds = self.kind.as_deref().map_or_else(kinds::all, kinds::named);
        if let (Some(name), []) = (&self.kind, &kinds[..]) {
            let known = kinds::all()
                .into_iter()
                .flat_map(|known| [known.kind.full_name(), known.kind.topic().to_owned()]);
            bail!("no kind, pass or category `{name}` is explained{}", spelling::suggestion(name, known));
        }
        output::show(self.format, &render::kinds::Kinds { kinds, are_named: self.kind.is_some() })
    }
}
