//! How often a loop takes its back edge, exactly.

use super::Evolution;
use crate::passes::analysis::algebra::{Expr, Extremum, Form, Range, Sign};
use crate::passes::analysis::comparison::{Comparison, Relation};
use crate::passes::analysis::loops::LoopId;
use crate::passes::ir::{BlockId, Opcode, Operand, TypeId, Value};

/// A test that no formula solves is tried out for this many iterations.
const MAX_TRIALS: i128 = 100;
/// How many dominators are searched for a test that guards the loop.
const MAX_GUARDS: usize = 16;
const MAX_CONDITION_DEPTH: u32 = 6;

/// One way out of a loop.
#[derive(Clone, Copy)]
struct Exit {
    id: LoopId,
    /// Whether the loop can end in no other way.
    is_only: bool,
}

impl Evolution<'_, '_> {
    /// Known if the loop has one latch, and each exit is tested, solvably, in every iteration.
    pub(crate) fn back_edge_count(&mut self, id: LoopId) -> Option<Expr> {
        if let Some(&known) = self.trip_counts.get(&id) {
            return known;
        }
        self.trip_counts.insert(id, None);
        self.waiting_loops += 1;
        let count = self.first_exit(id).filter(|&count| self.algebra.fits(count));
        self.waiting_loops -= 1;
        self.trip_counts.insert(id, count);
        count
    }

    fn first_exit(&mut self, id: LoopId) -> Option<Expr> {
        let facts = self.facts;
        let (latch, last_latch) = facts.latches(id).next().zip(facts.latches(id).next_back())?;
        let exit = Exit { id, is_only: facts.exits(id).len() == 1 };
        let mut first = None;
        for &(from, to) in facts.exits(id) {
            let branch = facts.body.terminator(from);
            let stays_if = facts.cfg.successors(from)[0] != to;
            if branch.op == Opcode::Br && branch.operand(0) == Value::Int(-i64::from(stays_if)) {
                continue;
            }
            let count = match branch.op {
                _ if latch != last_latch || !facts.dominators.dominates(from, latch) => None,
                Opcode::Br => self.count_while(branch.operand(0), stays_if, exit, 0),
                Opcode::Switch if stays_if => self.count_until_case(from, to, exit),
                _ => None,
            }?;
            first = Some(first.map_or(count, |first| self.earlier(first, count)))
                .filter(|&e| self.algebra.fits(e));
            first?;
        }
        first
    }

    fn earlier(&mut self, a: Expr, b: Expr) -> Expr {
        let bits = self.algebra.bits(a).max(self.algebra.bits(b));
        let both = [a, b].map(|count| self.algebra.resize(count, bits, Sign::Unsigned));
        self.algebra.extremum(Extremum::Min(Sign::Unsigned), &both)
    }

    fn count_until_case(&mut self, from: BlockId, to: BlockId, exit: Exit) -> Option<Expr> {
        let switch = &self.facts.body.terminator(from).operands;
        self.facts.budget.spend(switch.len())?;
        let case = switch.chunks_exact(2).skip(1).find(|case| case[1].value == Value::Block(to))?[0];
        self.count_tests(Comparison { relation: Relation::Unequal, left: switch[0], right: case }, exit)
    }

    /// The number of iterations before the first in which `condition` is not `stays_if`.
    fn count_while(&mut self, condition: Value, stays_if: bool, exit: Exit, depth: u32) -> Option<Expr> {
        let Some(inst) = self.facts.inst(condition) else {
            return (condition == Value::Int(-i64::from(!stays_if))).then(|| self.algebra.constant(0, 1));
        };
        let (needs_both, other) = match (inst.op, &inst.operands[..]) {
            (Opcode::ICmp, _) => return self.count_tests(Comparison::of(inst)?.given(stays_if), exit),
            _ if inst.ty != TypeId::I1 || depth == MAX_CONDITION_DEPTH => return None,
            (Opcode::And, &[_, other])
            | (Opcode::Select, &[_, other, Operand { value: Value::Int(0), .. }]) => (stays_if, other),
            (Opcode::Or, &[_, other])
            | (Opcode::Select, &[_, Operand { value: Value::Int(-1), .. }, other]) => (!stays_if, other),
            _ => return None,
        };
        let exit = Exit { is_only: exit.is_only && !needs_both, ..exit };
        let a = self.count_while(inst.operand(0), stays_if, exit, depth + 1)?;
        let b = self.count_while(other.value, stays_if, exit, depth + 1)?;
        if needs_both { Some(self.earlier(a, b)) } else { (a == b).then_some(a) }
    }

    /// The number of iterations before the first in which `test` fails.
    fn count_tests(&mut self, test: Comparison, exit: Exit) -> Option<Expr> {
        let [left, right] = [self.at(test.left, Some(exit.id))?, self.at(test.right, Some(exit.id))?];
        let is_pointer = self.algebra.scalar(left).is_pointer;
        let [left, right] = [left, right].map(|side| self.algebra.address(side));
        let solved = match test.relation {
            Relation::Equal => None,
            Relation::Unequal => self.count_until_equal(left, right, exit, is_pointer),
            Relation::Less(sign) => self.count_while_less(left, right, sign, false, exit),
            Relation::AtMost(sign) => self.count_while_less(left, right, sign, true, exit),
        };
        solved.or_else(|| self.count_by_trial(test.relation, [left, right], exit.id))
    }

