//! The expression of one instruction or constant expression, given those of its operands.

use smallvec::smallvec;

use super::{Attempt, Evolution, Stop};
use crate::passes::analysis::algebra::{Expr, Extremum, Form, Operands, Sign};
use crate::passes::ir::{Flags, Inst, Opcode, ParamFlags, Type, Value};

impl Evolution<'_, '_> {
    pub(super) fn operation(&mut self, inst: &Inst) -> Attempt {
        let scalar = self.scalar(inst.ty)?;
        let expr = match inst.op {
            Opcode::GetElementPtr => self.element_address(inst)?,
            Opcode::Select => self.choice(inst.operand(0), inst.operands[1], inst.operands[2])?,
            Opcode::Call | Opcode::Invoke => self.call(inst)?,
            Opcode::BitCast => self.input(inst.operands[0])?,
            _ if scalar.is_pointer => return Err(Stop::Opaque),
            Opcode::SExt => self.sign_extension(inst.operands[0], scalar.bits)?,
            Opcode::ZExt
                if inst.flags.contains(Flags::NNEG) && self.widens(inst.operands[0], scalar.bits)? =>
            {
                self.sign_extension(inst.operands[0], scalar.bits)?
            }
            Opcode::Trunc | Opcode::ZExt | Opcode::PtrToInt | Opcode::PtrToAddr => {
                let operand = self.input(inst.operands[0])?;
                self.algebra.resize(operand, scalar.bits, Sign::Unsigned)
            }
            Opcode::ExtractValue => self.checked_arithmetic(inst)?,
            Opcode::AShr => self.arithmetic_shift(inst, scalar.bits)?,
            Opcode::Or if inst.flags.contains(Flags::DISJOINT) => self.binary(Opcode::Add, inst, 0)?,
            op if op.is_binary() => self.binary(op, inst, 0)?,
            _ => return Err(Stop::Opaque),
        };
        if self.algebra.scalar(expr) == scalar { Ok(expr) } else { Err(Stop::Opaque) }
    }

    /// Two integers of one width, from the operand `first` on.
    fn pair(&mut self, inst: &Inst, first: usize) -> Attempt<[Expr; 2]> {
        let Some(&[a, b]) = inst.operands.get(first..first + 2) else { return Err(Stop::Opaque) };
        if a.ty != b.ty || self.scalar(a.ty)?.is_pointer {
            return Err(Stop::Opaque);
        }
        Ok([self.input(a)?, self.input(b)?])
    }

    fn binary(&mut self, op: Opcode, inst: &Inst, first: usize) -> Attempt {
        let [a, b] = self.pair(inst, first)?;
        let algebra = &mut self.algebra;
        let bits = algebra.bits(a);
        let is_literal = inst.operand(first + 1).is_constant();
        let literal = algebra.as_unsigned(b).filter(|_| is_literal);
        let are_natural = algebra.range(a).low >= 0 && algebra.range(b).low >= 0;
        Ok(match (op, literal) {
            (Opcode::Add, _) => algebra.sum(&[a, b]),
            (Opcode::Sub, _) => algebra.subtract(a, b),
            (Opcode::Mul, _) => algebra.product(&[a, b]),
            (Opcode::UDiv, _) => algebra.quotient(a, b),
            (Opcode::URem, _) => algebra.remainder(a, b),
            (Opcode::SDiv, _) if are_natural => algebra.quotient(a, b),
            (Opcode::SRem, _) if are_natural => algebra.remainder(a, b),
            (Opcode::Shl, Some(shift)) if shift < bits.min(128).into() => algebra.scale(a, 1 << shift),
            (Opcode::LShr, Some(shift)) if shift < bits.min(128).into() => {
                let divisor = algebra.constant(1 << shift, bits);
                algebra.quotient(a, divisor)
            }
            (Opcode::And, Some(mask)) => return self.mask(a, mask),
            (Opcode::And, _) if bits == 1 => algebra.extremum(Extremum::Min(Sign::Unsigned), &[a, b]),
            (Opcode::Or, _) if bits == 1 => algebra.extremum(Extremum::Max(Sign::Unsigned), &[a, b]),
            (Opcode::Xor, _) if bits == 1 => algebra.sum(&[a, b]),
            (Opcode::Xor, Some(mask)) if mask.is_power_of_two() && mask.ilog2() + 1 == bits => {
                algebra.sum(&[a, b])
            }
            (Opcode::Xor, Some(mask))
                if algebra.is(b, -1) || self.is_masked_by(inst.operand(first), a, mask) =>
            {
                self.algebra.subtract(b, a)
            }
            _ => return Err(Stop::Opaque),
        })
    }

    /// Whether `value` is `x & mask` for a mask of the lowest bits, which `^ mask` then inverts.
    fn is_masked_by(&self, value: Value, expr: Expr, mask: u128) -> bool {
        self.facts.inst(value).is_some_and(|inst| inst.op == Opcode::And)
            && self.algebra.form(expr) == Form::Extend(Sign::Unsigned)
            && mask.trailing_ones() == mask.count_ones()
            && mask.count_ones() == self.algebra.bits(self.algebra.operands(expr)[0])
    }

