//! Replaces a load by the value that was stored or loaded before, and a computation by an equal one
//! that dominates it. A load through a choice of pointers, as `std::min` returns, becomes a choice
//! of loads.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::editor::Editor;
use super::speculation::{self, budget};
use crate::passes::analysis::calls::always_continues;
use crate::passes::analysis::{Address, Facts, Hazard, Memory};
use crate::passes::ir::{
    BlockId, Body, Flags, Function, Inst, InstId, Module, Opcode, Operand, Predicate, TypeId, Value,
};

/// The most pointers that a load may choose among.
const MAX_CHOICES: usize = 4;

/// What [`forward`] did.
#[derive(Debug, Default)]
pub(crate) struct Forwarded {
    pub(crate) stores: usize,
    pub(crate) loads: usize,
    pub(crate) computations: usize,
    pub(crate) choices: usize,
    /// For each load that stays although an access to its address dominates it, why.
    pub(crate) kept: Vec<Hazard>,
}

/// All that the result of an instruction on integers and pointers depends on.
#[derive(PartialEq, Eq, Hash)]
struct Computation {
    shape: (Opcode, Flags, Option<Predicate>, TypeId, TypeId),
    operands: SmallVec<[(Value, TypeId); 3]>,
}

/// A load that is repeated at the end of each predecessor of a phi of pointers.
struct Choice {
    load: InstId,
    phi: InstId,
    offset: i32,
    /// Set if the load may not have run: an alignment that all of the pointers have.
    speculated: Option<u64>,
}

struct Search<'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    memory: Memory<'f, 'a>,
    replacements: Vec<Option<Value>>,
    computations: FxHashMap<Computation, InstId>,
    accesses: FxHashMap<(Address, TypeId), SmallVec<[InstId; 2]>>,
    choices: Vec<Choice>,
    done: Forwarded,
}

pub(crate) fn forward<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Forwarded {
    let facts = Facts::new(module, function, body, budget(body));
    let (computations, accesses, choices, done) = Default::default();
    let (memory, replacements) = (Memory::new(&facts), vec![None; body.insts.len()]);
    let mut search = Search { facts: &facts, memory, replacements, computations, accesses, choices, done };
    for (id, inst) in facts.dominators.preorder().iter().flat_map(|&block| body.insts_of(block)) {
        search.replacements[id.index()] = search.access(id, inst).or_else(|| search.computation(id, inst));
    }
    let Search { replacements, choices, mut done, .. } = search;
    done.choices = choices.len();
    if done.stores + done.loads + done.computations + done.choices > 0 {
        let mut editor = Editor::new(module, body);
        for (index, value) in replacements.into_iter().enumerate() {
            value.into_iter().for_each(|value| editor.rewrites.replace(InstId::new(index), value));
        }
        choices.iter().for_each(|choice| choice.apply(&mut editor));
        editor.finish();
    }
    done
}

impl Search<'_, '_> {
    fn resolve(&self, value: Value) -> Value {
        value.as_inst().and_then(|id| self.replacements[id.index()]).unwrap_or(value)
    }

    fn computation(&mut self, id: InstId, inst: &Inst) -> Option<Value> {
        speculation::is_integer_operation(inst).then_some(())?;
        let operands =
            inst.operands.iter().map(|operand| (self.resolve(operand.value), operand.ty)).collect();
        let key = Computation { shape: (inst.op, inst.flags, inst.predicate, inst.ty, inst.aux), operands };
        let earlier = self.computations.entry(key).or_insert(id);
        if *earlier == id || !self.facts.dominators.dominates(self.facts.body[*earlier].block, inst.block) {
            *earlier = id;
            return None;
        }
        self.done.computations += 1;
        Some(Value::Inst(*earlier))
    }

