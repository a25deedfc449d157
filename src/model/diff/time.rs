//! Where the time of two profiles differs. The rows add up to the totals, whatever the filters take.

use std::collections::BTreeMap;

use super::functions::Pair;
use crate::data::function::Text;
use crate::data::time::{Amount, Foreign, Time};
use crate::names::symbol;
use crate::sites::Both;

pub(crate) struct TimeDiff {
    pub(crate) unit: String,
    pub(crate) totals: Both<Amount>,
    /// The largest change is first.
    pub(crate) rows: Vec<TimeRow>,
}

pub(crate) struct TimeRow {
    pub(crate) function: Text,
    /// Of a recorded function.
    pub(crate) file: Text,
    /// For a function that the runs did not record: the file that has it.
    pub(crate) library: Option<Text>,
    /// For such a function: the recorded one whose calls make most of the change.
    pub(crate) caller: Option<Text>,
    /// In whole units.
    pub(crate) amounts: Both<Amount>,
}

pub(super) fn compare(profiles: Both<&Time>, pairs: &[Pair]) -> TimeDiff {
    let ours = pairs.iter().map(|pair| {
        let amounts = pair.map(|whole| whole.time).map(Option::unwrap_or_default);
        TimeRow {
            function: pair.latest().symbol.clone(),
            file: pair.latest().at.file.clone(),
            library: None,
            caller: None,
            amounts,
        }
    });
    let mut foreign = BTreeMap::<_, Both<Vec<&Foreign>>>::new();
    for (side, time) in profiles.iter().enumerate() {
        time.foreign
            .iter()
            .for_each(|it| foreign.entry(symbol::stable(&it.name)).or_default()[side].push(it));
    }
    let mut rows: Vec<_> = ours.chain(foreign.into_values().map(of_library)).collect();
    rows.retain(|row| row.amounts.iter().any(|amount| amount.value > 0.0));
    // Functions that a profile cannot tell apart share a cost. What is rounded off one row goes to the next.
    let mut rests = [0.0; 2];
    for (amount, side) in rows.iter_mut().flat_map(|row| row.amounts.iter_mut().zip(0..)) {
        let exact = amount.value + rests[side];
        (amount.value, rests[side]) = (exact.round(), exact - exact.round());
    }
    rows.sort_by(|a, b| {
        b.change().abs().total_cmp(&a.change().abs()).then_with(|| a.function.cmp(&b.function))
    });
    TimeDiff { unit: profiles[1].unit.clone(), totals: profiles.map(|time| time.total), rows }
}

fn of_library(sides: Both<Vec<&Foreign>>) -> TimeRow {
    let mut callers = BTreeMap::<_, (Text, f64)>::new();
    for (entries, sign) in sides.iter().zip([-1.0, 1.0]) {
        for (caller, cost) in entries.iter().flat_map(|it| &it.callers) {
            let moved = callers.entry(symbol::stable(caller)).or_default();
            *moved = (caller.clone(), moved.1 + sign * cost);
        }
    }
    let (latest, amounts) = (
        sides.concat().pop().expect("it is on some side"),
        sides.each_ref().map(|all| all.iter().map(|it| it.own).sum::<Amount>()),
    );
    let change = amounts[1].value - amounts[0].value;
    let caller = callers
        .into_values()
        .filter(|(_, moved)| moved / change > 0.5)
        .max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    TimeRow {
        function: latest.name.clone(),
        file: Text::default(),
        library: Some(latest.library.clone()),
        caller: caller.map(|it| it.0),
        amounts,
    }
}

impl TimeRow {
    pub(crate) fn change(&self) -> f64 {
        self.amounts[1].value - self.amounts[0].value
    }
}

impl TimeDiff {
    /// The recorded functions whose shares of the whole differ, the largest change first.
    pub(crate) fn shares(&self) -> Vec<(&Text, Both<f32>)> {
        let share =
            |row: &TimeRow| [0, 1].map(|side| (row.amounts[side].value / self.totals[side].value) as f32);
        let ours =
            self.rows.iter().filter(|row| row.library.is_none()).map(|row| (&row.function, share(row)));
        let mut shares: Vec<_> = ours.filter(|(_, [old, new])| old != new).collect();
        shares.sort_by_key(|(_, [old, new])| std::cmp::Reverse((old - new).abs().to_bits()));
        shares
    }
}
