//! The one table of measures: the figures of a function, a variable, a loop or a program that `functions`, `diff`,
//! gates, rules and SQL know by name.

use parking_lot::RwLock;

use super::kind::Kind;
pub(crate) use crate::registry::Better;

/// The measures that embedders have declared in the runs that this process has read. Each is kept for its life.
static OWN: RwLock<Vec<&Measure>> = RwLock::new(Vec::new());

pub(crate) const BYTES: &str = "bytes";
pub(crate) const STACK: &str = "stack";
pub(crate) const BOUNDS_CHECKS: &str = "bounds-checks";
pub(crate) const INSTRUCTIONS: &str = "instructions";
pub(crate) const BRANCHES: &str = "branches";
pub(crate) const CONDITIONAL_MOVES: &str = "conditional-moves";
pub(crate) const DIVISIONS: &str = "divisions";
pub(crate) const VECTOR_INSTRUCTIONS: &str = "vector-instructions";
pub(crate) const STACK_ACCESSES: &str = "stack-accesses";
pub(crate) const INDIRECT_JUMPS: &str = "indirect-jumps";
pub(crate) const INDIRECT_CALLS: &str = "indirect-calls";
pub(crate) const DATA_BYTES: &str = "data-bytes";
pub(crate) const TIME: &str = "time";

pub(crate) const MEASURES: &[Measure] = &[
    Measure::new(BYTES, Basis::Code, Some(Better::Less), 1),
    // A clone or a cold part is code of its own, but no second frame.
    Measure { combine: u64::max, ..Measure::new(STACK, Basis::Code, Some(Better::Less), 1) },
    Measure::new(BOUNDS_CHECKS, Basis::Code, Some(Better::Less), 60),
    Measure::new(INSTRUCTIONS, Basis::Code, Some(Better::Less), 4),
    Measure::new(BRANCHES, Basis::Code, None, 8),
    Measure::new(CONDITIONAL_MOVES, Basis::Code, None, 30),
    Measure::new(DIVISIONS, Basis::Code, None, 100),
    Measure::new(VECTOR_INSTRUCTIONS, Basis::Code, None, 10),
    Measure::new(STACK_ACCESSES, Basis::Code, None, 6),
    Measure::new(INDIRECT_JUMPS, Basis::Code, None, 60),
    Measure::new(INDIRECT_CALLS, Basis::Code, None, 60),
    Measure { is_noted: true, ..Measure::new("spills", Basis::Code, Some(Better::Less), 30) },
    Measure { is_noted: true, ..Measure::new("reloads", Basis::Code, Some(Better::Less), 12) },
    Measure::new(DATA_BYTES, Basis::Data, Some(Better::Less), 1),
    Measure::new(TIME, Basis::Program, Some(Better::Less), 0),
    Measure::new("width", Basis::Loop, Some(Better::More), 0),
    Measure::new("interleave", Basis::Loop, Some(Better::More), 0),
    Measure::new("occupancy", Basis::Kernel, Some(Better::More), 100),
    Measure::new("sgprs", Basis::Kernel, Some(Better::Less), 10),
    Measure::new("vgprs", Basis::Kernel, Some(Better::Less), 10),
    Measure::new("agprs", Basis::Kernel, Some(Better::Less), 10),
    Measure::new("scratch", Basis::Kernel, Some(Better::Less), 1),
    Measure::new("sgpr-spills", Basis::Kernel, Some(Better::Less), 30),
    Measure::new("vgpr-spills", Basis::Kernel, Some(Better::Less), 30),
    Measure::new("lds", Basis::Kernel, Some(Better::Less), 1),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub(crate) name: &'static str,
    pub(crate) basis: Basis,
    /// A count of one sort of instruction has no direction.
    pub(crate) better: Option<Better>,
    /// How the values of the parts of one function add up.
    pub(crate) combine: fn(u64, u64) -> u64,
    /// A change of one is as much news as a change of so many bytes. It only orders what a diff shows.
    pub(crate) weight: u32,
    /// Of a function: whether it comes from remarks, so that an object file alone does not have it.
    pub(crate) is_noted: bool,
}

/// What a measure is of. A vocabulary says which argument of which remark holds one that is not read from the code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    Code,
    Data,
    Program,
    Loop,
    /// Remarks on a GPU's kernel.
    Kernel,
    /// An embedder's own figure of a function.
    Own,
}

impl Measure {
    const fn new(name: &'static str, basis: Basis, better: Option<Better>, weight: u32) -> Self {
        Self { name, basis, better, combine: u64::saturating_add, weight, is_noted: false }
    }

    pub(crate) fn get(name: &str) -> Option<&'static Self> {
        let is_it = |measure: &&Self| measure.name == name;
        MEASURES.iter().find(is_it).or_else(|| OWN.read().iter().rev().copied().find(is_it))
    }

    /// An embedder's, which is named `PASS.KIND`. From now on [`Self::get`] knows it.
    pub(crate) fn own(name: &str, better: Option<Better>) -> &'static Self {
        Self::get(name).filter(|known| better.is_none() || known.better == better).unwrap_or_else(|| {
            let measure = Box::leak(Self::new(name.to_owned().leak(), Basis::Own, better, 10).into());
            OWN.write().push(measure);
            measure
        })
    }

    pub(crate) fn of_kind(kind: &Kind) -> Option<&'static Self> {
        kind.better.map(|better| Self::own(&format!("{}.{}", kind.pass, kind.name), Some(better)))
    }

    pub(crate) fn all_of(basis: Basis) -> impl Iterator<Item = &'static Self> + Clone {
        MEASURES.iter().filter(move |measure| measure.basis == basis)
    }
}
