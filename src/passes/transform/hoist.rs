//! Moves out of a loop the loads and the integer arithmetic that it does not change.
//!
//! Loops are not rotated, so a load in the body does not run if the first test fails. It is then
//! guarded: before the loop it reads its own address if that test will pass, and else a spare alloca.

use rustc_hash::{FxHashMap, FxHashSet};

use super::editor::Editor;
use super::speculation::{self, budget, cannot_trap, is_integer_operation};
use crate::passes::analysis::calls::always_continues;
use crate::passes::analysis::{Facts, Hazard, LoopId, Memory};
use crate::passes::ir::{
    BlockId, Body, Flags, Function, Inst, InstId, MetaId, Module, Name, Opcode, Operand, TypeId, Value,
};

/// The name of the alloca that a guarded load reads when its loop does not run.
pub(crate) const SPARE: &str = "unread";
/// The most instructions that a loop's first test may take.
const MAX_TEST: usize = 8;

/// What [`hoist`] did. An instruction counts once for each loop that it leaves.
#[derive(Debug, Default)]
pub(crate) struct Hoisted {
    pub(crate) loads: usize,
    pub(crate) guarded_loads: usize,
    pub(crate) computations: usize,
    /// For each load that stays although its address does not change, why.
    pub(crate) kept: Vec<Anchor>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Anchor {
    Hazard(Hazard),
    MayNotRun,
    NoPreheader,
}

/// What is known of whether an instruction runs in the first iteration of its loop.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Runs {
    Always,
    IfTestPasses,
    Perhaps,
}

#[derive(Clone, Copy)]
enum Way {
    AsItIs,
    /// A load that cannot fault, with its known alignment.
    Speculated(u64),
    Guarded,
}

/// The first test by which a loop can end.
struct Test {
    /// What computes it within the loop, in order.
    insts: Vec<InstId>,
    condition: Value,
    stays_if: bool,
}

struct Plan {
    header: BlockId,
    preheader: Option<BlockId>,
    test: Option<Test>,
    moves: Vec<(InstId, Way)>,
}

/// Moves each instruction by one loop. The body must be in reverse postorder.
pub(crate) fn hoist<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Hoisted {
    let (facts, mut done) = (Facts::new(module, function, body, budget(body)), Hoisted::default());
    if facts.loops.is_empty() {
        return done;
    }
    let mut memory = Memory::new(&facts);
    let plan =
        |id| Planner { facts: &facts, memory: &mut memory, id, moved: FxHashSet::default() }.plan(&mut done);
    let plans: Vec<Plan> = facts.loops.iter().map(plan).filter(|plan| !plan.moves.is_empty()).collect();
    if !plans.is_empty() {
        let mut editor = Editor::new(module, body);
        plans.iter().for_each(|plan| _ = plan.apply(&mut editor));
        editor.finish();
    }
    done
}

struct Planner<'p, 'f, 'a> {
    facts: &'f Facts<'f, 'a>,
    memory: &'p mut Memory<'f, 'a>,
    id: LoopId,
    moved: FxHashSet<InstId>,
}

