//! The linear form of an integer or a pointer. Arithmetic is opened only where it cannot wrap.

use rustc_hash::{FxHashMap, FxHashSet};

use super::linear::{Atom, Linear};
use super::system::System;
use crate::passes::analysis::address::Displacement;
use crate::passes::analysis::algebra::{Extremum, Range, Sign};
use crate::passes::analysis::calls::intrinsic_family;
use crate::passes::analysis::comparison::{Comparison, Relation};
use crate::passes::analysis::facts::Facts;
use crate::passes::analysis::loops::LoopId;
use crate::passes::ir::{BlockId, Flags, Inst, InstId, Opcode, Operand, Value};

const MAX_DEPTH: u32 = 12;

/// How a form stands for a value's bits: as the number that they are with this sign, or, with none,
/// as any number that has them as its lowest.
pub(super) type Reading = Option<Sign>;

/// A header phi that each iteration steps by one constant.
#[derive(Clone, Copy)]
pub(super) struct Counter {
    pub(super) id: LoopId,
    pub(super) start: Operand,
    pub(super) step: i64,
}

pub(super) struct Forms<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    pub(super) system: System<'f>,
    /// The counters that are taken never to wrap, and those of them that a form has relied on.
    pub(super) counters: FxHashMap<(InstId, Reading), Counter>,
    pub(super) relied_on: FxHashSet<(InstId, Reading)>,
    known: FxHashMap<(Value, Reading), (BlockId, Linear)>,
    atoms: FxHashMap<(Value, Sign), Atom>,
    iterations: FxHashMap<LoopId, Atom>,
    depth: u32,
}

