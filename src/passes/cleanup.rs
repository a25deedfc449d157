//! `promote` and `simplify`: the transforms that make raw IR fit for the other passes, counted.
//!
//! They decide too often, and too plainly, for their decisions to be worth keeping one by one.

use crate::Reason;
use crate::ir::{Body, Function, IrError, Module, Opcode};
use crate::transform::{self, Obstacle};

crate::reasons! {
    @always_listed(false)
    pub(super) enum Promote in "promote" {
        /// The alloca became SSA values.
        Promoted: accepted,
        /// The alloca's address is used for more than loads and stores.
        ///
        /// It is an array or a struct, or is passed to a function.
        AddressUsed: rejected(Alias),
        /// The alloca is loaded or stored as volatile or atomic.
        Volatile: rejected(Attribute),
        /// The alloca is loaded and stored as different types, as a union is.
        MixedTypes: rejected(Unsupported),
        /// The alloca has a count, or is outside the entry block.
        NotStatic: rejected(Unsupported),
        /// The alloca's function is optnone.
        ///
        /// Compile with `-O2 -Xclang -disable-llvm-passes`, and not with `-O0`.
        OptNone: rejected(Attribute),
    }
}

crate::reasons! {
    @always_listed(false)
    pub(super) enum Simplify in "simplify" {
        /// An instruction was replaced by a constant or by one of its operands.
        FoldedValue: accepted,
        /// A branch or a switch that could go only one way became a jump.
        FoldedBranch: accepted,
        /// A block was appended to its only predecessor.
        MergedBlock: accepted,
        /// An unreachable block was removed.
        DeadBlock: accepted,
        /// An instruction with no use and no effect was removed.
        DeadInstruction: accepted,
        /// An internal function that nothing refers to was removed.
        DeadFunction: accepted,
        /// The function is optnone, and was left alone.
        OptNone: rejected(Attribute),
    }
}

pub(super) fn is_optnone(function: &Function) -> bool {
    function.attributes.has("optnone")
}

/// Returns whether the body changed.
pub(super) fn promote<'a>(module: &Module<'a>, function: &Function, body: &mut Body<'a>) -> bool {
    if is_optnone(function) {
        Promote::OptNone.add(body.placed().filter(|(_, inst)| inst.op == Opcode::Alloca).count() as u64);
        return false;
    }
    let verdicts = transform::promote(module, body);
    for verdict in &verdicts {
        let kind = match verdict {
            None => Promote::Promoted,
            Some(Obstacle::AddressUsed) => Promote::AddressUsed,
            Some(Obstacle::Volatile) => Promote::Volatile,
            Some(Obstacle::MixedTypes) => Promote::MixedTypes,
            Some(Obstacle::NotStatic) => Promote::NotStatic,
        };
        kind.count();
    }
    verdicts.contains(&None)
}

/// Returns whether the body changed.
pub(super) fn simplify(module: &Module, function: &Function, body: &mut Body) -> bool {
    if is_optnone(function) {
        Simplify::OptNone.count();
        return false;
    }
    let done = transform::simplify(module, body);
    Simplify::FoldedValue.add(done.folded_values as u64);
    Simplify::FoldedBranch.add(done.folded_branches as u64);
    Simplify::MergedBlock.add(done.merged_blocks as u64);
    Simplify::DeadBlock.add(done.dead_blocks as u64);
    Simplify::DeadInstruction.add(done.dead_insts as u64);
    done.changed_anything()
}

pub(super) fn remove_dead_functions(module: &mut Module) -> Result<(), IrError> {
    transform::remove_dead_functions(module).map(|removed| Simplify::DeadFunction.add(removed as u64))
}
