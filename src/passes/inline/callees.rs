//! What the inliner knows of each function as a callee, cached until that function changes.

use rustc_hash::FxHashMap;

use super::legality::Contents;
use super::options::Options;
use crate::passes::ir::{Body, Inst, Module, Opcode, Value};
use crate::passes::transform::simplify;

/// A larger callee is weighed as it is: no constant is likely to shrink it enough, and trying costs
/// its size for every call.
const MAX_SPECIALISED_SIZE: usize = 600;

/// The arguments of a call that are constants, by position.
pub(super) type Constants = Vec<(u32, Value)>;

#[derive(Clone, Copy, Debug)]
pub(super) struct Bulk {
    pub(super) complexity: u32,
    pub(super) size: usize,
}

#[derive(Clone, Debug)]
pub(super) struct Callee {
    pub(super) contents: Contents,
    /// The bytes of its allocas.
    pub(super) frame: u64,
    pub(super) whole: Bulk,
    /// For each parameter, whether a constant in its place might fold anything.
    may_fold: Vec<bool>,
    specialised: FxHashMap<Constants, Bulk>,
}

impl Callee {
    pub(super) fn new(module: &Module, options: &Options, body: &Body, params: usize) -> Self {
        let (mut frame, mut may_fold) = (0_u64, vec![false; params]);
        for (_, inst) in body.placed() {
            if inst.op == Opcode::Alloca {
                let count = if let Some(Value::Int(count)) = inst.operands.first().map(|c| c.value) {
                    count
                } else {
                    1
                };
                frame =
                    frame.saturating_add(module.size_of(inst.aux).unwrap_or(0).saturating_mul(count as u64));
            } else if inst.op.is_pure() && inst.op != Opcode::GetElementPtr
                || matches!(inst.op, Opcode::Br | Opcode::Switch)
            {
                for operand in &inst.operands {
                    if let Value::Arg(position) = operand.value {
                        may_fold[position as usize] = true;
                    }
                }
            }
        }
        let whole = Bulk { complexity: options.complexity(module, body), size: body.size() };
        Self {
            contents: Contents::of(module, body),
            frame,
            whole,
            may_fold,
            specialised: FxHashMap::default(),
        }
    }

    pub(super) fn constants(&self, call: &Inst) -> Constants {
        let args = (0..).zip(call.args()).zip(&self.may_fold);
        let is_plain = |value| matches!(value, Value::Int(_) | Value::Null | Value::Global(_));
        let known =
            args.filter(|((_, arg), may_fold)| **may_fold && is_plain(arg.value) && !arg.is_by_value());
        known.map(|((position, arg), _)| (position, arg.value)).collect()
    }

    /// What is left of the callee once the call's constant arguments are folded into it.
    pub(super) fn measure(&mut self, module: &Module, options: &Options, body: &Body, call: &Inst) -> Bulk {
        let constants = self.constants(call);
        if constants.is_empty() || self.whole.size > MAX_SPECIALISED_SIZE {
            return self.whole;
        }
        *self.specialised.entry(constants).or_insert_with_key(|constants| {
            let body = specialise(module, body, constants);
            Bulk { complexity: options.complexity(module, &body), size: body.size() }
        })
    }
}

/// A compact copy of a callee's body, simplified for some constant arguments.
pub(super) fn specialise<'a>(module: &Module, body: &Body<'a>, constants: &Constants) -> Body<'a> {
    let mut copy = body.clone();
    if !constants.is_empty() {
        for operand in copy.insts.iter_mut().flat_map(|inst| &mut inst.operands) {
            let known = constants.iter().find(|(position, _)| operand.value == Value::Arg(*position));
            operand.value = known.map_or(operand.value, |&(_, value)| value);
        }
        simplify(module, &mut copy);
    }
    copy
}
