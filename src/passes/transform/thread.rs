//! Leads an edge past a branch whose outcome it decides, as an iterator's `None` decides a `match`,
//! and joins the exits of a loop that only jump to one block.

use rustc_hash::FxHashMap;

use super::editor::Editor;
use super::promote::promote_first;
use super::speculation::budget;
use super::{dead_code, exits, fold};
use crate::passes::analysis::calls::intrinsic_family;
use crate::passes::analysis::{Facts, NonNull};
use crate::passes::ir::{
    BlockId, Body, Function, Inst, InstId, Module, Name, Opcode, Operand, TypeId, Value,
};

/// The most instructions that are copied for one edge.
const MAX_COPIED: usize = 16;
/// The most edges that a block may have into it.
const MAX_EDGES: usize = 8;

/// What [`thread`] did.
#[derive(Debug, Default)]
pub(crate) struct Threaded {
    pub(crate) edges: usize,
    pub(crate) exits: usize,
    /// The edges that decide a branch, in a block that cannot be copied.
    pub(crate) kept: usize,
}

/// Whoever comes to `through` from `from` goes on to `to`.
#[derive(Clone, Copy)]
struct Path {
    from: BlockId,
    through: BlockId,
    to: BlockId,
}

/// Only a function with a loop is changed. The body must be in reverse postorder.
pub(crate) fn thread<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Threaded {
    let (facts, mut done) = (Facts::new(module, function, body, budget(body)), Threaded::default());
    if facts.loops.is_empty() || !module.has_plain_stack() {
        return done;
    }
    let paths = decided_paths(&facts, &mut done);
    done.edges = paths.len();
    if paths.is_empty() {
        let shortcuts = exits::shortcuts(&facts);
        done.exits = shortcuts.len();
        exits::take(body, &shortcuts);
    } else {
        let mut editor = Editor::new(module, body);
        let copies: Vec<_> = paths.iter().map(|&path| bypass(editor.body, path)).collect();
        let slots = demote(&mut editor, &copies);
        editor.finish();
        promote_first(module, body, slots);
    }
    done
}

/// No block that is bypassed is next to another, so that each can be copied as it stands.
fn decided_paths(facts: &Facts, done: &mut Threaded) -> Vec<Path> {
    let (Facts { module, body, cfg, .. }, non_null) = (facts, NonNull::new(facts));
    let (mut paths, mut is_taken) = (Vec::new(), vec![false; body.blocks.len()]);
    for through in body.block_ids() {
        let (sources, branch) = (cfg.predecessors(through), body.terminator(through));
        let chooses = matches!(branch.op, Opcode::Br | Opcode::Switch) && branch.operands.len() > 1;
        if !chooses
            || body.phis(through).next().is_none()
            || is_taken[through.index()]
            || !is_join(facts, through)
        {
            continue;
        }
        let is_copied =
            |inst: &&Inst| !matches!(inst.op, Opcode::Phi | Opcode::Debug) && !inst.op.is_terminator();
        let copied = || body.insts_of(through).map(|(_, inst)| inst).filter(is_copied);
        let can_copy = copied().count() <= MAX_COPIED && copied().all(|inst| can_be_copied(module, inst));
        for &from in sources.iter().filter(|&&from| has_one_edge(facts, from, through)) {
            match outcome(facts, &non_null, from, through) {
                Some(to) if can_copy => {
                    paths.push(Path { from, through, to });
                    cfg.successors(through).iter().for_each(|next| is_taken[next.index()] = true);
                }
                Some(_) => done.kept += 1,
                None => {}
            }
        }
    }
    paths
}

/// To bypass the start of a cycle would give it a second entry.
fn is_join(facts: &Facts, block: BlockId) -> bool {
    let sources = facts.cfg.predecessors(block);
    sources.len() <= MAX_EDGES
        && sources.iter().all(|&from| from < block)
        && facts.body[block].address.is_none()
}

fn has_one_edge(facts: &Facts, from: BlockId, to: BlockId) -> bool {
    matches!(facts.body.terminator(from).op, Opcode::Br | Opcode::Switch)
        && facts.cfg.predecessors(to).iter().filter(|&&source| source == from).count() == 1
}

fn can_be_copied(module: &Module, inst: &Inst) -> bool {
    inst.op.is_pure()
        || matches!(inst.op, Opcode::Load | Opcode::Store)
        || dead_code::is_lifetime_marker(module, inst)
        || intrinsic_family(module, inst) == Some("assume")
}

