//! A call on its way to a verdict.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;

use crate::passes::ir::{InstId, MetaId, Module};

/// A call instruction's `tag` is the position of its `Call`, plus one.
#[derive(Clone, Debug)]
pub(super) struct Call {
    /// In the caller's body. `None` once simplifying has removed it.
    pub(super) inst: Option<InstId>,
    /// Its position among the module's functions.
    pub(super) callee: Option<usize>,
    pub(super) written: Written,
    /// The inlined functions that it sits in, innermost first, each with its own call.
    pub(super) chain: Vec<(usize, Written)>,
    /// How many inlinings into this caller it took to expose it.
    pub(super) level: u32,
    /// How often it runs for one entry of the caller.
    pub(super) ratio: f64,
    pub(super) count: Option<u64>,
}

/// Where a call stood before anything was inlined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Written {
    pub(super) location: Option<MetaId>,
    /// How many calls of the same callee come before it in its function. Indirect calls count as one callee.
    pub(super) rank: u32,
    pub(super) is_direct: bool,
}

impl Call {
    /// The number that tells it from the caller's other calls of the same callee. It depends on no line, and
    /// not on the order in which the functions of the chain were inlined.
    pub(super) fn number(&self, module: &Module) -> u32 {
        if self.chain.is_empty() && self.written.is_direct {
            return self.written.rank;
        }
        let mut hasher = FxHasher::default();
        (self.written.rank, self.written.is_direct).hash(&mut hasher);
        for (function, written) in &self.chain {
            (&module.functions[*function].name, written.rank, written.is_direct).hash(&mut hasher);
        }
        hasher.finish() as u32 | 1 << 31
    }
}
