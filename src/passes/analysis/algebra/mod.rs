//! Symbolic integer expressions over loops: the chains of recurrences of Bachmann, Wang and Zima,
//! "Chains of Recurrences", ISSAC 1994.
//!
//! Expressions are interned in a normal form, so equal ones mostly have one [`Expr`]. Arithmetic
//! wraps at the type's width. Walks recurse, so callers keep only what [`Algebra::fits`].

mod cast;
mod delinearize;
mod number;
mod product;
mod range;
mod sum;

pub(crate) use number::{Extremum, Range, Sign};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::budget::Budget;
use super::dominators::Dominators;
use super::loops::{LoopId, Loops};
use crate::passes::ir::{BlockId, Value};

const MAX_DEPTH: u16 = 64;
const MAX_SIZE: u32 = 4096;
const MAX_OPERANDS: usize = 64;
/// How deep one rewriting rule may call on others.
const MAX_NESTING: u32 = 96;
/// The steps charged for a new expression, which also takes memory.
const NODE_COST: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Expr(u32);

pub(crate) type Operands = SmallVec<[Expr; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Form {
    /// Sign-extended from its width.
    Constant(i128),
    /// A value that is not looked into, with the block that defines it, if an instruction does.
    Unknown(Value, Option<BlockId>),
    /// Of an unknown pointer.
    Address,
    Truncate,
    Extend(Sign),
    Sum,
    Product,
    /// Unsigned.
    Quotient,
    Extremum(Extremum),
    /// Starts at its first operand, and grows by its second in each iteration. The second is
    /// invariant in the loop, or else a recurrence of the same loop.
    Recurrence(LoopId),
}

/// An integer or a pointer. A pointer expression is one base plus integers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    pub(crate) bits: u32,
    pub(crate) is_pointer: bool,
}

impl Scalar {
    pub(crate) fn integer(bits: u32) -> Self {
        Self { bits, is_pointer: false }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    form: Form,
    scalar: Scalar,
    operands: Operands,
}

struct Node {
    key: Key,
    /// As a tree, with shared parts counted each time.
    size: u32,
    depth: u16,
    has_recurrence: bool,
    /// Whether a recurrence is known not to wrap, by [`Sign`].
    never_wraps: [bool; 2],
    range: Range,
}

/// The expressions of one function.
pub(crate) struct Algebra<'a> {
    nodes: Vec<Node>,
    interned: FxHashMap<Key, Expr>,
    nesting: u32,
    loops: &'a Loops,
    dominators: &'a Dominators,
    budget: &'a Budget,
}

impl<'a> Algebra<'a> {
    pub(crate) fn new(loops: &'a Loops, dominators: &'a Dominators, budget: &'a Budget) -> Self {
        Self { nodes: Vec::new(), interned: FxHashMap::default(), nesting: 0, loops, dominators, budget }
    }

    pub(crate) fn constant(&mut self, value: i128, bits: u32) -> Expr {
        let spare = 128 - bits.clamp(1, 128);
        self.intern(Form::Constant(value << spare >> spare), Scalar::integer(bits), &[])
    }

    pub(crate) fn unknown(&mut self, value: Value, home: Option<BlockId>, scalar: Scalar) -> Expr {
        self.intern(Form::Unknown(value, home), scalar, &[])
    }

    pub(crate) fn recurrence(&mut self, start: Expr, step: Expr, id: LoopId) -> Expr {
        if self.is(step, 0) {
            return start;
        }
        self.intern(Form::Recurrence(id), self.scalar(start), &[start, step])
    }

    pub(crate) fn form(&self, expr: Expr) -> Form {
        self.node(expr).key.form
    }

    pub(crate) fn operands(&self, expr: Expr) -> &[Expr] {
        &self.node(expr).key.operands
    }

    pub(crate) fn scalar(&self, expr: Expr) -> Scalar {
        self.node(expr).key.scalar
    }

    pub(crate) fn bits(&self, expr: Expr) -> u32 {
        self.scalar(expr).bits
    }

    pub(crate) fn as_constant(&self, expr: Expr) -> Option<i128> {
        if let Form::Constant(value) = self.form(expr) { Some(value) } else { None }
    }

    pub(crate) fn as_unsigned(&self, expr: Expr) -> Option<u128> {
        Some(self.as_constant(expr)? as u128 & (u128::MAX >> (128 - self.bits(expr).clamp(1, 128))))
    }

    pub(crate) fn is(&self, expr: Expr, value: i128) -> bool {
        self.form(expr) == Form::Constant(value)
    }

    /// The start, the step and the loop of a recurrence whose step does not change.
    pub(crate) fn as_linear(&self, expr: Expr) -> Option<(Expr, Expr, LoopId)> {
        match (self.form(expr), self.operands(expr)) {
            (form @ Form::Recurrence(id), &[start, step]) if self.form(step) != form => {
                Some((start, step, id))
            }
            _ => None,
        }
    }

    pub(crate) fn has_recurrence(&self, expr: Expr) -> bool {
        self.node(expr).has_recurrence
    }

    /// Whether `expr` is small enough to build on.
    pub(crate) fn fits(&self, expr: Expr) -> bool {
        let node = self.node(expr);
        node.size <= MAX_SIZE && node.depth <= MAX_DEPTH && node.key.operands.len() <= MAX_OPERANDS
    }

    /// Whether `test` holds for `expr` or any part of it.
    pub(crate) fn any(&self, expr: Expr, test: &mut impl FnMut(Expr) -> bool) -> bool {
        self.budget.spend(1);
        test(expr) || self.operands(expr).iter().any(|&part| self.any(part, test))
    }

