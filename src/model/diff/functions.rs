//! The functions of two runs side by side, each with all its clones and cold parts.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::data::function::{Fate, Text};
use crate::data::measure::{Basis, Measure, STACK};
use crate::data::time::Amount;
use crate::data::{Batch, Filter, Function, Place, Roles, UnitId};
use crate::model::{QueryError, functions, measure};
use crate::names::symbol;
use crate::sites::Both;
use crate::sites::matching::functions::{Outline, pair};
use crate::store::{Question, Source};

/// One function of the source, one variable, or one kernel.
pub(crate) struct Whole {
    pub(crate) symbol: Text,
    /// Its bare name.
    pub(crate) name: String,
    pub(crate) at: Place<Text>,
    pub(crate) unit: UnitId,
    pub(crate) basis: Basis,
    /// Whether the filter takes it.
    pub(crate) is_taken: bool,
    /// `None` where some part's is unknown.
    pub(crate) values: BTreeMap<&'static str, Option<u64>>,
    pub(crate) digest: Option<u64>,
    pub(crate) checks: Vec<Place<Text>>,
    /// The callee of each direct call.
    pub(crate) calls: Vec<Text>,
    /// The bytes of each call that was inlined into its own source.
    pub(crate) inlined: Vec<(Text, u64)>,
    pub(crate) time: Amount,
    pub(crate) time_in_libraries: f64,
    pub(crate) share: f32,
    marks: Vec<u16>,
}

/// At least one side has it.
pub(crate) struct Pair(pub(crate) Both<Option<Whole>>);

/// By what it is, its signature and its file.
type Wholes = IndexMap<(bool, String, String), Whole, FxBuildHasher>;

/// All of them, whatever the filters take: one side may be enough to take a pair.
pub(crate) fn side_by_side(sources: Both<&Source>, filters: Both<&Filter>) -> Result<Vec<Pair>, QueryError> {
    let has_code = sources.iter().all(|source| source.has_functions());
    let (old, new) =
        rayon::join(|| wholes(sources[0], filters[0], has_code), || wholes(sources[1], filters[1], has_code));
    let (sides, mut pairs) = ([old?, new?], Vec::new());
    let mut parts = sides.map(|side| side.into_iter().partition::<Vec<_>, _>(|((is_data, ..), _)| *is_data));
    for sides in [parts.each_mut().map(|it| std::mem::take(&mut it.1)), parts.map(|it| it.0)] {
        let outlines = sides.each_ref().map(|side| {
            let all = side.iter().map(|((_, signature, file), it)| Outline {
                name: &it.name,
                signature,
                file,
                digest: it.digest,
                marks: &it.marks,
            });
            all.collect::<Vec<_>>()
        });
        let paired = pair([&outlines[0], &outlines[1]]);
        let mut sides = sides.map(|side| side.into_iter().map(|(_, whole)| Some(whole)).collect::<Vec<_>>());
        pairs.extend(paired.into_iter().map(|pair| Pair([0, 1].map(|side| sides[side][pair[side]?].take()))));
    }
    Ok(pairs)
}

fn wholes(source: &Source, filter: &Filter, has_code: bool) -> Result<Wholes, QueryError> {
    let (mut all, mut merged) = (Wholes::default(), FxHashSet::default());
    if source.has_measures() {
        source.each(&[Question::Functions], &[Filter::default()], |run| {
            // A clone or a cold part may start in any file, so it comes after its original, and joins that.
            let mut kept: Vec<_> = run
                .functions
                .iter()
                .filter(|it| it.fate == Fate::Kept && (has_code || it.basis == Basis::Own))
                .collect();
            kept.sort_by_key(|function| symbol::original(&function.symbol) != &*function.symbol);
            let mut originals = BTreeMap::new();
            for function in kept {
                let name = symbol::original(&function.symbol);
                let first = *originals.entry((function.unit, function.is_code(), name)).or_insert(function);
                let original = if name == &*function.symbol { function } else { first };
                let whole =
                    entry(&mut all, run, original.basis, original.unit, &original.symbol, &original.at);
                whole.is_taken |= filter.takes_function(run, function);
                whole.add(function, functions::counts(function, &mut merged));
            }
            Ok::<_, QueryError>(())
        })?;
    }
    let passes = measure::noting_passes(&source.catalog);
    if !passes.is_empty() {
        source.each(
            &[Question::Decisions(Roles::Verdicts)],
            &[Filter { passes, ..Filter::default() }],
            |run| {
                let mut matcher = filter.on(run);
                for (row, values) in
                    run.rows.keys().map(|row| (row, measure::of_note(run, row))).filter(|it| !it.1.is_empty())
                {
                    let (symbol, at) = (run.strings[row.function].into(), run.strings.place(row.at).owned());
                    let whole = entry(&mut all, run, Basis::Kernel, row.unit, &symbol, &at);
                    whole.is_taken |= matcher.takes(run, row);
                    whole.values.extend(values.into_iter().map(|(name, value)| (name, Some(value))));
                }
                Ok::<_, QueryError>(())
            },
        )?;
    }
    Ok(all)
}

