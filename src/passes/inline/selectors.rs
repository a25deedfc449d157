//! The calls that `inline.hints` or `inline.forbid` names: as `callee`, `caller->callee` or `file:line`.

use std::path::Path;

use super::call::Call;
use crate::passes::ir::Module;

/// One list of the settings, looked up in one module.
pub(super) struct Selectors<'o>(Vec<Selector<'o>>);

struct Selector<'o> {
    text: &'o str,
    /// For each function, whether it fits. An empty list fits any.
    callers: Vec<bool>,
    callees: Vec<bool>,
    place: Option<(&'o Path, u32)>,
}

impl<'o> Selectors<'o> {
    pub(super) fn new(module: &Module, texts: &'o [String]) -> Self {
        if texts.is_empty() {
            return Self(Vec::new());
        }
        let spellings: Vec<_> = module.functions.iter().map(|function| spellings(&function.name)).collect();
        let functions = |name: &str| -> Vec<bool> {
            let fits = |spelling: &String| {
                spelling
                    .strip_suffix(name.trim())
                    .is_some_and(|scope| scope.is_empty() || scope.ends_with("::"))
            };
            spellings.iter().map(|all| all.iter().any(fits)).collect()
        };
        let look_up = |text: &'o String| {
            let place = text
                .rsplit_once(':')
                .and_then(|(file, line)| Some((Path::new(file.trim()), line.trim().parse().ok()?)));
            // The arrow of `operator->` parts nothing.
            let arrow =
                text.match_indices("->").map(|(at, _)| at).find(|&at| !text[..at].ends_with("operator"));
            let callers = arrow.map(|at| functions(&text[..at])).unwrap_or_default();
            Selector { text, callers, callees: functions(&text[arrow.map_or(0, |at| at + 2)..]), place }
        };
        Self(texts.iter().map(look_up).collect())
    }

    /// The entries that name `call`, which is in `caller` now.
    pub(super) fn of(&self, module: &Module, caller: usize, call: &Call) -> impl Iterator<Item = &'o str> {
        let fits = move |name: &&Selector| {
            let written_in = call.chain.first().map_or(caller, |link| link.0);
            let is_at = |(file, line): (&Path, u32)| {
                let place = call.written.location.and_then(|id| module.metadata.location(id));
                place.is_some_and(|place| place.line == line && Path::new(&place.file).ends_with(file))
            };
            call.callee.is_some_and(|callee| name.callees[callee])
                && (name.callers.is_empty() || name.callers[caller] || name.callers[written_in])
                || name.place.is_some_and(is_at)
        };
        self.0.iter().filter(fits).map(|name| name.text)
    }
}

/// The symbol, and its source name with and without template arguments. The demanglers come with `cli`.
fn spellings(symbol: &str) -> Vec<String> {
    vec![
        symbol.to_owned(),
        #[cfg(feature = "cli")]
        crate::names::symbol::bare(symbol),
        #[cfg(feature = "cli")]
        crate::names::symbol::readable(symbol).into_owned(),
    ]
}
