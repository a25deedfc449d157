//! What values an expression can take, and the minima and maxima that this decides.

use super::number::{Extremum, Range, Sign};
use super::{Algebra, Expr, Form, Key};

impl Algebra<'_> {
    /// Of the value read as signed.
    pub(crate) fn range(&self, expr: Expr) -> Range {
        self.node(expr).range
    }

    pub(crate) fn range_as(&self, expr: Expr, sign: Sign) -> Range {
        let (range, full) = (self.range(expr), Range::full(self.bits(expr), sign));
        if sign == Sign::Signed || range.low >= 0 {
            range
        } else if range.high < 0 {
            Range { low: range.low + 1 + full.high, high: range.high + 1 + full.high }
        } else {
            full
        }
    }

    /// How many of the lowest bits are known to be 0.
    pub(crate) fn trailing_zeros(&self, expr: Expr) -> u32 {
        self.budget.spend(1);
        let parts = self.operands(expr).iter().map(|&part| self.trailing_zeros(part));
        let zeros = match self.form(expr) {
            Form::Constant(value) => value.trailing_zeros(),
            Form::Quotient => 0,
            Form::Product => parts.fold(0, u32::saturating_add),
            _ => parts.min().unwrap_or(0),
        };
        zeros.min(self.bits(expr))
    }

    /// Narrows the range of `expr` by what is known from elsewhere.
    pub(crate) fn assume_range(&mut self, expr: Expr, known: Range) {
        let range = &mut self.nodes[expr.0 as usize].range;
        let (low, high) = (range.low.max(known.low), range.high.min(known.high));
        if low <= high {
            *range = Range { low, high };
        }
    }

    pub(crate) fn never_wraps(&self, recurrence: Expr, sign: Sign) -> bool {
        self.node(recurrence).never_wraps[sign as usize]
    }

    /// Notes that a linear recurrence does not wrap. Ignores anything else.
    pub(crate) fn assume_no_wrap(&mut self, recurrence: Expr, sign: Sign) {
        let Some((start, step, _)) = self.as_linear(recurrence) else { return };
        self.nodes[recurrence.0 as usize].never_wraps[sign as usize] = true;
        let (start, step) = (self.range(start), self.range(step));
        if sign == Sign::Signed && step.low >= 0 {
            self.assume_range(recurrence, Range { low: start.low, high: i128::MAX });
            self.nodes[recurrence.0 as usize].never_wraps[Sign::Unsigned as usize] |= start.low >= 0;
        } else if sign == Sign::Signed && step.high <= 0 {
            self.assume_range(recurrence, Range { low: i128::MIN, high: start.high });
        }
    }

    /// The least or the greatest of one or more operands.
    pub(crate) fn extremum(&mut self, which: Extremum, operands: &[Expr]) -> Expr {
        let mut rest = self.flatten(Form::Extremum(which), operands);
        rest.dedup();
        self.budget.spend(rest.len() * rest.len());
        let mut index = 0;
        while let Some(&each) = rest.get(index) {
            let is_beaten_by = |&other: &Expr| {
                let [each, other] = [each, other].map(|expr| self.range_as(expr, which.sign()));
                if matches!(which, Extremum::Min(_)) {
                    other.high <= each.low
                } else {
                    other.low >= each.high
                }
            };
            if rest.iter().filter(|&&other| other != each).any(is_beaten_by) {
                rest.remove(index);
            } else {
                index += 1;
            }
        }
        self.combine(Form::Extremum(which), &mut rest)
    }

    pub(super) fn derive_range(&self, key: &Key) -> Range {
        let bits = key.scalar.bits;
        let ranges = |sign| key.operands.iter().map(move |&part| self.range_as(part, sign));
        let range = match key.form {
            Form::Constant(value) => return Range { low: value, high: value },
            Form::Unknown(..) | Form::Address | Form::Recurrence(_) => None,
            Form::Truncate => ranges(Sign::Signed).next(),
            Form::Extend(sign) => ranges(sign).next(),
            Form::Sum => ranges(Sign::Signed).try_fold(Range { low: 0, high: 0 }, Range::plus),
            Form::Product => ranges(Sign::Signed).try_fold(Range { low: 1, high: 1 }, Range::times),
            Form::Quotient => {
                ranges(Sign::Unsigned).reduce(|a, b| Range { low: 0, high: a.high / b.low.max(1) })
            }
            Form::Extremum(which) => {
                let pick = if matches!(which, Extremum::Min(_)) { i128::min } else { i128::max };
                ranges(which.sign())
                    .reduce(|a, b| Range { low: pick(a.low, b.low), high: pick(a.high, b.high) })
            }
        };
        range.filter(|range| range.fits(bits, Sign::Signed)).unwrap_or(Range::full(bits, Sign::Signed))
    }
}