/// Where the branch of `through` goes for those who come from `from`.
fn outcome(facts: &Facts, non_null: &NonNull, from: BlockId, through: BlockId) -> Option<BlockId> {
    let Facts { module, body, .. } = facts;
    facts.budget.spend(body[through].insts.len())?;
    let mut values = arrivals(body, from, through);
    for (id, inst) in body.insts_of(through).filter(|(_, inst)| inst.op.is_pure() && inst.op != Opcode::Phi) {
        if inst.operands.iter().any(|operand| values.contains_key(&operand.value)) {
            let inst = with_values(inst, &values);
            let is_null = || non_null.decides(&inst, from).map(|result| Value::Int(-i64::from(result)));
            values.extend(
                fold::value(module, body, &inst).or_else(is_null).map(|value| (Value::Inst(id), value)),
            );
        }
    }
    fold::target(&with_values(body.terminator(through), &values))
}

/// The value that each phi of `block` takes on the edge from `from`.
fn arrivals(body: &Body, from: BlockId, block: BlockId) -> FxHashMap<Value, Value> {
    let arrival =
        |(id, phi): (InstId, &Inst)| Some((Value::Inst(id), phi.incoming().find(|it| it.1 == from)?.0));
    body.phis(block).filter_map(arrival).collect()
}

fn with_values<'a>(inst: &Inst<'a>, values: &FxHashMap<Value, Value>) -> Inst<'a> {
    let mut copy = inst.clone();
    copy.name.is_copy = true;
    copy.operands.iter_mut().for_each(|it| it.value = values.get(&it.value).copied().unwrap_or(it.value));
    copy
}

/// Gives the edge a copy of the block, which ends in a jump. Returns it, and each value's counterpart.
fn bypass(body: &mut Body, Path { from, through, to }: Path) -> (BlockId, Vec<(InstId, Value)>) {
    let (copy, mut values) =
        (body.add_block(Name::copy_of(body[through].name.text)), arrivals(body, from, through));
    let originals = body[through].insts.clone();
    for &id in &originals {
        let inst = match &body[id] {
            phi if phi.op == Opcode::Phi => continue,
            branch if branch.op.is_terminator() => branch.as_jump(to),
            inst => with_values(inst, &values),
        };
        values.insert(Value::Inst(id), Value::Inst(body.append(copy, inst)));
    }
    let branch = body.terminator_id(from);
    body[branch].rename_sources(|target| if target == through { copy } else { target });
    body.edit_phis(through, |_, phi| phi.retain_incoming(|source| source != from));
    body.edit_phis(to, |_, phi| {
        let value = phi.incoming().find(|it| it.1 == through).map_or(Value::Poison, |it| it.0);
        phi.add_incoming(values.get(&value).copied().unwrap_or(value), copy);
    });
    (copy, originals.into_iter().filter_map(|id| Some((id, *values.get(&Value::Inst(id))?))).collect())
}

/// A value of a copied block now has several definitions. Where other blocks use it, it goes through
/// an alloca, from which `promote` makes the phis. Returns the number of allocas, which come first.
fn demote(editor: &mut Editor, copies: &[(BlockId, Vec<(InstId, Value)>)]) -> usize {
    let mut slots: FxHashMap<InstId, Operand> = FxHashMap::default();
    for &(id, _) in copies.iter().flat_map(|(_, values)| values) {
        let (ty, name) = (editor.body[id].ty, Name::copy_of(editor.body[id].name.text));
        if ty != TypeId::VOID && !slots.contains_key(&id) {
            let slot = editor.at_end_of(editor.body[id].block).alloca(ty, name);
            editor.add(editor.store(Operand::new(Value::Inst(id), ty), slot, None));
            slots.insert(id, slot);
        }
    }
    let read = |editor: &mut Editor, value: Value, anchor: InstId| {
        let id = value.as_inst().filter(|&id| editor.body[id].block != editor.body[anchor].block)?;
        let load = editor.load(editor.body[id].ty, *slots.get(&id)?, None);
        Some(editor.before(anchor).add(load).value)
    };
    for user in editor.body.placed().map(|(id, _)| id).collect::<Vec<_>>() {
        for position in 0..editor.body[user].operands.len() {
            let inst = &editor.body[user];
            let source = inst.operands.get(position + 1).and_then(|next| next.value.as_block());
            let anchor = source
                .filter(|_| inst.op == Opcode::Phi)
                .map_or(user, |from| editor.body.terminator_id(from));
            if let Some(value) = read(editor, inst.operand(position), anchor) {
                editor.body[user].operands[position].value = value;
            }
        }
    }
    for (copy, values) in copies {
        let end = editor.body.terminator_id(*copy);
        for (id, value, &slot) in values.iter().filter_map(|&(id, value)| Some((id, value, slots.get(&id)?)))
        {
            let value = Operand::new(read(editor, value, end).unwrap_or(value), editor.body[id].ty);
            let store = editor.store(value, slot, None);
            editor.before(end).add(store);
        }
    }
    slots.len()
}