impl Planner<'_, '_, '_> {
    fn plan(mut self, done: &mut Hoisted) -> Plan {
        let (facts, id) = (self.facts, self.id);
        let (Facts { module, body, cfg, loops, .. }, header) = (facts, facts.loops.header(id));
        let mut entries = cfg.predecessors(header).iter().copied().filter(|&from| !loops.contains(id, from));
        let preheader = entries.next().filter(|&from| {
            entries.next().is_none()
                && body.terminator(from).op == Opcode::Br
                && cfg.successors(from).len() == 1
        });
        let mut plan = Plan { header, preheader, test: None, moves: Vec::new() };
        let blocks = self.blocks();
        let is_latch_of = |from, to| loops.headed_by(to).is_some_and(|cycle| loops.contains(cycle, from));
        let is_reducible =
            |&from: &BlockId| cfg.successors(from).iter().all(|&to| to > from || is_latch_of(from, to));
        let mut runs = if blocks.iter().all(is_reducible) { Runs::Always } else { Runs::Perhaps };
        for block in
            blocks.into_iter().take_while(|&block| facts.budget.spend(body[block].insts.len()).is_some())
        {
            let is_own = loops.innermost(block) == Some(id);
            let is_passed = is_own && facts.latches(id).all(|latch| facts.dominators.dominates(block, latch));
            for (inst_id, inst) in body.insts_of(block) {
                match is_own
                    .then(|| self.way(inst_id, if is_passed { runs } else { Runs::Perhaps }))
                    .flatten()
                {
                    Some(Ok(way)) if preheader.is_some() => {
                        *match (inst.op, way) {
                            (Opcode::Load, Way::Guarded) => &mut done.guarded_loads,
                            (Opcode::Load, _) => &mut done.loads,
                            _ => &mut done.computations,
                        } += 1;
                        plan.moves.push((inst_id, way));
                        self.moved.insert(inst_id);
                    }
                    Some(way) if inst.op == Opcode::Load => {
                        done.kept.push(way.err().unwrap_or(Anchor::NoPreheader))
                    }
                    _ => {}
                }
                if runs != Runs::Perhaps && !always_continues(module, inst) {
                    runs = Runs::Perhaps;
                }
            }
            if cfg.successors(block).iter().any(|&to| to <= block && to != header && !self.ends(block)) {
                runs = Runs::Perhaps;
            } else if cfg.successors(block).iter().any(|&to| !loops.contains(id, to)) {
                let test = (runs == Runs::Always && is_passed).then(|| self.test(block)).flatten();
                runs = if test.is_some() { Runs::IfTestPasses } else { Runs::Perhaps };
                plan.test = plan.test.or(test);
            }
        }
        plan
    }

    /// The loop's blocks, each after all that can run before it in one iteration.
    fn blocks(&self) -> Vec<BlockId> {
        let (Facts { loops, budget, .. }, mut blocks) = (self.facts, Vec::new());
        let mut child = None;
        for inner in loops.nest(self.id) {
            if budget.spend(loops.own_blocks(inner).len()).is_none() {
                return Vec::new();
            } else if loops.parent(inner) == Some(self.id) {
                child = Some(loops.header(inner));
            }
            blocks.extend(loops.own_blocks(inner).iter().map(|&block| (child.unwrap_or(block), block)));
        }
        blocks.sort_unstable();
        blocks.into_iter().map(|(_, block)| block).collect()
    }

    /// Whether the cycle that `latch` closes may be taken to end.
    fn ends(&self, latch: BlockId) -> bool {
        let Facts { module, function, body, .. } = self.facts;
        let hints = body
            .terminator(latch)
            .attachments
            .get("llvm.loop")
            .into_iter()
            .flat_map(|id| module.metadata.items(id));
        let mut hints = hints.filter_map(|hint| module.metadata.text(MetaId::parse(hint)?));
        function.attributes.has("mustprogress")
            || hints.any(|hint| hint.contains("\"llvm.loop.mustprogress\""))
    }

    fn is_fixed(&self, value: Value) -> bool {
        value.as_inst().is_none_or(|id| {
            self.moved.contains(&id) || !self.facts.loops.contains(self.id, self.facts.body[id].block)
        })
    }

    /// `None` for what is no candidate.
    fn way(&mut self, id: InstId, runs: Runs) -> Option<Result<Way, Anchor>> {
        let inst = &self.facts.body[id];
        let is_load = inst.op == Opcode::Load && !inst.flags.intersects(Flags::VOLATILE | Flags::ATOMIC);
        if !(is_load || is_integer_operation(inst))
            || !inst.operands.iter().all(|operand| self.is_fixed(operand.value))
        {
            return None;
        }
        let mut alignment = None;
        if is_load {
            let cell = self.memory.cell(id)?;
            if let Err(hazard) = self.memory.keeps_throughout(cell, self.id) {
                return Some(Err(Anchor::Hazard(hazard)));
            }
            alignment = self.memory.readable(cell.address, cell.ty);
        }
        let module = self.facts.module;
        let is_scalar = inst.ty == TypeId::PTR || module.types.int_bits(inst.ty).is_some();
        let can_guard =
            is_scalar && (!is_load || inst.operands[0].ty == TypeId::PTR && module.has_plain_stack());
        Some(match (runs, alignment) {
            (Runs::Always, _) => Ok(Way::AsItIs),
            _ if !is_load && cannot_trap(inst) => Ok(Way::AsItIs),
            (_, Some(alignment)) => Ok(Way::Speculated(alignment)),
            (Runs::IfTestPasses, _) if can_guard => Ok(Way::Guarded),
            _ => Err(Anchor::MayNotRun),
        })
    }

    /// The test that ends `block`, if its first result can be worked out before the loop.
    fn test(&self, block: BlockId) -> Option<Test> {
        let Facts { body, loops, .. } = self.facts;
        let (condition, [then, _]) = body.terminator(block).as_fork()?;
        let (mut insts, mut pending) = (Vec::new(), vec![condition]);
        while let Some(value) = pending.pop() {
            let Some(id) = value.as_inst().filter(|id| !self.is_fixed(value) && !insts.contains(id)) else {
                continue;
            };
            let inst = &body[id];
            if is_integer_operation(inst) && cannot_trap(inst) && insts.len() < MAX_TEST {
                insts.push(id);
                pending.extend(inst.operands.iter().map(|operand| operand.value));
            } else if inst.op != Opcode::Phi || inst.block != loops.header(self.id) {
                return None;
            }
        }
        insts.sort_unstable();
        Some(Test { insts, condition, stays_if: loops.contains(self.id, then) })
    }
}