    fn count_until_equal(&mut self, left: Expr, right: Expr, exit: Exit, is_pointer: bool) -> Option<Expr> {
        let algebra = &mut self.algebra;
        let never_wraps =
            |side| [Sign::Signed, Sign::Unsigned].iter().any(|&sign| algebra.never_wraps(side, sign));
        let cannot_overshoot = exit.is_only && (is_pointer || never_wraps(left) || never_wraps(right));
        let mut gap = algebra.subtract(left, right);
        while let Form::Extend(_) = algebra.form(gap) {
            gap = algebra.operands(gap)[0];
        }
        let (start, step, _) = algebra.as_linear(gap).filter(|&(.., id)| id == exit.id)?;
        let step = algebra.as_constant(step)?;
        let distance = if step < 0 { start } else { algebra.scale(start, -1) };
        let stride = algebra.constant(step.wrapping_abs(), algebra.bits(gap));
        let lands = match algebra.as_unsigned(distance) {
            Some(distance) => distance % step.unsigned_abs() == 0,
            None => {
                step.unsigned_abs().is_power_of_two()
                    && algebra.trailing_zeros(distance) >= step.trailing_zeros()
            }
        };
        (lands || cannot_overshoot).then(|| algebra.quotient(distance, stride))
    }

    /// Either `left` rises to `right`, or `right` falls to `left`.
    fn count_while_less(
        &mut self,
        left: Expr,
        right: Expr,
        sign: Sign,
        or_equal: bool,
        exit: Exit,
    ) -> Option<Expr> {
        let algebra = &mut self.algebra;
        let rises = algebra.is_invariant(right, exit.id);
        let (counter, mut bound) = if rises { (left, right) } else { (right, left) };
        let (start, step, _) = algebra.as_linear(counter).filter(|&(.., id)| id == exit.id)?;
        let stride = if rises { step } else { algebra.scale(step, -1) };
        if !algebra.is_invariant(bound, exit.id) || algebra.range(stride).high <= 0 {
            return None;
        }
        // The counter must not jump over the end of its type's range, or else that must be undefined.
        let (full, bounds) = (Range::full(algebra.bits(bound), sign), algebra.range_as(bound, sign));
        let room =
            if rises { full.high.saturating_sub(bounds.high) } else { bounds.low.saturating_sub(full.low) };
        let strides = algebra.range(stride);
        let stops_in_time = strides.low > 0 && strides.high - i128::from(!or_equal) <= room;
        if !(stops_in_time || exit.is_only && algebra.never_wraps(counter, sign)) {
            return None;
        }
        if or_equal {
            bound = algebra.offset(bound, if rises { 1 } else { -1 });
        }
        let (low, mut high) = if rises { (start, bound) } else { (bound, start) };
        if !self.is_guarded(low, high, sign, exit.id) {
            high = self.algebra.extremum(Extremum::Max(sign), &[low, high]);
        }
        let algebra = &mut self.algebra;
        let distance = algebra.subtract(high, low);
        let almost = algebra.offset(stride, -1);
        let rounded_up = algebra.sum(&[distance, almost]);
        Some(algebra.quotient(rounded_up, stride))
    }

    /// Whether a branch on the way to the loop shows that `low <= high`.
    fn is_guarded(&mut self, low: Expr, high: Expr, sign: Sign, id: LoopId) -> bool {
        let (facts, header) = (self.facts, self.facts.loops.header(id));
        let above =
            std::iter::successors(facts.dominators.idom(header), |&block| facts.dominators.idom(block));
        let mut shows = |block: BlockId| {
            let (branch, targets) = (facts.body.terminator(block), facts.cfg.successors(block));
            let is_fork = branch.op == Opcode::Br && targets.first() != targets.last();
            let test = Comparison::of(facts.inst(is_fork.then(|| branch.operand(0))?)?)?;
            let taken = targets.iter().position(|&target| facts.edge_leads_to(block, target, header))?;
            let test = test.given(taken == 0);
            let [left, right] =
                [self.of(test.left)?, self.of(test.right)?].map(|side| self.algebra.address(side));
            let is_one_less = self.algebra.offset(left, 1) == low && right == high;
            Some(match test.relation {
                Relation::Less(known) => known == sign && (is_one_less || [left, right] == [low, high]),
                Relation::AtMost(known) => known == sign && [left, right] == [low, high],
                Relation::Unequal => sign == Sign::Unsigned && is_one_less && self.algebra.is(left, 0),
                Relation::Equal => false,
            })
        };
        above.take(MAX_GUARDS).any(|block| shows(block) == Some(true))
    }

    fn count_by_trial(&mut self, relation: Relation, sides: [Expr; 2], id: LoopId) -> Option<Expr> {
        let algebra = &mut self.algebra;
        for iteration in 0..MAX_TRIALS {
            let count = algebra.constant(iteration, 32);
            let [left, right] = sides.map(|side| {
                algebra.rewrite(side, &mut |algebra, part| {
                    (algebra.form(part) == Form::Recurrence(id))
                        .then(|| algebra.after_iterations(part, count))?
                })
            });
            let order = match relation {
                Relation::Less(Sign::Signed) | Relation::AtMost(Sign::Signed) => {
                    algebra.as_constant(left)?.cmp(&algebra.as_constant(right)?)
                }
                _ => algebra.as_unsigned(left)?.cmp(&algebra.as_unsigned(right)?),
            };
            let holds = match relation {
                Relation::Equal => order.is_eq(),
                Relation::Unequal => order.is_ne(),
                Relation::Less(_) => order.is_lt(),
                Relation::AtMost(_) => order.is_le(),
            };
            if !holds {
                return Some(count);
            }
        }
        None
    }
}