    /// `expr & mask`, where the mask is one run of ones over the bits that `expr` can have.
    fn mask(&mut self, expr: Expr, mask: u128) -> Attempt {
        let (algebra, shift) = (&mut self.algebra, mask.trailing_zeros());
        let bits = algebra.bits(expr);
        if mask == 0 {
            return Ok(algebra.constant(0, bits));
        }
        let width = mask.ilog2() + 1 - shift;
        let highest = algebra.range_as(expr, Sign::Unsigned).high as u128;
        let possible = u128::MAX.checked_shr(highest.leading_zeros()).unwrap_or(0)
            & u128::MAX.checked_shl(algebra.trailing_zeros(expr)).unwrap_or(0);
        let holes = (u128::MAX >> (128 - width) << shift) & !mask;
        if holes & possible != 0 || bits > 128 {
            return Err(Stop::Opaque);
        }
        let unit = algebra.constant(1 << shift, bits);
        let shifted = algebra.quotient(expr, unit);
        let kept = algebra.low_bits(shifted, width);
        Ok(algebra.product(&[kept, unit]))
    }

    /// `((x << left) + c) >> right` extends the sign of the low bits of `x`.
    fn arithmetic_shift(&mut self, inst: &Inst, bits: u32) -> Attempt {
        let literal = |inst: &Inst| if let Value::Int(value) = inst.operand(1) { Some(value) } else { None };
        let amount = |inst: &Inst| literal(inst).filter(|amount| (0..bits.min(64).into()).contains(amount));
        let right = amount(inst).ok_or(Stop::Opaque)?;
        if right == 0 {
            return self.input(inst.operands[0]);
        }
        let (mut inner, mut added) = (self.facts.inst(inst.operand(0)).ok_or(Stop::Opaque)?, 0);
        if inner.op == Opcode::Add {
            (inner, added) = self.facts.inst(inner.operand(0)).zip(literal(inner)).ok_or(Stop::Opaque)?;
        }
        let left = (inner.op == Opcode::Shl).then(|| amount(inner)).flatten();
        let left = left.filter(|&left| left >= right).ok_or(Stop::Opaque)?;
        let whole = self.input(inner.operands[0])?;
        let low = self.algebra.resize(whole, bits - right as u32, Sign::Signed);
        let scaled = self.algebra.scale(low, 1 << (left - right));
        let narrow = self.algebra.offset(scaled, (added >> right).into());
        Ok(self.algebra.resize(narrow, bits, Sign::Signed))
    }

    fn element_address(&mut self, inst: &Inst) -> Attempt {
        let module = self.facts.module;
        let base = self.input(inst.operands[0])?;
        let bits = self.algebra.bits(base);
        let (mut ty, mut offsets): (_, Operands) = (inst.aux, smallvec![self.algebra.constant(0, bits)]);
        self.facts.budget.spend(inst.operands.len());
        for (position, &index) in inst.operands[1..].iter().enumerate() {
            if position > 0 && matches!(module.types.resolve(ty), Type::Struct { .. }) {
                let Value::Int(field @ 0..) = index.value else { return Err(Stop::Opaque) };
                let offset = module.field_offset(ty, field as usize).ok_or(Stop::Opaque)?;
                offsets.push(self.algebra.constant(offset.into(), bits));
                ty = module.types.element(ty, field as u64).ok_or(Stop::Opaque)?;
                continue;
            }
            if position > 0 {
                ty = module.types.element(ty, 0).ok_or(Stop::Opaque)?;
            }
            let index = self.sign_extension(index, bits)?;
            offsets.push(self.algebra.scale(index, module.size_of(ty).ok_or(Stop::Opaque)?.into()));
        }
        let offset = self.algebra.sum(&offsets);
        Ok(self.algebra.sum(&[base, offset]))
    }

    fn call(&mut self, call: &Inst) -> Attempt {
        if let Some(returned) =
            self.facts.arguments(call).find(|each| each.flags.contains(ParamFlags::RETURNED))
        {
            return self.input(returned);
        }
        let name = self.facts.intrinsic(call).and_then(|name| name.rsplit_once('.')).ok_or(Stop::Opaque)?.0;
        let which = match name {
            "usub.sat" => Extremum::Min(Sign::Unsigned),
            "abs" => {
                let value = self.input(*call.args().first().ok_or(Stop::Opaque)?)?;
                let negated = self.algebra.scale(value, -1);
                return Ok(self.algebra.extremum(Extremum::Max(Sign::Signed), &[value, negated]));
            }
            _ => Extremum::named(name).ok_or(Stop::Opaque)?,
        };
        let pair = self.pair(call, 1)?;
        let extremum = self.algebra.extremum(which, &pair);
        Ok(if name == "usub.sat" { self.algebra.subtract(pair[0], extremum) } else { extremum })
    }

    /// The result of `llvm.sadd.with.overflow` and its like.
    fn checked_arithmetic(&mut self, extract: &Inst) -> Attempt {
        let call = self.facts.inst(extract.operand(0)).filter(|_| extract.suffix().ends_with(" 0"));
        let name = call.and_then(|call| self.facts.intrinsic(call)?.split_once(".with.overflow."));
        let op = name.and_then(|(name, _)| name.get(1..)?.parse().ok());
        let (op, call) = op.zip(call).ok_or(Stop::Opaque)?;
        self.binary(op, call, 1)
    }
}