impl Plan {
    fn apply(&self, editor: &mut Editor) -> Option<()> {
        let (module, preheader, mut guard) = (editor.module, self.preheader?, None);
        editor.at_end_of(preheader);
        for &(id, way) in &self.moves {
            let inst = &mut editor.body[id];
            inst.attachments = speculation::without_scopes(module, inst.attachments);
            match (way, &self.test) {
                (Way::Speculated(alignment), _) => speculation::make_harmless(module, inst, alignment),
                (Way::Guarded, Some(test)) => {
                    let position = usize::from(inst.op != Opcode::Load);
                    let (ty, own) = (inst.ty, inst.operands[position]);
                    let spare = if inst.op == Opcode::Load {
                        speculation::make_harmless(
                            module,
                            inst,
                            inst.alignment().unwrap_or(1).min(module.align_of(ty)?),
                        );
                        editor.alloca(ty, Name::copy_of(SPARE))
                    } else {
                        Operand::new(Value::int(1, module.types.int_bits(ty)?), ty)
                    };
                    let condition = *guard.get_or_insert_with(|| self.first_result(test, preheader, editor));
                    let arms = if test.stays_if { [own, spare] } else { [spare, own] };
                    editor.body[id].operands[position].value = editor.select(condition, arms).value;
                }
                _ => {}
            }
            editor.bring(id);
        }
        Some(())
    }

    fn first_result(&self, test: &Test, preheader: BlockId, editor: &mut Editor) -> Value {
        let start = |(id, phi): (InstId, &Inst)| {
            Some((Value::Inst(id), phi.incoming().find(|it| it.1 == preheader)?.0))
        };
        let mut first: FxHashMap<Value, Value> = editor.body.phis(self.header).filter_map(start).collect();
        for &id in &test.insts {
            let mut copy = editor.body[id].clone();
            copy.name.is_copy = true;
            copy.operands
                .iter_mut()
                .for_each(|it| it.value = first.get(&it.value).copied().unwrap_or(it.value));
            first.insert(Value::Inst(id), editor.add(copy).value);
        }
        first.get(&test.condition).copied().unwrap_or(test.condition)
    }
}
