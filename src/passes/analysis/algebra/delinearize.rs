//! Recovers `A[i][j]` from the offset `4 * (i * n + j)`.
//!
//! After Grosser, Ramanujam, Pouchet, Sadayappan and Pop, "Optimistic Delinearization of
//! Parametrically Sized Arrays", ICS 2015: guess the sizes from the strides, then divide by them.

use std::cmp::Reverse;

use super::{Algebra, Expr, Form, Operands, Sign};
use crate::passes::ir::Value;

impl Algebra<'_> {
    /// Adds to `strides` the terms of `offset` that may be products of an array's sizes.
    /// `is_size` says whether an unknown factor may be a size, and not a subscript.
    pub(crate) fn collect_strides(
        &mut self,
        offset: Expr,
        is_size: impl Fn(Form) -> bool,
        strides: &mut Vec<Expr>,
    ) {
        self.walk(offset, &mut |part| {
            if let Form::Recurrence(_) = self.form(part) {
                self.collect_terms(self.operands(part)[1], strides);
            }
            self.has_recurrence(part)
        });
        // Sizes that multiply a recurrence from outside, as in `n * sext(i)`.
        let mut groups = Vec::new();
        self.walk(offset, &mut |part| {
            if self.form(part) != Form::Product {
                return true;
            }
            let is_unknown = |factor| matches!(self.form(factor), Form::Unknown(..));
            let (sizes, rest): (Operands, Operands) = self
                .operands(part)
                .iter()
                .copied()
                .partition(|&factor| is_unknown(factor) && is_size(self.form(factor)));
            let found = !sizes.is_empty();
            if found && rest.iter().any(|&factor| is_unknown(factor) || self.has_recurrence(factor)) {
                groups.push(sizes);
            }
            !found
        });
        strides.extend(groups.iter().map(|sizes| self.product(sizes)));
    }

    fn collect_terms(&self, step: Expr, terms: &mut Vec<Expr>) {
        let mut is_undefined =
            |part| matches!(self.form(part), Form::Unknown(Value::Undef | Value::Poison, _));
        self.walk(step, &mut |part| {
            let is_term =
                matches!(self.form(part), Form::Unknown(..) | Form::Product | Form::Extend(Sign::Signed));
            if is_term && !self.any(part, &mut is_undefined) {
                terms.push(part);
            }
            !is_term
        });
    }

    /// From distinct strides: the sizes of all dimensions but the outermost, then `element`. Empty
    /// if none are found.
    pub(crate) fn dimensions(&mut self, mut terms: Vec<Expr>, element: Expr) -> Vec<Expr> {
        let mut is_unknown = |part| matches!(self.form(part), Form::Unknown(..));
        if !terms.iter().any(|&term| self.any(term, &mut is_unknown)) {
            return Vec::new();
        }
        terms.sort_unstable_by_key(|term| (Reverse(self.factors(term).len()), *term));
        for term in &mut terms {
            let (in_elements, _) = self.divide(*term, element);
            *term = self.split_constant_factor(if self.is(in_elements, 0) { *term } else { in_elements }).1;
        }
        let mut sizes = Vec::new();
        loop {
            terms.retain(|&term| self.as_constant(term).is_none());
            let Some(&smallest) = terms.last() else { break };
            sizes.push(if terms.len() == 1 { self.split_constant_factor(smallest).1 } else { smallest });
            terms.pop();
            for term in &mut terms {
                let (quotient, remainder) = self.divide(*term, smallest);
                if !self.is(remainder, 0) {
                    return Vec::new();
                }
                *term = quotient;
            }
        }
        sizes.reverse();
        sizes.extend((!sizes.is_empty()).then_some(element));
        sizes
    }

    /// The subscripts of `offset` in an array of these `dimensions`, innermost first.
    pub(crate) fn subscripts(&mut self, offset: Expr, dimensions: &[Expr]) -> Option<Vec<Expr>> {
        let Some((&element, sizes)) = dimensions.split_last() else { return Some(vec![offset]) };
        let is_curved = matches!(self.form(offset), Form::Recurrence(_)) && self.as_linear(offset).is_none();
        let (mut rest, within_element) = self.divide(offset, element);
        if is_curved || !self.is(within_element, 0) {
            return None;
        }
        let mut subscripts = Vec::new();
        for &size in sizes.iter().rev() {
            let (quotient, remainder) = self.divide(rest, size);
            subscripts.push(remainder);
            rest = quotient;
        }
        subscripts.push(rest);
        Some(subscripts)
    }

    /// A quotient and a remainder of polynomials. What does not divide is all remainder.
    fn divide(&mut self, dividend: Expr, divisor: Expr) -> (Expr, Expr) {
        let zero = self.constant(0, self.bits(divisor));
        if dividend == divisor {
            return (self.constant(1, self.bits(divisor)), zero);
        }
        if self.is(dividend, 0) || self.is(divisor, 1) {
            return (dividend, zero);
        }
        self.try_divide(dividend, divisor, zero).unwrap_or((zero, dividend))
    }

    fn try_divide(&mut self, dividend: Expr, divisor: Expr, zero: Expr) -> Option<(Expr, Expr)> {
        self.budget.spend(1)?;
        let bits = self.bits(divisor);
        if self.form(divisor) == Form::Product {
            let factors = Operands::from_slice(self.operands(divisor));
            let quotient =
                factors.iter().try_fold(dividend, |rest, &factor| self.divide_exactly(rest, factor))?;
            return Some((quotient, zero));
        }
        if self.bits(dividend) != bits {
            return None;
        }
        let mut operands = Operands::from_slice(self.operands(dividend));
        match self.form(dividend) {
            Form::Constant(a) => {
                let b = self.as_constant(divisor)?;
                Some((self.constant(a.checked_div(b)?, bits), self.constant(a.checked_rem(b)?, bits)))
            }
            form if form == Form::Sum || self.as_linear(dividend).is_some() => {
                let (quotients, remainders): (Operands, Operands) =
                    operands.iter().map(|&part| self.divide(part, divisor)).unzip();
                Some((self.rebuild(dividend, &quotients), self.rebuild(dividend, &remainders)))
            }
            Form::Product => {
                for index in 0..operands.len() {
                    if let Some(quotient) = self.divide_exactly(operands[index], divisor) {
                        operands[index] = quotient;
                        return Some((self.product(&operands), zero));
                    }
                }
                self.divide_by_substitution(dividend, divisor, zero)
            }
            _ => None,
        }
    }

    fn divide_exactly(&mut self, dividend: Expr, divisor: Expr) -> Option<Expr> {
        let (quotient, remainder) = self.divide(dividend, divisor);
        self.is(remainder, 0).then_some(quotient)
    }

    /// The remainder of a product by a variable is what is left when the variable is 0.
    fn divide_by_substitution(&mut self, dividend: Expr, variable: Expr, zero: Expr) -> Option<(Expr, Expr)> {
        let Form::Unknown(..) = self.form(variable) else { return None };
        let remainder = self.rewrite(dividend, &mut |_, part| (part == variable).then_some(zero));
        if remainder == zero {
            let one = self.constant(1, self.bits(variable));
            return Some((self.rewrite(dividend, &mut |_, part| (part == variable).then_some(one)), zero));
        }
        let divisible = self.subtract(dividend, remainder);
        if self.node(divisible).size >= self.node(dividend).size {
            return None;
        }
        Some((self.divide_exactly(divisible, variable)?, remainder))
    }
}
