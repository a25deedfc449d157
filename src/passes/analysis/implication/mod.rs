//! The branches in loops that earlier branches decide, as a loop's test decides a bounds check.
//!
//! A counter is its start plus a multiple of the loop's iteration. That it never wraps is assumed,
//! and then shown at each back edge. If that fails, the walk is repeated without the assumption.

mod forms;
mod linear;
mod system;

use forms::{Counter, Forms, Reading};
use linear::Linear;
use rustc_hash::FxHashSet;

use super::address::Address;
use super::algebra::{Range, Sign};
use super::calls::intrinsic_family;
use super::comparison::{Comparison, Relation};
use super::facts::Facts;
use super::non_null::NonNull;
use crate::passes::ir::{BlockId, Flags, Inst, InstId, Opcode, Operand, TypeId, Value};

const MAX_WALKS: usize = 6;
/// How many `and` and `or` of a condition are looked into.
const MAX_PARTS: usize = 8;

/// Each block whose branch always goes one way, with the value of its condition.
pub(crate) fn decided_branches(facts: &Facts) -> Vec<(BlockId, bool)> {
    let (mut wrapping, non_null) = (FxHashSet::default(), NonNull::new(facts));
    for _ in 0..MAX_WALKS {
        let mut walk = Walk { facts, forms: Forms::new(facts), wrapping: &mut wrapping };
        let blocks = facts.dominators.preorder().iter();
        let decided = blocks.filter_map(|&block| Some((block, walk.visit(block, &non_null)?))).collect();
        if walk.forms.relied_on.is_disjoint(walk.wrapping) {
            return decided;
        }
    }
    Vec::new()
}

struct Walk<'w, 'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    forms: Forms<'f, 'a>,
    /// The counters that were not shown to stay in range.
    wrapping: &'w mut FxHashSet<(InstId, Reading)>,
}

