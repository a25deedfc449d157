//! A bound on the work spent on one function, which keeps the worst case linear in its size.

use std::cell::Cell;

/// Steps left. The analyses of a function share one, and give up once it is spent.
#[derive(Debug)]
pub(crate) struct Budget(Cell<u64>);

impl Budget {
    pub(crate) fn new(steps: u64) -> Self {
        Self(Cell::new(steps))
    }

    /// Takes `steps`. `None` once nothing is left.
    pub(crate) fn spend(&self, steps: usize) -> Option<()> {
        self.0.set(self.0.get().saturating_sub(steps as u64));
        (!self.is_spent()).then_some(())
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0.get() == 0
    }
}
