//! The normal forms of products, quotients and remainders.

use super::{Algebra, Expr, Form, Operands, Scalar, Sign};

/// Recurrences of one loop are multiplied out up to this degree.
const MAX_DEGREE: usize = 4;

impl Algebra<'_> {
    /// The product of one or more integers.
    pub(crate) fn product(&mut self, operands: &[Expr]) -> Expr {
        self.normalise(Form::Product, operands, |this, mut factors| {
            let bits = this.bits(factors[0]);
            let constants = factors.iter().map_while(|&factor| this.as_constant(factor));
            let (count, value) = constants.fold((0, 1_i128), |(n, all), one| (n + 1, all.wrapping_mul(one)));
            if count > 0 {
                let constant = this.constant(value, bits);
                if count == factors.len() || this.is(constant, 0) {
                    return constant;
                }
                factors.drain(..count);
                if this.as_unsigned(constant) != Some(1) {
                    factors.insert(0, constant);
                }
            }
            this.distribute(&factors)
                .or_else(|| this.multiply_into_recurrence(&factors))
                .unwrap_or_else(|| this.combine(Form::Product, &mut factors))
        })
    }

    pub(crate) fn scale(&mut self, expr: Expr, by: i128) -> Expr {
        let by = self.constant(by, self.bits(expr));
        self.product(&[by, expr])
    }

    /// The unsigned `a / b`.
    pub(crate) fn quotient(&mut self, a: Expr, b: Expr) -> Expr {
        let bits = self.bits(a);
        match (self.as_unsigned(a), self.as_unsigned(b)) {
            (Some(0), _) | (_, Some(1)) => a,
            (Some(a), Some(b @ 1..)) => self.constant((a / b) as i128, bits),
            _ => self.intern(Form::Quotient, Scalar::integer(bits), &[a, b]),
        }
    }

    /// The unsigned `a % b`.
    pub(crate) fn remainder(&mut self, a: Expr, b: Expr) -> Expr {
        match self.as_unsigned(b) {
            Some(1) => self.constant(0, self.bits(a)),
            Some(divisor) if divisor.is_power_of_two() => self.low_bits(a, divisor.ilog2()),
            _ => {
                let quotient = self.quotient(a, b);
                let whole = self.product(&[quotient, b]);
                self.subtract(a, whole)
            }
        }
    }

    /// `expr` with all but its `count` lowest bits cleared.
    pub(crate) fn low_bits(&mut self, expr: Expr, count: u32) -> Expr {
        let low = self.resize(expr, count, Sign::Unsigned);
        self.resize(low, self.bits(expr), Sign::Unsigned)
    }

    /// The factors of a product. Anything else is its own only factor.
    pub(crate) fn factors<'e>(&'e self, expr: &'e Expr) -> &'e [Expr] {
        if self.form(*expr) == Form::Product { self.operands(*expr) } else { std::slice::from_ref(expr) }
    }

    pub(super) fn split_constant_factor(&mut self, expr: Expr) -> (i128, Expr) {
        if let [first, rest @ ..] = self.factors(&expr)
            && let (Some(factor), false) = (self.as_constant(*first), rest.is_empty())
        {
            return (factor, self.combine(Form::Product, &mut Operands::from_slice(rest)));
        }
        (1, expr)
    }

    /// Multiplies a constant into a sum, where that lets constants meet.
    fn distribute(&mut self, factors: &[Expr]) -> Option<Expr> {
        let &[constant, sum] = factors else { return None };
        let value = self.as_constant(constant).filter(|_| self.form(sum) == Form::Sum)?;
        let terms = self.operands(sum);
        let absorbs_sign = |term: &Expr| match *self.factors(term) {
            [only] => matches!(self.form(only), Form::Constant(_) | Form::Recurrence(_)),
            [first, _] => self.is(first, -1),
            _ => false,
        };
        if !(value == -1 && terms.iter().any(absorbs_sign) || terms.len() == 2 && self.holds_constant(sum)) {
            return None;
        }
        let scaled = self.map(sum, |this, term| this.product(&[constant, term]));
        Some(self.sum(&scaled))
    }

    /// Whether a constant is reached through sums and products alone.
    fn holds_constant(&self, expr: Expr) -> bool {
        let mut found = false;
        self.walk(expr, &mut |part| {
            found |= self.as_constant(part).is_some();
            !found && matches!(self.form(part), Form::Sum | Form::Product)
        });
        found
    }

    fn multiply_into_recurrence(&mut self, factors: &[Expr]) -> Option<Expr> {
        for (index, &factor) in factors.iter().enumerate() {
            let Form::Recurrence(id) = self.form(factor) else { continue };
            let mut others = Operands::from_slice(factors);
            others.remove(index);
            let (fixed, mut rest): (Operands, Operands) =
                others.iter().copied().partition(|&other| self.is_known_on_entry(other, id));
            let merged = if !fixed.is_empty() {
                let scale = self.product(&fixed);
                let scaled = self.map(factor, |this, part| this.product(&[scale, part]));
                self.recurrence(scaled[0], scaled[1], id)
            } else if let Some(peer) = rest.iter().position(|&other| self.form(other) == self.form(factor))
                && self.degree(factor) + self.degree(rest[peer]) <= MAX_DEGREE
            {
                let peer = rest.remove(peer);
                self.multiply_recurrences(factor, peer)
            } else {
                continue;
            };
            rest.push(merged);
            return Some(self.product(&rest));
        }
        None
    }

    /// `f * g` grows by `f * dg + g * df + df * dg`.
    fn multiply_recurrences(&mut self, f: Expr, g: Expr) -> Expr {
        let [(f0, df), (g0, dg)] = [f, g].map(|each| (self.operands(each)[0], self.operands(each)[1]));
        let growth = [[f, dg], [g, df], [df, dg]].map(|pair| self.product(&pair));
        let operands = [self.product(&[f0, g0]), self.sum(&growth)];
        self.rebuild(f, &operands)
    }

    fn degree(&self, recurrence: Expr) -> usize {
        let step =
            |&each: &Expr| Some(self.operands(each)[1]).filter(|&step| self.form(step) == self.form(each));
        std::iter::successors(Some(recurrence), step).count()
    }

    /// The value of a recurrence after `count` iterations, if it is at most quadratic.
    pub(crate) fn after_iterations(&mut self, recurrence: Expr, count: Expr) -> Option<Expr> {
        let (&[start, step], bits) = (self.operands(recurrence), self.bits(recurrence)) else { return None };
        let times = self.resize(count, bits, Sign::Unsigned);
        if self.form(step) != self.form(recurrence) {
            let growth = self.product(&[step, times]);
            return Some(self.sum(&[start, growth]));
        }
        let (first_step, acceleration, _) = self.as_linear(step)?;
        // One more bit keeps n * (n - 1) / 2 exact.
        let n = self.resize(count, bits.saturating_add(1), Sign::Unsigned);
        let (before, two) = (self.offset(n, -1), self.constant(2, self.bits(n)));
        let twice = self.product(&[n, before]);
        let pairs = self.quotient(twice, two);
        let pairs = self.resize(pairs, bits, Sign::Unsigned);
        let terms = [start, self.product(&[first_step, times]), self.product(&[acceleration, pairs])];
        Some(self.sum(&terms))
    }
}
