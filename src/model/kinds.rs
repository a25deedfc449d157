//! Every kind that this program can explain: those that our passes declare, and those in the vocabulary.

use crate::compilers::vocabulary::{Entry, Topic, Vocabulary};
use crate::compilers::{self, Compiler};
use crate::data::{Family, Kind, Origin};
use crate::registry::Group;
use crate::{Category, Outcome};

#[derive(Debug)]
pub(crate) struct Explained {
    pub(crate) family: Family,
    /// All the passes that have it. The kind names the first.
    pub(crate) passes: Vec<&'static str>,
    pub(crate) kind: Kind,
    /// What to do about it, as Markdown. Our own kinds give an example first.
    pub(crate) explanation: String,
}

pub(crate) fn all() -> Vec<Explained> {
    let mut kinds: Vec<_> = Group::all()
        .iter()
        .flat_map(|group| group.kinds())
        .filter(|kind| !kind.is_distribution())
        .map(Explained::declared)
        .collect();
    kinds.sort_by(|a, b| a.kind.topic().cmp(b.kind.topic()));
    for family in compilers::families().map(Compiler::family) {
        for topic in &Vocabulary::of(family).0 {
            for entry in &topic.kinds {
                kinds.push(Explained::listed(family, topic, entry, entry));
                kinds.extend(
                    entry.details.iter().map(|detail| Explained::listed(family, topic, entry, detail)),
                );
            }
        }
    }
    kinds
}

/// The kinds with this name, or else those of the pass or category with this name.
pub(crate) fn named(name: &str) -> Vec<Explained> {
    let is = |known: &str| known.eq_ignore_ascii_case(name);
    let is_named = |Explained { kind, .. }: &Explained| {
        is(&kind.full_name()) || is(&kind.name) || kind.former_names.iter().any(|old| is(old))
    };
    let is_in_group = |Explained { kind, passes, .. }: &Explained| {
        is(kind.topic()) || passes.iter().any(|pass| is(pass)) || is(kind.category_name())
    };
    let (kinds, others): (Vec<_>, Vec<_>) = all().into_iter().partition(is_named);
    if kinds.is_empty() { others.into_iter().filter(is_in_group).collect() } else { kinds }
}

/// What would change any decision of this kind.
pub(crate) fn cure(kind: &Kind, origin: &Origin) -> Option<String> {
    // A run of format 1 holds no cures.
    let declared = || {
        let mut all = Group::all().iter().flat_map(|group| group.kinds());
        all.find(|known| (known.pass, known.name) == (&kind.pass, &kind.name)).map(crate::Kind::cure)
    };
    (Some(kind.cure.clone()).filter(|cure| !cure.is_empty()))
        .or_else(|| {
            crate::compilers::vocabulary::cure(origin, &kind.pass, &kind.name, kind.detail.as_deref())
                .map(Into::into)
        })
        .or_else(|| declared().filter(|_| origin.family == Family::REGISTRY))
}

impl Explained {
    fn declared(kind: &'static crate::Kind) -> Self {
        let explanation = kind.explanation.clone();
        Self { family: Family::REGISTRY, passes: vec![kind.pass], kind: kind.into(), explanation }
    }

    /// `entry` is `kind` itself, or one of its finer reasons.
    fn listed(family: Family, topic: &'static Topic, kind: &'static Entry, entry: &'static Entry) -> Self {
        let kind = Kind {
            topic: Some(topic.topic.clone()),
            detail: (!std::ptr::eq(kind, entry)).then(|| entry.name.clone()),
            outcome: entry.outcome().or(kind.outcome()).unwrap_or(Outcome::Note),
            category: entry.category().or(kind.category()).unwrap_or(Category::Other),
            description: entry.about.clone(),
            former_names: entry.was.clone(),
            ..Kind::new(&topic.passes[0], &kind.name)
        };
        let passes = topic.passes.iter().map(String::as_str).collect();
        Self { family, passes, kind, explanation: entry.cure.clone() }
    }
}
