//! Whether code compiled under the callee's attributes may be compiled under the caller's.
//!
//! A difference is allowed only where this file knows it to be harmless.

use super::kinds::Inline;
use super::target;
use crate::passes::ir::Attributes;
use crate::passes::transform::Splicer;

/// The first attribute that stands in the way, and the verdict for it.
pub(super) fn conflict<'a>(
    architecture: &str,
    caller: &Attributes<'a>,
    callee: &Attributes<'a>,
    passes_vectors: bool,
) -> Option<(Inline, &'a str)> {
    let verdict = |key: &str| match key {
        _ if is_harmless(key) || Splicer::merges(key) => None,
        _ if is_about_the_frame(key) && !callee.has(key) => None,
        "prefer-vector-width" => passes_vectors.then_some(Inline::TargetFeatures),
        "target-cpu" | "target-features" => (passes_vectors || !target::covers(architecture, caller, callee))
            .then_some(Inline::TargetFeatures),
        _ if key.starts_with("no-builtin") => {
            (!caller.has(key) && !caller.has("no-builtins")).then_some(Inline::DifferentBuiltins)
        }
        _ if key.contains("sanitize") || matches!(key, "safestack" | "shadowcallstack") => {
            Some(Inline::DifferentSanitizer)
        }
        _ if key.starts_with("denormal") || key == "strictfp" => Some(Inline::DifferentFloatMode),
        _ if key.starts_with("aarch64_") || key == "use-soft-float" => Some(Inline::TargetFeatures),
        _ => Some(Inline::DifferentAttribute),
    };
    let own = callee.keys().find_map(|key| Some((acts_on_entry(key)?, key)));
    own.or_else(|| caller.differences(callee).find_map(|key| Some((verdict(key)?, key))))
}

/// The callee does something on each entry that is not in its body, even if the caller does the same.
fn acts_on_entry(key: &str) -> Option<Inline> {
    match key {
        "instrument-function-entry" | "instrument-function-exit" => Some(Inline::Instrumented),
        "aarch64_new_za" | "aarch64_new_zt0" | "aarch64_pstate_za_new" | "aarch64_pstate_sm_body" => {
            Some(Inline::TargetFeatures)
        }
        "interrupt" | "signal" => Some(Inline::Unrecognised),
        _ => None,
    }
}

/// These promise something of the function as a whole, advise the optimiser, or concern its symbol.
#[rustfmt::skip]
fn is_harmless(key: &str) -> bool {
    matches!(
        key,
        // Promises.
        "nounwind" | "willreturn" | "noreturn" | "norecurse" | "nofree" | "nosync" | "nocallback" | "memory"
            | "speculatable" | "convergent" | "noduplicate" | "nomerge" | "nodivergencesource" | "returns_twice"
            | "nocreateundeforpoison" | "readnone" | "readonly" | "writeonly" | "argmemonly" | "inaccessiblememonly"
            | "inaccessiblemem_or_argmemonly" | "allockind" | "allocsize" | "alloc-family" | "alloc-variant-zeroed"
            | "nobuiltin" | "coro_elide_safe" | "coro_only_destroy_when_complete"
        // Advice.
            | "inlinehint" | "alwaysinline" | "noinline" | "flatten" | "cold" | "hot" | "optsize" | "minsize"
            | "optdebug" | "nooutline" | "tune-cpu" | "stack-protector-buffer-size" | "no-inline-line-tables"
            | "sample-profile-suffix-elision-policy" | "warn-stack-size"
        // The symbol, and the prologue that it has if it stays a function.
            | "uwtable" | "frame-pointer" | "nonlazybind" | "jumptable" | "nocf_check" | "no-prototype"
            | "wasm-export-name" | "fentry-call" | "mnop-mcount" | "mrecord-mcount" | "function-instrument"
            | "instrument-function-entry-inlined" | "instrument-function-exit-inlined"
    ) || key.starts_with("xray-") || key.starts_with("patchable-function")
}

/// These hold for all that runs in the function's frame. Code may come under them, but not leave them.
#[rustfmt::skip]
fn is_about_the_frame(key: &str) -> bool {
    matches!(
        key,
        "alignstack" | "stackrealign" | "noredzone" | "disable-tail-calls" | "zero-call-used-regs" | "interrupt"
            | "signal" | "no_caller_saved_registers" | "no_callee_saved_registers" | "cmse_nonsecure_entry"
            | "instrument-function-entry" | "instrument-function-exit" | "loader-replaceable" | "hybrid_patchable"
    )
}
