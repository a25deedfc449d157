//! Replaces short chains of instructions by what they come to: a condition that has been made a
//! number and tested again, a field that has been packed into an integer and taken out.

use super::editor::Editor;
use super::fold;
use crate::passes::analysis::calls::intrinsic_family;
use crate::passes::analysis::{Address, null_test};
use crate::passes::ir::{
    BlockId, Body, Function, Inst, InstId, Module, Opcode, Operand, Predicate, TypeId, Value,
};

const MAX_DEPTH: u32 = 8;

/// What [`combine`] did.
#[derive(Debug, Default)]
pub(crate) struct Combined {
    pub(crate) values: usize,
    pub(crate) branches: usize,
}

/// A value that is one of two constants, as a condition holds or not.
#[derive(Clone, Copy)]
struct Choice {
    condition: Value,
    arms: [Value; 2],
}

/// What some bits of an integer are.
#[derive(Clone, Copy, PartialEq)]
enum Bits {
    Zero,
    AllOf(Value),
}

struct Combiner<'e, 'a> {
    editor: Editor<'e, 'a>,
    null_is_valid: bool,
}

pub(crate) fn combine<'a>(module: &Module<'a>, function: &Function, body: &mut Body<'a>) -> Combined {
    let insts: Vec<InstId> = body.placed().map(|(id, _)| id).collect();
    let null_is_valid = function.attributes.has("null_pointer_is_valid");
    let (mut combiner, mut done) =
        (Combiner { editor: Editor::new(module, body), null_is_valid }, Combined::default());
    for id in insts {
        let editor = combiner.editor.before(id);
        editor.rewrites.update(&mut editor.body[id]);
        if let Some(branch) = combiner.branch(id) {
            let old = &mut combiner.editor.body[id];
            // Weights go by the position of an edge.
            let weights = old.attachments.get("prof").filter(|_| branch.successors().eq(old.successors()));
            let attachments = old.attachments.with(module.source, "prof", weights);
            let new = branch.at(old.location);
            let block = std::mem::replace(old, new).block;
            (old.block, old.attachments) = (block, attachments);
            done.branches += 1;
        } else if let Some(value) = combiner.value(id) {
            combiner.editor.rewrites.replace(id, value);
            done.values += 1;
        }
    }
    if done.values + done.branches > 0 {
        combiner.editor.finish();
    }
    done
}

