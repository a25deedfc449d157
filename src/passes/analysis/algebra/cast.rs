//! Changes of width. A cast sinks towards the leaves wherever that keeps the value.

use super::{Algebra, Expr, Form, Scalar, Sign};
use crate::passes::ir::Value;

impl Algebra<'_> {
    /// `expr` as an integer of `bits`: truncated, or extended by `sign`.
    pub(crate) fn resize(&mut self, expr: Expr, bits: u32, sign: Sign) -> Expr {
        let expr = self.address(expr);
        match bits.cmp(&self.bits(expr)) {
            std::cmp::Ordering::Less => self.truncate(expr, bits),
            std::cmp::Ordering::Equal => expr,
            std::cmp::Ordering::Greater => self.extend(expr, bits, sign),
        }
    }

    /// A pointer as an integer. An integer stays as it is.
    pub(crate) fn address(&mut self, expr: Expr) -> Expr {
        let scalar = self.scalar(expr);
        match self.form(expr) {
            _ if !scalar.is_pointer => expr,
            Form::Unknown(Value::Null, _) => self.constant(0, scalar.bits),
            Form::Unknown(..) => self.intern(Form::Address, Scalar::integer(scalar.bits), &[expr]),
            _ => {
                let operands = self.map(expr, Self::address);
                let address = self.rebuild(expr, &operands);
                for sign in [Sign::Signed, Sign::Unsigned] {
                    if self.never_wraps(expr, sign) {
                        self.assume_no_wrap(address, sign);
                    }
                }
                address
            }
        }
    }

    fn truncate(&mut self, expr: Expr, bits: u32) -> Expr {
        self.budget.spend(1);
        match self.form(expr) {
            Form::Constant(value) => return self.constant(value, bits),
            Form::Truncate => return self.resize(self.operands(expr)[0], bits, Sign::Unsigned),
            Form::Extend(sign) => return self.resize(self.operands(expr)[0], bits, sign),
            form @ (Form::Sum | Form::Product | Form::Recurrence(_)) => {
                let narrow = self.map(expr, |this, part| this.resize(part, bits, Sign::Unsigned));
                let is_cast = |part| matches!(self.form(part), Form::Truncate | Form::Extend(_));
                let pairs = self.operands(expr).iter().zip(&narrow);
                let new_casts =
                    pairs.filter(|&(&old, &new)| !is_cast(old) && self.form(new) == Form::Truncate);
                if matches!(form, Form::Recurrence(_)) || new_casts.count() < 2 {
                    return self.rebuild(expr, &narrow);
                }
            }
            _ => {}
        }
        self.intern(Form::Truncate, Scalar::integer(bits), &[expr])
    }

    fn extend(&mut self, expr: Expr, bits: u32, sign: Sign) -> Expr {
        self.budget.spend(1);
        // Both extensions of a natural number are the same, so take the one that goes further.
        let sign = match self.range(expr).low {
            ..0 => sign,
            _ if self.never_wraps(expr, Sign::Signed) => Sign::Signed,
            _ => Sign::Unsigned,
        };
        let commutes = match self.form(expr) {
            Form::Constant(value) => {
                let unsigned = self.as_unsigned(expr).filter(|_| sign == Sign::Unsigned);
                return self.constant(unsigned.map_or(value, |value| value as i128), bits);
            }
            Form::Extend(inner) if inner == sign || inner == Sign::Unsigned => {
                return self.resize(self.operands(expr)[0], bits, inner);
            }
            Form::Truncate if self.range(self.operands(expr)[0]).fits(self.bits(expr), sign) => {
                return self.resize(self.operands(expr)[0], bits, sign);
            }
            Form::Recurrence(_) => self.never_wraps(expr, sign) && self.as_linear(expr).is_some(),
            Form::Quotient => sign == Sign::Unsigned,
            Form::Extremum(which) => which.sign() == sign,
            _ => false,
        };
        if !commutes {
            return self.intern(Form::Extend(sign), Scalar::integer(bits), &[expr]);
        }
        let operands = self.map(expr, |this, part| this.resize(part, bits, sign));
        let wide = self.rebuild(expr, &operands);
        self.assume_no_wrap(wide, Sign::Signed);
        self.assume_range(wide, self.range_as(expr, sign));
        wide
    }
}
