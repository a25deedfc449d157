//! Whether two pointers may lead into the same object, at any offset.
//!
//! The answer is no when they come from distinct objects, or when the accesses' type or scope
//! metadata rule it out. In doubt it is yes.

mod tags;

use std::cell::OnceCell;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
pub(crate) use tags::Tags;

use super::calls::Transfer;
use super::facts::Facts;
use crate::passes::ir::{Flags, GlobalKind, Inst, InstId, Opcode, ParamFlags, Type, TypeId, Value};

/// A pointer that may come from more values than this may come from anywhere.
const MAX_SOURCES: usize = 32;
/// An object whose address has more uses than this is taken to escape.
const MAX_USES: usize = 100;

pub(crate) struct Aliasing<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    /// The instructions that have each pointer as an operand. Filled on first use.
    users: Option<FxHashMap<Value, SmallVec<[InstId; 4]>>>,
    escapes: FxHashMap<Value, bool>,
    tags_overlap: FxHashMap<(Tags, Tags), bool>,
    null_is_address: OnceCell<bool>,
}

impl<'f, 'a> Aliasing<'f, 'a> {
    pub(crate) fn new(facts: &'f Facts<'f, 'a>) -> Self {
        let (users, escapes, tags_overlap, null_is_address) = Default::default();
        Self { facts, users, escapes, tags_overlap, null_is_address }
    }

    /// For two accesses, each through a pointer and with its metadata.
    pub(crate) fn accesses_may_alias(&mut self, a: (Value, Tags), b: (Value, Tags)) -> bool {
        let metadata = &self.facts.module.metadata;
        *self.tags_overlap.entry((a.1, b.1)).or_insert_with(|| a.1.may_overlap(b.1, metadata))
            && self.may_alias(a.0, b.0)
    }

    pub(crate) fn may_alias(&mut self, a: Value, b: Value) -> bool {
        let Some((these, those)) = self.objects(a).zip(self.objects(b)) else { return true };
        self.facts.budget.spend(these.len() * those.len());
        these.iter().any(|&a| those.iter().any(|&b| a == b || !(self.excludes(a, b) || self.excludes(b, a))))
    }

    /// Whether a callee can reach what `pointer` leads to only through its own arguments.
    pub(crate) fn is_private(&mut self, pointer: Value) -> bool {
        let objects = self.objects(pointer);
        objects.is_some_and(|all| {
            all.iter().all(|&object| self.is_local_object(object) && !self.escapes(object))
        })
    }

    pub(crate) fn users(&mut self, pointer: Value) -> &[InstId] {
        let facts = self.facts;
        let users = self.users.get_or_insert_with(|| {
            let mut users = FxHashMap::<_, SmallVec<_>>::default();
            for (id, inst) in facts.body.placed().filter(|(_, inst)| inst.op != Opcode::Debug) {
                let pointers = inst.operands.iter().filter(|operand| is_pointer(facts, operand.ty));
                pointers.for_each(|operand| users.entry(operand.value).or_default().push(id));
            }
            users
        });
        users.get(&pointer).map_or(&[], |users| users)
    }

    /// The values that `pointer` is derived from. Undefined ones point at nothing, and so does null unless it
    /// is an address.
    fn objects(&self, pointer: Value) -> Option<SmallVec<[Value; 4]>> {
        let mut seen: SmallVec<[Value; 8]> = smallvec![pointer];
        let (mut objects, mut next) = (SmallVec::new(), 0);
        let mut changes_space = false;
        while let Some(&value) = seen.get(next) {
            next += 1;
            let operation = self.facts.operation(value);
            changes_space |= operation.is_some_and(|inst| inst.op == Opcode::AddrSpaceCast);
            match operation.map(|inst| self.sources(inst)) {
                Some(sources) if !sources.is_empty() => {
                    for source in sources {
                        if !seen.contains(&source) {
                            seen.push(source);
                        }
                        if seen.len() > MAX_SOURCES {
                            return None;
                        }
                    }
                }
                _ if matches!(value, Value::Null | Value::Undef | Value::Poison) => {}
                _ => objects.push(value),
            }
        }
        let may_be_anywhere = seen.contains(&Value::Null) && (changes_space || self.null_is_address());
        (!may_be_anywhere).then_some(objects)
    }

    /// Null is a valid address in every address space but 0. A value does not carry its type, so one pointer into
    /// another space makes every null of the function an address.
    fn null_is_address(&self) -> bool {
        let Facts { module, function, body, .. } = self.facts;
        let is_other_space = |ty| matches!(module.types.get(ty), Type::Pointer(1..));
        *self.null_is_address.get_or_init(|| {
            function.attributes.has("null_pointer_is_valid")
                || body
                    .placed()
                    .any(|(_, inst)| inst.operands.iter().any(|operand| is_other_space(operand.ty)))
        })
    }