impl<'f, 'a> Forms<'f, 'a> {
    pub(super) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        let (counters, relied_on, known, atoms, iterations) = Default::default();
        let system = System::new(&facts.dominators, &facts.budget);
        Self { facts, system, counters, relied_on, known, atoms, iterations, depth: 0 }
    }

    /// How often the loop has taken its back edge since it was entered.
    pub(super) fn iteration(&mut self, id: LoopId) -> Atom {
        let rank = 2 * self.facts.dominators.span(self.facts.loops.header(id)).start + 1;
        // No program runs for so long.
        let range = Range { low: 0, high: 1 << 80 };
        *self.iterations.entry(id).or_insert_with(|| self.system.add_atom(rank, range))
    }

    /// `None` unless the operand is an integer or a pointer of up to 64 bits.
    pub(super) fn of(&mut self, operand: Operand, reading: Reading) -> Option<Linear> {
        let bits = self.facts.module.bits_of(operand.ty).filter(|&bits| bits <= 64)? as u32;
        let sign = reading.unwrap_or(Sign::Unsigned);
        match (operand.value, self.known.get(&(operand.value, reading))) {
            (Value::Int(value @ ..0), _) if reading == Some(Sign::Unsigned) => {
                return Some(Linear::constant(i128::from(value) + (1 << bits)));
            }
            (Value::Int(value), _) => return Some(Linear::constant(value.into())),
            // One spelling of a constant may serve several types.
            (Value::Null | Value::Undef | Value::Poison | Value::Constant(_), _) => return None,
            (_, Some((block, form))) if self.facts.dominators.dominates(*block, self.system.block) => {
                return Some(form.clone());
            }
            _ => {}
        }
        let inst = self.facts.inst(operand.value);
        let rank = inst.map_or(0, |inst| 2 * self.facts.dominators.span(inst.block).start.min(1 << 30) + 2);
        let range = Range::full(bits, sign);
        let atom =
            *self.atoms.entry((operand.value, sign)).or_insert_with(|| self.system.add_atom(rank, range));
        let mut form = None;
        if let Some(inst) = inst.filter(|_| self.depth < MAX_DEPTH && self.facts.budget.spend(4).is_some()) {
            self.depth += 1;
            form = self.counter(operand.value, reading).or_else(|| self.operation(inst, reading, range));
            if form.is_none() && reading.is_some() {
                self.bound(atom, inst, sign);
            }
            self.depth -= 1;
        }
        let form = form.unwrap_or_else(|| Linear::atom(atom));
        self.known.insert((operand.value, reading), (self.system.block, form.clone()));
        Some(form)
    }

    fn counter(&mut self, phi: Value, reading: Reading) -> Option<Linear> {
        let key = (phi.as_inst()?, reading);
        let Counter { id, start, step } = *self.counters.get(&key)?;
        self.relied_on.insert(key);
        self.of(start, reading)?.plus(step.into(), &Linear::atom(self.iteration(id)))
    }

    fn operation(&mut self, inst: &Inst, reading: Reading, range: Range) -> Option<Linear> {
        let module = self.facts.module;
        let first = *inst.operands.first()?;
        let form = match (inst.op, inst.operands.get(1).copied()) {
            (Opcode::ZExt, _) => return self.of(first, Some(Sign::Unsigned)),
            (Opcode::SExt, _) => self.of(first, Some(Sign::Signed))?,
            (Opcode::Trunc, _) => self.of(first, reading)?,
            (Opcode::PtrToInt, _) if module.bits_of(first.ty) == module.bits_of(inst.ty) => {
                return self.of(first, reading);
            }
            (Opcode::GetElementPtr, _) if reading.is_none() => {
                let Displacement { bytes, indices } = Displacement::of(module, inst)?;
                let base = self.of(first, None)?.offset(bytes.into())?;
                indices.into_iter().try_fold(base, |sum, (index, size)| {
                    let is_narrow = module.bits_of(index.ty) < module.bits_of(inst.ty);
                    sum.plus(size.into(), &self.of(index, is_narrow.then_some(Sign::Signed))?)
                })?
            }
            // Without a promise about unsigned numbers, adding a large one is meant to subtract.
            (Opcode::Add, Some(Operand { value: Value::Int(step), .. }))
                if !inst.flags.contains(Flags::NUW) =>
            {
                self.of(first, reading)?.offset(step.into())?
            }
            (Opcode::Add, Some(second)) => self.of(first, reading)?.plus(1, &self.of(second, reading)?)?,
            (Opcode::Sub, Some(second)) => self.of(first, reading)?.minus(&self.of(second, reading)?)?,
            (Opcode::Mul, Some(second)) => {
                let (a, b) = (self.of(first, reading)?, self.of(second, reading)?);
                b.as_constant().and_then(|by| a.times(by)).or_else(|| b.times(a.as_constant()?))?
            }
            (Opcode::Shl, Some(Operand { value: Value::Int(shift @ 0..64), .. })) => {
                self.of(first, reading)?.times(1 << shift)?
            }
            _ => return None,
        };
        let is_exact = match reading {
            None => true,
            Some(Sign::Signed) => inst.op == Opcode::SExt || inst.flags.contains(Flags::NSW),
            Some(Sign::Unsigned) => inst.flags.contains(Flags::NUW),
        };
        (is_exact || self.system.proves_within(&form, range)).then_some(form)
    }

    /// Notes what an operation that has no linear form says of its result.
    fn bound(&mut self, atom: Atom, inst: &Inst, sign: Sign) -> Option<()> {
        let result = Linear::atom(atom);
        if let Some((which, pair)) = self.extremum(inst).filter(|(which, _)| which.sign() == sign) {
            let cases = [self.of(pair[0], Some(sign))?, self.of(pair[1], Some(sign))?];
            for case in &cases {
                let gap =
                    if matches!(which, Extremum::Min(_)) { case.minus(&result) } else { result.minus(case) };
                self.system.define(atom, gap?);
            }
            self.system.define_as_either(atom, cases);
            return Some(());
        }
        let is_saturating = self.facts.intrinsic(inst).is_some_and(|name| name.starts_with("usub.sat."));
        let pair = inst.operands.get(usize::from(is_saturating)..).filter(|_| sign == Sign::Unsigned)?;
        let (&[a, b], true) = (pair, is_saturating || inst.op.is_binary()) else { return None };
        let (a, b) = (self.of(a, Some(sign))?, self.of(b, Some(sign))?);
        let bounds = match (inst.op, b.as_constant()) {
            (Opcode::UDiv, Some(by @ 1..)) | (Opcode::LShr, Some(by @ 0..64)) => {
                let by = if inst.op == Opcode::UDiv { by } else { 1 << by };
                let rest = a.plus(-by, &result)?;
                [Linear::constant(by - 1).minus(&rest), Some(rest)]
            }
            (Opcode::URem, _) => [a.minus(&result), b.offset(-1)?.minus(&result)],
            (Opcode::And, _) => [a.minus(&result), b.minus(&result)],
            (Opcode::UDiv | Opcode::LShr | Opcode::Call, _) => [a.minus(&result), None],
            _ => return None,
        };
        bounds.into_iter().flatten().for_each(|bound| self.system.define(atom, bound));
        Some(())
    }

    /// The two values of which `inst` is the least or the greatest.
    fn extremum(&self, inst: &Inst) -> Option<(Extremum, [Operand; 2])> {
        let (condition, arms) = match inst.op {
            Opcode::Select => (inst.operand(0), [inst.operand(1), inst.operand(2)]),
            Opcode::Phi => self.facts.diamond(inst)?,
            _ => {
                let which = Extremum::named(intrinsic_family(self.facts.module, inst)?)?;
                return Some((which, inst.args().try_into().ok()?));
            }
        };
        let Comparison { relation, left, right } = Comparison::of(self.facts.inst(condition)?)?;
        let (Relation::Less(sign) | Relation::AtMost(sign)) = relation else { return None };
        let is_least = arms == [left.value, right.value];
        let which = if is_least { Extremum::Min(sign) } else { Extremum::Max(sign) };
        (left.ty == inst.ty && (is_least || arms == [right.value, left.value]))
            .then_some((which, [left, right]))
    }
}
