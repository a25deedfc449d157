//! Scalar evolution: each integer and pointer of a function as an expression over its loops.
//!
//! After Pop, Cohen and Silber, "Induction Variable Analysis with Delayed Abstractions", HiPEAC
//! 2005. Values are analysed on demand, from a stack of our own. What is not understood, or grows
//! too large, stays an unknown.

mod choice;
mod operation;
mod phi;
mod trip_count;
mod widen;
mod wrap;

use rustc_hash::{FxHashMap, FxHashSet};

use super::algebra::{Algebra, Expr, Form, Operands, Scalar};
use super::facts::Facts;
use super::loops::LoopId;
use crate::passes::ir::{ConstantId, InstId, Opcode, Operand, Type, TypeId, Value};

/// How many loops' trip counts may wait for each other.
const MAX_WAITING_LOOPS: usize = 8;

pub(crate) struct Evolution<'f, 'a> {
    pub(crate) algebra: Algebra<'f>,
    facts: &'f Facts<'f, 'a>,
    widens_counters: bool,
    known: Vec<Option<Expr>>,
    constants: FxHashMap<(ConstantId, TypeId), Expr>,
    /// The header phis that stand for themselves while their back edges are analysed, each with
    /// the length that `provisional` had then.
    open_phis: Vec<(InstId, usize)>,
    /// What was analysed while a phi was open.
    provisional: Vec<InstId>,
    trip_counts: FxHashMap<LoopId, Option<Expr>>,
    waiting_loops: usize,
    abandoned: FxHashSet<Expr>,
}

/// Why a value has no expression yet.
enum Stop {
    /// This instruction must be analysed first.
    Needs(InstId),
    /// No rule applies.
    Opaque,
}

type Attempt<T = Expr> = Result<T, Stop>;

impl<'f, 'a> Evolution<'f, 'a> {
    /// With `widens_counters`, sign extensions reach into arithmetic that cannot overflow.
    pub(crate) fn new(facts: &'f Facts<'f, 'a>, widens_counters: bool) -> Self {
        Self {
            algebra: Algebra::new(&facts.loops, &facts.dominators, &facts.budget),
            facts,
            widens_counters,
            known: vec![None; facts.body.insts.len()],
            constants: FxHashMap::default(),
            open_phis: Vec::new(),
            provisional: Vec::new(),
            trip_counts: FxHashMap::default(),
            waiting_loops: 0,
            abandoned: FxHashSet::default(),
        }
    }

    /// `None` unless the operand is an integer or a pointer.
    pub(crate) fn of(&mut self, operand: Operand) -> Option<Expr> {
        loop {
            match self.input(operand) {
                Ok(expr) => return Some(expr),
                Err(Stop::Needs(id)) => self.analyse(id),
                Err(Stop::Opaque) => return None,
            }
        }
    }

    /// The operand as seen from the loop `scope`: other loops have ended, and their recurrences are
    /// replaced by their last values where those are known.
    pub(crate) fn at(&mut self, operand: Operand, scope: Option<LoopId>) -> Option<Expr> {
        self.of(operand).map(|expr| self.seen_from(expr, scope))
    }

    /// Whether `expr` stands for something that was too large to analyse.
    pub(crate) fn is_abandoned(&self, expr: Expr) -> bool {
        self.abandoned.contains(&expr)
    }

    fn seen_from(&mut self, expr: Expr, scope: Option<LoopId>) -> Expr {
        if !self.algebra.has_recurrence(expr) || self.facts.budget.spend(1).is_none() {
            return expr;
        }
        let mut operands = Operands::from_slice(self.algebra.operands(expr));
        operands.iter_mut().for_each(|part| *part = self.seen_from(*part, scope));
        let mut seen = self.algebra.rebuild(expr, &operands);
        if let Form::Recurrence(id) = self.algebra.form(expr)
            && self.algebra.form(seen) == Form::Recurrence(id)
            && !scope.is_some_and(|scope| self.facts.loops.encloses(id, scope))
        {
            if self.waiting_loops == MAX_WAITING_LOOPS && !self.trip_counts.contains_key(&id) {
                self.abandoned.insert(seen);
            } else if let Some(count) = self.back_edge_count(id) {
                seen = self.algebra.after_iterations(seen, count).unwrap_or(seen);
            }
        }
        if self.algebra.fits(seen) {
            return seen;
        }
        self.abandoned.insert(expr);
        expr
    }

