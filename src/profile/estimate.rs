//! Shares out among a function's calls the time for which the profile names no caller.
//!
//! A call is taken to run as often as the instructions around it are sampled. Callees go before their callers,
//! so that time rises through the call graph, as in gprof. It goes round no cycle.

use indexmap::IndexMap;
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rustc_hash::FxBuildHasher;

use super::costs::{Callee, Cost, Costs};
use crate::machine::Item;

/// How many bytes on either side of a call count as around it.
const AROUND: u32 = 32;
/// What a sample elsewhere in the caller counts for, beside one around the call.
const ELSEWHERE: f64 = 0.01;

pub(super) fn share_out(costs: &mut Costs) {
    if costs.uncalled.is_empty() {
        return;
    }
    let count = costs.functions.len();
    let mut callers: IndexMap<_, Vec<Item>, FxBuildHasher> =
        (0..count).map(|index| (Callee::Ours(index), Vec::new())).collect();
    for caller in 0..count {
        for entry in 0..costs.function(caller).body.calls.len() {
            for callee in costs.callees((caller, entry)) {
                callers.entry(callee).or_default().push((caller, entry));
            }
        }
    }
    let mut graph = DiGraph::<(), ()>::new();
    callers.keys().for_each(|_| _ = graph.add_node(()));
    for (callee, calls) in callers.values().enumerate() {
        graph.extend_with_edges(
            calls.iter().map(|&(caller, _)| (NodeIndex::new(caller), NodeIndex::new(callee))),
        );
    }
    let mut pending: Vec<_> =
        callers.keys().map(|callee| costs.uncalled.get(callee).copied().unwrap_or(0.0)).collect();
    for callee in kosaraju_scc(&graph).into_iter().flatten().map(NodeIndex::index) {
        let time = pending[callee];
        if time == 0.0 {
            continue;
        }
        let calls: Vec<_> = callers[callee]
            .iter()
            .filter(|call| call.0 != callee)
            .map(|&call| (call, heat(costs, call)))
            .collect();
        let all: f64 = calls.iter().map(|(_, heat)| heat).sum();
        for &(call, heat) in &calls {
            let part = time * if all > 0.0 { heat / all } else { 1.0 / calls.len() as f64 };
            costs.calls.add(call, Cost::estimate(part));
            pending[call.0] += part;
        }
    }
}

fn heat(costs: &Costs, (caller, entry): Item) -> f64 {
    let body = &costs.function(caller).body;
    let offset = body.calls[entry].offset;
    let span = |offset| body.span_at(offset).unwrap_or(0);
    let in_loop = |index: usize| body.spans.get(index).map(|span| span.in_loop);
    // What runs before a loop lies next to it, and is not hot for that.
    let around = (span(offset.saturating_sub(AROUND))..=span(offset.saturating_add(AROUND)))
        .filter(|&index| in_loop(index) == in_loop(span(offset)));
    let near: f64 = around.map(|index| costs.spans.get((caller, index)).all).sum();
    near + ELSEWHERE * costs.own[caller].all
}