    fn access(&mut self, id: InstId, inst: &Inst) -> Option<Value> {
        let (Facts { body, dominators, .. }, cell) = (self.facts, self.memory.cell(id)?);
        let address = Address { base: self.resolve(cell.address.base), ..cell.address };
        let earlier = self.accesses.entry((address, cell.ty)).or_default();
        while earlier.last().is_some_and(|&last| !dominators.dominates(body[last].block, inst.block)) {
            earlier.pop();
        }
        let source = earlier
            .last()
            .copied()
            .filter(|&source| inst.op == Opcode::Load && may_stand_for(&body[source], inst));
        match source.map(|source| (source, self.memory.keeps_between(cell, source, id))) {
            Some((source, Ok(()))) if body[source].op == Opcode::Store => {
                self.done.stores += 1;
                return Some(self.resolve(body[source].operand(0)));
            }
            Some((source, Ok(()))) => {
                self.done.loads += 1;
                return Some(Value::Inst(source));
            }
            Some((_, Err(hazard))) => self.done.kept.push(hazard),
            None => {}
        }
        earlier.push(id);
        let choice = self.choice(id, inst);
        self.choices.extend(choice);
        None
    }

    fn choice(&mut self, load: InstId, inst: &Inst) -> Option<Choice> {
        let (facts, cell) = (self.facts, self.memory.cell(load).filter(|_| inst.op == Opcode::Load)?);
        let (Facts { module, body, cfg, .. }, phi) = (facts, cell.address.base.as_inst()?);
        let (join, offset) = (body[phi].block, cell.address.offset);
        // Blocks are in reverse postorder, and round a cycle this would never end.
        let is_plain = |from: BlockId| from < join && body.terminator(from).op == Opcode::Br;
        let sources = cfg.predecessors(join);
        let is_choice = body[phi].op == Opcode::Phi && sources.len() <= MAX_CHOICES;
        if !is_choice
            || !sources
                .iter()
                .all(|&from| is_plain(from) && sources.iter().filter(|&&it| it == from).count() == 1)
        {
            return None;
        }
        self.memory.keeps_between(cell, phi, load).ok()?;
        let mut between = body.insts_of(join).take_while(|&(id, _)| id != load);
        let is_sure = inst.block == join
            && sources.iter().all(|&from| cfg.successors(from).len() == 1)
            && between.all(|(_, inst)| facts.budget.spend(1).is_some() && always_continues(module, inst));
        let readable = |least: u64, (pointer, _)| {
            let start = Address::of(module, body, pointer);
            let address = Address { offset: start.offset.checked_add(offset)?, ..start };
            Some(least.min(self.memory.readable(address, inst.ty)?))
        };
        let speculated =
            if is_sure { None } else { Some(body[phi].incoming().try_fold(u64::MAX, readable)?) };
        Some(Choice { load, phi, offset, speculated })
    }
}

impl Choice {
    fn apply(&self, editor: &mut Editor) {
        let (mut load, phi) = (editor.body[self.load].clone(), editor.body[self.phi].clone());
        let mut joined = load.as_phi(phi.block);
        load.name.is_copy = true;
        // A scope may begin after the join.
        load.attachments = speculation::without_scopes(editor.module, load.attachments);
        if let Some(alignment) = self.speculated {
            speculation::make_harmless(editor.module, &mut load, alignment);
        }
        for (pointer, from) in phi.incoming() {
            let mut copy = load.clone();
            copy.operands[0].value =
                editor.at_end_of(from).offset(Operand::new(pointer, phi.ty), self.offset.into()).value;
            joined.add_incoming(editor.add(copy).value, from);
        }
        let joined = editor.before(self.phi).add(joined);
        editor.rewrites.replace(self.load, joined.value);
    }
}

/// A load that promises more of its result than a later one may be poison where that is not.
fn may_stand_for(earlier: &Inst, later: &Inst) -> bool {
    let is_shared = |(kind, _)| {
        !matches!(kind, "range" | "nonnull" | "align" | "nofpclass")
            || earlier.attachments.get(kind) == later.attachments.get(kind)
    };
    earlier.attachments.iter().all(is_shared) || earlier.attachments.get("noundef").is_some()
}
