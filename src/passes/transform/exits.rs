//! Gives a loop one exit block, where its exits lead to one through blocks that do nothing.

use rustc_hash::FxHashSet;

use super::blocks;
use crate::passes::analysis::{Facts, LoopId};
use crate::passes::ir::{BlockId, Body, Opcode, Value};

const MAX_EXITS: usize = 8;
const MAX_BLOCKS_SKIPPED: usize = 4;

/// An edge from `from` to `first` that can go straight to `to`, where it would arrive from `last`.
pub(super) struct Shortcut {
    from: BlockId,
    first: BlockId,
    last: BlockId,
    to: BlockId,
}

pub(super) fn shortcuts(facts: &Facts) -> Vec<Shortcut> {
    let mut is_taken = FxHashSet::default();
    let all = facts.loops.iter().filter_map(|id| of_loop(facts, id)).flatten();
    all.filter(|shortcut| is_taken.insert(shortcut.from)).collect()
}

fn of_loop(facts: &Facts, id: LoopId) -> Option<Vec<Shortcut>> {
    let (Facts { body, cfg, .. }, exits) = (facts, facts.exits(id));
    if exits.len() > MAX_EXITS || exits.iter().all(|exit| exit.1 == exits[0].1) {
        return None;
    }
    let onward = |&block: &BlockId| {
        let mut insts = body.insts_of(block).filter(|(_, inst)| inst.op != Opcode::Debug);
        let (_, jump) = insts.next().filter(|(_, inst)| inst.op == Opcode::Br)?;
        jump.operand(0).as_block().filter(|&next| next > block && facts.loops.headed_by(next).is_none())
    };
    let way =
        |exit: &(BlockId, BlockId)| std::iter::successors(Some(exit.1), onward).take(MAX_BLOCKS_SKIPPED + 1);
    let to = way(&exits[0]).find(|&block| exits.iter().all(|exit| way(exit).any(|it| it == block)))?;
    let shortcut = |exit @ &(from, first): &(BlockId, BlockId)| {
        // A phi has one value for each block that it is reached from.
        let is_new = body.phis(to).next().is_none() || !cfg.successors(from).contains(&to);
        body.terminator(from).as_fork().filter(|_| is_new)?;
        Some(Shortcut { from, first, last: way(exit).take_while(|&block| block != to).last()?, to })
    };
    exits.iter().filter(|exit| exit.1 != to).map(shortcut).collect()
}

pub(super) fn take(body: &mut Body, shortcuts: &[Shortcut]) {
    for &Shortcut { from, first, last, to } in shortcuts {
        let branch = body.terminator_id(from);
        body[branch].rename_sources(|target| if target == first { to } else { target });
        body.edit_phis(to, |_, phi| {
            let value = phi.incoming().find(|it| it.1 == last).map_or(Value::Poison, |it| it.0);
            phi.add_incoming(value, from);
        });
    }
    if !shortcuts.is_empty() {
        blocks::arrange(body);
    }
}
