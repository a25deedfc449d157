//! The flags that commands share, declared once so that they mean the same everywhere.

use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::query::names;
use crate::query::view::View;
use crate::render::Format;
use crate::run::{Filter, Pattern};
use crate::{Category, Outcome};

pub(super) const SOURCE_HELP: &str =
    "A run, a saved snapshot, a compiler's record file, or a folder to search for those";

/// The formats of a command that lists sites or decisions.
pub(super) const FORMATS: &[Format] = &[Format::Table, Format::Json, Format::Csv, Format::Markdown];

/// Parses one of `values` by its name, which help and completions list.
pub(super) fn one_of<T>(values: &'static [T]) -> impl TypedValueParser<Value = T>
where
    T: Copy + Into<&'static str> + FromStr<Err = strum::ParseError> + Send + Sync,
{
    PossibleValuesParser::new(values.iter().map(|&value| value.into())).try_map(|name| name.parse())
}

#[derive(clap::Args)]
#[command(next_help_heading = "Filters (each may be repeated, and * in a name or path is any text)")]
pub(super) struct Filters {
    /// Only this pass; `inline`, `loop-vectorize` and the like also take GCC's passes for that job
    #[arg(long, value_name = "PASS", value_delimiter = ',')]
    pass: Vec<String>,
    /// Only this kind, as in TooCostly or NeverInline/recursive
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Only reasons of this category
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of(Category::VARIANTS))]
    category: Vec<Category>,
    /// Only this outcome
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = one_of(Outcome::VARIANTS))]
    outcome: Vec<Outcome>,
    /// Only in this function, by its symbol or its name in the source
    #[arg(long, value_name = "NAME")]
    function: Vec<Pattern>,
    /// Only calls of this function
    #[arg(long, value_name = "NAME")]
    callee: Vec<Pattern>,
    /// Only in this source file or folder
    #[arg(long, value_name = "PATH")]
    file: Vec<Pattern>,
    /// Only in this translation unit
    #[arg(long, value_name = "PATH")]
    unit: Vec<Pattern>,
    /// Only what this compiler decided, as in gcc or 'clang 19*'
    #[arg(long, value_name = "NAME")]
    origin: Vec<Pattern>,
    /// Only sites that ran at least this often, by the profile
    #[arg(long, value_name = "N")]
    min_hotness: Option<u64>,
    /// Hide nothing: also per-instruction analyses, framing remarks, system headers and zeros
    #[arg(long)]
    pub(super) all: bool,
}

#[derive(Clone, Copy, clap::Args)]
pub(super) struct Limit {
    /// List at most this many rows; 0 lists all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Filters {
    pub(super) fn view(&self, format: Format) -> View {
        let mut filter = Filter {
            origins: self.origin.clone(),
            passes: self.pass.clone(),
            kinds: self.kind.clone(),
            categories: self.category.clone(),
            outcomes: self.outcome.clone(),
            units: self.unit.clone(),
            functions: self.function.clone(),
            callees: self.callee.clone(),
            files: self.file.clone(),
            line: None,
            min_hotness: self.min_hotness,
        };
        names::add_renamed(&mut filter);
        let everything = self.all || !format.is_for_people();
        View { with_system: everything || !self.file.is_empty(), everything, filter }
    }
}

impl Limit {
    /// Only formats for people are cut unasked, at `usual`.
    pub(super) fn rows(self, format: Format, usual: usize) -> usize {
        match self.limit {
            Some(limit @ 1..) => limit,
            None if format.is_for_people() => usual,
            _ => usize::MAX,
        }
    }
}
