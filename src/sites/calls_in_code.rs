//! What became of a call, as the machine code shows it.

use crate::data::{Place, Site, Strings};
use crate::machine::{Item, Lookup, Name, is_at};
use crate::names::symbol;

enum Fate {
    Called,
    /// Called by this symbol, which a header gave the callee.
    Renamed(String),
    Inlined(String),
    Gone,
    Unknown(&'static str),
}

pub(super) fn judge(site: &mut Site, strings: &mut Strings, code: &Lookup) {
    let (function, callee) = (Name::of_function(site, strings), Name::of_callee(site, strings));
    let call = Call { code, function, callee, at: strings.place(site.key.at) };
    if site.is_accepted {
        return site.verdict.in_code = call.remains();
    }
    let (in_code, evidence) = match call.fate() {
        Fate::Called => (Some(true), String::new()),
        Fate::Renamed(symbol) => {
            let evidence = format!("A header gives {} this other name", &strings[site.key.callee]);
            site.verdict.key.callee = strings.intern(&symbol);
            site.names[1] = site.key.callee;
            (Some(true), evidence)
        }
        Fate::Inlined(host) => {
            site.verdict.is_accepted = true;
            (
                Some(false),
                format!(
                    "A later stage inlined it with no remark: the debug information has its code in {host}"
                ),
            )
        }
        Fate::Gone => (Some(false), "It was optimised away: the machine code has no such call".to_owned()),
        Fate::Unknown(cause) => (None, format!("The machine code does not tell what became of it: {cause}")),
    };
    site.verdict.in_code = in_code;
    site.evidence = strings.intern(&evidence).or(site.evidence);
}

struct Call<'c> {
    code: &'c Lookup,
    function: Name<'c>,
    callee: Name<'c>,
    at: Place<&'c str>,
}

impl Call<'_> {
    /// Whether a call that was inlined is made all the same: in another copy, or behind a guess at its target.
    fn remains(&self) -> Option<bool> {
        let code = self.code;
        let is_it =
            |call| code.call(call).callee.as_deref().is_none_or(|symbol| code.is(self.callee, symbol));
        if code.calls_at(self.at).any(|call| is_it(call) && code.is_call_in(self.function, call)) {
            return Some(true);
        }
        (self.at.line != 0 && code.has_lines() && !self.is_undecoded()).then_some(false)
    }

    fn fate(&self) -> Fate {
        let (code, calls) = (self.code, self.code.calls_to(self.callee));
        let bodies: Vec<_> = code.bodies(self.function).collect();
        let place = |call: Item| code.call(call).at.borrowed();
        let here: Vec<_> = calls.iter().copied().filter(|&call| is_at(place(call), self.at)).collect();
        let inlined = |(host, _): Item| Fate::Inlined(symbol::short(&code.functions[host].symbol));

        // The function's own body says most. A copy in a caller is often known only by a short name.
        if here.iter().any(|call| bodies.contains(&call.0)) {
            return Fate::Called;
        }
        let frames = || code.frames_at(self.function, self.callee, self.at);
        let in_body = bodies.iter().find_map(|&body| code.frames_in(body, self.callee, self.at).next());
        if let Some(frame) = in_body.filter(|_| self.function.is_symbol()) {
            return inlined(frame);
        }
        if here.iter().any(|&call| code.is_call_in(self.function, call)) {
            return Fate::Called;
        }
        let elsewhere = calls.iter().copied().find(|&call| code.is_call_in(self.function, call));
        match (in_body.or_else(|| frames().next().filter(|_| elsewhere.is_none())), elsewhere) {
            (Some(frame), _) => inlined(frame),
            (_, Some((host, _))) if self.at.line == 0 || !code.functions[host].has_lines() => Fate::Called,
            (_, Some(_)) => Fate::Unknown("it may have been merged with a call on another line"),
            _ if bodies.is_empty()
                && (!here.is_empty() || calls.iter().any(|&call| place(call).line == 0)) =>
            {
                Fate::Unknown("its function was inlined or removed, and others make this call")
            }
            _ => self.fate_of_uncalled(),
        }
    }

    /// Its function names the callee in no call.
    fn fate_of_uncalled(&self) -> Fate {
        let code = self.code;
        let here = code.calls_at(self.at).filter(|&call| code.is_call_in(self.function, call));
        let callees: Vec<_> = here.map(|call| code.call(call).callee.as_deref()).collect();
        match callees.iter().flatten().find(|symbol| is_other_name(self.callee.symbol(), symbol)) {
            Some(&symbol) => Fate::Renamed(symbol.to_owned()),
            None if callees.contains(&None) => {
                Fate::Unknown("the call at this place goes through a register")
            }
            None if self.is_undecoded() => Fate::Unknown("its instructions could not be read"),
            None => Fate::Gone,
        }
    }

    /// Whether it may be in a function whose calls are unknown.
    fn is_undecoded(&self) -> bool {
        let code = self.code;
        let may_hold = |index: usize| {
            code.is_body_of(self.function, index)
                || code.code_at(self.function, self.at).any(|(host, _)| host == index)
                || !code.functions[index].has_lines() && code.bodies(self.function).next().is_none()
        };
        code.undecoded().any(may_hold)
    }
}

/// The C library's headers turn `fopen` into `fopen64`, and `sscanf` into `__isoc99_sscanf`.
fn is_other_name(name: &str, symbol: &str) -> bool {
    let symbol = symbol.strip_suffix("64").or(symbol.strip_suffix("_chk")).unwrap_or(symbol);
    let start = symbol.strip_suffix(name.trim_start_matches('_'));
    start.is_some_and(|start| start.is_empty() || start.starts_with("__") && start.ends_with('_'))
}
