//! Addresses as a base pointer plus bytes.

use smallvec::SmallVec;

use crate::passes::ir::{Body, Inst, Module, Opcode, Operand, Type, TypeId, Value};

/// How many `getelementptr` are looked through.
const MAX_STEPS: usize = 32;

/// What a `getelementptr` adds to its base.
#[derive(Default)]
pub(crate) struct Displacement {
    /// It fits in 32 bits, and in the pointer if that is narrower, so unequal ones lead to unequal addresses.
    pub(crate) bytes: i32,
    /// Each variable index, with the size of what it counts.
    pub(crate) indices: SmallVec<[(Operand, u64); 2]>,
}

impl Displacement {
    /// `None` for any other instruction, and for one on vectors.
    pub(crate) fn of(module: &Module, inst: &Inst) -> Option<Self> {
        if inst.op != Opcode::GetElementPtr || !matches!(module.types.get(inst.ty), Type::Pointer(_)) {
            return None;
        }
        let (mut ty, mut total) = (inst.aux, Self::default());
        for (position, &index) in inst.operands[1..].iter().enumerate() {
            let bytes = match (module.types.resolve(ty), index.value) {
                (Type::Struct { fields, .. }, Value::Int(field)) if position > 0 => {
                    let offset = module.field_offset(ty, usize::try_from(field).ok()?)?;
                    ty = *fields.get(field as usize)?;
                    i128::from(offset)
                }
                (shape, value) => {
                    match shape {
                        _ if position == 0 => {}
                        Type::Array(_, element) => ty = *element,
                        _ => return None,
                    }
                    let size = module.size_of(ty)?;
                    let Value::Int(count) = value else {
                        total.indices.push((index, size));
                        continue;
                    };
                    i128::from(count) * i128::from(size)
                }
            };
            total.bytes = total.bytes.checked_add(bytes.try_into().ok()?)?;
        }
        fits(module, inst.ty, total.bytes).then_some(total)
    }
}

/// A pointer, split into the last one that is not at a fixed distance from another, and that distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub(crate) base: Value,
    pub(crate) offset: i32,
}

impl Address {
    pub(crate) fn of(module: &Module, body: &Body, pointer: Value) -> Self {
        let step = |&Self { base, offset }: &Self| {
            let inst = match base {
                Value::Constant(id) => module.constant(id).expression.as_ref()?,
                _ => &body[base.as_inst()?],
            };
            let fixed = Displacement::of(module, inst).filter(|step| step.indices.is_empty())?;
            let offset = offset.checked_add(fixed.bytes).filter(|&sum| fits(module, inst.ty, sum))?;
            Some(Self { base: inst.operand(0), offset })
        };
        let start = Self { base: pointer, offset: 0 };
        std::iter::successors(Some(start), step).take(MAX_STEPS).last().unwrap_or(start)
    }
}

/// Whether a pointer of this type can move by `bytes` without wrapping around to another offset.
fn fits(module: &Module, pointer: TypeId, bytes: i32) -> bool {
    i8::try_from(bytes).is_ok()
        || module.bits_of(pointer).is_some_and(|bits| bits >= 32 || bytes.unsigned_abs() < (1 << bits) / 2)
}

/// The alignment of what lies `offset` bytes after an address that has `alignment`.
pub(crate) fn alignment_at(alignment: u64, offset: u64) -> u64 {
    1 << (alignment.max(1) | offset).trailing_zeros()
}
