//! The choices between two values that are minima or maxima.

use super::{Attempt, Evolution, Stop};
use crate::passes::analysis::algebra::{Expr, Extremum, Sign};
use crate::passes::analysis::comparison::{Comparison, Relation};
use crate::passes::ir::{Operand, Value};

impl Evolution<'_, '_> {
    /// `condition ? if_true : if_false`
    pub(super) fn choice(&mut self, condition: Value, if_true: Operand, if_false: Operand) -> Attempt {
        if let Value::Int(known) = condition {
            return self.input(if known == 0 { if_false } else { if_true });
        }
        let test = self.facts.inst(condition).and_then(Comparison::of).ok_or(Stop::Opaque)?;
        if self.scalar(test.left.ty)?.bits > self.scalar(if_true.ty)?.bits || if_true.ty != if_false.ty {
            return Err(Stop::Opaque);
        }
        let compared = [self.input(test.left)?, self.input(test.right)?];
        let [if_true, if_false] = [self.input(if_true)?, self.input(if_false)?];
        let chosen = match test.relation {
            Relation::Less(sign) | Relation::AtMost(sign) => {
                self.by_order(compared, sign, [if_true, if_false])
            }
            Relation::Equal => self.by_zero(compared, if_true, if_false),
            Relation::Unequal => self.by_zero(compared, if_false, if_true),
        };
        chosen.ok_or(Stop::Opaque)
    }

    /// `a < b ? a + x : b + x` is `min(a, b) + x`, and with the arms swapped a maximum.
    fn by_order(&mut self, compared: [Expr; 2], sign: Sign, arms: [Expr; 2]) -> Option<Expr> {
        let algebra = &mut self.algebra;
        let options = [(Extremum::Min(sign), arms), (Extremum::Max(sign), [arms[1], arms[0]])];
        if let Some(&(which, _)) = options.iter().find(|(_, arms)| *arms == compared) {
            return Some(algebra.extremum(which, &compared));
        }
        let [a, b] = compared.map(|expr| algebra.resize(expr, algebra.bits(arms[0]), sign));
        options.into_iter().find_map(|(which, [with_a, with_b])| {
            let shared = algebra.subtract(with_a, a);
            (shared == algebra.subtract(with_b, b)).then(|| {
                let extremum = algebra.extremum(which, &[a, b]);
                algebra.sum(&[extremum, shared])
            })
        })
    }

    /// `a == 0 ? 1 + x : a + x` is `max(a, 1) + x`.
    fn by_zero(&mut self, [a, zero]: [Expr; 2], if_zero: Expr, otherwise: Expr) -> Option<Expr> {
        let algebra = &mut self.algebra;
        if !algebra.is(zero, 0) {
            return None;
        }
        let a = algebra.resize(a, algebra.bits(otherwise), Sign::Unsigned);
        let shared = algebra.subtract(otherwise, a);
        let floor = algebra.difference(if_zero, shared)?;
        algebra.as_unsigned(floor).filter(|&floor| floor <= 1)?;
        let at_least = algebra.extremum(Extremum::Max(Sign::Unsigned), &[a, floor]);
        Some(algebra.sum(&[at_least, shared]))
    }
}
