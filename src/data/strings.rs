//! A run's text and lists, each kept once. Roles and sites name them by small `Copy` handles.

use std::borrow::Cow;
use std::fmt;
use std::hash::Hash;
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// An interned string. The default is the empty one, which stands for "unknown".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sym(u32);

/// An interned list of arguments. The default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Args(u32);

/// An interned list of the functions that a site was inlined through, innermost first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Chain(u32);

/// A source position. A line or column of 0 is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Place<File = Sym> {
    pub(crate) file: File,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// A figure or name behind a decision, and the place that it points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Arg {
    pub(crate) key: Sym,
    pub(crate) value: Value,
    pub(crate) at: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value {
    /// Only what prints back as it was written.
    Number(i32),
    Text(Sym),
}

/// A function through which a site was inlined, and where it was called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub(crate) function: Sym,
    pub(crate) at: Place,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Strings {
    texts: Pool<str>,
    args: Pool<[Arg]>,
    chains: Pool<[Step]>,
}

/// Entry 0 is the empty one.
#[derive(Debug)]
struct Pool<T: ?Sized>(IndexSet<Box<T>, FxBuildHasher>);

/// Copies handles from one run's strings to another's.
pub(crate) struct Copier<'s> {
    from: &'s Strings,
    to: &'s mut Strings,
    known: Vec<Sym>,
}

impl Sym {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn or(self, other: Self) -> Self {
        if self == Self::NONE { other } else { self }
    }
}

impl Strings {
    pub(crate) fn intern(&mut self, text: &str) -> Sym {
        Sym(self.texts.intern(text))
    }

    pub(crate) fn intern_args(&mut self, args: &[Arg]) -> Args {
        Args(self.args.intern(args))
    }

    pub(crate) fn intern_chain(&mut self, steps: &[Step]) -> Chain {
        Chain(self.chains.intern(steps))
    }

    /// An argument without a place.
    pub(crate) fn arg(&mut self, key: &str, value: &str) -> Arg {
        let digits = value.strip_prefix('-').unwrap_or(value);
        let is_plain = value == "0" || digits.starts_with(|c| matches!(c, '1'..='9'));
        let number = is_plain.then(|| value.parse().ok()).flatten();
        let value = number.map_or_else(|| Value::Text(self.intern(value)), Value::Number);
        Arg { key: self.intern(key), value, at: Place::default() }
    }

    pub(crate) fn get(&self, sym: Sym) -> Option<&str> {
        (sym != Sym::NONE).then(|| &self[sym])
    }

    pub(crate) fn text(&self, value: Value) -> Cow<'_, str> {
        match value {
            Value::Number(number) => number.to_string().into(),
            Value::Text(sym) => self[sym].into(),
        }
    }

    /// The value of the first argument with this key.
    pub(crate) fn find(&self, args: Args, key: &str) -> Option<Cow<'_, str>> {
        self[args].iter().find(|arg| &self[arg.key] == key).map(|arg| self.text(arg.value))
    }

    pub(crate) fn place(&self, Place { file, line, column }: Place) -> Place<&str> {
        Place { file: &self[file], line, column }
    }

    /// One more than the largest index of a `Sym`.
    pub(crate) fn len(&self) -> usize {
        self.texts.0.len()
    }
}

impl<T: ?Sized + Hash + Eq> Pool<T>
where
    for<'t> Box<T>: From<&'t T>,
{
    fn intern(&mut self, item: &T) -> u32 {
        self.0.get_index_of(item).unwrap_or_else(|| self.0.insert_full(item.into()).0) as u32
    }
}

impl<T: ?Sized + Hash + Eq> Default for Pool<T>
where
    Box<T>: Default,
{
    fn default() -> Self {
        Self(IndexSet::from_iter([Box::default()]))
    }
}

impl<T: ?Sized> Clone for Pool<T>
where
    Box<T>: Clone,
{
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<'s> Copier<'s> {
    pub(crate) fn new(from: &'s Strings, to: &'s mut Strings) -> Self {
        Self { known: vec![Sym::NONE; from.len()], from, to }
    }

    pub(crate) fn sym(&mut self, sym: Sym) -> Sym {
        let known = &mut self.known[sym.index()];
        if *known == Sym::NONE && sym != Sym::NONE {
            *known = self.to.intern(&self.from[sym]);
        }
        *known
    }

    pub(crate) fn place(&mut self, place: Place) -> Place {
        Place { file: self.sym(place.file), ..place }
    }

    pub(crate) fn args(&mut self, args: Args) -> Args {
        if args == Args::default() {
            return args;
        }
        let from = self.from;
        let copy = |arg: &Arg| {
            let value =
                if let Value::Text(text) = arg.value { Value::Text(self.sym(text)) } else { arg.value };
            Arg { key: self.sym(arg.key), value, at: self.place(arg.at) }
        };
        let copied: smallvec::SmallVec<[Arg; 8]> = from[args].iter().map(copy).collect();
        self.to.intern_args(&copied)
    }

    pub(crate) fn chain(&mut self, chain: Chain) -> Chain {
        if chain == Chain::default() {
            return chain;
        }
        let from = self.from;
        let copy = |step: &Step| Step { function: self.sym(step.function), at: self.place(step.at) };
        let copied: Vec<_> = from[chain].iter().map(copy).collect();
        self.to.intern_chain(&copied)
    }
}

impl Index<Sym> for Strings {
    type Output = str;

    fn index(&self, sym: Sym) -> &str {
        &self.texts.0[sym.index()]
    }
}

impl Index<Args> for Strings {
    type Output = [Arg];

    fn index(&self, args: Args) -> &[Arg] {
        &self.args.0[args.0 as usize]
    }
}

impl Index<Chain> for Strings {
    type Output = [Step];

    fn index(&self, chain: Chain) -> &[Step] {
        &self.chains.0[chain.0 as usize]
    }
}

impl<File: fmt::Display> fmt::Display for Place<File> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_argument_prints_back_as_it_was_written() {
        let mut strings = Strings::default();
        for (text, is_number) in
            [("0", true), ("-15", true), ("-0", false), ("007", false), ("+1", false), ("9999999999", false)]
        {
            let value = strings.arg("Cost", text).value;
            assert_eq!((&*strings.text(value), matches!(value, Value::Number(_))), (text, is_number));
        }
    }
}
