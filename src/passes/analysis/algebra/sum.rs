//! The normal form of sums: like terms merged, common factors pulled out, and whatever a loop does
//! not change moved into the start of its recurrence.

use smallvec::{SmallVec, smallvec};

use super::{Algebra, Expr, Form, Operands};

/// A sum as multiples of distinct terms.
#[derive(Default)]
struct Terms {
    constant: Option<i128>,
    multiples: SmallVec<[(Expr, i128); 8]>,
    /// Whether this is any simpler than the sum was.
    is_simpler: bool,
}

impl Algebra<'_> {
    /// The sum of one or more operands.
    pub(crate) fn sum(&mut self, operands: &[Expr]) -> Expr {
        self.normalise(Form::Sum, operands, |this, mut terms| {
            this.merge_like_terms(&terms)
                .or_else(|| this.pull_out_factor(&terms))
                .or_else(|| this.add_into_recurrence(&terms))
                .unwrap_or_else(|| this.combine(Form::Sum, &mut terms))
        })
    }

    pub(crate) fn offset(&mut self, expr: Expr, by: i128) -> Expr {
        let by = self.constant(by, self.bits(expr));
        self.sum(&[expr, by])
    }

    /// `a - b`. A pointer can only be taken from one with the same base.
    pub(crate) fn difference(&mut self, mut a: Expr, mut b: Expr) -> Option<Expr> {
        if self.scalar(b).is_pointer {
            if !self.scalar(a).is_pointer || self.base(a) != self.base(b) {
                return None;
            }
            (a, b) = (self.without_base(a), self.without_base(b));
        }
        Some(self.subtract(a, b))
    }

    /// `a - b`, where `b` is an integer.
    pub(crate) fn subtract(&mut self, a: Expr, b: Expr) -> Expr {
        if a == b {
            return self.constant(0, self.bits(a));
        }
        let negated = self.scale(b, -1);
        self.sum(&[a, negated])
    }

    /// The pointer that `expr` adds integers to.
    pub(crate) fn base(&self, mut expr: Expr) -> Expr {
        while matches!(self.form(expr), Form::Sum | Form::Recurrence(_))
            && let Some(&pointer) = self.operands(expr).iter().find(|&&part| self.scalar(part).is_pointer)
        {
            expr = pointer;
        }
        expr
    }

    /// How far `expr` is from its base, in bytes.
    pub(crate) fn without_base(&mut self, expr: Expr) -> Expr {
        self.rewrite(expr, &mut |this, part| match this.form(part) {
            _ if !this.scalar(part).is_pointer => Some(part),
            Form::Sum | Form::Recurrence(_) => None,
            _ => Some(this.constant(0, this.bits(part))),
        })
    }

    fn merge_like_terms(&mut self, operands: &[Expr]) -> Option<Expr> {
        let mut terms = Terms::default();
        self.gather(operands, 1, &mut terms);
        if !terms.is_simpler {
            return None;
        }
        let bits = self.bits(operands[0]);
        let constant = self.constant(terms.constant.unwrap_or(0), bits);
        let mut merged = Operands::new();
        terms.multiples.sort_by_key(|&(_, factor)| factor);
        for group in terms.multiples.chunk_by(|a, b| a.1 == b.1) {
            let alike: Operands = group.iter().map(|&(term, _)| term).collect();
            if group[0].1 == 1 {
                merged.extend(alike);
            } else {
                let alike = self.sum(&alike);
                merged.push(self.scale(alike, group[0].1));
            }
        }
        merged.push(constant);
        merged.retain(|&mut term| !self.is(term, 0));
        if merged.is_empty() {
            return Some(self.constant(0, bits));
        }
        (self.flatten(Form::Sum, &merged)[..] != *operands).then(|| self.sum(&merged))
    }

    fn gather(&mut self, operands: &[Expr], scale: i128, terms: &mut Terms) {
        for &operand in operands {
            if let Some(value) = self.as_constant(operand) {
                terms.is_simpler |= scale != 1 || value == 0 || terms.constant.is_some();
                terms.constant = Some(terms.constant.unwrap_or(0).wrapping_add(value.wrapping_mul(scale)));
                continue;
            }
            let (factor, term) = self.split_constant_factor(operand);
            let factor = factor.wrapping_mul(scale);
            self.budget.spend(1);
            if self.form(term) == Form::Sum {
                self.gather(&Operands::from_slice(self.operands(term)), factor, terms);
            } else if let Some((_, known)) = terms.multiples.iter_mut().find(|(known, _)| *known == term) {
                *known = known.wrapping_add(factor);
                terms.is_simpler = true;
            } else {
                terms.multiples.push((term, factor));
            }
        }
    }

    /// `a * b + a * c` is `a * (b + c)`.
    fn pull_out_factor(&mut self, terms: &[Expr]) -> Option<Expr> {
        let shares = |term: Expr, factor: Expr| self.factors(&term).contains(&factor);
        let products = terms.iter().enumerate().filter(|&(_, &term)| self.form(term) == Form::Product);
        let (first, second, factor) = products
            .flat_map(|(index, term)| self.factors(term).iter().map(move |&factor| (index, factor)))
            .filter(|&(_, factor)| self.as_constant(factor).is_none())
            .find_map(|(first, factor)| {
                let second =
                    (0..terms.len()).find(|&other| other != first && shares(terms[other], factor))?;
                Some((first, second, factor))
            })?;
        let cofactors = [first, second].map(|index| {
            let mut rest = Operands::from_slice(self.factors(&terms[index]));
            if let Some(place) = rest.iter().position(|&each| each == factor) {
                rest[place] = self.constant(1, self.bits(factor));
            }
            self.product(&rest)
        });
        let cofactor = self.sum(&cofactors);
        let mut rest = Operands::from_slice(terms);
        rest[first] = self.product(&[factor, cofactor]);
        rest.remove(second);
        Some(self.sum(&rest))
    }

    fn add_into_recurrence(&mut self, terms: &[Expr]) -> Option<Expr> {
        for &term in terms {
            let Form::Recurrence(id) = self.form(term) else { continue };
            let (mut starts, mut steps, mut rest): (Operands, Operands, Operands) = Default::default();
            for &other in terms {
                if self.form(other) == Form::Recurrence(id) {
                    starts.push(self.operands(other)[0]);
                    steps.push(self.operands(other)[1]);
                } else if self.is_known_on_entry(other, id) {
                    starts.push(other);
                } else {
                    rest.push(other);
                }
            }
            if starts.len() > 1 {
                let (start, step) = (self.sum(&starts), self.sum(&steps));
                let mut all: Operands = smallvec![self.recurrence(start, step, id)];
                all.extend(rest);
                return Some(self.sum(&all));
            }
        }
        None
    }
}
