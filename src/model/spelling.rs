//! Telling a misspelt pass or kind from one that merely did not fire.

use strum::VariantArray;

use super::{QueryError, kinds};
use crate::Category;
use crate::compilers::vocabulary::Vocabulary;
use crate::data::{Catalog, Family, Filter, Kind};

/// How alike two names must be for one to be offered for the other.
const MIN_LIKENESS: f64 = 0.75;

/// Fails if `filter` names a pass, kind or category that is neither in `runs` nor known to any table.
pub(crate) fn check(filter: &Filter, runs: &[&Catalog]) -> Result<(), QueryError> {
    let kinds = || runs.iter().flat_map(|run| run.kinds()).map(|(_, kind)| kind);
    let sampled = || runs.iter().flat_map(|run| &run.distributions).map(|(_, samples)| samples);
    let passes =
        kinds().flat_map(|kind| [&kind.pass, kind.topic()]).chain(sampled().map(|samples| &*samples.pass));
    require("pass", &filter.passes, passes.map(str::to_owned), known_passes)?;
    let names = kinds()
        .flat_map(|kind| [kind.name.clone(), kind.full_name()].into_iter().chain(kind.former_names.clone()));
    require("kind", &filter.kinds, names.chain(sampled().map(|samples| samples.kind.clone())), known_kinds)?;
    let categories = || Category::VARIANTS.iter().map(ToString::to_string).collect();
    require("category", &filter.categories, kinds().map(|kind| kind.category_name().to_owned()), categories)?;
    filter.excluded.iter().try_for_each(|excluded| check(excluded, runs))
}

/// Adds to `filter` the other names that its kinds have had.
pub(crate) fn add_renamed(filter: &mut Filter) {
    filter.excluded.iter_mut().for_each(add_renamed);
    if filter.kinds.is_empty() {
        return;
    }
    for entry in crate::compilers::families().flat_map(|it| &it.vocabulary().0).flat_map(|topic| &topic.kinds)
    {
        let names = || entry.was.iter().chain([&entry.name]);
        if !entry.was.is_empty()
            && names().any(|name| filter.kinds.iter().any(|kind| kind.eq_ignore_ascii_case(name)))
        {
            filter.kinds.extend(names().cloned());
        }
    }
}

/// What the kinds of some runs are called in the latest version of their compiler.
pub(crate) struct Renames<'r>(Vec<(&'r str, &'r str, &'r str)>);

impl<'r> Renames<'r> {
    pub(crate) fn new(runs: &[&'r Catalog]) -> Self {
        let kinds = runs
            .iter()
            .flat_map(|run| run.kinds())
            .map(|(_, kind)| (&kind.pass, &kind.name, &kind.former_names));
        let sampled = runs
            .iter()
            .flat_map(|run| &run.distributions)
            .map(|(_, it)| (&it.pass, &it.kind, &it.former_names));
        let each = kinds
            .chain(sampled)
            .flat_map(|(pass, name, former)| former.iter().map(|old| (&**pass, &**old, &**name)));
        Self(each.collect())
    }

    /// A kind as the latest version of its compiler names it, with its finer reason.
    pub(crate) fn full_name(&self, family: Family, kind: &Kind) -> String {
        let name = self.present(family, &kind.pass, &kind.name);
        kind.detail.as_ref().map_or(name.to_owned(), |detail| format!("{name}/{detail}"))
    }

    pub(crate) fn present<'k>(&self, family: Family, pass: &str, kind: &'k str) -> &'k str
    where
        'r: 'k,
    {
        let declared =
            self.0.iter().find(|rename| (rename.0, rename.1) == (pass, kind)).map(|rename| rename.2);
        declared.or_else(|| Some(&Vocabulary::of(family).entry(pass, kind)?.name)).unwrap_or(kind)
    }
}

/// `; did you mean ...?`, or nothing if no candidate is close.
pub(crate) fn suggestion<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> String {
    closest(name, candidates).map(|known| format!("; did you mean `{}`?", known.as_ref())).unwrap_or_default()
}

pub(super) fn closest<S: AsRef<str>>(name: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let name = name.to_lowercase();
    let scored =
        candidates.into_iter().map(|known| (strsim::jaro(&name, &known.as_ref().to_lowercase()), known));
    let close = scored.filter(|(likeness, _)| *likeness >= MIN_LIKENESS);
    close
        .max_by(|a, b| a.0.total_cmp(&b.0).then_with(|| b.1.as_ref().cmp(a.1.as_ref())))
        .map(|(_, known)| known)
}

fn require(
    what: &'static str,
    asked: &[String],
    present: impl Iterator<Item = String>,
    known: fn() -> Vec<String>,
) -> Result<(), QueryError> {
    let is_missing =
        |name: &&String, names: &[String]| !names.iter().any(|known| known.eq_ignore_ascii_case(name));
    let mut names: Vec<_> = present.collect();
    if asked.iter().any(|name| is_missing(&name, &names)) {
        names.extend(known());
    }
    match asked.iter().find(|name| is_missing(name, &names)) {
        Some(name) => {
            Err(QueryError::Unknown { what, name: name.clone(), suggestion: suggestion(name, &names) })
        }
        None => Ok(()),
    }
}

fn known_passes() -> Vec<String> {
    let names = |known: &kinds::Explained| {
        known.passes.iter().copied().chain([known.kind.topic()]).map(str::to_owned).collect::<Vec<_>>()
    };
    kinds::all().iter().flat_map(names).collect()
}

fn known_kinds() -> Vec<String> {
    kinds::all()
        .into_iter()
        .flat_map(|known| [known.kind.full_name()].into_iter().chain(known.kind.former_names))
        .collect()
}
