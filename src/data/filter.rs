//! The one filter that all views share.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::batch::Batch;
use super::catalog::Catalog;
use super::function::Function;
use super::ids::{KindId, UnitId};
use super::origin::Origin;
use super::row::Row;
use super::site::{Share, Site, SiteId, Verdict};
use super::strings::{Place, Sym};
use super::tally::Tally;
use super::touched::Touched;
use crate::Outcome;
use crate::names::pattern::Pattern;
use crate::names::symbol;

/// Every field that is set must match. Within a field, any one value may.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    pub(crate) origins: Vec<Pattern>,
    pub(crate) passes: Vec<String>,
    pub(crate) kinds: Vec<String>,
    pub(crate) categories: Vec<String>,
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) units: Vec<Pattern>,
    pub(crate) programs: Vec<Pattern>,
    pub(crate) crates: Vec<Pattern>,
    pub(crate) functions: Vec<Pattern>,
    pub(crate) callees: Vec<Pattern>,
    pub(crate) files: Vec<Pattern>,
    pub(crate) line: Option<u32>,
    /// The lines that a change touches.
    pub(crate) touched: Option<Touched>,
    pub(crate) min_hotness: Option<u64>,
    /// These two pick among sites, and take every decision.
    pub(crate) min_share: Option<f32>,
    pub(crate) id: Option<SiteId>,
    /// None of these may match.
    pub(crate) excluded: Vec<Filter>,
}

/// The forms of the symbols of one run, which several matchers may share: demangling is slow.
pub(crate) type Spellings = Rc<RefCell<FxHashMap<Sym, [String; 2]>>>;

/// A filter at work on one run. It judges each kind, unit and name once.
pub(crate) struct Matcher<'f> {
    filter: &'f Filter,
    /// By kind, without and with regard to its outcome.
    kinds: Vec<[bool; 2]>,
    units: FxHashMap<UnitId, bool>,
    names: FxHashMap<(Field, Sym), bool>,
    spellings: Spellings,
    excluded: Vec<Matcher<'f>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Field {
    Crate,
    Function,
    Callee,
    File,
}

impl Filter {
    /// Whether it asks for something that only a decision has, and a bare counter lacks.
    pub(crate) fn needs_rows(&self) -> bool {
        self.picks_decisions() || self.excluded.iter().any(Self::picks_decisions)
    }

    /// Whether it asks for more of a decision or a site than its kind, its outcome and its unit.
    pub(crate) fn needs_places(&self) -> bool {
        let rest = Self { units: Vec::new(), programs: Vec::new(), ..self.clone() };
        rest.picks_decisions()
            || self.id.is_some()
            || self.min_share.is_some()
            || self.excluded.iter().any(Self::needs_places)
    }

    fn picks_decisions(&self) -> bool {
        let lists = [&self.units, &self.programs, &self.crates, &self.functions, &self.callees, &self.files];
        lists.iter().any(|list| !list.is_empty())
            || self.line.is_some()
            || self.touched.is_some()
            || self.min_hotness.is_some()
    }

    /// Whether some decision of this kind may match.
    pub(crate) fn takes_kind(&self, run: &Catalog, kind: KindId) -> bool {
        let excludes =
            |other: &Self| !other.needs_rows() && other.id.is_none() && other.takes_kind(run, kind);
        self.names_kind(run, kind)
            && self.takes_outcome(run[kind].outcome)
            && !self.excluded.iter().any(excludes)
    }

    /// Whether the filters on passes and kinds take a timer or histogram.
    pub(crate) fn takes_name(&self, pass: &str, kind: &str) -> bool {
        self.categories.is_empty()
            && self.takes_outcome(Outcome::Note)
            && is_among(&self.passes, [pass])
            && is_among(&self.kinds, [kind])
            && !self.excluded.iter().any(|other| {
                other.origins.is_empty() && !other.picks_decisions() && other.takes_name(pass, kind)
            })
    }

    /// Filters on kinds say nothing about a function.
    pub(crate) fn takes_function(&self, run: &Catalog, function: &Function) -> bool {
        let is_named = |pattern: &Pattern, symbol: &str| is_symbol(pattern, symbol, &spellings(symbol));
        let callees = || function.body.calls.iter().filter_map(|call| call.callee.as_deref());
        let origin = &run[run.units[function.unit.index()].0];
        let is_about_functions = |other: &&Self| other.needs_rows() || !other.origins.is_empty();
        let mut lines = (function.body.spans.iter().map(|span| function.body.place_of(span)))
            .chain(function.body.inlined.iter().map(|call| call.at.borrowed()));
        self.takes_origin(origin)
            && any(&self.units, |name| name.is_path(&run[function.unit].name))
            && any(&self.programs, |name| run.programs_of(function).any(|program| name.is_path(program)))
            && any(&self.crates, |name| function.symbols().any(|symbol| is_crate(name, symbol)))
            && any(&self.functions, |name| function.symbols().any(|symbol| is_named(name, symbol)))
            && any(&self.callees, |name| callees().any(|callee| is_named(name, callee)))
            && any(&self.files, |name| name.is_path(&function.at.file))
            && self.touched.as_ref().is_none_or(|touched| {
                touched.has_function(&function.at.file, function.at.line, function.last_line())
                    || lines.any(|at| touched.has(at.file, at.line, at.line))
            })
            && !self
                .excluded
                .iter()
                .filter(is_about_functions)
                .any(|other| other.takes_function(run, function))
    }

