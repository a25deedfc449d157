//! Which allocas can be split, and where. An alloca is cut wherever an access to it begins or ends,
//! and a copy between two carries the cuts of each over to the other.

use std::ops::Range;

use smallvec::SmallVec;

use crate::passes::analysis::Address;
use crate::passes::analysis::calls::Transfer;
use crate::passes::ir::{Body, Flags, Inst, InstId, Module, Opcode, Type, TypeId, Value};
use crate::passes::transform::dead_code::is_lifetime_marker;

/// The most accesses of different place or type that one alloca may have.
const MAX_SPANS: usize = 64;
/// Each sweep carries cuts along any chain of copies that runs with the code, or against it.
const MAX_SWEEPS: usize = 16;
/// What is only copied is copied in pieces of up to this many bytes.
const WORD: u64 = 8;

/// Why an aggregate stays whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Whole {
    AddressUsed,
    VariableOffset,
    Volatile,
    TooManyParts,
    OddAccess,
}

/// Some bytes of an alloca.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub(super) start: u64,
    pub(super) end: u64,
    /// `None` for bytes that are only copied.
    pub(super) ty: Option<TypeId>,
}

pub(super) struct Aggregate {
    pub(super) alloca: InstId,
    pub(super) obstacle: Option<Whole>,
    /// Whether `promote` could not take it as it is.
    pub(super) has_parts: bool,
    size: u64,
    spans: Vec<Span>,
}

/// A `memcpy` or its like, with each end that is in an alloca: its index and the offset.
struct Move {
    ends: [Option<(usize, u64)>; 2],
    length: u64,
}

pub(super) struct Plan {
    pub(super) aggregates: Vec<Aggregate>,
    /// For each pointer into an alloca: its index, and the offset.
    places: Vec<Option<(u32, i32)>>,
}

impl Plan {
    pub(super) fn new(module: &Module, body: &Body) -> Self {
        let mut plan = Self { aggregates: Vec::new(), places: vec![None; body.insts.len()] };
        for (alloca, inst) in
            body.placed().filter(|(_, inst)| inst.is_single_alloca() && inst.ty == TypeId::PTR)
        {
            let Some(size) = module.size_of(inst.aux) else { continue };
            plan.places[alloca.index()] = Some((plan.aggregates.len() as u32, 0));
            plan.aggregates.push(Aggregate {
                alloca,
                obstacle: None,
                has_parts: false,
                size,
                spans: Vec::new(),
            });
        }
        if plan.aggregates.is_empty() {
            return plan;
        }
        for (id, _) in body.placed().filter(|(_, inst)| inst.op == Opcode::GetElementPtr) {
            let Address { base, offset } = Address::of(module, body, Value::Inst(id));
            let root = base.as_inst().filter(|&root| body[root].op == Opcode::Alloca);
            plan.places[id.index()] = root.and_then(|root| Some((plan.places[root.index()]?.0, offset)));
        }
        let mut moves = Vec::new();
        for (id, inst) in body.placed().filter(|(_, inst)| inst.op != Opcode::Debug) {
            let mut ends = [None; 2];
            for (position, operand) in inst.operands.iter().enumerate() {
                let Some((index, offset)) = plan.place(operand.value) else { continue };
                match plan.note_use(module, (id, inst), position, index, offset) {
                    Ok(true) => ends[position - 1] = Some((index, offset as u64)),
                    Ok(false) => {}
                    Err(obstacle) => _ = plan.aggregates[index].obstacle.get_or_insert(obstacle),
                }
            }
            let length = || Transfer::of(module, inst)?.length;
            moves.extend((ends != [None; 2]).then(length).flatten().map(|length| Move { ends, length }));
        }
        plan.spread(&moves);
        moves.iter().for_each(|each| plan.fill_gaps(each));
        plan.spread(&moves);
        plan
    }

    pub(super) fn place(&self, pointer: Value) -> Option<(usize, i32)> {
        let (index, offset) = (*self.places.get(pointer.as_inst()?.index())?)?;
        Some((index as usize, offset))
    }

    /// Returns whether the use is one end of a copy or a fill.
    fn note_use(
        &mut self,
        module: &Module,
        (id, user): (InstId, &Inst),
        position: usize,
        index: usize,
        offset: i32,
    ) -> Result<bool, Whole> {
        let aggregate = &mut self.aggregates[index];
        let start = u64::try_from(offset).map_err(|_| Whole::OddAccess);
        match (user.op, position, user.accessed()) {
            (Opcode::GetElementPtr, 0, _) => {
                aggregate.has_parts = true;
                self.places[id.index()].map(|_| false).ok_or(Whole::VariableOffset)
            }
            (Opcode::Load, _, Some((_, ty))) | (Opcode::Store, 1, Some((_, ty))) => {
                if user.flags.intersects(Flags::VOLATILE | Flags::ATOMIC) {
                    return Err(Whole::Volatile);
                }
                aggregate.access(module, start?, ty, 0).map(|()| false)
            }
            _ if is_lifetime_marker(module, user) => Ok(false),
            _ => {
                let transfer =
                    Transfer::of(module, user).filter(|_| position > 0).ok_or(Whole::AddressUsed)?;
                aggregate.has_parts = true;
                let end = start?.checked_add(transfer.length.ok_or(Whole::VariableOffset)?);
                let is_known = !transfer.is_fill || matches!(transfer.source, Value::Int(_));
                let is_inside = end.is_some_and(|end| end <= aggregate.size) && position <= 2;
                if is_known && is_inside { Ok(true) } else { Err(Whole::OddAccess) }
            }
        }
    }

