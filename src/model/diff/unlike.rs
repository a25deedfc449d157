//! What is unlike in a function that changed: its measures, its calls, and where its bytes went.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::functions::Pair;
use crate::data::Place;
use crate::data::function::Text;
use crate::data::measure::{BYTES, INSTRUCTIONS, Measure};
use crate::data::time::Amount;
use crate::names::symbol;
use crate::sites::Both;

/// One more or one fewer call is as much news as a change of so many bytes.
const WEIGHT_OF_CALL: u32 = 50;

pub(crate) struct ChangedFunction {
    /// As it is now, or else as it was.
    pub(crate) symbol: Text,
    pub(crate) at: Place<Text>,
    /// If it was renamed.
    pub(crate) old_symbol: Option<Text>,
    pub(crate) bytes: Both<Option<u64>>,
    /// The most telling first.
    pub(crate) unlike: Vec<Unlike>,
    /// The bytes of its own lines, under an empty name, and of each callee that was inlined into it. They add up to its
    /// size on each side. The largest change is first.
    pub(crate) account: Vec<(Text, Both<u64>)>,
    pub(crate) new_checks: Vec<Place<Text>>,
    /// With the time in the libraries that it calls. 0 if sampling explains it.
    pub(crate) time_moved: f64,
    /// How much news all of it is, in bytes.
    pub(crate) weight: u64,
}

pub(crate) enum Unlike {
    Measure(&'static str, Both<u64>),
    /// The number of direct calls of this function.
    Calls(Text, Both<u64>),
}

impl ChangedFunction {
    pub(crate) fn of(pair: &Pair) -> Self {
        let latest = pair.latest();
        let known = |name: &'static str| {
            let values = pair.map(|whole| whole.value(name));
            (!values.contains(&Some(None)))
                .then(|| Unlike::Measure(name, values.map(|value| value.flatten().unwrap_or(0))))
        };
        let calls =
            side_by_side(pair.map(|it| it.calls.iter().map(|callee| (callee.clone(), 1)).collect()), |it| {
                symbol::stable(it).into_owned()
            });
        let mut unlike: Vec<_> = latest.values.keys().filter_map(|name| known(name)).collect();
        unlike.extend(calls.into_iter().map(|(callee, counts)| Unlike::Calls(callee, counts)));
        unlike.retain(|it| it.values()[0] != it.values()[1]);
        unlike.sort_by_key(|it| Reverse(it.weight()));
        Self {
            symbol: latest.symbol.clone(),
            at: latest.at.clone(),
            old_symbol: pair
                .both()
                .filter(|[old, new]| old.name != new.name)
                .map(|[old, _]| old.symbol.clone()),
            bytes: pair.map(|whole| whole.value(BYTES)).map(Option::flatten),
            account: account(pair),
            new_checks: new_checks(pair),
            time_moved: time_moved(pair),
            weight: unlike.iter().map(Unlike::weight).fold(0, u64::saturating_add),
            unlike,
        }
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = (&Text, Both<u64>)> {
        self.unlike.iter().filter_map(|it| {
            if let Unlike::Calls(callee, counts) = it { Some((callee, *counts)) } else { None }
        })
    }
}

impl Unlike {
    fn values(&self) -> Both<u64> {
        let (Self::Measure(_, values) | Self::Calls(_, values)) = self;
        *values
    }

    /// Whether it only repeats that the size changed.
    pub(crate) fn is_size(&self) -> bool {
        matches!(self, Self::Measure(BYTES | INSTRUCTIONS, _))
    }

    /// A change counts for more the larger a part it is of the figure: from 41 to 2 says more than from 900 to 861.
    fn weight(&self) -> u64 {
        let each = match self {
            Self::Measure(name, _) => Measure::get(name).map_or(WEIGHT_OF_CALL, |measure| measure.weight),
            Self::Calls(..) => WEIGHT_OF_CALL,
        };
        let [old, new] = self.values().map(|value| value as f64);
        (f64::from(each) * (old - new).abs() * ((old - new).abs() / old.max(new)).sqrt()) as u64
    }
}

/// The sums by `key`, each under the latest of its names.
fn side_by_side(
    lists: Both<Option<Vec<(Text, u64)>>>,
    key: impl Fn(&str) -> String,
) -> Vec<(Text, Both<u64>)> {
    let (mut by_name, mut by_key) =
        (BTreeMap::<_, Both<u64>>::new(), BTreeMap::<_, (Text, Both<u64>)>::new());
    for (side, list) in lists.into_iter().enumerate() {
        list.into_iter().flatten().for_each(|(name, value)| by_name.entry(name).or_default()[side] += value);
    }
    for (name, values) in by_name {
        let (shown, sums) = by_key.entry(key(&name)).or_default();
        *sums = [0, 1].map(|side| sums[side] + values[side]);
        if shown.is_empty() || values[1] > 0 {
            *shown = name;
        }
    }
    by_key.into_values().collect()
}

fn account(pair: &Pair) -> Vec<(Text, Both<u64>)> {
    let parts = pair.map(|whole| {
        let own = whole.value(BYTES).unwrap_or(0).saturating_sub(whole.inlined.iter().map(|it| it.1).sum());
        whole.inlined.iter().cloned().chain([(Text::default(), own)]).collect()
    });
    // One compiler gives an inlined call a symbol, and another only a short name.
    let mut account = side_by_side(parts, |name| symbol::last_word(&symbol::bare(name)).to_owned());
    account.sort_by_key(|(_, [old, new])| Reverse(old.abs_diff(*new)));
    account
}

/// Lines may have moved, so a check is new if its column has more checks than it had.
fn new_checks(pair: &Pair) -> Vec<Place<Text>> {
    let [old, new] = pair.0.each_ref().map(|side| side.as_ref().map_or(&[][..], |whole| &whole.checks));
    let at_column = |checks: &[Place<Text>], column| checks.iter().filter(|at| at.column == column).count();
    let mut places: Vec<_> =
        new.iter().filter(|at| at_column(new, at.column) > at_column(old, at.column)).cloned().collect();
    places.sort();
    places.dedup_by(|a, b| (&a.file, a.line) == (&b.file, b.line));
    places
}

fn time_moved(pair: &Pair) -> f64 {
    let both = pair.map(|whole| {
        let value = whole.time.value + whole.time_in_libraries;
        Amount { value, variance: whole.time.variance * value / whole.time.value.max(1.0) }
    });
    let both = both.map(Option::unwrap_or_default);
    if Amount::differ(both) { both[1].value - both[0].value } else { 0.0 }
}