impl Walk<'_, '_, '_> {
    fn visit(&mut self, block: BlockId, non_null: &NonNull) -> Option<bool> {
        let facts = self.facts;
        self.forms.system.block = block;
        if let &[from] = facts.cfg.predecessors(block)
            && let Some((condition, [then, _])) = facts.body.terminator(from).as_fork()
        {
            self.learn(condition, then == block, Some(from));
        }
        self.find_counters(block);
        for (_, call) in facts.body.insts_of(block) {
            if let (Some("assume"), Some(condition)) =
                (intrinsic_family(facts.module, call), call.operands.get(1))
            {
                self.learn(condition.value, true, None);
            }
        }
        facts.cfg.successors(block).iter().for_each(|&header| self.check_counters(block, header));
        let (condition, _) = facts.body.terminator(block).as_fork()?;
        let test = facts.inst(condition).filter(|_| facts.loops.innermost(block).is_some())?;
        non_null.decides(test, block).or_else(|| {
            let test = Comparison::of(test)?;
            [true, false].into_iter().find(|&result| self.holds(test.given(result)) == Some(true))
        })
    }

    fn find_counters(&mut self, header: BlockId) {
        let facts = self.facts;
        for (id, phi) in facts.body.phis(header) {
            let Some(cycle) = facts.cycle(phi) else { continue };
            let Some(step) = step(facts, id, cycle.next.value) else { continue };
            for reading in [None, Some(Sign::Signed), Some(Sign::Unsigned)] {
                if !self.wrapping.contains(&(id, reading)) && (reading.is_none() || phi.ty != TypeId::PTR) {
                    self.forms
                        .counters
                        .insert((id, reading), Counter { id: cycle.id, start: cycle.start, step });
                }
            }
        }
    }

    /// If `latch` repeats the loop of `header`, shows that the next value of each counter is in range.
    fn check_counters(&mut self, latch: BlockId, header: BlockId) {
        let facts = self.facts;
        if !facts.loops.headed_by(header).is_some_and(|id| facts.loops.contains(id, latch)) {
            return;
        }
        for (id, phi) in facts.body.phis(header) {
            for (sign, promise) in [(Sign::Signed, Flags::NSW), (Sign::Unsigned, Flags::NUW)] {
                let key = (id, Some(sign));
                let Some(&Counter { step, .. }) = self.forms.counters.get(&key) else { continue };
                let is_promised =
                    facts.cycle(phi).and_then(|cycle| facts.inst(cycle.next.value)).is_some_and(|next| {
                        next.flags.contains(promise)
                            && (sign == Sign::Signed || (next.op == Opcode::Add) == (step > 0))
                    });
                if !is_promised
                    && self.stays_in_range(Operand::new(Value::Inst(id), phi.ty), step, sign) != Some(true)
                {
                    self.wrapping.insert(key);
                }
            }
        }
    }

    fn stays_in_range(&mut self, counter: Operand, step: i64, sign: Sign) -> Option<bool> {
        let range = Range::full(self.facts.module.types.int_bits(counter.ty)?, sign);
        let next = self.forms.of(counter, Some(sign))?.offset(step.into())?;
        let room = if step > 0 {
            Linear::constant(range.high).minus(&next)
        } else {
            next.offset(range.low.checked_neg()?)
        };
        Some(self.forms.system.proves(&room?))
    }

    /// Learns that `condition` has this value. `fork` is the block that has branched on it.
    fn learn(&mut self, condition: Value, value: bool, fork: Option<BlockId>) {
        let mut parts = vec![condition];
        for _ in 0..MAX_PARTS {
            let Some(part) = parts.pop() else { break };
            let Some(inst) = self.facts.inst(part) else { continue };
            if inst.op == if value { Opcode::And } else { Opcode::Or } {
                parts.extend([inst.operand(0), inst.operand(1)]);
            } else if inst.op == Opcode::Call && intrinsic_family(self.facts.module, inst) == Some("expect") {
                parts.extend(inst.operands.get(1).map(|hinted| hinted.value));
            } else if let Some(test) = Comparison::of(inst) {
                let test = test.given(value);
                if let (Relation::Unequal, Some(fork)) = (test.relation, fork) {
                    self.learn_trip_count(test, fork);
                }
                self.learn_comparison(test);
            }
        }
    }

    /// The right side of a comparison less its left.
    fn gap(&mut self, test: Comparison) -> Option<Linear> {
        let reading = match test.relation {
            Relation::Less(sign) | Relation::AtMost(sign) => Some(sign),
            Relation::Equal | Relation::Unequal => Some(Sign::Unsigned),
        };
        self.forms.of(test.right, reading)?.minus(&self.forms.of(test.left, reading)?)
    }

    fn learn_comparison(&mut self, test: Comparison) -> Option<()> {
        let gap = self.gap(test)?;
        let (system, negated) = (&mut self.forms.system, gap.times(-1)?);
        match test.relation {
            Relation::AtMost(_) => system.assume(&gap),
            Relation::Less(_) => system.assume(&gap.offset(-1)?),
            Relation::Equal => [gap, negated].iter().for_each(|side| system.assume(side)),
            Relation::Unequal => {
                system.assume(&[gap, negated].iter().find(|side| system.proves(side))?.offset(-1)?)
            }
        }
        Some(())
    }

    /// A loop that each time tests `a != b` to go on has not reached the iteration in which they meet.
    fn learn_trip_count(&mut self, test: Comparison, fork: BlockId) -> Option<()> {
        let facts = self.facts;
        let (id, here) = (facts.loops.innermost(fork)?, self.forms.system.block);
        let is_only_way_on = facts.latches(id).all(|latch| facts.dominators.dominates(here, latch));
        let iteration = self.forms.iteration(id);
        let gap = self.forms.of(test.left, None)?.minus(&self.forms.of(test.right, None)?)?;
        let remaining = gap.divided(-gap.factor(iteration))?;
        let total = remaining.plus(1, &Linear::atom(iteration))?;
        let is_fixed = total.terms.iter().all(|term| term.0.rank < iteration.rank);
        if is_only_way_on && facts.loops.contains(id, here) && is_fixed && self.forms.system.proves(&total) {
            self.forms.system.assume(&remaining.offset(-1)?);
        }
        Some(())
    }

    fn holds(&mut self, test: Comparison) -> Option<bool> {
        let gap = self.gap(test)?;
        let (system, negated) = (&self.forms.system, gap.times(-1)?);
        Some(match test.relation {
            Relation::AtMost(_) => system.proves(&gap),
            Relation::Less(_) => system.proves(&gap.offset(-1)?),
            Relation::Equal => system.proves(&gap) && system.proves(&negated),
            Relation::Unequal => system.proves(&gap.offset(-1)?) || system.proves(&negated.offset(-1)?),
        })
    }
}

/// The constant that one instruction, `next`, adds to `phi`.
fn step(facts: &Facts, phi: InstId, next: Value) -> Option<i64> {
    let phi = Value::Inst(phi);
    let inst: &Inst = facts.inst(next)?;
    match (inst.op, inst.operands.get(1)?.value) {
        (Opcode::Add, Value::Int(step)) if inst.operand(0) == phi => Some(step),
        (Opcode::Sub, Value::Int(step)) if inst.operand(0) == phi => step.checked_neg(),
        _ => Some(Address::of(facts.module, facts.body, next))
            .filter(|at| at.base == phi)
            .map(|at| at.offset.into()),
    }
}
