//! What the tests of a region have gathered: its accesses, by array and by what they may overlap.

use rustc_hash::{FxHashMap, FxHashSet};

use super::fault::{Cause, Fault};
use super::kinds::Rejection;
use crate::passes::analysis::algebra::Expr;
use crate::passes::analysis::{LoopId, RegionId, Tags};
use crate::passes::ir::{BlockId, InstId, Operand, Value};

/// What a check learns of a region. It carries over when the region grows.
#[derive(Default)]
pub(super) struct Model {
    pub(super) traffic: Traffic,
    /// The loops whose bounds, or the conditions around which, are tolerated without being affine.
    pub(super) opaque_loops: FxHashSet<LoopId>,
    pub(super) opaque_regions: FxHashSet<RegionId>,
    /// The branches that were reported as a loop's bound.
    pub(super) faulty_bounds: FxHashSet<BlockId>,
    pub(super) arrays: Arrays,
    pub(super) aliases: AliasSets,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Traffic {
    pub(super) loads: bool,
    pub(super) stores: bool,
}

/// An access, split into a base pointer and a distance in bytes.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub(super) inst: InstId,
    pub(super) pointer: Operand,
    pub(super) base: Value,
    pub(super) offset: Expr,
}

impl Access {
    pub(super) fn fault(&self, kind: Rejection) -> Fault {
        Fault::new(kind, self.inst).about(self.pointer)
    }
}

/// The region's base pointers, partitioned so that any two that may overlap share a set.
#[derive(Default)]
pub(super) struct AliasSets {
    /// The accesses not yet sorted into sets. That is quadratic, and waits until it matters.
    pub(super) unsorted: Vec<Access>,
    /// Each base pointer with each kind of metadata that it is accessed with, and its set.
    pub(super) members: Vec<((Value, Tags), usize)>,
    pub(super) positions: FxHashMap<(Value, Tags), usize>,
    /// Whether the region loads one of its base pointers.
    pub(super) has_loaded_base: bool,
}

#[derive(Default)]
pub(super) struct Arrays {
    pub(super) by_base: FxHashMap<Value, Array>,
    /// The arrays with an offset that is not affine, and with accesses that await their test.
    pub(super) untested: Vec<Value>,
}

#[derive(Default)]
pub(super) struct Array {
    /// The least size of an access.
    pub(super) element: u64,
    /// Each with what keeps its offset from being affine.
    pub(super) accesses: Vec<(Access, Option<Cause>)>,
    pub(super) has_flaw: bool,
    pub(super) is_queued: bool,
    /// What the first `tested` accesses gave. A region that grows tests only what is new.
    pub(super) tested: usize,
    pub(super) strides: FxHashSet<Expr>,
    pub(super) dimensions: Vec<Expr>,
}

impl Arrays {
    /// Whether `size` is that of the array's elements so far.
    pub(super) fn note_element(&mut self, base: Value, size: u64) -> bool {
        let array = self.by_base.entry(base).or_insert_with(|| Array { element: size, ..Array::default() });
        let known = array.element;
        array.element = known.min(size);
        known == size
    }

    pub(super) fn add(&mut self, access: Access, flaw: Option<Cause>) {
        let array = self.by_base.entry(access.base).or_default();
        array.accesses.push((access, flaw));
        array.has_flaw |= flaw.is_some();
        if array.has_flaw && !std::mem::replace(&mut array.is_queued, true) {
            self.untested.push(access.base);
        }
    }
}
