//! Arrays that may overlap. They pass if a check before the region can compare their addresses,
//! which takes base pointers that are known by then.

use super::check::Check;
use super::effects;
use super::fault::{Cause, Fault};
use super::kinds::Rejection;
use super::model::Access;
use crate::passes::analysis::{LoopId, Tags};
use crate::passes::ir::{Inst, Opcode, Operand, Value};

impl Check<'_, '_, '_> {
    pub(super) fn check_aliasing(&mut self, access: Access) -> Result<(), Fault> {
        self.model.aliases.has_loaded_base |= self.defines(access.base);
        self.model.aliases.unsorted.push(access);
        if self.options.runtime_alias_checks && !self.model.aliases.has_loaded_base {
            return Ok(());
        }
        let set = std::mem::take(&mut self.model.aliases.unsorted)
            .into_iter()
            .fold(0, |_, each| self.sort_in(each));
        let members = &self.model.aliases.members;
        self.facts.budget.spend(members.len());
        let bases: Vec<_> =
            members.iter().filter(|member| member.1 == set).map(|member| member.0.0).collect();
        let Some(&other) = bases.iter().find(|&&base| base != access.base) else { return Ok(()) };
        let mut hoisted = Vec::new();
        let mut late = bases.iter().copied().filter(|&base| {
            let is_known = !self.defines(base) || self.is_hoistable(base, &hoisted);
            hoisted.extend((is_known && self.defines(base)).then_some(base));
            !(is_known && self.options.runtime_alias_checks)
        });
        match late.next() {
            Some(late) => {
                let other = if late == access.base { other } else { late };
                Err(access.fault(Rejection::Alias).because(Cause::Overlap(access.base, other)))
            }
            None => Ok(()),
        }
    }

    /// Adds an access, merges all sets that it may overlap, and returns the result.
    fn sort_in(&mut self, access: Access) -> usize {
        let (sets, new) = (&mut self.model.aliases, (access.base, Tags::of(&self.facts.body[access.inst])));
        let position = *sets.positions.entry(new).or_insert(sets.members.len());
        if let Some(&(_, set)) = sets.members.get(position) {
            return set;
        }
        if self.facts.budget.spend(sets.members.len()).is_some() {
            let mut merges = vec![false; position];
            for &(member, set) in &sets.members {
                merges[set] =
                    merges[set] || member.0 == new.0 || self.survey.aliasing.accesses_may_alias(member, new);
            }
            sets.members.iter_mut().filter(|member| merges[member.1]).for_each(|member| member.1 = position);
        }
        sets.members.push((new, position));
        position
    }

    /// Whether a base pointer can be loaded before the region, given that those in `hoisted` can.
    fn is_hoistable(&mut self, base: Value, hoisted: &[Value]) -> bool {
        let facts = self.facts;
        let Some(load) = facts.inst(base).filter(|inst| inst.op == Opcode::Load) else { return false };
        let scope = facts.loops.innermost(load.block);
        let loops: Vec<_> = facts.loops.around(load.block).take_while(|&id| self.holds_loop(id)).collect();
        facts.budget.spend(loops.len() + hoisted.len());
        let address = load.operands[0];
        if let Some(field) = facts.inst(address.value).filter(|inst| inst.op == Opcode::GetElementPtr)
            && hoisted.contains(&field.operand(0))
            && field.operands[1..].iter().all(|&index| self.is_fixed(index, scope, loops.last().copied()))
        {
            return true;
        }
        if !self.is_fixed(address, scope, loops.last().copied()) {
            return false;
        }
        let users = self.survey.aliasing.users(address.value).to_vec();
        facts.budget.spend(users.len());
        let overwrites = |user: &Inst| {
            self.contains(user.block)
                && effects::may_write(facts, user)
                && (facts.dominators.dominates(user.block, load.block) || self.always_runs(user.block))
        };
        !users.iter().any(|&user| overwrites(&facts.body[user]))
    }

    /// Whether an operand, used in the loop `scope`, stays the same throughout the loop `outermost`.
    fn is_fixed(&mut self, operand: Operand, scope: Option<LoopId>, outermost: Option<LoopId>) -> bool {
        let evolution = &mut self.survey.evolution;
        outermost.is_none_or(|id| {
            evolution.at(operand, scope).is_some_and(|expr| evolution.algebra.is_invariant(expr, id))
        })
    }
}
