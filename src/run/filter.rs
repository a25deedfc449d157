//! The one filter that all views share, and what a view needs loaded.

use std::str::FromStr;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Class, Role, Row, Run, Sym, symbol};
use crate::{Category, Outcome};

/// Every field that is set must match. Within a field, any one value may.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub(crate) origins: Vec<Pattern>,
    pub(crate) passes: Vec<String>,
    pub(crate) kinds: Vec<String>,
    pub(crate) categories: Vec<Category>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) units: Vec<Pattern>,
    pub(crate) functions: Vec<Pattern>,
    pub(crate) callees: Vec<Pattern>,
    pub(crate) files: Vec<Pattern>,
    pub(crate) line: Option<u32>,
    pub(crate) min_hotness: Option<u64>,
}

/// A name or path in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    name: Regex,
    path: Regex,
}

/// What a command will look at. Readers may leave out the rest; counters are always whole.
#[derive(Clone, Debug)]
pub(crate) struct Needs {
    pub(crate) rows: Rows,
    /// Messages and arguments.
    pub(crate) text: bool,
    pub(crate) only: Filter,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Rows {
    None,
    Verdicts,
    All,
}

/// A filter at work on one run. It judges each class, unit and name once.
pub(crate) struct Matcher<'f> {
    filter: &'f Filter,
    classes: Vec<bool>,
    units: Vec<bool>,
    names: [FxHashMap<Sym, bool>; 3],
}

impl Filter {
    /// Whether it asks for something that only a decision has, and a bare counter lacks.
    pub(crate) fn needs_rows(&self) -> bool {
        [&self.units, &self.functions, &self.callees, &self.files].iter().any(|list| !list.is_empty())
            || self.line.is_some()
            || self.min_hotness.is_some()
    }

    pub(crate) fn takes_class(&self, run: &Run, class: &Class) -> bool {
        let origin = &run[class.origin];
        let is_kind = |name: &String| {
            name.eq_ignore_ascii_case(&class.kind) || name.eq_ignore_ascii_case(&class.name())
        };
        any(&self.origins, |name| name.is_name(&origin.compiler) || name.is_name(&origin.label()))
            && any(&self.passes, |name| {
                [&class.pass, &class.topic].iter().any(|p| p.eq_ignore_ascii_case(name))
            })
            && any(&self.kinds, is_kind)
            && any(&self.categories, |&category| category == class.category)
            && any(&self.outcomes, |&outcome| outcome == class.outcome)
    }

    pub(crate) fn on<'f>(&'f self, run: &Run) -> Matcher<'f> {
        Matcher {
            filter: self,
            classes: run.counters.keys().map(|class| self.takes_class(run, class)).collect(),
            units: run.units.iter().map(|(_, unit)| any(&self.units, |p| p.is_path(&unit.name))).collect(),
            names: Default::default(),
        }
    }
}

impl Matcher<'_> {
    pub(crate) fn takes(&mut self, run: &Run, row: &Row) -> bool {
        let filter = self.filter;
        let mut named = |field: usize, patterns: &[Pattern], sym: Sym, test: fn(&Pattern, &str) -> bool| {
            let judge = || run.strings.get(sym).is_some_and(|text| patterns.iter().any(|p| test(p, text)));
            patterns.is_empty() || *self.names[field].entry(sym).or_insert_with(judge)
        };
        self.classes[row.class.index()]
            && self.units[row.unit.index()]
            && filter.min_hotness.is_none_or(|least| row.hotness.is_some_and(|hotness| hotness >= least))
            && named(0, &filter.functions, row.function, Pattern::is_symbol)
            && named(1, &filter.callees, row.callee, Pattern::is_symbol)
            && [row.at, row.site].iter().any(|place| {
                filter.line.is_none_or(|line| line == place.line)
                    && named(2, &filter.files, place.file, Pattern::is_path)
            })
    }
}

fn any<T>(wanted: &[T], test: impl Fn(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(test)
}

impl Pattern {
    fn is_name(&self, name: &str) -> bool {
        self.name.is_match(name)
    }

    /// The symbol itself, or the end of its source name: `area` matches `geo::area<int>(int)` and its clones.
    pub(crate) fn is_symbol(&self, symbol: &str) -> bool {
        let name = symbol::readable(symbol::original(symbol));
        self.is_name(symbol) || self.is_name(&name) || self.is_name(&symbol::bare(symbol))
    }

    /// Whole components anywhere in the path: `u.c`, `a/u.c` and `a` all match `src/a/u.c`.
    pub(crate) fn is_path(&self, path: &str) -> bool {
        self.path.is_match(path)
    }
}

impl FromStr for Pattern {
    type Err = regex::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let glob = |text: &str| text.split('*').map(regex::escape).collect::<Vec<_>>().join(".*");
        let parts: Vec<_> =
            text.split(['/', '\\']).filter(|part| !["", "."].contains(part)).map(glob).collect();
        Ok(Self {
            name: Regex::new(&format!("(?:^|::){}$", glob(text)))?,
            path: Regex::new(&format!(r"(?:^|[/\\]){}(?:$|[/\\])", parts.join(r"[/\\]+")))?,
        })
    }
}

impl Needs {
    pub(crate) fn new(rows: Rows, text: bool) -> Self {
        Self { rows, text, only: Filter::default() }
    }

    pub(crate) fn keeps(&self, role: Role) -> bool {
        self.rows >= if role == Role::Verdict { Rows::Verdicts } else { Rows::All }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        text.parse().unwrap()
    }

    #[test]
    fn a_function_is_found_by_its_source_name() {
        for symbol in ["area", "area.isra.0", "_ZN3geo4areaEii", "_Z4areaIiEvT_", "int geo::area(int, int)"] {
            assert!(pattern("area").is_symbol(symbol), "{symbol}");
        }
        assert!(pattern("geo::a*").is_symbol("_ZN3geo4areaEii"));
        assert!(!pattern("area").is_symbol("subarea"));
        assert!(!pattern("geo").is_symbol("_ZN3geo4areaEii"));
    }

    #[test]
    fn a_path_is_matched_by_whole_components() {
        for text in ["u.c", "./a/u.c", "a\\u.c", "src/", "*.c"] {
            assert!(pattern(text).is_path("src/a/u.c") && pattern(text).is_path("src\\a\\u.c"), "{text}");
        }
        assert!(!pattern("u.c").is_path("menu.c"));
        assert!(!pattern("u.c").is_path("u.cpp"));
    }
}
