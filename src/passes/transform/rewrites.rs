//! Replaces all uses of instructions at once, in one sweep, so that no use lists need keeping.

use crate::passes::ir::{Body, Inst, InstId, Value};

pub(super) struct Rewrites(Vec<Option<Value>>);

impl Rewrites {
    pub(super) fn new(body: &Body) -> Self {
        Self(vec![None; body.insts.len()])
    }

    /// Says that `value` takes the place of `inst`, which goes.
    pub(super) fn replace(&mut self, inst: InstId, value: Value) {
        let value = self.resolve(value);
        // Only IR that the verifier would refuse defines a value by itself.
        self.0[inst.index()] = Some(if value == Value::Inst(inst) { Value::Poison } else { value });
    }

    pub(super) fn remove(&mut self, inst: InstId) {
        self.replace(inst, Value::Poison);
    }

    #[inline]
    pub(super) fn resolve(&mut self, value: Value) -> Value {
        let mut last = value;
        while let Some(next) = self.next(last) {
            last = next;
        }
        let mut step = value;
        while let (Value::Inst(id), Some(next)) = (step, self.next(step)) {
            (self.0[id.index()], step) = (Some(last), next);
        }
        last
    }

    #[inline]
    pub(super) fn update(&mut self, inst: &mut Inst) {
        for operand in &mut inst.operands {
            operand.value = self.resolve(operand.value);
        }
    }

    /// Takes the replaced instructions out of their blocks, and updates the others.
    pub(super) fn apply(mut self, body: &mut Body) {
        for block in &mut body.blocks {
            block.insts.retain(|&id| self.next(Value::Inst(id)).is_none());
            block.insts.iter().for_each(|id| self.update(&mut body.insts[id.index()]));
        }
    }

    #[inline]
    fn next(&self, value: Value) -> Option<Value> {
        *self.0.get(value.as_inst()?.index())?
    }
}
