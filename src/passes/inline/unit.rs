//! What outlasts the work on one caller. Functions are named by their position in the module.

use super::call::Call;
use super::callees::Callee;
use super::counts::Counts;
use super::kinds::Inline;
use super::options::Options;
use super::places::Places;
use super::policy::Policy;
use super::selectors::Selectors;
use crate::Reason;
use crate::passes::ir::{Body, Function, Linkage, Module, Value};

/// Any unit may grow by this many instructions, however small it is.
const GROWTH_ALLOWANCE: usize = 100_000;

pub(super) struct Unit<'r, 'a> {
    pub(super) module: &'r mut Module<'a>,
    pub(super) options: &'r Options,
    pub(super) policy: &'r dyn Policy,
    pub(super) hints: Selectors<'r>,
    pub(super) forbidden: Selectors<'r>,
    pub(super) callees: Vec<Option<Callee>>,
    /// For each function, the references to it from bodies that are still needed.
    pub(super) references: Vec<usize>,
    pub(super) counts: Counts,
    pub(super) places: Places<'a>,
    pub(super) calls: Vec<Call>,
    /// The instructions that may still be copied.
    pub(super) growth_left: usize,
    pub(super) shrink: Option<Shrink>,
}

/// What cleans up a caller after its inlinings, in place of `promote`. It says whether it changed anything.
pub(in crate::passes) type Shrink = for<'a> fn(&Module<'a>, &Function<'a>, &mut Body<'a>) -> bool;

/// One entry for each reference.
#[inline]
pub(super) fn functions_used<'m>(module: &'m Module, body: &'m Body) -> impl Iterator<Item = usize> + 'm {
    module.globals_used(body).filter_map(|global| module.function_index(Value::Global(global)))
}

impl<'r, 'a> Unit<'r, 'a> {
    /// `size` is the module's instructions.
    pub(super) fn new(
        module: &'r mut Module<'a>,
        options: &'r Options,
        references: Vec<usize>,
        size: usize,
        shrink: Option<Shrink>,
    ) -> Self {
        Self {
            options,
            shrink,
            policy: options.own_policy.as_ref().map_or(options, |own| &*own.policy),
            hints: Selectors::new(module, &options.hints),
            forbidden: Selectors::new(module, &options.forbid),
            callees: vec![None; references.len()],
            references,
            counts: Counts::new(module),
            places: Places::default(),
            calls: Vec::new(),
            growth_left: size.saturating_mul(options.max_growth).saturating_add(GROWTH_ALLOWANCE),
            module,
        }
    }

    /// Whether a function is removed once nothing refers to it.
    pub(super) fn is_private(&self, function: usize) -> bool {
        let function = &self.module.functions[function];
        function.linkage == Linkage::Local
            && !function.has_comdat
            && !self.module.global(function.id).is_pinned
    }

    /// Forgets one reference to each of `functions`, and removes those that this leaves unused.
    pub(super) fn release(&mut self, mut functions: Vec<usize>) {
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