    /// Whether it looks at more of a site than its verdict.
    pub(crate) fn needs_sites(&self) -> bool {
        self.id.is_some()
            || self.line.is_some()
            || self.touched.is_some()
            || self.excluded.iter().any(Self::needs_sites)
    }

    /// For the run before the patch, if it has one.
    pub(crate) fn before_patch(&self) -> Self {
        Self { touched: self.touched.clone().map(|touched| Touched { side: 0, ..touched }), ..self.clone() }
    }

    pub(crate) fn takes_origin(&self, origin: &Origin) -> bool {
        any(&self.origins, |name| name.is_name(&origin.compiler) || name.is_name(&origin.label()))
    }

    /// What the profile did not see has no share.
    pub(crate) fn takes_share(&self, share: Option<Share>) -> bool {
        self.min_share.is_none_or(|least| share.map_or(0.0, |share| share.part) >= least)
    }

    pub(crate) fn on(&self, run: &Catalog) -> Matcher<'_> {
        self.sharing(run, &Spellings::default())
    }

    pub(crate) fn sharing(&self, run: &Catalog, spellings: &Spellings) -> Matcher<'_> {
        let judge = |(id, kind): (KindId, &super::kind::Kind)| {
            let is_named = self.names_kind(run, id);
            [is_named, is_named && self.takes_outcome(kind.outcome)]
        };
        Matcher {
            filter: self,
            kinds: run.kinds().map(judge).collect(),
            units: FxHashMap::default(),
            names: FxHashMap::default(),
            spellings: spellings.clone(),
            excluded: self.excluded.iter().map(|other| other.sharing(run, spellings)).collect(),
        }
    }

    fn names_kind(&self, run: &Catalog, id: KindId) -> bool {
        let (kind, origin) = (&run[id], run.origin_of(id));
        let former_names = kind.former_names.iter().map(String::as_str);
        self.takes_origin(origin)
            && is_among(&self.passes, [&*kind.pass, kind.topic()])
            && is_among(&self.categories, [kind.category_name()])
            && (self.kinds.is_empty()
                || is_among(&self.kinds, former_names.chain([&*kind.name, &kind.full_name()])))
    }

    fn takes_outcome(&self, outcome: Outcome) -> bool {
        any(&self.outcomes, |&wanted| wanted == outcome)
    }
}