    /// The pointers that `inst` only passes on.
    fn sources(&self, inst: &Inst) -> SmallVec<[Value; 2]> {
        self.facts.budget.spend(inst.operands.len());
        match inst.op {
            Opcode::GetElementPtr | Opcode::BitCast | Opcode::AddrSpaceCast => smallvec![inst.operand(0)],
            Opcode::Select => smallvec![inst.operand(1), inst.operand(2)],
            Opcode::Phi => inst.incoming().map(|(value, _)| value).collect(),
            op if op.is_call() => {
                let returned =
                    self.facts.arguments(inst).filter(|each| each.flags.contains(ParamFlags::RETURNED));
                returned.map(|each| each.value).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// Whether what `a` is rules out that another value `b` is the same object.
    fn excludes(&mut self, a: Value, b: Value) -> bool {
        let is_global = |value| matches!(value, Value::Global(id) if self.facts.module.global(id).kind != GlobalKind::Alias);
        if !self.is_local_object(a) {
            return is_global(a) && is_global(b);
        }
        let comes_from_outside =
            |inst: &Inst| inst.op.is_call() || matches!(inst.op, Opcode::Load | Opcode::IntToPtr);
        is_global(b)
            || matches!(b, Value::Arg(_))
            || self.is_local_object(b)
            || self.facts.operation(b).is_some_and(comes_from_outside) && !self.escapes(a)
    }

    /// Whether `value` is memory that only this run of the function can know at first.
    fn is_local_object(&self, value: Value) -> bool {
        let Facts { module, function, .. } = self.facts;
        if let Value::Arg(position) = value {
            return function.params[position as usize]
                .flags
                .intersects(ParamFlags::NOALIAS | ParamFlags::BYVAL);
        }
        self.facts.inst(value).is_some_and(|inst| {
            let declared = module.callee(inst).map(|callee| callee.result_flags).unwrap_or_default();
            inst.op == Opcode::Alloca
                || inst.op.is_call() && (inst.operands[0].flags | declared).contains(ParamFlags::NOALIAS)
        })
    }

    /// Whether the address of a local object may be stored or otherwise become known.
    fn escapes(&mut self, object: Value) -> bool {
        if let Some(&known) = self.escapes.get(&object) {
            return known;
        }
        let (mut pending, mut seen) = (vec![object], FxHashSet::default());
        let (mut uses, mut escapes) = (0, false);
        while let Some(pointer) = pending.pop().filter(|_| !escapes) {
            let facts = self.facts;
            for &id in self.users(pointer).iter().take(MAX_USES + 1) {
                let user = &facts.body[id];
                uses += 1;
                match user.op {
                    Opcode::GetElementPtr
                    | Opcode::BitCast
                    | Opcode::AddrSpaceCast
                    | Opcode::Phi
                    | Opcode::Select
                        if is_pointer(facts, user.ty) =>
                    {
                        pending.extend(seen.insert(id).then_some(Value::Inst(id)));
                    }
                    // An address that goes into a vector or an aggregate is not followed, and so escapes.
                    _ => escapes |= captures(facts, user, pointer),
                }
            }
            escapes |= uses > MAX_USES;
        }
        self.escapes.insert(object, escapes);
        escapes
    }
}

fn is_pointer(facts: &Facts, ty: TypeId) -> bool {
    matches!(facts.module.types.get(ty), Type::Pointer(_))
}

fn captures(facts: &Facts, user: &Inst, pointer: Value) -> bool {
    match user.op {
        _ if user.flags.contains(Flags::VOLATILE) => true,
        Opcode::Load | Opcode::Ret | Opcode::VaArg => false,
        Opcode::Store => user.operand(0) == pointer,
        Opcode::AtomicRmw | Opcode::CmpXchg => {
            user.operands[1..].iter().any(|operand| operand.value == pointer)
        }
        Opcode::ICmp => !user.operands.iter().any(|operand| operand.value == Value::Null),
        op if op.is_call() && user.flags.contains(Flags::BUNDLES) => true,
        _ if Transfer::of(facts.module, user).is_some() => false,
        op if op.is_call() => facts.arguments(user).any(|each| {
            each.value == pointer
                && (!each.flags.contains(ParamFlags::NOCAPTURE) || each.flags.contains(ParamFlags::RETURNED))
        }),
        _ => true,
    }
}
