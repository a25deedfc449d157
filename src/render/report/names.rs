//! Symbols and sentences, each held once. Number 0 is none.

use indexmap::IndexSet;
use rayon::prelude::*;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use crate::names::symbol;

/// In the text of a symbol that functions in several files have, the file follows this.
pub(super) const FILE_MARK: char = '\0';

pub(super) struct Texts(IndexSet<String, FxBuildHasher>);

/// A form that is left out equals the symbol.
#[derive(Serialize)]
pub(super) struct Name<'t> {
    symbol: &'t str,
    #[serde(skip_serializing_if = "Option::is_none")]
    full: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    short: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    bare: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'t str>,
}

impl Texts {
    pub(super) fn number(&mut self, text: &str) -> usize {
        self.0.get_index_of(text).unwrap_or_else(|| self.0.insert_full(text.to_owned()).0)
    }

    pub(super) fn all(&self) -> Vec<&str> {
        self.0.iter().map(String::as_str).collect()
    }

    /// The texts as symbols, with the forms in which people know them.
    pub(super) fn as_names(&self) -> Vec<Name<'_>> {
        self.all().into_par_iter().map(Name::of).collect()
    }
}

impl Default for Texts {
    fn default() -> Self {
        Self(IndexSet::from_iter([String::new()]))
    }
}

impl<'t> Name<'t> {
    fn of(text: &'t str) -> Self {
        let (symbol, file) =
            text.split_once(FILE_MARK).map_or((text, None), |(symbol, file)| (symbol, Some(file)));
        let forms = [symbol::stable(symbol).into_owned(), symbol::short(symbol), symbol::bare(symbol)];
        let [full, short, bare] = forms.map(|form| Some(form).filter(|form| form != symbol));
        Self { symbol, full, short, bare, file }
    }
}
