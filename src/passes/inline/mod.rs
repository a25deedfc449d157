//! The inliner: callees before callers, and in each caller the lightest call first.
//!
//! It decides, and `transform::Splicer` does the work. It does not inline across units, guess the
//! target of an indirect call, or inline part of a callee.

mod call;
mod callees;
mod caller;
mod compatibility;
mod complexity;
mod counts;
mod formula;
mod kinds;
mod legality;
mod log;
mod options;
mod places;
mod policy;
mod selectors;
mod target;
mod unit;

use caller::Caller;
use kinds::Inline;
pub(super) use options::{Options, OwnPolicy, Preset};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
pub use policy::{Candidate, Policy, Verdict};
pub(super) use unit::Shrink;
use unit::{Unit, functions_used};

use super::ir::{IrError, Module};
use super::transform;
use crate::Reason;

pub(super) fn run(module: &mut Module, options: &Options, shrink: Option<Shrink>) -> Result<(), IrError> {
    Inline::list();
    let _time = Inline::Time.start();
    let mut graph = DiGraph::<(), ()>::new();
    let mut references = vec![0; module.functions.len()];
    let mut size = 0;
    module.functions.iter().for_each(|_| _ = graph.add_node(()));
    for (index, function) in module.functions.iter().enumerate().filter(|(_, f)| f.is_definition()) {
        let body = module.body(function)?;
        size += body.size();
        for used in functions_used(module, body) {
            references[used] += 1;
            graph.add_edge(NodeIndex::new(index), NodeIndex::new(used), ());
        }
    }
    let mut unit = Unit::new(module, options, references, size, shrink);
    for cycle in kosaraju_scc(&graph) {
        let is_recursive = cycle.len() > 1 || graph.contains_edge(cycle[0], cycle[0]);
        // The search reached the cycle at its first member, so the last ones are the deepest callees.
        for function in cycle.iter().rev().map(|node| node.index()) {
            if let Some(caller) = Caller::new(&mut unit, function) {
                caller.run(is_recursive);
            }
        }
    }
    unit.counts.store(unit.module);
    let removed = transform::remove_dead_functions(module)?;
    Inline::FunctionRemoved.add(removed as u64);
    // Tags name this run's calls.
    for function in &mut module.functions {
        if let Some(mut body) = function.take_body() {
            body.insts.iter_mut().for_each(|inst| inst.tag = 0);
            Inline::SizeAfter.add(body.size() as u64);
            function.put_body(body, false);
        }
    }
    Ok(())
}
