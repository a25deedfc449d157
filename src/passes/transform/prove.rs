//! Removes the branches in loops that can go only one way, such as a bounds check on a counter.

use super::editor::Editor;
use super::speculation::budget;
use crate::passes::analysis::calls::intrinsic_family;
use crate::passes::analysis::{Facts, decided_branches};
use crate::passes::ir::{Body, Function, InstId, Module, Opcode};

/// What [`prove`] did.
#[derive(Debug, Default)]
pub(crate) struct Proved {
    pub(crate) branches: usize,
    pub(crate) hints: usize,
}

pub(crate) fn prove<'a>(module: &Module<'a>, function: &Function<'a>, body: &mut Body<'a>) -> Proved {
    let facts = Facts::new(module, function, body, budget(body));
    if facts.loops.is_empty() {
        return Proved::default();
    }
    let (decided, hints) = (decided_branches(&facts), hints_on_exits(&facts));
    let mut editor = Editor::new(module, body);
    for &(block, holds) in &decided {
        let id = editor.body.terminator_id(block);
        if let Some((_, [then, otherwise])) = editor.body[id].as_fork() {
            editor.body[id] = editor.body[id].as_jump(if holds { then } else { otherwise });
        }
    }
    for &hint in &hints {
        editor.rewrites.replace(hint, editor.body[hint].operand(1));
    }
    if decided.len() + hints.len() > 0 {
        editor.finish();
    }
    Proved { branches: decided.len(), hints: hints.len() }
}

/// The calls of `llvm.expect` that hide a test by which a loop ends. Others are left for the code generator.
fn hints_on_exits(facts: &Facts) -> Vec<InstId> {
    let Facts { module, body, cfg, loops, .. } = facts;
    let leaves = |&block: &_| {
        loops
            .innermost(block)
            .is_some_and(|id| cfg.successors(block).iter().any(|&to| !loops.contains(id, to)))
    };
    let calls = body.block_ids().filter(leaves).flat_map(|block| body.insts_of(block));
    let calls = calls.filter(|(_, call)| call.op == Opcode::Call && call.operands.len() > 1);
    calls.filter(|(_, call)| intrinsic_family(module, call) == Some("expect")).map(|(id, _)| id).collect()
}