    /// Calls `visit` on `expr`, and on the parts of whatever it returns `true` for.
    pub(crate) fn walk(&self, expr: Expr, visit: &mut impl FnMut(Expr) -> bool) {
        self.budget.spend(1);
        if visit(expr) {
            self.operands(expr).iter().for_each(|&part| self.walk(part, visit));
        }
    }

    /// Whether `expr` has one value throughout a run of the loop.
    pub(crate) fn is_invariant(&self, expr: Expr, id: LoopId) -> bool {
        let header = self.loops.header(id);
        !self.any(expr, &mut |part| match self.form(part) {
            Form::Recurrence(other) => self.dominators.dominates(header, self.loops.header(other)),
            Form::Unknown(_, Some(home)) => self.loops.contains(id, home),
            _ => false,
        })
    }

    /// Whether all that `expr` names is defined before `block` is entered.
    pub(crate) fn is_available(&self, expr: Expr, block: BlockId) -> bool {
        !self.any(expr, &mut |part| match self.form(part) {
            Form::Recurrence(id) => !self.dominators.dominates(self.loops.header(id), block),
            Form::Unknown(_, Some(home)) => !self.dominators.strictly_dominates(home, block),
            _ => false,
        })
    }

    fn is_known_on_entry(&self, expr: Expr, id: LoopId) -> bool {
        self.is_invariant(expr, id) && self.is_available(expr, self.loops.header(id))
    }

    /// An expression of the same form as `expr`, over other operands.
    pub(crate) fn rebuild(&mut self, expr: Expr, operands: &[Expr]) -> Expr {
        if operands == self.operands(expr) {
            return expr;
        }
        let bits = self.bits(expr);
        match self.form(expr) {
            Form::Constant(_) | Form::Unknown(..) => expr,
            Form::Address => self.address(operands[0]),
            Form::Truncate => self.resize(operands[0], bits, Sign::Unsigned),
            Form::Extend(sign) => self.resize(operands[0], bits, sign),
            Form::Sum => self.sum(operands),
            Form::Product => self.product(operands),
            Form::Quotient => self.quotient(operands[0], operands[1]),
            Form::Extremum(which) => self.extremum(which, operands),
            Form::Recurrence(id) => self.recurrence(operands[0], operands[1], id),
        }
    }

    /// Replaces each largest part for which `replace` has an answer.
    pub(crate) fn rewrite(
        &mut self,
        expr: Expr,
        replace: &mut impl FnMut(&mut Self, Expr) -> Option<Expr>,
    ) -> Expr {
        self.budget.spend(1);
        replace(self, expr).unwrap_or_else(|| {
            let operands = self.map(expr, |this, part| this.rewrite(part, replace));
            self.rebuild(expr, &operands)
        })
    }

    fn map(&mut self, expr: Expr, mut change: impl FnMut(&mut Self, Expr) -> Expr) -> Operands {
        let mut operands = Operands::from_slice(self.operands(expr));
        operands.iter_mut().for_each(|part| *part = change(self, *part));
        operands
    }

    /// Applies `rules` to a sum or a product, unless rules are nested too deeply or the budget is spent.
    fn normalise(&mut self, form: Form, operands: &[Expr], rules: fn(&mut Self, Operands) -> Expr) -> Expr {
        if let [only] = operands {
            return *only;
        }
        let mut flat = self.flatten(form, operands);
        if self.nesting >= MAX_NESTING || self.budget.spend(flat.len()).is_none() {
            return self.combine(form, &mut flat);
        }
        self.nesting += 1;
        let result = rules(self, flat);
        self.nesting -= 1;
        result
    }

    /// `operands` in order, with those of this `form` opened up.
    fn flatten(&self, form: Form, operands: &[Expr]) -> Operands {
        let mut flat = Operands::new();
        for &operand in operands {
            if self.form(operand) == form {
                flat.extend_from_slice(self.operands(operand));
            } else {
                flat.push(operand);
            }
        }
        self.sort(&mut flat);
        flat
    }

    /// Constants come first, and the recurrence of a later or inner loop before any other.
    fn sort(&self, operands: &mut [Expr]) {
        operands.sort_unstable_by_key(|&expr| match self.form(expr) {
            Form::Constant(_) => (0, 0, expr),
            Form::Recurrence(id) => (2, !self.dominators.span(self.loops.header(id)).start, expr),
            _ => (1, 0, expr),
        });
    }

    /// Joins one or more operands of a commutative form as they are.
    fn combine(&mut self, form: Form, operands: &mut [Expr]) -> Expr {
        if let [only] = operands {
            return *only;
        }
        self.sort(operands);
        let is_pointer = operands.iter().any(|&operand| self.scalar(operand).is_pointer);
        self.intern(form, Scalar { bits: self.bits(operands[0]), is_pointer }, operands)
    }

    fn node(&self, expr: Expr) -> &Node {
        &self.nodes[expr.0 as usize]
    }

    fn intern(&mut self, form: Form, scalar: Scalar, operands: &[Expr]) -> Expr {
        let key = Key { form, scalar, operands: Operands::from_slice(operands) };
        if let Some(&known) = self.interned.get(&key) {
            return known;
        }
        self.budget.spend(NODE_COST);
        let expr = Expr(self.nodes.len() as u32);
        let parts = || operands.iter().map(|&part| self.node(part));
        let node = Node {
            size: parts().fold(1, |size, part| size.saturating_add(part.size)),
            depth: parts().map(|part| part.depth).max().unwrap_or(0).saturating_add(1),
            has_recurrence: matches!(form, Form::Recurrence(_)) || parts().any(|part| part.has_recurrence),
            never_wraps: [false; 2],
            range: self.derive_range(&key),
            key: key.clone(),
        };
        self.nodes.push(node);
        self.interned.insert(key, expr);
        expr
    }
}