fn entry<'w>(
    all: &'w mut Wholes,
    run: &Batch,
    basis: Basis,
    unit: UnitId,
    symbol: &Text,
    at: &Place<Text>,
) -> &'w mut Whole {
    // Without lines, its unit is all that tells two static symbols of one name apart.
    let is_shared = symbol.starts_with(['(', '_']) || run[unit].link_time;
    let file = if basis == Basis::Own {
        &*run[unit].name
    } else {
        symbol::base_name(if at.file.is_empty() && !is_shared { &run[unit].name } else { &at.file })
    };
    all.entry((basis == Basis::Data, symbol::stable(symbol).into_owned(), file.to_owned())).or_insert_with(
        || {
            let (is_taken, values, checks, calls, inlined, time, time_in_libraries, share, marks) =
                Default::default();
            let name = if symbol.starts_with('(') { symbol.to_string() } else { symbol::bare(symbol) };
            let (symbol, at, digest) = (symbol.clone(), at.clone(), Some(0));
            let at = if basis == Basis::Own { Place { file: file.into(), ..at } } else { at };
            Whole {
                symbol,
                name,
                at,
                unit,
                basis,
                is_taken,
                values,
                digest,
                checks,
                calls,
                inlined,
                time,
                time_in_libraries,
                share,
                marks,
            }
        },
    )
}

impl Whole {
    /// A copy that the linker merged into another does not count, and may still bear the time.
    fn add(&mut self, part: &Function, counts: bool) {
        for spent in part.spent.iter() {
            self.time += spent.own;
            self.time_in_libraries += spent.in_libraries;
        }
        if !counts {
            return;
        }
        let measures = part.all_measures().into_keys().filter_map(Measure::get);
        for measure in measures.filter(|it| it.name != STACK || !symbol::is_cold_part(&part.symbol)) {
            let sum = self.values.entry(measure.name).or_insert(Some(0));
            *sum = sum.zip(part.measure(measure.name)).map(|(sum, more)| (measure.combine)(sum, more));
        }
        let body = &part.body;
        self.digest = self.digest.zip(part.digest).map(|(sum, more)| sum.wrapping_add(more));
        self.share += part.share.map_or(0.0, |share| share.part);
        self.checks.extend(body.checks.iter().cloned());
        self.calls.extend(body.calls.iter().filter_map(|call| call.callee.clone()));
        self.inlined.extend(
            body.inlined.iter().filter(|it| it.within.is_none()).map(|it| (it.function.clone(), it.bytes)),
        );
        if self.marks.is_empty() {
            self.marks.clone_from(&body.marks);
        }
    }

    pub(crate) fn is_code(&self) -> bool {
        self.basis == Basis::Code
    }

    pub(crate) fn value(&self, measure: &str) -> Option<u64> {
        self.values.get(measure).copied().flatten()
    }
}

impl Pair {
    /// As it is now, or else as it was.
    pub(crate) fn latest(&self) -> &Whole {
        self.0.iter().flatten().next_back().expect("a pair has at least one side")
    }

    pub(crate) fn both(&self) -> Option<Both<&Whole>> {
        self.0[0].as_ref().zip(self.0[1].as_ref()).map(Into::into)
    }

    pub(crate) fn map<T>(&self, of: impl Fn(&Whole) -> T) -> Both<Option<T>> {
        self.0.each_ref().map(|side| side.as_ref().map(&of))
    }

    pub(crate) fn is_taken(&self, filter: &Filter) -> bool {
        self.0
            .iter()
            .flatten()
            .any(|it| it.is_taken && filter.min_share.is_none_or(|least| it.share >= least))
    }

    /// `None` if one side lacks it, or lacks its instructions.
    pub(crate) fn is_same(&self) -> Option<bool> {
        self.both().and_then(|[old, new]| Some(old.digest? == new.digest?))
    }
}