    fn analyse(&mut self, root: InstId) {
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let inst = &self.facts.body[id];
            // Only a use that its definition does not dominate leads round in circles.
            let may_go_on = pending.len() <= 4 * self.known.len() && self.facts.budget.spend(1).is_some();
            let attempt = match inst.op {
                _ if !may_go_on || !self.facts.cfg.is_reachable(inst.block) => Err(Stop::Opaque),
                Opcode::Phi => self.phi(id),
                _ => self.operation(inst),
            };
            if let Err(Stop::Needs(first)) = attempt {
                pending.push(first);
                continue;
            }
            pending.pop();
            let unknown = |this: &mut Self| this.unknown(Value::Inst(id), inst.ty);
            let expr = match attempt {
                Ok(expr) if self.algebra.fits(expr) => expr,
                Ok(_) => {
                    let unknown = unknown(self);
                    self.abandoned.insert(unknown);
                    unknown
                }
                Err(_) => unknown(self),
            };
            self.settle(id, expr);
        }
    }

    /// Keeps a result. If it is that of an open phi, forgets whatever was built on the stand-in.
    fn settle(&mut self, id: InstId, expr: Expr) {
        let stand_in = self.known[id.index()].replace(expr);
        if let Some((_, mark)) = self.open_phis.pop_if(|&mut (phi, _)| phi == id)
            && stand_in != Some(expr)
        {
            for later in self.provisional.split_off(mark) {
                let known = &mut self.known[later.index()];
                known.take_if(|&mut known| self.algebra.any(known, &mut |part| Some(part) == stand_in));
                self.provisional.extend(known.map(|_| later));
            }
        }
        if self.open_phis.is_empty() {
            self.provisional.clear();
        } else {
            self.provisional.push(id);
        }
    }

    /// The expression of an operand, if it needs no further analysis.
    fn input(&mut self, operand: Operand) -> Attempt {
        let scalar = self.scalar(operand.ty)?;
        match operand.value {
            Value::Inst(id) => self.known[id.index()].ok_or(Stop::Needs(id)),
            Value::Int(value) => Ok(self.algebra.constant(value.into(), scalar.bits)),
            Value::Constant(id) => Ok(self.constant(id, operand.ty, scalar)),
            value => Ok(self.unknown(value, operand.ty)),
        }
    }

    /// Recurses only as deep as the reader lets constant expressions nest.
    fn constant(&mut self, id: ConstantId, ty: TypeId, scalar: Scalar) -> Expr {
        if let Some(&known) = self.constants.get(&(id, ty)) {
            return known;
        }
        let constant = self.facts.module.constant(id);
        let expr = match (&constant.expression, constant.text.parse()) {
            (Some(expression), _) => self.operation(expression).ok(),
            (None, Ok(value)) if !scalar.is_pointer => Some(self.algebra.constant(value, scalar.bits)),
            (None, _) => None,
        };
        let expr = expr.filter(|&expr| self.algebra.fits(expr));
        let expr = expr.unwrap_or_else(|| self.unknown(Value::Constant(id), ty));
        *self.constants.entry((id, ty)).or_insert(expr)
    }

    fn unknown(&mut self, value: Value, ty: TypeId) -> Expr {
        let scalar = self.scalar(ty).unwrap_or(Scalar::integer(1));
        self.algebra.unknown(value, self.facts.inst(value).map(|inst| inst.block), scalar)
    }

    fn scalar(&self, ty: TypeId) -> Attempt<Scalar> {
        let module = self.facts.module;
        match *module.types.resolve(ty) {
            Type::Int(bits) => Ok(Scalar::integer(bits)),
            Type::Pointer(_) => {
                let bits = module.bits_of(ty).and_then(|bits| bits.try_into().ok()).ok_or(Stop::Opaque)?;
                Ok(Scalar { bits, is_pointer: true })
            }
            _ => Err(Stop::Opaque),
        }
    }
}
