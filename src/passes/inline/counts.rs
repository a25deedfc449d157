//! Execution counts, kept consistent while calls are inlined: what a copy gains, its callee loses.

use crate::Count;
use crate::passes::ir::{Body, Module};

pub(super) struct Counts {
    /// For each function, how often it is still entered.
    entries: Vec<Option<u64>>,
    /// The same, as the profile had it.
    trained: Vec<Option<u64>>,
    /// All calls in the profile.
    total: f64,
}

impl Counts {
    pub(super) fn new(module: &Module) -> Self {
        let entries: Vec<_> = module.functions.iter().map(|f| module.metadata.count(f.attachments)).collect();
        Self {
            total: entries.iter().flatten().map(|&count| count as f64).sum(),
            trained: entries.clone(),
            entries,
        }
    }

    pub(super) fn of(&self, function: usize) -> Option<u64> {
        self.entries[function]
    }

    /// An estimate of a call's count, held to what its callee's allows.
    pub(super) fn of_call(&self, estimate: f64, callee: Option<usize>) -> u64 {
        (estimate.round() as u64).min(callee.and_then(|callee| self.trained[callee]).unwrap_or(u64::MAX))
    }

    pub(super) fn share(&self, count: u64) -> f64 {
        count as f64 / self.total.max(1.0)
    }

    /// Moves `count` runs from a callee to `copy`, its body as inlined at one call.
    pub(super) fn split<'a>(
        &mut self,
        module: &mut Module<'a>,
        callee: usize,
        copy: &mut Body<'a>,
        count: u64,
    ) {
        let Some(before) = self.entries[callee].filter(|&before| before > 0) else { return };
        let moved = count.min(before);
        self.entries[callee] = Some(before - moved);
        scale_calls(module, copy, moved, before);
        // A function that is inlined into itself is out for editing, and keeps its calls' counts.
        if let Some(mut body) = module.functions[callee].take_body() {
            let changed = moved > 0 && scale_calls(module, &mut body, before - moved, before);
            module.functions[callee].put_body(body, changed);
        }
    }

    /// Writes the entry counts that have changed into the functions' headers.
    pub(super) fn store(&self, module: &mut Module) {
        for (function, &count) in module.functions.iter_mut().zip(&self.entries) {
            if let (Some(count), Some(node)) = (count, function.attachments.get("prof"))
                && module.metadata.count(function.attachments) != Some(count)
            {
                let node =
                    module.metadata.add(module.source.keep(module.metadata.with_counts(node, |_| count)));
                function.attachments = function.attachments.with(module.source, "prof", Some(node));
                function.is_header_edited = true;
            }
        }
    }
}

/// Returns whether any call has a count.
fn scale_calls<'a>(module: &mut Module<'a>, body: &mut Body<'a>, part: u64, whole: u64) -> bool {
    let scale = |count: u64| Count::from(count).mul_div(part, whole).and_then(Count::to_u64).unwrap_or(count);
    let mut changed = false;
    for call in body.insts.iter_mut().filter(|inst| inst.op.is_call()) {
        if let Some(node) =
            call.attachments.get("prof").filter(|&node| !module.metadata.counts(node).is_empty())
        {
            let node = module.metadata.add(module.source.keep(module.metadata.with_counts(node, scale)));
            call.attachments = call.attachments.with(module.source, "prof", Some(node));
            changed = true;
        }
    }
    changed
}
