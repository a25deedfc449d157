//! The formats of output. A result says once what it looks like as a page, as data and as annotations, and each
//! format is a writer of one of those.

use std::io::{self, Write};

use strum::{EnumString, IntoStaticStr};

use super::annotations::{self, Annotation};
use super::page::{Page, Sheet};
use super::{csv, markdown, sarif, terminal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
pub(crate) enum Format {
    Table,
    Json,
    Csv,
    Markdown,
    Yaml,
    Llvm,
    Sarif,
    Github,
    Gnu,
}

/// A command's result. What it does not implement is an error, which the command's `--format` rules out beforehand.
pub(crate) trait Output {
    /// For people.
    fn page(&self) -> Page;

    fn json(&self, out: &mut dyn Write) -> io::Result<()>;

    /// One table with nothing hidden or reworded, usually some fields of the JSON.
    fn data(&self) -> io::Result<Sheet> {
        Err(unsupported())
    }

    fn annotations(&self) -> io::Result<Vec<Annotation>> {
        Err(unsupported())
    }

    fn markdown(&self, out: &mut dyn Write) -> io::Result<()> {
        markdown::write(&self.page(), out)
    }

    /// In the layout of LLVM's `-stats`.
    fn counter_list(&self, _: &mut dyn Write) -> io::Result<()> {
        Err(unsupported())
    }
}

impl Format {
    pub(crate) fn write(self, output: &dyn Output, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Table => terminal::write(&output.page(), out),
            Self::Json => output.json(out),
            Self::Csv => csv::write(&output.data()?, out),
            Self::Markdown => output.markdown(out),
            Self::Llvm => output.counter_list(out),
            Self::Sarif => sarif::write(&output.annotations()?, out),
            Self::Github => annotations::github(&output.annotations()?, out),
            Self::Gnu => annotations::gnu(&output.annotations()?, out),
            // A baseline is a stored run, and no view of a result.
            Self::Yaml => Err(unsupported()),
        }
    }

    /// Formats for people demangle, round, and hide what few can act on. The others do not.
    pub(crate) fn is_for_people(self) -> bool {
        matches!(self, Self::Table | Self::Markdown) || self.is_annotations()
    }

    /// Whether it puts messages at lines of the source.
    pub(crate) fn is_annotations(self) -> bool {
        matches!(self, Self::Sarif | Self::Github | Self::Gnu)
    }
}

fn unsupported() -> io::Error {
    io::Error::new(io::ErrorKind::Unsupported, "this command does not have that format")
}
