//! Removes unreachable blocks, merges straight runs of blocks, and lays out what is left.

use super::rewrites::Rewrites;
use crate::passes::ir::{BlockId, Body, Inst, Opcode, Value};

/// The reachable blocks in reverse postorder, with a branch's first target before its second.
pub(super) fn layout(body: &Body) -> Vec<BlockId> {
    let mut order = Vec::with_capacity(body.blocks.len());
    let mut seen = vec![false; body.blocks.len()];
    seen[BlockId::ENTRY.index()] = true;
    let mut path = vec![(BlockId::ENTRY, body.successors(BlockId::ENTRY).rev())];
    while let Some((block, rest)) = path.last_mut() {
        if let Some(next) = rest.find(|next| !seen[next.index()]) {
            seen[next.index()] = true;
            path.push((next, body.successors(next).rev()));
        } else {
            order.push(*block);
            path.pop();
        }
    }
    order.reverse();
    order
}

/// The number of edges into each block from those in `order`.
pub(super) fn edge_counts(body: &Body, order: &[BlockId]) -> Vec<u32> {
    let mut counts = vec![0; body.blocks.len()];
    order.iter().flat_map(|&block| body.successors(block)).for_each(|to| counts[to.index()] += 1);
    counts
}

/// Empties the blocks that are not in `order`, and takes from each phi the values of edges that are
/// gone. Returns the number of blocks emptied.
pub(super) fn prune(body: &mut Body, order: &[BlockId]) -> usize {
    let edges = edge_counts(body, order);
    let mut removed = 0;
    for block in body.block_ids().skip(1).filter(|block| edges[block.index()] == 0) {
        let is_stub = body[block].address.is_some() && body.terminator(block).op == Opcode::Unreachable;
        if body[block].insts.len() > usize::from(is_stub) {
            removed += 1;
            body[block].insts.clear();
            if body[block].address.is_some() {
                body.append(block, Inst::unreachable());
            }
        }
    }
    let is_stale = |block: &BlockId| {
        body.phis(*block)
            .next()
            .is_some_and(|(_, phi)| phi.operands.len() != 2 * edges[block.index()] as usize)
    };
    let stale: Vec<BlockId> = order.iter().copied().filter(is_stale).collect();
    if !stale.is_empty() {
        let mut sources: Vec<_> =
            order.iter().flat_map(|&from| body.successors(from).map(move |to| (to, from))).collect();
        sources.sort_unstable();
        let mut allowed = vec![0_u32; body.blocks.len()];
        for block in stale {
            let first = sources.partition_point(|edge| edge.0 < block);
            let into = &sources[first..][..edges[block.index()] as usize];
            body.edit_phis(block, |_, phi| {
                into.iter().for_each(|(_, from)| allowed[from.index()] += 1);
                phi.retain_incoming(|from| {
                    let left = &mut allowed[from.index()];
                    std::mem::replace(left, left.saturating_sub(1)) > 0
                });
                into.iter().for_each(|(_, from)| allowed[from.index()] = 0);
            });
        }
    }
    removed
}

/// Appends each block to its predecessor, where neither has another way. Takes the merged blocks
/// out of `order`, and returns their number.
pub(super) fn merge(body: &mut Body, order: &mut Vec<BlockId>) -> usize {
    let edges = edge_counts(body, order);
    let mut rewrites = Rewrites::new(body);
    let mut merged_into: Vec<BlockId> = body.block_ids().collect();
    for &block in order.iter() {
        while !body[block].insts.is_empty()
            && let jump @ Inst { op: Opcode::Br, .. } = body.terminator(block)
            && let Value::Block(next) = jump.operand(0)
            && edges[next.index()] == 1
            && body[next].address.is_none()
        {
            for (id, phi) in body.phis(next) {
                rewrites.replace(id, phi.operand(0));
            }
            let moved = std::mem::take(&mut body[next].insts);
            moved.iter().for_each(|&id| body[id].block = block);
            body[block].insts.pop();
            body[block].insts.extend(moved);
            merged_into[next.index()] = block;
        }
    }
    let before = order.len();
    order.retain(|&block| merged_into[block.index()] == block);
    if order.len() < before {
        rewrites.apply(body);
        rename_sources(body, &merged_into);
    }
    before - order.len()
}

/// Makes every phi name `renamed[b]` where it named `b`.
pub(super) fn rename_sources(body: &mut Body, renamed: &[BlockId]) {
    for block in body.block_ids() {
        body.edit_phis(block, |_, phi| phi.rename_sources(|from| renamed[from.index()]));
    }
}

/// Drops all that no longer is in `order`, but for blocks whose address is taken.
pub(super) fn compact(body: &mut Body, mut order: Vec<BlockId>) {
    let edges = edge_counts(body, &order);
    order
        .extend(body.block_ids().filter(|&block| edges[block.index()] == 0 && body[block].address.is_some()));
    body.compact(&order);
}

/// Makes the body compact, with its reachable blocks in reverse postorder.
pub(super) fn arrange(body: &mut Body) {
    let order = layout(body);
    prune(body, &order);
    compact(body, order);
}

/// As [`arrange`], for a body that is compact already. Returns whether it was in another order.
pub(crate) fn put_in_order(body: &mut Body) -> bool {
    let is_in_order = layout(body).into_iter().eq(body.block_ids());
    if !is_in_order {
        arrange(body);
    }
    !is_in_order
}
