//! Which legal calls are worth inlining. A policy sees figures, and never the IR itself.

use super::{Inline, Options};
use crate::ir::{Body, Inst, Module, Opcode, Value};
use crate::transform::is_lifetime_marker;

/// A legal call, as a policy sees it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Candidate {
    /// Of the callee, less that of the call that it replaces. At least 1.
    pub(super) complexity: u32,
    /// The callee's instructions.
    pub(super) size: usize,
    /// The bytes of the callee's allocas.
    pub(super) frame: u64,
    /// How often the call runs for one entry of the caller.
    pub(super) ratio: f64,
    /// Its part of all calls in the profile.
    pub(super) share: Option<f64>,
    pub(super) is_hinted: bool,
    pub(super) is_always_inline: bool,
    pub(super) has_inlinehint: bool,
    /// Whether the callee goes away once this call is inlined.
    pub(super) is_only_call: bool,
    pub(super) is_cold: bool,
    pub(super) is_for_size: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Verdict {
    pub(super) kind: Inline,
    /// The weight above which a call is too heavy.
    pub(super) limit: f64,
    /// Whether all that is still queued gets the same verdict.
    pub(super) stops: bool,
}

pub(super) trait Policy {
    /// What one instruction adds to a callee's complexity.
    fn cost(&self, module: &Module, inst: &Inst) -> u32;

    /// The lightest call is tried first.
    fn weight(&self, call: &Candidate) -> f64;

    fn judge(&self, call: &Candidate, caller_size: usize) -> Verdict;

    fn complexity(&self, module: &Module, body: &Body) -> u32 {
        body.placed().map(|(_, inst)| self.cost(module, inst)).fold(0, u32::saturating_add)
    }
}

/// The formula of Graal's inlining phase of 2012. Its preset sets every further term to nothing.
impl Policy for Options {
    fn cost(&self, module: &Module, inst: &Inst) -> u32 {
        match inst.op {
            _ if self.free_instructions && is_free(module, inst) => 0,
            Opcode::Ret | Opcode::Resume | Opcode::Debug => 0,
            Opcode::Br if inst.operands.len() == 1 => 0,
            Opcode::Br if self.free_instructions => 1,
            Opcode::Br | Opcode::Switch | Opcode::IndirectBr => inst.successors().count() as u32,
            Opcode::Phi => self.phi_cost,
            Opcode::Call
                if module
                    .callee(inst)
                    .is_some_and(|f| f.is_intrinsic() && !f.name.starts_with("llvm.mem")) =>
            {
                self.call_cost.min(1)
            }
            Opcode::Call | Opcode::Invoke => {
                self.argument_cost.saturating_mul(inst.args().len() as u32).saturating_add(self.call_cost)
            }
            _ => 1,
        }
    }

    fn weight(&self, call: &Candidate) -> f64 {
        if self.always_inline && call.is_always_inline {
            return 0.0;
        }
        let ratio = if call.is_hinted { self.hint_ratio } else { call.ratio.max(self.min_ratio) };
        let mut normal = self.normal_size_at(ratio);
        if call.has_inlinehint {
            normal *= self.inlinehint_factor;
        }
        if call.is_hinted || call.share.is_some_and(|share| share >= self.hot_share) {
            normal = normal.max(self.hot_size);
        }
        if call.is_only_call {
            normal = normal.max(self.only_call_size);
        }
        f64::from(call.complexity) / normal
    }

