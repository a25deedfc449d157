//! The inliner: callees before callers, and in each caller the lightest call first.
//!
//! It decides, and `transform::Splicer` does the work. It does not inline across units, guess the
//! target of an indirect call, or inline part of a callee.

mod callees;
mod caller;
mod counts;
mod kinds;
mod legality;
mod options;
mod policy;
mod site;

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};

use callees::Callee;
use caller::Caller;
use counts::Counts;
pub(super) use kinds::Inline;
pub(super) use options::{Options, Preset};
use policy::Policy;
use site::Site;

use crate::Reason;
use crate::ir::{Body, IrError, Linkage, Module, Value};
use crate::transform;

/// Any unit may grow by this many instructions, however small it is.
const GROWTH_ALLOWANCE: usize = 100_000;

/// What outlasts the work on one caller. Functions are named by their position in the module.
struct Inliner<'r, 'a> {
    module: &'r mut Module<'a>,
    options: &'r Options,
    policy: &'r dyn Policy,
    callees: Vec<Option<Callee>>,
    /// For each function, the references to it from bodies that are still needed.
    references: Vec<usize>,
    counts: Counts,
    sites: Vec<Site>,
    /// The instructions that may still be copied.
    growth_left: usize,
}

pub(super) fn run(module: &mut Module, options: &Options) -> Result<(), IrError> {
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
    let mut inliner = Inliner {
        options,
        policy: options,
        callees: vec![None; references.len()],
        references,
        counts: Counts::new(module),
        sites: Vec::new(),
        growth_left: size.saturating_mul(options.max_growth).saturating_add(GROWTH_ALLOWANCE),
        module,
    };
    for cycle in kosaraju_scc(&graph) {
        // The search reached the cycle at its first member, so the last ones are the deepest callees.
        for function in cycle.iter().rev().map(|node| node.index()) {
            if let Some(caller) = Caller::new(&mut inliner, function) {
                caller.run();
            }
        }
    }
    inliner.counts.store(inliner.module);
    let removed = transform::remove_dead_functions(module)?;
    Inline::FunctionRemoved.add(removed as u64);
    // Tags name this run's sites.
    for function in &mut module.functions {
        if let Some(mut body) = function.take_body() {
            body.insts.iter_mut().for_each(|inst| inst.tag = 0);
            function.put_body(body, false);
        }
    }
    Ok(())
}

/// One entry for each reference.
fn functions_used<'m>(module: &'m Module, body: &'m Body) -> impl Iterator<Item = usize> + 'm {
    module.globals_used(body).filter_map(|global| module.function_index(Value::Global(global)))
}

impl Inliner<'_, '_> {
    /// Whether a function is removed once nothing refers to it.
    fn is_private(&self, function: usize) -> bool {
        let function = &self.module.functions[function];
        function.linkage == Linkage::Local
            && !function.has_comdat
            && !self.module.global(function.id).is_pinned
    }

    /// Forgets one reference to each of `functions`, and removes those that this leaves unused.
    fn release(&mut self, mut functions: Vec<usize>) {
        while let Some(function) = functions.pop() {
            self.references[function] = self.references[function].saturating_sub(1);
            if self.references[function] == 0
                && self.is_private(function)
                && let Some(body) = self.module.functions[function].take_body()
            {
                functions.extend(functions_used(self.module, &body));
                self.module.functions[function].remove();
                Inline::FunctionRemoved.count();
            }
        }
    }
}
