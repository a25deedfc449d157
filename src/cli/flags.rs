//! The flags that commands share, declared once so that they mean the same everywhere.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantArray;

use crate::Outcome;
use crate::compilers::reading;
use crate::data::Filter;
use crate::data::touched::Touched;
use crate::model::patch;
use crate::model::view::View;
use crate::model::{spelling, written};
use crate::names::Pattern;
use crate::render::Format;

pub(super) const SOURCE_HELP: &str =
    "A run, a dump, a compiler's record file or log, or a folder to search for those";

pub(super) const NO_HOTNESS: &str = "nothing here has a hotness; that takes a profile, as in -fprofile-use";

/// The formats of a command that lists sites or decisions.
pub(super) const FORMATS: &[Format] = &[Format::Table, Format::Json, Format::Csv, Format::Markdown];
pub(super) const FORMATS_WITH_ANNOTATIONS: &[Format] =
    &[Format::Table, Format::Json, Format::Csv, Format::Markdown, Format::Sarif, Format::Github, Format::Gnu];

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
    /// Only reasons of this category, as in too-costly, no-definition or alias
    #[arg(long, value_delimiter = ',')]
    category: Vec<String>,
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
    /// Only in this linked program or library
    #[arg(long, value_name = "NAME")]
    program: Vec<Pattern>,
    /// Only in functions of this Rust crate
    #[arg(long = "crate", value_name = "NAME")]
    crates: Vec<Pattern>,
    /// Only the calls, callees, loops and functions that this output of `git diff` touches; - is standard input
    #[arg(long, value_name = "PATCH")]
    touched: Option<PathBuf>,
    /// Only what this compiler decided, as in gcc or 'clang 19*'
    #[arg(long, value_name = "NAME")]
    origin: Vec<Pattern>,
    /// Only sites that ran at least this often, by the profile that the compiler was given
    #[arg(long, value_name = "N")]
    min_hotness: Option<u64>,
    /// Only sites and functions with at least this share of --profile, as in 1% or 0.01
    #[arg(long, value_name = "SHARE", value_parser = share)]
    min_share: Option<f32>,
    /// Leave out what a filter takes, as in kind=NumSteps, file=tests or site=ID
    #[arg(long, value_name = "KEY=VALUE")]
    exclude: Vec<String>,
    /// Hide nothing: also analyses, framing remarks, system headers, zeros and calls that were optimised away
    #[arg(long)]
    pub(super) all: bool,
}

#[derive(Clone, Copy, clap::Args)]
pub(super) struct Limit {
    /// List at most this many rows; 0 lists all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

#[derive(clap::Args)]
pub(super) struct Trust {
    /// Run someone else's commands; CODE is shown with them when this is left out
    #[arg(id = "trust", long, value_name = "CODE")]
    pub(super) code: Option<String>,
}

impl Filters {
    pub(super) fn view(&self, format: Format, has_profile: bool) -> anyhow::Result<View> {
        ensure!(has_profile || self.min_share.is_none(), "--min-share needs a --profile");
        let mut filter = Filter {
            origins: self.origin.clone(),
            passes: self.pass.clone(),
            kinds: self.kind.clone(),
            categories: self.category.clone(),
            outcomes: self.outcome.clone(),
            units: self.unit.clone(),
            programs: self.program.clone(),
            functions: self.function.clone(),
            callees: self.callee.clone(),
            files: self.file.clone(),
            crates: self.crates.clone(),
            touched: self.touched.as_deref().map(touched).transpose()?,
            min_hotness: self.min_hotness,
            min_share: self.min_share,
            excluded: self
                .exclude
                .iter()
                .map(|text| excluded(text).with_context(|| format!("--exclude {text}")))
                .collect::<Result<_, _>>()?,
            ..Filter::default()
        };
        spelling::add_renamed(&mut filter);
        let everything = self.all || !format.is_for_people();
        Ok(View { with_system: everything || !self.file.is_empty(), everything, filter })
    }
}

fn excluded(text: &str) -> anyhow::Result<Filter> {
    let ((key, value), mut filter) = (text.split_once('=').context("expected KEY=VALUE")?, Filter::default());
    written::set(&mut filter, key, value)?;
    Ok(filter)
}

fn touched(path: &Path) -> anyhow::Result<Touched> {
    let patch =
        if path == Path::new("-") { reading::read_standard_input() } else { reading::read_argument(path) };
    Ok(patch::touched(path, &patch?)?)
}

fn share(text: &str) -> Result<f32, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let share = number.parse().map(|number: f32| number / whole);
    share.ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("use a share from 0 to 1, or such as 2%")
}

impl Limit {
    /// Only tables for people are cut unasked, at `usual`.
    pub(super) fn rows(self, format: Format, usual: usize) -> usize {
        match self.limit {
            Some(limit @ 1..) => limit,
            None if format.is_for_people() && !format.is_annotations() => usual,
            _ => usize::MAX,
        }
    }
}
