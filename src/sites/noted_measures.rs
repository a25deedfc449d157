//! What only its compiler's remarks tell of a function: measures such as spills, and a first line that has no code.

use rustc_hash::FxHashMap;

use crate::compilers::vocabulary;
use crate::data::Batch;
use crate::data::measure::{Basis, Measure};

pub(super) fn add(run: &mut Batch) {
    let of_code = |listed: &'static vocabulary::Measure| {
        Some((
            Measure::get(&listed.name).filter(|it| it.basis == Basis::Code)?.name,
            listed.argument.as_deref(),
        ))
    };
    let listed = |(id, kind): (_, &crate::data::Kind)| {
        vocabulary::measures(run.origin_of(id).family, &kind.pass, &kind.name)
    };
    let by_kind: Vec<Vec<_>> =
        run.kinds().map(|kind| listed(kind).iter().filter_map(of_code).collect()).collect();
    let mut noted = FxHashMap::<_, Vec<_>>::default();
    for row in run.rows.keys().take_while(|_| !run.functions.is_empty()) {
        for &(name, argument) in &by_kind[row.kind.index()] {
            let value = argument.and_then(|key| run.strings.find(row.args, key)?.parse().ok());
            noted.entry((row.unit, &run.strings[row.function])).or_default().push((
                name,
                value.unwrap_or(0),
                argument.is_none().then(|| run.strings.place(row.at)),
            ));
        }
    }
    for function in &mut run.functions {
        let values = function.symbols().find_map(|symbol| noted.get(&(function.unit, symbol))).cloned();
        for (name, value, start) in values.into_iter().flatten() {
            let start = start.filter(|at| at.line != 0 && *at.file == *function.at.file);
            function.at.line = start.map_or(function.at.line, |at| at.line.min(function.at.line));
            function.set_measure(name, function.measure(name).unwrap_or(0).max(value));
        }
    }
}
