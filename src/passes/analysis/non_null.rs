//! Pointers that are known not to be null, which is how Rust tells `Some(&x)` from `None`.

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::calls::intrinsic_family;
use super::facts::Facts;
use crate::passes::ir::{BlockId, Flags, Inst, Opcode, ParamFlags, Predicate, TypeId, Value};

/// How many pointers one may be derived from.
const MAX_SOURCES: usize = 32;

pub(crate) struct NonNull<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    /// The blocks in which a pointer is assumed not to be null.
    assumed: FxHashMap<Value, SmallVec<[BlockId; 2]>>,
}

impl<'f, 'a> NonNull<'f, 'a> {
    pub(crate) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        let mut assumed = FxHashMap::<_, SmallVec<_>>::default();
        for (_, call) in facts.body.placed() {
            if intrinsic_family(facts.module, call) == Some("assume")
                && let Some(test) = call.args().first().and_then(|condition| facts.inst(condition.value))
                && let Some((pointer, true)) = null_test(test)
            {
                assumed.entry(pointer).or_default().push(call.block);
            }
        }
        Self { facts, assumed }
    }

    /// The result of `test` at the end of `block`, if it compares with null a pointer that is not.
    pub(crate) fn decides(&self, test: &Inst, block: BlockId) -> Option<bool> {
        let (pointer, result) = null_test(test)?;
        (!self.facts.function.attributes.has("null_pointer_is_valid") && self.holds(pointer, block))
            .then_some(result)
    }

    /// A cycle of phis is not null if nothing null enters it.
    fn holds(&self, pointer: Value, block: BlockId) -> bool {
        let Facts { function, dominators, budget, .. } = self.facts;
        let promises =
            |flags: ParamFlags| flags.intersects(ParamFlags::NONNULL | ParamFlags::DEREFERENCEABLE);
        let (mut sources, mut next): (SmallVec<[_; 8]>, _) = (smallvec![(pointer, block)], 0);
        while let Some(&(pointer, block)) = sources.get(next) {
            next += 1;
            let assumed = self.assumed.get(&pointer).map_or(&[][..], |blocks| blocks);
            if sources.len() > MAX_SOURCES || budget.spend(1 + assumed.len()).is_none() {
                return false;
            }
            let from: SmallVec<[_; 2]> = match (pointer, self.facts.inst(pointer)) {
                _ if assumed.iter().any(|&there| dominators.dominates(there, block)) => continue,
                (Value::Arg(position), _) if promises(function.params[position as usize].flags) => continue,
                (_, Some(inst)) => match inst.op {
                    Opcode::Alloca => continue,
                    Opcode::Load if inst.attachments.get("nonnull").is_some() => continue,
                    Opcode::Call | Opcode::Invoke if promises(inst.operands[0].flags) => continue,
                    Opcode::GetElementPtr if inst.flags.intersects(Flags::INBOUNDS | Flags::NUW) => {
                        smallvec![(inst.operand(0), block)]
                    }
                    Opcode::Phi => inst.incoming().take(MAX_SOURCES + 1).collect(),
                    _ => return false,
                },
                _ => return false,
            };
            if from.len() > MAX_SOURCES {
                return false;
            }
            for source in from {
                if !sources.contains(&source) {
                    sources.push(source);
                }
            }
        }
        true
    }
}

/// The pointer that `test` compares with null, and the result if it is not null.
pub(crate) fn null_test(test: &Inst) -> Option<(Value, bool)> {
    let predicate = test.predicate.filter(|predicate| matches!(predicate, Predicate::Eq | Predicate::Ne))?;
    (test.operand(1) == Value::Null && test.operands[0].ty == TypeId::PTR)
        .then(|| (test.operand(0), predicate == Predicate::Ne))
}
