//! The value of one instruction, where its operands give it away. An operation whose result would
//! be undefined is left as it is.

use crate::passes::ir::{BlockId, Body, Inst, Linkage, Module, Opcode, Predicate, TypeId, Value};

/// A value that can stand for `inst`, which is no phi.
pub(super) fn value(module: &Module, body: &Body, inst: &Inst) -> Option<Value> {
    let bits = |ty| module.types.int_bits(ty);
    match inst.op {
        Opcode::ICmp if inst.ty == TypeId::I1 => comparison(module, body, inst),
        Opcode::ZExt | Opcode::SExt | Opcode::Trunc => match (inst.op, inst.operand(0)) {
            (Opcode::ZExt, Value::Int(value)) => {
                let from = bits(inst.operands[0].ty)?;
                (value >= 0 || from < 64).then(|| Value::Int(unsigned(value, from) as i64))
            }
            (_, Value::Int(value)) => Some(Value::int(value, bits(inst.ty)?)),
            (Opcode::Trunc, wide) => extended(body, wide, inst.ty),
            _ => None,
        },
        Opcode::Select if inst.operands[1].ty == inst.ty => match inst.operand(0) {
            Value::Int(condition) => Some(inst.operand(if condition == 0 { 2 } else { 1 })),
            _ => (inst.operand(1) == inst.operand(2)).then(|| inst.operand(1)),
        },
        Opcode::GetElementPtr if inst.ty == inst.operands[0].ty => {
            inst.operands[1..].iter().all(|index| index.value == Value::Int(0)).then(|| inst.operand(0))
        }
        Opcode::BitCast if inst.ty == inst.operands[0].ty => Some(inst.operand(0)),
        Opcode::Freeze => matches!(inst.operand(0), Value::Int(_) | Value::Null).then(|| inst.operand(0)),
        Opcode::ExtractValue => inserted(body, inst),
        Opcode::Call => intrinsic(module, inst),
        op if op.is_binary() => arithmetic(op, inst.operand(0), inst.operand(1), bits(inst.ty)?),
        _ => None,
    }
}

/// The only block that a branch or a switch can go to.
pub(super) fn target(inst: &Inst) -> Option<BlockId> {
    match (inst.op, inst.operands.first()?.value) {
        (Opcode::Br, Value::Block(_)) => None,
        // A case that is spelled in another way could still be equal.
        (Opcode::Br | Opcode::Switch, Value::Int(known))
            if !inst.operands.iter().any(|case| matches!(case.value, Value::Constant(_))) =>
        {
            inst.successors().nth(inst.edge_for(known))
        }
        (Opcode::Br | Opcode::Switch, _) => {
            inst.successors().next().filter(|&first| inst.successors().all(|other| other == first))
        }
        _ => None,
    }
}

fn unsigned(value: i64, bits: u32) -> u64 {
    value as u64 & u64::MAX >> 64_u32.saturating_sub(bits)
}

fn arithmetic(op: Opcode, left: Value, right: Value, bits: u32) -> Option<Value> {
    use Opcode::*;
    if let (Value::Int(a), Value::Int(b), ..=64) = (left, right, bits) {
        let (ua, ub) = (unsigned(a, bits), unsigned(b, bits));
        let shift = (ub < bits.into()).then_some(ub as u32);
        let result = match op {
            Add => a.wrapping_add(b),
            Sub => a.wrapping_sub(b),
            Mul => a.wrapping_mul(b),
            And => a & b,
            Or => a | b,
            Xor => a ^ b,
            UDiv => ua.checked_div(ub)? as i64,
            URem => ua.checked_rem(ub)? as i64,
            SDiv => a.checked_div(b)?,
            SRem => a.checked_rem(b)?,
            Shl => a << shift?,
            LShr => (ua >> shift?) as i64,
            AShr => a >> shift?,
            _ => return None,
        };
        return Some(Value::int(result, bits));
    }
    match (op, left, right) {
        (Add | Sub | Or | Xor | Shl | LShr | AShr, kept, Value::Int(0))
        | (Add | Or | Xor, Value::Int(0), kept)
        | (Mul | UDiv | SDiv, kept, Value::Int(1))
        | (Mul, Value::Int(1), kept)
        | (And, kept, Value::Int(-1))
        | (And, Value::Int(-1), kept) => Some(kept),
        (Mul | And, Value::Int(0), _) | (Mul | And, _, Value::Int(0)) => Some(Value::Int(0)),
        (Or, Value::Int(-1), _) | (Or, _, Value::Int(-1)) => Some(Value::Int(-1)),
        _ => None,
    }
}

fn comparison(module: &Module, body: &Body, inst: &Inst) -> Option<Value> {
    use Predicate::*;
    let predicate = inst.predicate?;
    // Sign extension keeps the unsigned order too, so the width does not matter.
    let (a, b) = match (inst.operand(0), inst.operand(1)) {
        (Value::Int(a), Value::Int(b)) => (a, b),
        (Value::Null, Value::Null) => (0, 0),
        (a @ (Value::Inst(_) | Value::Arg(_) | Value::Global(_)), b) if a == b => (0, 0),
        (Value::Global(id), Value::Null) | (Value::Null, Value::Global(id))
            if matches!(predicate, Eq | Ne)
                && module.global(id).linkage == Linkage::Local
                && inst.operands[0].ty == TypeId::PTR =>
        {
            (0, 1)
        }
        // How C tests a condition that it has made an `int`.
        (wide, Value::Int(0)) if predicate == Ne => return extended(body, wide, TypeId::I1),
        _ => return None,
    };
    let (ua, ub) = (a as u64, b as u64);
    let holds = match predicate {
        Eq => a == b,
        Ne => a != b,
        Ugt => ua > ub,
        Uge => ua >= ub,
        Ult => ua < ub,
        Ule => ua <= ub,
        Sgt => a > b,
        Sge => a >= b,
        Slt => a < b,
        Sle => a <= b,
    };
    Some(Value::Int(-i64::from(holds)))
}

/// The value of type `narrow` that `wide` is an extension of.
fn extended(body: &Body, wide: Value, narrow: TypeId) -> Option<Value> {
    let extension = &body[wide.as_inst()?];
    let matches = matches!(extension.op, Opcode::ZExt | Opcode::SExt) && extension.operands[0].ty == narrow;
    matches.then(|| extension.operand(0))
}

/// The field that an `extractvalue` reads, if a short chain of `insertvalue` put it there.
fn inserted(body: &Body, extract: &Inst) -> Option<Value> {
    let index = |inst: &Inst| inst.suffix().trim_start_matches([',', ' ']).parse::<u32>().ok();
    let (wanted, mut aggregate) = (index(extract)?, extract.operand(0));
    for _ in 0..8 {
        let insert = Some(&body[aggregate.as_inst()?]).filter(|inst| inst.op == Opcode::InsertValue)?;
        if index(insert)? == wanted {
            return Some(insert.operand(1));
        }
        aggregate = insert.operand(0);
    }
    None
}

fn intrinsic(module: &Module, call: &Inst) -> Option<Value> {
    let known @ Value::Int(_) = call.args().first()?.value else { return None };
    let name = &module.callee(call)?.name;
    if name.starts_with("llvm.expect.") {
        Some(known)
    } else {
        name.starts_with("llvm.is.constant.").then_some(Value::Int(-1))
    }
}
