//! Which of a site's attempts stands.
//!
//! A site that was ever accepted is accepted. Otherwise a call stands by its latest kind of rejection, and a
//! loop by the first of its reasons. "Latest" goes by first appearance, which folding repeats preserves.

use smallvec::{SmallVec, smallvec};

use crate::compilers::vocabulary;
use crate::compilers::vocabulary::Shown;
use crate::data::SiteKey;
use crate::data::{Arg, Args, Batch, History, KindId, Place, Site, Strings, Sym, UnitId, Verdict, standing};
use crate::names::symbol;
use crate::{Category, Outcome};

/// Arguments that name the site or repeat the kind, and say nothing more about the decision.
const NO_FIGURES: [&str; 12] = [
    "callsite",
    "Callee",
    "Caller",
    "Function",
    "Line",
    "Column",
    "Disc",
    "Reason",
    "entry",
    "exit",
    "instruction",
    "cure",
];

/// A site while it is built. It has no id yet, and has names only once the machine code or the id needs them.
#[derive(Clone)]
pub(super) struct OpenSite {
    pub(super) site: Site,
    pub(super) history: History,
}

/// `history` is not empty.
pub(super) fn site(run: &mut Batch, (unit, attempts): (UnitId, u64), history: History) -> OpenSite {
    let reasons = reasons(run, &history);
    let is_accepted = run[reasons[0]].outcome == Outcome::Accepted;
    let is_rejected_call = history[0].0.site.is_call() && !is_accepted;
    let (row, _) =
        standing(&history, is_rejected_call, |(row, _)| row.kind == reasons[0]).unwrap_or(&history[0]);
    let figures: SmallVec<[Arg; 8]> = figures(&run.strings, row.args).collect();
    let hotness = history.iter().filter_map(|(row, _)| row.hotness).max();
    let verdict = Verdict { unit, key: row.site, reasons, hotness, is_accepted, in_code: None, share: None };
    let (id, names, evidence, reach) = Default::default();
    OpenSite {
        site: Site {
            verdict,
            id,
            attempts,
            names,
            figures: run.strings.intern_args(&figures),
            evidence,
            reach,
        },
        history,
    }
}

/// A site that only the machine code shows, and that has no history. `None` if the unit's compiler has no kind for it.
pub(super) fn shown_by_code(run: &mut Batch, unit: UnitId, shown: Shown, key: SiteKey) -> Option<OpenSite> {
    let origin = run.units[unit.index()].0;
    let kind = vocabulary::kind_of(run[origin].family, shown)?;
    let is_accepted = kind.outcome == Outcome::Accepted;
    let (reasons, in_code) = (smallvec![run.declare(origin, kind)], Some(!is_accepted));
    let verdict = Verdict { unit, key, reasons, hotness: None, is_accepted, in_code, share: None };
    let (id, attempts, figures, evidence, reach) = Default::default();
    let names = [key.function, key.callee].map(|name| run.strings.intern(&symbol::bare(&run.strings[name])));
    Some(OpenSite {
        site: Site { verdict, id, attempts, names, figures, evidence, reach },
        history: Vec::new(),
    })
}

/// The arguments that bear on a decision.
pub(crate) fn figures(strings: &Strings, args: Args) -> impl Iterator<Item = Arg> {
    let is_figure = |arg: &&Arg| {
        arg.value != crate::data::Value::Text(Sym::NONE) && !NO_FIGURES.contains(&&strings[arg.key])
    };
    strings[args].iter().filter(is_figure).map(|arg| Arg { at: Place::default(), ..*arg })
}

fn reasons(run: &Batch, history: &History) -> SmallVec<[KindId; 4]> {
    let mut kinds = SmallVec::<[KindId; 4]>::new();
    for (row, _) in history {
        if run[row.kind].outcome == Outcome::Accepted {
            return smallvec![row.kind];
        } else if !kinds.contains(&row.kind) {
            kinds.push(row.kind);
        }
    }
    if !history[0].0.site.is_call() {
        return kinds;
    }
    // A stage that lacked the callee's body knows less than one that weighed it.
    let is_provisional = |id: KindId| {
        run[id].category == Category::NoDefinition
            || vocabulary::is_provisional(run.origin_of(id).family, &run[id].pass, &run[id].name)
    };
    let weighed = kinds.iter().rfind(|&&kind| kinds.len() == 1 || !is_provisional(kind));
    weighed.or(kinds.last()).copied().into_iter().collect()
}
