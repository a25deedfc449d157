//! Which of a site's attempts stands.
//!
//! A site that was ever accepted is accepted. Otherwise a call stands by its latest kind of rejection, and a
//! loop by the first of its reasons. "Latest" goes by first appearance, which folding repeats preserves.

use smallvec::{SmallVec, smallvec};

use super::attempts::History;
use crate::compilers::vocabulary;
use crate::data::{Arg, Args, KindId, Place, Run, Site, SiteId, Strings, Sym, UnitId};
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

/// The site of a history that is not empty, as yet without its id and names.
pub(super) fn site(run: &mut Run, (unit, attempts): (UnitId, u64), history: History) -> Site {
    let reasons = reasons(run, &history);
    let mut site = Site {
        id: SiteId::default(),
        unit,
        key: history[0].0.site,
        attempts,
        names: [Sym::NONE; 2],
        is_accepted: run[reasons[0]].outcome == Outcome::Accepted,
        reasons,
        figures: Args::default(),
        hotness: history.iter().filter_map(|(row, _)| row.hotness).max(),
        in_code: None,
        evidence: Sym::NONE,
        share: None,
        history,
    };
    if let Some(&(verdict, _)) = run.verdict(&site) {
        let figures: SmallVec<[Arg; 8]> = figures(&run.strings, verdict.args).collect();
        (site.key, site.figures) = (verdict.site, run.strings.intern_args(&figures));
    }
    site
}

/// The arguments that bear on a decision.
pub(crate) fn figures(strings: &Strings, args: Args) -> impl Iterator<Item = Arg> {
    let is_figure = |arg: &&Arg| {
        arg.value != crate::data::Value::Text(Sym::NONE) && !NO_FIGURES.contains(&&strings[arg.key])
    };
    strings[args].iter().filter(is_figure).map(|arg| Arg { at: Place::default(), ..*arg })
}

fn reasons(run: &Run, history: &History) -> SmallVec<[KindId; 4]> {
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