impl Matcher<'_> {
    pub(crate) fn takes(&mut self, run: &Batch, row: &Row) -> bool {
        self.kinds[row.kind.index()][1]
            && self.takes_names(run, row.unit, [row.function, row.callee], row.hotness)
            && [row.at, row.site.at]
                .iter()
                .any(|&place| self.takes_place(run, place) && self.touches(run, place))
            && !self.excluded.iter_mut().any(|other| other.filter.id.is_none() && other.takes(run, row))
    }

    /// By its unit and function alone.
    pub(crate) fn takes_tally(&mut self, run: &Batch, tally: &Tally) -> bool {
        let is_excluded = |other: &mut Self| other.filter.picks_decisions() && other.takes_tally(run, tally);
        self.takes_names(run, tally.unit, [tally.function, Sym::NONE], None)
            && self.takes_place(run, Place::default())
            && self.touches(run, Place::default())
            && !self.excluded.iter_mut().any(is_excluded)
    }

    /// By any reason that stands, and by what became of it. A line also finds the loop whose reason is there.
    pub(crate) fn takes_site(&mut self, run: &Batch, site: &Site) -> bool {
        let attempts =
            self.filter.line.and_then(|_| run.history(site)).into_iter().flatten().map(|(row, _)| row.at);
        self.filter.id.is_none_or(|id| id == site.id)
            && self.takes_at(run, site, attempts)
            && (self.touches(run, site.key.at) || self.reaches(run, site))
            && !self.excluded.iter_mut().any(|other| other.takes_site(run, site))
    }

    /// The same, for a filter that does not [`Filter::needs_sites`].
    pub(crate) fn takes_verdict(&mut self, run: &Batch, verdict: &Verdict) -> bool {
        self.takes_at(run, verdict, std::iter::empty())
            && !self.excluded.iter_mut().any(|other| other.takes_verdict(run, verdict))
    }

    fn takes_at(&mut self, run: &Batch, site: &Verdict, attempts: impl Iterator<Item = Place>) -> bool {
        site.reasons.iter().any(|kind| self.kinds[kind.index()][0])
            && self.filter.takes_outcome(site.outcome())
            && self.filter.takes_share(site.share)
            && self.takes_names(run, site.unit, [site.key.function, site.key.callee], site.hotness)
            && [site.key.at].into_iter().chain(attempts).any(|place| self.takes_place(run, place))
    }

    fn takes_names(
        &mut self,
        run: &Batch,
        unit: UnitId,
        [function, callee]: [Sym; 2],
        hotness: Option<u64>,
    ) -> bool {
        let filter = self.filter;
        let is_in_unit = || {
            any(&filter.units, |name| name.is_path(&run[unit].name))
                && any(&filter.programs, |name| {
                    run[unit].program_names().any(|program| name.is_path(program))
                })
        };
        (filter.units.is_empty() && filter.programs.is_empty()
            || *self.units.entry(unit).or_insert_with(is_in_unit))
            && filter.min_hotness.is_none_or(|least| hotness.is_some_and(|hotness| hotness >= least))
            && self.named(run, Field::Function, &filter.functions, function)
            && self.named(run, Field::Callee, &filter.callees, callee)
            && self.named(run, Field::Crate, &filter.crates, function)
    }

    fn takes_place(&mut self, run: &Batch, place: Place) -> bool {
        self.filter.line.is_none_or(|line| line == place.line)
            && self.named(run, Field::File, &self.filter.files, place.file)
    }

    fn touches(&self, run: &Batch, Place { file, line, .. }: Place) -> bool {
        self.filter.touched.as_ref().is_none_or(|touched| touched.has(&run.strings[file], line, line))
    }

    /// Whether the patch touches a loop's body, or a call's callee.
    fn reaches(&self, run: &Batch, site: &Site) -> bool {
        let has = if site.key.is_call() { Touched::has_function } else { Touched::has };
        self.filter
            .touched
            .as_ref()
            .is_some_and(|it| has(it, &run.strings[site.reach.file], site.reach.first, site.reach.last))
    }

    fn named(&mut self, run: &Batch, field: Field, patterns: &[Pattern], sym: Sym) -> bool {
        let judge = || {
            let Some(text) = run.strings.get(sym) else { return false };
            patterns.iter().any(|pattern| match field {
                Field::File => pattern.is_path(text),
                Field::Crate => is_crate(pattern, text),
                _ => is_symbol(
                    pattern,
                    text,
                    self.spellings.borrow_mut().entry(sym).or_insert_with(|| spellings(text)),
                ),
            })
        };
        patterns.is_empty() || *self.names.entry((field, sym)).or_insert_with(judge)
    }
}

fn any<T>(wanted: &[T], test: impl Fn(&T) -> bool) -> bool {
    wanted.is_empty() || wanted.iter().any(test)
}

fn is_among<'n>(wanted: &[String], names: impl IntoIterator<Item = &'n str>) -> bool {
    wanted.is_empty()
        || names.into_iter().any(|name| wanted.iter().any(|word| word.eq_ignore_ascii_case(name)))
}

fn spellings(symbol: &str) -> [String; 2] {
    [symbol::readable(symbol::original(symbol)).into_owned(), symbol::bare(symbol)]
}

/// The symbol itself, or the end of its source name: `area` matches `geo::area<int>(int)` and its clones.
fn is_symbol(pattern: &Pattern, symbol: &str, spellings: &[String; 2]) -> bool {
    pattern.is_name(symbol) || spellings.iter().any(|name| pattern.is_name(name))
}

/// Cargo's `serde-json` is rustc's `serde_json`.
fn is_crate(pattern: &Pattern, symbol: &str) -> bool {
    symbol::crate_of(symbol)
        .is_some_and(|name| pattern.is_name(&name) || pattern.is_name(&name.replace('_', "-")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn finds(text: &str, symbol: &str) -> bool {
        is_symbol(&text.parse().unwrap(), symbol, &spellings(symbol))
    }

    #[test]
    fn a_function_is_found_by_its_source_name() {
        for symbol in ["area", "area.isra.0", "_ZN3geo4areaEii", "_Z4areaIiEvT_", "int geo::area(int, int)"] {
            assert!(finds("area", symbol), "{symbol}");
        }
        assert!(finds("geo::a*", "_ZN3geo4areaEii"));
        assert!(!finds("area", "subarea") && !finds("geo", "_ZN3geo4areaEii"));
    }
}
