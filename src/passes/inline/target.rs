//! Whether a caller's processor and features can run a callee's code unchanged.
//!
//! We do not know which features a processor or another feature implies, so only what is written counts.

use crate::passes::ir::Attributes;

/// On these, a feature adds instructions and takes nothing away, but for [`MODES`]. Elsewhere features
/// choose an instruction set (Thumb, MIPS16) or a way to pass arguments (PowerPC, SystemZ), and must be equal.
const ADDITIVE: [&str; 11] =
    ["x86_64", "i386", "i486", "i586", "i686", "aarch64", "arm64", "riscv", "wasm", "loongarch", "amd64"];
/// Processors that any other of their architecture can stand in for.
const BASELINES: [&str; 4] = ["generic", "x86-64", "generic-rv32", "generic-rv64"];
/// These change what the same code means.
const MODES: [&str; 8] =
    ["soft-float", "16bit-mode", "32bit-mode", "64bit-mode", "execute-only", "e", "atomics", "multivalue"];
/// These say where floats are passed and how they are rounded. x86-64 and AArch64 have them unless told not to.
const FLOAT_UNITS: [&str; 5] = ["x87", "sse", "sse2", "fp-armv8", "neon"];

pub(super) fn covers(architecture: &str, caller: &Attributes, callee: &Attributes) -> bool {
    let cpu = callee.get("target-cpu");
    let has_float_units = architecture.contains("64");
    let is_covered = |feature: &str| match (state(caller, feature), state(callee, feature)) {
        (ours, theirs) if ours == theirs => true,
        (Some(false), _) => false,
        (_, theirs) if FLOAT_UNITS.contains(&feature) => has_float_units && theirs != Some(false),
        (_, theirs) => theirs != Some(true) && !MODES.contains(&feature),
    };
    ADDITIVE.iter().any(|family| architecture.starts_with(family))
        && (cpu == caller.get("target-cpu") || cpu.is_none_or(|cpu| BASELINES.contains(&cpu)))
        && features(caller).chain(features(callee)).all(|(feature, _)| is_covered(feature))
}

/// Each feature that is written, and whether it is turned on.
fn features<'a>(attributes: &Attributes<'a>) -> impl Iterator<Item = (&'a str, bool)> {
    let list = attributes.get("target-features").unwrap_or_default();
    list.split(',')
        .map(|item| (item.trim_start_matches(['+', '-']), !item.starts_with('-')))
        .filter(|item| !item.0.is_empty())
}

/// The last word on a feature holds.
fn state(attributes: &Attributes, feature: &str) -> Option<bool> {
    features(attributes).filter(|item| item.0 == feature).last().map(|item| item.1)
}
