//! Makes a caller's header true of the code that it has taken in.

use crate::passes::ir::{Attributes, Module};

/// Promises about all of a function's code, which the caller keeps only if the callee made them.
const NEEDS_BOTH: [&str; 8] = [
    "mustprogress",
    "less-precise-fpmad",
    "no-infs-fp-math",
    "no-nans-fp-math",
    "no-signed-zeros-fp-math",
    "approx-func-fp-math",
    "unsafe-fp-math",
    "no-trapping-math",
];
/// Demands on how code is compiled, which the caller takes over.
const NEEDS_EITHER: [&str; 6] = [
    "null_pointer_is_valid",
    "noimplicitfloat",
    "no-jump-tables",
    "speculative_load_hardening",
    "probe-stack",
    "profile-sample-accurate",
];
/// From the weakest.
const STACK_PROTECTORS: [&str; 3] = ["ssp", "sspstrong", "sspreq"];
const PROBE_SIZE: &str = "stack-probe-size";
const VECTOR_WIDTH: &str = "min-legal-vector-width";

pub(super) fn is_merged(key: &str) -> bool {
    [&NEEDS_BOTH[..], &NEEDS_EITHER, &STACK_PROTECTORS, &[PROBE_SIZE, VECTOR_WIDTH]]
        .iter()
        .any(|keys| keys.contains(&key))
}

/// `caller` and `callee` are positions in the module.
pub(crate) fn merge_attributes(module: &mut Module, caller: usize, callee: usize) {
    let Ok([caller, callee]) = module.functions.get_disjoint_mut([caller, callee]) else { return };
    if caller.personality.is_none() && callee.personality.is_some() {
        (caller.personality, caller.is_header_edited) = (callee.personality, true);
    }
    if caller.attributes != callee.attributes {
        let merged = merged(caller.attributes.clone(), &callee.attributes);
        caller.is_header_edited |= merged != caller.attributes;
        caller.attributes = merged;
    }
}

fn merged<'a>(mut caller: Attributes<'a>, callee: &Attributes<'a>) -> Attributes<'a> {
    let is_on = |attributes: &Attributes, key| attributes.get(key).is_some_and(|value| value != "false");
    for key in NEEDS_BOTH {
        if is_on(&caller, key) && !is_on(callee, key) {
            caller.remove(key);
        }
    }
    for key in NEEDS_EITHER {
        if !is_on(&caller, key) && is_on(callee, key) {
            caller.copy_from(callee, key);
        }
    }
    // A caller with no protector stays so: it may be the code that sets up the canary.
    let level = |attributes: &Attributes| STACK_PROTECTORS.iter().rposition(|key| attributes.has(key));
    if level(&caller).is_some() && level(&caller) < level(callee) {
        STACK_PROTECTORS.iter().for_each(|key| caller.copy_from(callee, key));
    }
    // Without the attribute, each of these has no bound.
    let number =
        |attributes: &Attributes, key| attributes.get(key).and_then(|n| n.parse().ok()).unwrap_or(u64::MAX);
    if number(callee, PROBE_SIZE) < number(&caller, PROBE_SIZE) {
        caller.copy_from(callee, PROBE_SIZE);
    }
    if number(callee, VECTOR_WIDTH) > number(&caller, VECTOR_WIDTH) {
        caller.copy_from(callee, VECTOR_WIDTH);
    }
    caller
}