    /// Carries spans across copies until both ends of each are cut alike.
    fn spread(&mut self, moves: &[Move]) {
        for sweep in 1..=MAX_SWEEPS {
            let mut changed = false;
            for each in moves.iter().chain(moves.iter().rev()) {
                let [a, b] = each.ends.map(|end| end.filter(|end| self.aggregates[end.0].obstacle.is_none()));
                for ((from, start), (to, other)) in
                    [(a, a), (b, b), (a, b), (b, a)].iter().filter_map(|(x, y)| x.zip(*y))
                {
                    let spans = self.aggregates[from]
                        .spans
                        .iter()
                        .filter_map(|span| span.within(start..start + each.length));
                    for span in spans.collect::<SmallVec<[_; 8]>>() {
                        let moved =
                            Span { start: span.start - start + other, end: span.end - start + other, ..span };
                        changed |= self.aggregates[to].add(moved);
                    }
                }
            }
            if !changed {
                return;
            } else if sweep == MAX_SWEEPS {
                for (index, _) in moves.iter().flat_map(|each| each.ends).flatten() {
                    self.aggregates[index].obstacle.get_or_insert(Whole::TooManyParts);
                }
            }
        }
    }

    /// Gives spans to the bytes of a copy that no load or store touches.
    fn fill_gaps(&mut self, each: &Move) {
        for (index, mut at) in each.ends.into_iter().flatten() {
            let (aggregate, end) = (&mut self.aggregates[index], at + each.length);
            while at < end && aggregate.obstacle.is_none() {
                if let Some(span) = aggregate.spans.iter().find(|span| span.start <= at && at < span.end) {
                    at = span.end;
                    continue;
                }
                let next = aggregate
                    .spans
                    .iter()
                    .map(|span| span.start)
                    .filter(|&start| start > at)
                    .fold(end, u64::min);
                let size = 1 << (at | WORD).trailing_zeros().min((next - at).ilog2());
                aggregate.add(Span { start: at, end: at + size, ty: None });
            }
        }
    }
}

impl Span {
    fn within(self, range: Range<u64>) -> Option<Self> {
        let (start, end) = (self.start.max(range.start), self.end.min(range.end));
        let ty = self.ty.filter(|_| (start, end) == (self.start, self.end));
        (start < end).then_some(Self { start, end, ty })
    }
}

impl Aggregate {
    fn access(&mut self, module: &Module, start: u64, ty: TypeId, depth: u32) -> Result<(), Whole> {
        let size = module.store_size_of(ty).filter(|&size| size <= self.size.saturating_sub(start));
        let end = start + size.ok_or(Whole::OddAccess)?;
        if is_scalar(module, ty) {
            self.has_parts |= self.add(Span { start, end, ty: Some(ty) }) && self.spans.len() > 1;
            return Ok(());
        }
        let parts = parts(module, ty).filter(|_| depth < 4).ok_or(Whole::OddAccess)?;
        self.has_parts = true;
        parts.into_iter().try_for_each(|(offset, part)| self.access(module, start + offset, part, depth + 1))
    }

    /// Returns whether the span is new.
    fn add(&mut self, span: Span) -> bool {
        let is_known = |known: &Span| *known == span || Span { ty: None, ..*known } == span;
        if self.obstacle.is_some() || self.spans.iter().any(is_known) {
            return false;
        }
        self.spans.push(span);
        self.obstacle = (self.spans.len() > MAX_SPANS).then_some(Whole::TooManyParts);
        true
    }

    /// The spans between neighbouring cuts, in order. One that is ever a pointer or a float is that.
    pub(super) fn pieces(&self, module: &Module) -> Vec<Span> {
        let mut cuts: Vec<u64> = self.spans.iter().flat_map(|span| [span.start, span.end]).collect();
        cuts.sort_unstable();
        cuts.dedup();
        let piece = |pair: &[u64]| {
            let spans = self.spans.iter().filter_map(|span| span.within(pair[0]..pair[1]));
            spans
                .max_by_key(|span| span.ty.map(|ty| (ty == TypeId::PTR, module.types.int_bits(ty).is_none())))
        };
        cuts.windows(2).filter_map(piece).collect()
    }
}

/// Whether a value fills its bytes, and can be made from an integer.
pub(super) fn is_scalar(module: &Module, ty: TypeId) -> bool {
    ty == TypeId::PTR
        || matches!(module.types.get(ty), Type::Int(bits) | Type::Float(_, bits) if bits % 8 == 0)
}

/// The offset and type of each field or element. A vector has parts only if it is the kind in
/// which a small struct is passed.
pub(super) fn parts(module: &Module, ty: TypeId) -> Option<Vec<(u64, TypeId)>> {
    let (length, element) = match *module.types.resolve(ty) {
        Type::Struct { ref fields, .. } if fields.len() <= 16 => {
            let field = |(index, &field)| Some((module.field_offset(ty, index)?, field));
            return fields.iter().enumerate().map(field).collect();
        }
        Type::Array(length @ ..=16, element) => (length, element),
        Type::Vector { length: 2, element, scalable: false } if module.bits_of(element) == Some(32) => {
            (2, element)
        }
        _ => return None,
    };
    (0..length).map(|index| Some((index * module.size_of(element)?, element))).collect()
}
