//! What became of a call, as the machine code shows it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::verdict::{self, OpenSite};
use crate::data::{Batch, Sym, Verdict};
use crate::data::{Place, Site, Strings};
use crate::machine::{Item, Lookup, Name};
use crate::names::symbol;
use crate::{Category, Outcome};

enum Fate {
    Called,
    /// Called by this symbol, which a header gave the callee.
    Renamed(String),
    /// The compiler merged the callee into this function, which has the same code.
    Merged(String),
    Inlined(String),
    Gone,
    Unknown(&'static str),
}

/// The callees that remarks name at each line and column.
type Callees = FxHashMap<(u32, u32), SmallVec<[Sym; 2]>>;

pub(super) fn judge(sites: &mut [OpenSite], run: &mut Batch, code: &Lookup) {
    let mut callees = Callees::default();
    for key in sites.iter().map(|open| open.site.key) {
        callees.entry((key.at.line, key.at.column)).or_default().push(key.callee);
    }
    for open in sites {
        if open.site.is_accepted {
            judge_accepted(open, run, code);
        } else {
            let has_body = run[open.site.kind()].category != Category::NoDefinition;
            let rivals = has_body.then(|| &*callees[&(open.site.key.at.line, open.site.key.at.column)]);
            judge_rejected(&mut open.site, &mut run.strings, code, rivals);
        }
    }
}

/// The calls of one macro share a place, and so a site. It is accepted only if none of them stands.
fn judge_accepted(open: &mut OpenSite, run: &mut Batch, code: &Lookup) {
    let call = Call::of(&open.site, &run.strings, code);
    let in_code = call.remains();
    let is_own = |&item: &Item| {
        let made = code.call(item);

        made.within.is_none()
            && made.at.column == call.at.column
            && code.is_body_of(call.function, item.0)
            && made.callee.as_deref().is_some_and(|symbol| code.is(call.callee, symbol))
    };
    let was_rejected = open.history.iter().any(|(row, _)| run[row.kind].outcome == Outcome::Rejected);
    let stands = was_rejected && (code.calls_at(call.at).any(|item| is_own(&item)) || call.calls_a_part());
    open.site.verdict.in_code = in_code;
    if stands {
        let rejections: Vec<_> = open
            .history
            .iter()
            .filter(|(row, _)| run[row.kind].outcome == Outcome::Rejected)
            .copied()
            .collect();
        let (old, new) = (&open.site, verdict::site(run, open.site.history_key(), rejections).site);
        let evidence = run.strings.intern("A call at this place, or a part of its callee, was inlined, and the machine code still calls the rest");
        open.site = Site {
            verdict: Verdict { key: old.key, in_code: Some(true), ..new.verdict },
            names: old.names,
            evidence,
            ..new
        };
    }
}

/// `rivals` are the callees of all sites at this place, if the callee had a body that could be merged.
fn judge_rejected(site: &mut Site, strings: &mut Strings, code: &Lookup, rivals: Option<&[Sym]>) {
    let call = Call::of(site, strings, code);
    let fate = match call.fate() {
        fate @ Fate::Gone => rivals.and_then(|rivals| call.merged(rivals, strings)).unwrap_or(fate),
        fate => fate,
    };
    let (in_code, evidence) = match fate {
        Fate::Merged(symbol) => {
            (Some(true), format!("The callee was merged into {symbol}, which has the same code"))
        }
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

impl<'c> Call<'c> {
    fn of(site: &Site, strings: &'c Strings, code: &'c Lookup) -> Self {
        let (function, callee) = (Name::of_function(site, strings), Name::of_callee(site, strings));
        Self { code, function, callee, at: strings.place(site.key.at) }
    }

    /// Whether only the callee's first test was inlined here, which leads to a call of the rest.
    fn calls_a_part(&self) -> bool {
        let code = self.code;
        let mut frames =
            code.bodies(self.function).flat_map(|body| code.frames_in(body, self.callee, self.at));
        frames.any(|(body, frame)| {
            let mut made =
                code.functions[body].body.calls.iter().filter(|call| call.within == Some(frame as u32));
            made.any(|call| {
                call.callee
                    .as_deref()
                    .is_some_and(|symbol| symbol.contains(".part.") && code.is(self.callee, symbol))
            })
        })
    }

    /// A callee that was merged leaves no symbol, and its calls go to a function that no remark there names.
    fn merged(&self, rivals: &[Sym], strings: &Strings) -> Option<Fate> {
        let code = self.code;
        let here = code.calls_at(self.at).filter(|&call| {
            code.call(call).at.column == self.at.column && code.is_call_in(self.function, call)
        });
        let is_stranger = |symbol: &&str| {
            let bare = symbol::bare(symbol);
            let is_rival =
                |&rival: &Sym| code.is(Name::new(&strings[rival], &symbol::bare(&strings[rival])), symbol);
            code.bodies(Name::new(symbol, &bare)).next().is_some() && !rivals.iter().any(is_rival)
        };
        let mut callees = here.filter_map(|call| code.call(call).callee.as_deref());
        let is_gone = code.bodies(self.callee).next().is_none();
        callees
            .find(|symbol| is_gone && is_stranger(symbol))
            .map(|symbol| Fate::Merged(symbol::short(symbol)))
    }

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
        let code = self.code;
        let bodies: Vec<_> = code.bodies(self.function).collect();
        let place = |call: Item| code.call(call).at.borrowed();
        let here: Vec<_> = code.calls_to_at(self.callee, self.at).collect();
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
        let calls = code.calls_to(self.callee);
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
