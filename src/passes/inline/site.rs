//! A call on its way to a verdict, and the entry that the verdict makes in the decision log.

use std::fmt::Write;

use super::Inline;
use super::counts::Counts;
use crate::ir::{InstId, MetaId, Module};
use crate::{Decision, Frame, Reason};

/// A call instruction's `tag` is the position of its site, plus one.
#[derive(Clone, Debug)]
pub(super) struct Site {
    /// In the caller's body. `None` once simplifying has removed it.
    pub(super) inst: Option<InstId>,
    /// Its position among the module's functions.
    pub(super) callee: Option<usize>,
    pub(super) location: Option<MetaId>,
    /// The inlined functions that it sits in, innermost first, each with the place of its call.
    pub(super) chain: Vec<(usize, Option<MetaId>)>,
    /// How many inlinings into this caller it took to expose it.
    pub(super) level: u32,
    /// How often it runs for one entry of the caller.
    pub(super) ratio: f64,
    pub(super) count: Option<u64>,
    pub(super) is_hinted: bool,
}

/// The figures behind a policy's verdict.
#[derive(Clone, Copy, Debug)]
pub(super) struct Figures {
    pub(super) weight: f64,
    pub(super) limit: f64,
    pub(super) complexity: u32,
    pub(super) caller_size: usize,
}

impl Site {
    /// Whether a hint names this call: as `callee`, as `caller->callee`, or as `file:line`.
    pub(super) fn matches(&self, module: &Module, caller: usize, hint: &str) -> bool {
        let is = |function: Option<usize>, name: &str| {
            function.is_some_and(|f| module.functions[f].name == name.trim())
        };
        let is_at = |(file, line): (&str, &str)| {
            let place = line.trim().parse().ok().and_then(|line: u32| {
                self.location.and_then(|id| module.metadata.location(id)).filter(|place| place.line == line)
            });
            place.is_some_and(|place| std::path::Path::new(&place.file).ends_with(file.trim()))
        };
        let written_in = self.chain.first().map(|link| link.0);
        is(self.callee, hint)
            || hint.split_once("->").is_some_and(|(from, to)| {
                (is(Some(caller), from) || is(written_in, from)) && is(self.callee, to)
            })
            || hint.rsplit_once(':').is_some_and(is_at)
    }

    /// Counts the verdict, which is final.
    pub(super) fn record(
        &self,
        (module, counts): (&Module, &Counts),
        caller: usize,
        kind: Inline,
        figures: Option<Figures>,
    ) {
        Inline::Considered.count();
        kind.record(|decision| {
            let name = |function: usize| module.functions[function].name.to_string();
            let place = |location: Option<MetaId>| module.metadata.location(location?);
            decision.function = Some(name(caller));
            decision.callee = self.callee.map(name);
            decision.location = place(self.location);
            decision.chain =
                self.chain.iter().map(|&(function, at)| Frame::new(name(function), place(at))).collect();
            decision.hotness = self.count;
            if let Some(Figures { weight, limit, complexity, caller_size }) = figures {
                decision.arg("weight", format_args!("{weight:.2}")).arg("limit", format_args!("{limit:.2}"));
                decision.arg("complexity", complexity).arg("ratio", format_args!("{:.2}", self.ratio));
                if kind == Inline::CallerTooLarge {
                    decision.arg("caller-size", caller_size);
                }
            }
            let callee_count = self.callee.and_then(|callee| counts.of(callee));
            for (key, count) in [
                ("callee-count", callee_count),
                ("call-count", self.count),
                ("caller-count", counts.of(caller)),
            ] {
                decision.args.extend(count.map(|count| (key, count.to_string())));
            }
            decision.message = Some(self.line(decision, counts, caller));
        });
    }

    /// `get (9120) --8800--> finish (31) -->run : IGNORED (TooHeavy: weight 2.10 > 1.19)`
    fn line(&self, decision: &Decision, counts: &Counts, caller: usize) -> String {
        let mut line = String::with_capacity(96);
        let callee = (decision.callee.as_deref().unwrap_or("(indirect)"), self.callee);
        let through =
            decision.chain.iter().zip(&self.chain).map(|(frame, link)| (&*frame.function, Some(link.0)));
        let caller = (decision.function.as_deref().unwrap_or_default(), Some(caller));
        for (step, (name, function)) in [callee].into_iter().chain(through).chain([caller]).enumerate() {
            let _ = match (step, self.count) {
                (0, _) => line.write_str(name),
                (1, Some(count)) => write!(line, " --{count}--> {name}"),
                (1, None) => write!(line, " --> {name}"),
                _ => write!(line, " -->{name}"),
            };
            if let Some(count) = function.and_then(|function| counts.of(function)).filter(|_| step < 2) {
                let _ = write!(line, " ({count})");
            }
        }
        let arg = |key| decision.args.iter().find(|arg| arg.0 == key).map_or("", |arg| &arg.1);
        let _ = match decision.kind.name {
            "Inlined" => write!(line, " : INLINED (weight {}, limit {})", arg("weight"), arg("limit")),
            "TooHeavy" => write!(line, " : IGNORED (TooHeavy: weight {} > {})", arg("weight"), arg("limit")),
            reason => write!(line, " : IGNORED ({reason})"),
        };
        line
    }
}