impl<'a> Combiner<'_, 'a> {
    fn inst(&self, value: Value) -> Option<&Inst<'a>> {
        Some(&self.editor.body[value.as_inst()?])
    }

    fn value(&mut self, id: InstId) -> Option<Value> {
        let (module, inst) = (self.editor.module, &self.editor.body[id]);
        match inst.op {
            Opcode::Call if inst.operands.len() == 2 && inst.operand(1) == Value::Int(-1) => {
                (intrinsic_family(module, inst)? == "assume").then_some(Value::Poison)
            }
            Opcode::ExtractValue => self.unchecked(id),
            Opcode::ExtractElement => self.lane(inst),
            Opcode::IntToPtr if inst.ty == TypeId::PTR && inst.operand(0) == Value::Int(0) => {
                Some(Value::Null)
            }
            Opcode::PtrToInt if inst.operands[0].ty == TypeId::PTR && inst.operand(0) == Value::Null => {
                Some(Value::Int(0))
            }
            Opcode::BitCast | Opcode::IntToPtr | Opcode::PtrToInt => self.round_trip(inst),
            Opcode::ICmp | Opcode::Xor | Opcode::Trunc | Opcode::Select if inst.ty == TypeId::I1 => {
                self.against_null(id).or_else(|| self.condition(id))
            }
            Opcode::Trunc => match self.bits(inst.operands[0], 0, module.types.int_bits(inst.ty)?, 0)? {
                Bits::Zero => Some(Value::Int(0)),
                Bits::AllOf(value) => Some(value),
            },
            _ => None,
        }
    }

    fn round_trip(&self, cast: &Inst) -> Option<Value> {
        let (module, there) = (self.editor.module, self.inst(cast.operand(0))?);
        let is_inverse = matches!(there.op, Opcode::BitCast | Opcode::IntToPtr | Opcode::PtrToInt);
        (is_inverse
            && there.operands[0].ty == cast.ty
            && module.bits_of(there.ty)? == module.bits_of(cast.ty)?)
        .then(|| there.operand(0))
    }

    /// The sum, difference or product of `llvm.sadd.with.overflow` and its like.
    fn unchecked(&mut self, id: InstId) -> Option<Value> {
        let extract = &self.editor.body[id];
        let call = self.inst(extract.operand(0)).filter(|_| extract.suffix() == ", 0")?;
        let (name, _) =
            self.editor.module.callee(call)?.name.strip_prefix("llvm.")?.split_once(".with.overflow.")?;
        let (op, &[left, right]) = (name.get(1..)?.parse::<Opcode>().ok()?, call.args()) else { return None };
        op.is_binary().then(|| self.editor.binary(op, Operand::new(left.value, left.ty), right.value).value)
    }

    fn lane(&self, extract: &Inst) -> Option<Value> {
        let inserted = |vector| self.inst(vector).filter(|inst| inst.op == Opcode::InsertElement);
        let is_known = |lane| matches!(lane, Value::Int(0..));
        std::iter::successors(inserted(extract.operand(0)), |insert| inserted(insert.operand(0)))
            .take(MAX_DEPTH as usize)
            .take_while(|insert| is_known(insert.operand(2)) && is_known(extract.operand(1)))
            .find(|insert| insert.operand(2) == extract.operand(1))
            .map(|insert| insert.operand(1))
    }

    /// A test of an address against 0 is one of the pointer, and no variable is at null.
    fn against_null(&mut self, id: InstId) -> Option<Value> {
        let (module, test) = (self.editor.module, &self.editor.body[id]);
        if let Some((pointer, result)) = null_test(test) {
            let address = Address::of(module, self.editor.body, pointer);
            let variable = self.inst(address.base).filter(|inst| inst.op == Opcode::Alloca)?;
            let is_inside = u64::try_from(address.offset).ok()? <= module.size_of(variable.aux)?;
            return (is_inside && variable.is_single_alloca() && !self.null_is_valid)
                .then_some(Value::Int(-i64::from(result)));
        }
        let (predicate, cast) = (test.predicate?, self.inst(test.operand(0))?);
        let pointer = *cast.operands.first().filter(|pointer| pointer.ty == TypeId::PTR)?;
        let is_whole = cast.op == Opcode::PtrToInt && module.bits_of(cast.ty) == module.bits_of(TypeId::PTR);
        (is_whole && test.operand(1) == Value::Int(0))
            .then(|| self.editor.compare(predicate, pointer, Value::Null).value)
    }

    /// A truth value that follows from another alone is that, or its inverse.
    fn condition(&mut self, id: InstId) -> Option<Value> {
        let Choice { condition, arms } = self.choice(&self.editor.body[id], 0)?;
        let comparison =
            self.inst(condition).and_then(|test| Some((test.predicate?, test.operands[0], test.operand(1))));
        match (arms, comparison) {
            ([then, otherwise], _) if then == otherwise => Some(then),
            ([_, Value::Int(0)], _) => Some(condition),
            (_, Some((predicate, left, right))) => {
                Some(self.editor.compare(predicate.inverse(), left, right).value)
            }
            _ if self.editor.body[id].op == Opcode::Xor => None,
            _ => Some(
                self.editor.binary(Opcode::Xor, Operand::new(condition, TypeId::I1), Value::Int(-1)).value,
            ),
        }
    }

    fn choice(&self, inst: &Inst<'a>, depth: u32) -> Option<Choice> {
        let mut variables =
            inst.operands.iter().enumerate().filter(|(_, operand)| !matches!(operand.value, Value::Int(_)));
        // What has been frozen is never poison, though its operand may be.
        let is_plain = inst.op.is_pure() && !matches!(inst.op, Opcode::Phi | Opcode::Freeze);
        let (position, operand) = variables.next().filter(|_| is_plain)?;
        if variables.next().is_some() || depth == MAX_DEPTH {
            return None;
        }
        let itself = Choice { condition: operand.value, arms: [Value::Int(-1), Value::Int(0)] };
        let deeper = self.inst(operand.value).and_then(|inner| self.choice(inner, depth + 1));
        let inner = deeper.or((operand.ty == TypeId::I1).then_some(itself))?;
        let mut trial = inst.clone();
        let [then, otherwise] = inner.arms.map(|arm| {
            trial.operands[position].value = arm;
            fold::value(self.editor.module, self.editor.body, &trial)
                .filter(|value| matches!(value, Value::Int(_)))
        });
        Some(Choice { arms: [then?, otherwise?], ..inner })
    }

    /// The `width` bits of an integer from the bit `low` on, if they are known.
    fn bits(&self, integer: Operand, low: u32, width: u32, depth: u32) -> Option<Bits> {
        let all = self.editor.module.types.int_bits(integer.ty)?;
        if low >= all || integer.value == Value::Int(0) {
            return Some(Bits::Zero);
        } else if low == 0 && width == all {
            return Some(Bits::AllOf(integer.value));
        }
        let inst = self.inst(integer.value).filter(|_| width <= all - low && depth < MAX_DEPTH)?;
        let within = |index: usize, low| self.bits(inst.operands[index], low, width, depth + 1);
        let shift = match inst.operands.get(1).map(|operand| operand.value) {
            Some(Value::Int(shift)) => u32::try_from(shift).ok().filter(|&shift| shift < all),
            _ => None,
        };
        match inst.op {
            Opcode::ZExt | Opcode::Trunc => within(0, low),
            Opcode::LShr => within(0, low.checked_add(shift?)?),
            Opcode::Shl if low + width <= shift? => Some(Bits::Zero),
            Opcode::Shl => within(0, low.checked_sub(shift?)?),
            Opcode::Or => match [within(0, low)?, within(1, low)?] {
                [Bits::Zero, other] | [other, Bits::Zero] => Some(other),
                _ => None,
            },
            _ => None,
        }
    }

    /// A simpler terminator: one without the edges that lead to `unreachable`, or a branch for a switch.
    fn branch(&mut self, id: InstId) -> Option<Inst<'a>> {
        let (body, inst) = (&*self.editor.body, &self.editor.body[id]);
        let first =
            |block: BlockId| body.insts_of(block).map(|(_, inst)| inst).find(|inst| inst.op != Opcode::Debug);
        let is_void = |block: BlockId| {
            let onward = first(block).filter(|jump| jump.op == Opcode::Br && jump.successors().count() == 1);
            let block = onward.and_then(|jump| jump.successors().next()).unwrap_or(block);
            first(block).is_some_and(|first| first.op == Opcode::Unreachable)
        };
        if let Some((_, [a, b])) = inst.as_fork() {
            return [(a, b), (b, a)]
                .into_iter()
                .find(|&(void, _)| is_void(void))
                .map(|(_, other)| Inst::jump(other));
        } else if inst.op != Opcode::Switch
            || inst.operands.iter().any(|case| matches!(case.value, Value::Constant(_)))
        {
            return None;
        }
        if let Some(Choice { condition, arms: [Value::Int(then), Value::Int(otherwise)] }) =
            self.inst(inst.operand(0)).and_then(|selector| self.choice(selector, 0))
        {
            let [then, otherwise] =
                [then, otherwise].map(|value| inst.successors().nth(inst.edge_for(value)));
            return Some(if then == otherwise {
                Inst::jump(then?)
            } else {
                Inst::fork(condition, [then?, otherwise?])
            });
        }
        let (selector, case, targets) = match inst.operands[..] {
            [selector, otherwise, case, then] => (selector, case, [otherwise, then]),
            [selector, default, case, then, _, otherwise] if is_void(default.value.as_block()?) => {
                (selector, case, [otherwise, then])
            }
            _ => return None,
        };
        let targets = [targets[0].value.as_block()?, targets[1].value.as_block()?];
        Some(Inst::fork(self.editor.compare(Predicate::Ne, selector, case.value).value, targets))
    }
}