    fn judge(&self, call: &Candidate, caller_size: usize) -> Verdict {
        let fullness = caller_size as f64 / self.desired_size as f64;
        let penalty = self.penalty_base.powf(fullness - 1.0).min(f64::MAX);
        let limit = self.max_weight / (1.0 + penalty * self.size_penalty);
        let weight = self.weight(call);
        // Nothing is lost by inlining a callee that is no larger than its call.
        let is_free = self.keep_filling && call.complexity == 1 && weight <= self.max_weight;
        let saves_code = call.is_only_call && self.only_call_size > 0.0;
        let adds_code =
            self.cold_size.is_some_and(|size| call.complexity > size) && !saves_code && !call.is_hinted;
        let kind = match () {
            () if self.always_inline && call.is_always_inline => Inline::Inlined,
            () if self.max_frame.is_some_and(|most| call.frame > most) => Inline::FrameTooLarge,
            () if is_free => Inline::Inlined,
            () if caller_size >= self.desired_size => Inline::CallerTooLarge,
            () if adds_code && call.is_cold => Inline::Cold,
            () if adds_code && call.is_for_size => Inline::OptimisedForSize,
            () if weight > limit => Inline::TooHeavy,
            () if caller_size + call.size > self.desired_size => Inline::CallerTooLarge,
            () => Inline::Inlined,
        };
        Verdict { kind, limit, stops: kind == Inline::CallerTooLarge && !self.keep_filling }
    }
}

impl Options {
    /// Linear between the curve's points, and level beyond its ends.
    fn normal_size_at(&self, ratio: f64) -> f64 {
        let points = &self.normal_size;
        let next = points.partition_point(|point| point.0 <= ratio);
        let (from, to) = (points[next.saturating_sub(1)], points[next.min(points.len() - 1)]);
        if from == to { from.1 } else { from.1 + (to.1 - from.1) * (ratio - from.0) / (to.0 - from.0) }
    }
}

/// Whether an instruction usually becomes no machine code of its own.
fn is_free(module: &Module, inst: &Inst) -> bool {
    use Opcode::*;
    const MARKERS: [&str; 3] = ["llvm.expect", "llvm.assume", "llvm.experimental.noalias"];
    match inst.op {
        Alloca | Trunc | ZExt | BitCast | PtrToInt | IntToPtr | Freeze | Unreachable => true,
        ExtractValue | InsertValue => true,
        GetElementPtr => inst.operands[1..].iter().all(|index| matches!(index.value, Value::Int(_))),
        Call => {
            is_lifetime_marker(module, inst)
                || module
                    .callee(inst)
                    .is_some_and(|f| MARKERS.iter().any(|marker| f.name.starts_with(marker)))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::super::Preset;
    use super::*;

    fn call(complexity: u32, ratio: f64) -> Candidate {
        Candidate { complexity, ratio, size: complexity as usize, ..Candidate::default() }
    }

    #[test]
    fn graal_normal_size_at_and_between_each_bend() {
        let graal = Options::of(Preset::Graal);
        let curve =
            [(0.0, 0.2), (0.01, 0.2), (0.25, 5.0), (0.5, 10.0), (1.25, 22.5), (2.0, 35.0), (11.0, 35.0)];
        for (ratio, size) in
            curve.into_iter().chain([(20.0, 35.0), (30.0, 192.5), (40.0, 350.0), (1e9, 350.0)])
        {
            assert!((graal.weight(&call(70, ratio)) - 70.0 / size).abs() < 1e-9, "at {ratio}");
        }
        assert_eq!(graal.weight(&Candidate { is_hinted: true, ..call(70, 0.0) }), 0.2);
    }

    #[test]
    fn graal_limit_falls_as_the_caller_fills() {
        let graal = Options::of(Preset::Graal);
        for (size, limit) in [(0, 1.25 / 1.05), (1500, 1.25 / (1.0 + 20_f64.sqrt() / 20.0)), (3000, 0.625)] {
            assert!((graal.judge(&call(1, 1.0), size).limit - limit).abs() < 1e-9, "at {size}");
        }
        assert_eq!(graal.judge(&call(41, 2.0), 0).kind, Inline::Inlined);
        assert_eq!(graal.judge(&call(42, 2.0), 0).kind, Inline::TooHeavy);
    }

    #[test]
    fn graal_counts_the_incoming_callee_and_then_stops() {
        let graal = Options::of(Preset::Graal);
        assert_eq!(graal.judge(&call(10, 2.0), 2990).kind, Inline::Inlined);
        let verdict = graal.judge(&call(10, 2.0), 2991);
        assert_eq!((verdict.kind, verdict.stops), (Inline::CallerTooLarge, true));
    }
}
