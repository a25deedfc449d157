//! Whether a symbol or an inlined frame of the machine code is the function that a remark names.

use crate::data::{Site, Strings};
use crate::names::symbol::{last_word, original};

/// A function as a remark names it: by its symbol, or in GCC's words. An empty name fits every function.
#[derive(Clone, Copy)]
pub(crate) struct Name<'n> {
    symbol: &'n str,
    pub(super) bare: &'n str,
}

impl<'n> Name<'n> {
    pub(crate) fn new(symbol: &'n str, bare: &'n str) -> Self {
        Self { symbol: original(symbol.trim_start_matches('\u{1}')), bare }
    }

    pub(crate) fn of_function(site: &Site, strings: &'n Strings) -> Self {
        Self::new(&strings[site.key.function], &strings[site.names[0]])
    }

    pub(crate) fn of_callee(site: &Site, strings: &'n Strings) -> Self {
        Self::new(&strings[site.key.callee], &strings[site.names[1]])
    }

    pub(crate) fn symbol(self) -> &'n str {
        self.symbol
    }

    /// Whether it tells overloads and instances apart.
    pub(crate) fn is_symbol(self) -> bool {
        is_mangled(self.symbol)
    }

    /// The name that fits every overload and instance, however they are mangled.
    pub(super) fn loosened(self) -> Self {
        Self { symbol: self.bare, ..self }
    }

    /// Whether `symbol` is this function, or a copy or a part of it. `is_bare` is asked about a bare name only
    /// if the two are written in different ways.
    pub(super) fn fits(self, symbol: &str, is_bare: impl FnOnce(&str) -> bool) -> bool {
        match (self.is_symbol(), is_mangled(symbol)) {
            (true, _) => is_same_but_for_variant(self.symbol, original(symbol)),
            (false, false) => [self.symbol, self.bare].contains(&original(symbol)),
            (false, true) => is_bare(self.bare),
        }
    }

    /// A short name has no scope, and may have template arguments, a tag, a closure's number or a conversion's type.
    pub(super) fn fits_short(self, short: &str) -> bool {
        let word = last_word(self.bare).trim_end_matches('}').trim_end_matches("{type");
        let rest = short.strip_prefix(word).filter(|_| !word.is_empty());
        rest.is_some_and(|rest| {
            word.ends_with(' ') || rest.is_empty() || rest.starts_with(['<', '[', '#', '}', ' ', '.'])
        })
    }
}

pub(super) fn is_mangled(symbol: &str) -> bool {
    symbol.starts_with("_Z") || symbol.starts_with("_R") || symbol.starts_with('?')
}

/// A constructor or destructor has several symbols, such as `C1` and `C2`, and compilers swap them freely.
fn is_same_but_for_variant(a: &str, b: &str) -> bool {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    let is_variant = |at: usize| {
        at > 0 && b"CD".contains(&a[at - 1]) && [a[at], b[at]].iter().all(|digit| b"1245".contains(digit))
    };
    a.len() == b.len()
        && (0..a.len())
            .find(|&at| a[at] != b[at])
            .is_none_or(|at| is_variant(at) && a[at + 1..] == b[at + 1..])
}
