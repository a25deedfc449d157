//! One decision as a small `Copy` value. Its text lives once, in the run's `Strings`.

use std::borrow::Cow;
use std::ops::Index;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::{ClassId, UnitId};

/// A decision. Equal rows are stored once, with a count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Row {
    pub(crate) unit: UnitId,
    pub(crate) class: ClassId,
    pub(crate) function: Sym,
    pub(crate) callee: Sym,
    /// Where the compiler put the remark.
    pub(crate) at: Place,
    /// The call or loop that it is about. A loop's reason may be reported `at` an instruction inside.
    pub(crate) site: Place,
    /// `entry => exit`, which tells apart the regions at one place.
    pub(crate) region: Sym,
    /// `Step`s, as JSON.
    pub(crate) chain: Sym,
    pub(crate) message: Sym,
    /// `Arg`s, as JSON.
    pub(crate) args: Sym,
    pub(crate) hotness: Option<u64>,
}

/// A source position. A line or column of 0 is unknown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place {
    pub(crate) file: Sym,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

/// A figure or name behind a decision, and the `file:line:column` that it points at.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Arg<'a> {
    #[serde(borrow)]
    pub(crate) key: Cow<'a, str>,
    #[serde(borrow)]
    pub(crate) value: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) at: Option<String>,
}

/// A function through which a site was inlined, and where it was called. Innermost first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Step<'a> {
    #[serde(borrow)]
    pub(crate) function: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) at: Option<String>,
}

/// An interned string. The default is the empty one, which stands for "unknown".
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Sym(u32);

#[derive(Debug)]
pub(crate) struct Strings {
    set: IndexSet<Box<str>, FxBuildHasher>,
    scratch: Vec<u8>,
}

impl Row {
    pub(crate) fn new(unit: UnitId, class: ClassId, at: Place) -> Self {
        let none = Sym::NONE;
        let (function, callee, region, chain, message, args) = (none, none, none, none, none, none);
        Self { unit, class, function, callee, at, site: at, region, chain, message, args, hotness: None }
    }

    /// The callee, if the site is a call. A region that a call spoils is still that region.
    pub(crate) fn site_callee(&self) -> Sym {
        if self.region == Sym::NONE { self.callee } else { Sym::NONE }
    }

    pub(super) fn syms_mut(&mut self) -> [&mut Sym; 8] {
        let Self { function, callee, at, site, region, chain, message, args, .. } = self;
        [function, callee, &mut at.file, &mut site.file, region, chain, message, args]
    }
}

impl<'a> Arg<'a> {
    pub(crate) fn new(key: &'a str, value: &'a str) -> Self {
        Self { key: key.into(), value: value.into(), at: None }
    }
}

impl Sym {
    pub(crate) const NONE: Self = Self(0);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

impl Strings {
    pub(crate) fn intern(&mut self, text: &str) -> Sym {
        let index = self.set.get_index_of(text).unwrap_or_else(|| self.set.insert_full(text.into()).0);
        Sym(index as u32)
    }

    /// Interns a list as JSON. An empty list is `Sym::NONE`.
    pub(crate) fn intern_list<T: Serialize>(&mut self, items: &[T]) -> Sym {
        if items.is_empty() {
            return Sym::NONE;
        }
        let mut json = std::mem::take(&mut self.scratch);
        json.clear();
        serde_json::to_writer(&mut json, items).expect("lists of strings always serialise");
        let sym = self.intern(str::from_utf8(&json).expect("JSON is UTF-8"));
        self.scratch = json;
        sym
    }

    /// The list that `intern_list` stored.
    pub(crate) fn list<'a, T: Deserialize<'a>>(&'a self, sym: Sym) -> Vec<T> {
        self.get(sym).and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default()
    }

    pub(crate) fn get(&self, sym: Sym) -> Option<&str> {
        (sym != Sym::NONE).then(|| &self[sym])
    }

    pub(crate) fn len(&self) -> usize {
        self.set.len()
    }

    /// Takes over `other`'s strings, and returns the new name of each, by its old index.
    pub(super) fn absorb(&mut self, other: Self) -> Vec<Sym> {
        other.set.into_iter().map(|text| Sym(self.set.insert_full(text).0 as u32)).collect()
    }
}

impl Default for Strings {
    fn default() -> Self {
        Self { set: IndexSet::from_iter([Box::from("")]), scratch: Vec::new() }
    }
}

impl Index<Sym> for Strings {
    type Output = str;

    fn index(&self, sym: Sym) -> &str {
        &self.set[sym.index()]
    }
}
