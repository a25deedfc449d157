//! The entry that a verdict makes in the decision log.

use std::fmt::Write;

use super::call::Call;
use super::kinds::Inline;
use super::legality::Refusal;
use super::unit::Unit;
use crate::passes::ir::MetaId;
use crate::{Decision, Frame, Reason};

/// The figures behind a policy's verdict.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figures {
    pub(super) weight: f64,
    pub(super) limit: f64,
    pub(super) complexity: u32,
    pub(super) caller_size: usize,
}

impl Unit<'_, '_> {
    /// Counts the verdict of a call, which is final.
    pub(super) fn record(&mut self, caller: usize, call: usize, verdict: Refusal, figures: Option<Figures>) {
        let (module, call) = (&*self.module, &self.calls[call]);
        let mut places = std::mem::take(&mut self.places);
        Inline::Considered.count();
        verdict.kind.record(|decision| {
            let name = |function: usize| module.functions[function].name.to_string();
            let mut place = |location: Option<MetaId>| places.location(&module.metadata, location);
            decision.site(call.number(module));
            decision.callee = call.callee.map(name);
            decision.location = place(call.written.location);
            decision.chain = call
                .chain
                .iter()
                .map(|(function, at)| Frame::new(name(*function), place(at.location)))
                .collect();
            decision.hotness = call.count;
            if let Some(Figures { weight, limit, complexity, caller_size }) = figures {
                decision.arg("weight", format_args!("{weight:.2}")).arg("limit", format_args!("{limit:.2}"));
                decision.arg("complexity", complexity).arg("ratio", format_args!("{:.2}", call.ratio));
                if verdict.kind == Inline::CallerTooLarge {
                    decision.arg("caller-size", caller_size);
                }
            }
            decision.args.extend(verdict.attribute.map(|key| ("attribute", key.to_owned())));
            for (key, names) in [("hint", &self.hints), ("forbid", &self.forbidden)] {
                decision.args.extend(names.of(module, caller, call).map(|name| (key, name.to_owned())));
            }
            for (key, count) in [
                ("callee-count", call.callee.and_then(|callee| self.counts.of(callee))),
                ("call-count", call.count),
                ("caller-count", self.counts.of(caller)),
            ] {
                decision.args.extend(count.map(|count| (key, count.to_string())));
            }
            if call.callee.is_some() && verdict.kind != Inline::NoDefinition {
                decision
                    .args
                    .extend(places.callsite(&module.metadata, call).map(|place| ("callsite", place)));
            }
            decision.message = Some(self.line(decision, caller, call));
        });
        self.places = places;
    }

    /// `get (9120) --8800--> finish (31) -->run : IGNORED (TooHeavy: weight 2.10 > 1.19)`
    fn line(&self, decision: &Decision, caller: usize, call: &Call) -> String {
        let mut line = String::with_capacity(96);
        let through = call.chain.iter().map(|link| link.0).chain([caller]).map(Some);
        for (step, function) in [call.callee].into_iter().chain(through).enumerate() {
            let _ = match (step, call.count) {
                (0, _) => Ok(()),
                (1, Some(count)) => write!(line, " --{count}--> "),
                (1, None) => line.write_str(" --> "),
                _ => line.write_str(" -->"),
            };
            line.push_str(function.map_or("(indirect)", |function| &self.module.functions[function].name));
            if let Some(count) = function.and_then(|function| self.counts.of(function)).filter(|_| step < 2) {
                let _ = write!(line, " ({count})");
            }
        }
        let arg = |key| decision.args.iter().find(|arg| arg.0 == key).map_or("", |arg| &arg.1);
        match decision.kind.name {
            "Inlined" => line.extend([" : INLINED (weight ", arg("weight"), ", limit ", arg("limit"), ")"]),
            "TooHeavy" => {
                line.extend([" : IGNORED (TooHeavy: weight ", arg("weight"), " > ", arg("limit"), ")"])
            }
            reason => line.extend([" : IGNORED (", reason, ")"]),
        }
        line
    }
}
