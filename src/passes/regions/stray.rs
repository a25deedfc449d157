//! Why a loop is in no region that starts with it: it does not end in one place.

use super::kinds::Verdict;
use crate::passes::analysis::{Facts, LoopId};
use crate::passes::ir::{BlockId, InstId, Opcode};

/// How many blocks may lie between a failed check and its `unreachable`, and how many exits are tried.
const MAX_BLOCKS: usize = 8;
const MAX_EXITS: usize = 64;

pub(super) struct Stray {
    pub(super) kind: Verdict,
    /// The terminator that leaves the loop, if any does.
    pub(super) exit: Option<InstId>,
    /// The call that throws or does not return.
    pub(super) call: Option<InstId>,
}

impl Stray {
    pub(super) fn of(facts: &Facts, id: LoopId) -> Self {
        let (body, exits) = (facts.body, facts.exits(id));
        let abnormal = |&(from, to): &(BlockId, BlockId)| {
            let exit = Some(body.terminator_id(from));
            if body.terminator(from).op == Opcode::Invoke {
                return Some(Self { kind: Verdict::MayThrow, exit, call: exit });
            }
            let onward = std::iter::successors(Some(to), |&block| match *facts.cfg.successors(block) {
                [next, _] if body.terminator(block).op == Opcode::Invoke => Some(next),
                [next] => Some(next),
                _ => None,
            });
            let blocks: Vec<BlockId> = onward.take(MAX_BLOCKS).collect();
            let mut insts = blocks.iter().flat_map(|&block| body.insts_of(block)).rev();
            insts.next().filter(|(_, last)| last.op == Opcode::Unreachable)?;
            let call = insts.take(MAX_BLOCKS).find(|(_, inst)| inst.op.is_call()).map(|(call, _)| call);
            Some(Self { kind: Verdict::FailingCheck, exit, call })
        };
        let other = || exits.last().map(|&(from, _)| body.terminator_id(from));
        let found = exits.iter().take(MAX_EXITS).find_map(abnormal);
        found.unwrap_or_else(|| Self { kind: Verdict::NoRegion, exit: other(), call: None })
    }
}
