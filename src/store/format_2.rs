//! Reading a run of format 2. Its functions have no instructions, and of their measures only `bytes` and `stack`.

use super::column_reader::RowGroup;
use crate::data::function::Call;
use crate::data::measure::BOUNDS_CHECKS;
use crate::data::{Function, Place};
use crate::names::symbol::is_bounds_failure;

pub(super) fn is_its(functions: &RowGroup) -> bool {
    !functions.has("fate")
}

/// Without the instructions, each call that reports a failed bounds check stands for one check.
pub(super) fn complete(function: &mut Function) {
    let body = &function.body;
    let place = |call: &Call| {
        body.users_place(call.at.borrowed(), call.within).map_or_else(|| call.at.clone(), Place::owned)
    };
    function.body.checks = body
        .calls
        .iter()
        .filter(|call| call.callee.as_deref().is_some_and(is_bounds_failure))
        .map(place)
        .collect();
    function.set_measure(BOUNDS_CHECKS, function.body.checks.len() as u64);
}
