//! What other compilers' remarks mean. The knowledge is in each family's `vocabulary.yaml`; this looks it up.
//!
//! A remark that the tables do not list is still classified, by its tag and its pass.

#[cfg(unix)]
mod cures;
mod meaning;
mod naming;
mod table;
mod tag;
#[cfg(test)]
mod tests;

#[cfg(unix)]
pub(crate) use cures::{Cure, Edit, Span, level};
pub(crate) use meaning::{Meaning, Part};
pub(crate) use naming::name_from_text;
use serde::Deserialize;
pub(crate) use table::{Entry, Measure, Shown, Topic};
pub(crate) use tag::Tag;

use crate::Outcome;
use crate::data::{Family, Origin};

#[derive(Debug, Default, Deserialize)]
pub(crate) struct Vocabulary(pub(crate) Vec<Topic>);

/// The kind of a remark that has only a text, and the arguments in that text.
pub(crate) struct Recognised<'t> {
    pub(crate) entry: &'static Entry,
    pub(crate) arguments: Vec<(&'static str, &'t str)>,
}

/// What would change a decision of this kind, in the language and flags of the compiler that took it.
pub(crate) fn cure(origin: &Origin, pass: &str, kind: &str, detail: Option<&str>) -> Option<&'static str> {
    let entry = Vocabulary::of(origin.family).entry(pass, kind)?;
    let finer = detail.and_then(|name| entry.details.iter().find(|detail| detail.name == name));
    finer.unwrap_or(entry).cure_for(super::of(origin).language())
}

/// Which arguments of a decision of this kind are measures.
pub(crate) fn measures(family: Family, pass: &str, kind: &str) -> &'static [Measure] {
    Vocabulary::of(family).entry(pass, kind).map_or(&[], |entry| &entry.measures)
}

/// Whether a rejection of this kind stands only at a site that has no other.
pub(crate) fn is_provisional(family: Family, pass: &str, kind: &str) -> bool {
    Vocabulary::of(family).entry(pass, kind).is_some_and(Entry::is_provisional)
}

pub(crate) fn removes_loop(family: Family, pass: &str, kind: &str) -> bool {
    Vocabulary::of(family).entry(pass, kind).is_some_and(|entry| entry.removes_loop)
}

/// The family's kind for a site that only the machine code shows.
pub(crate) fn kind_of(family: Family, shown: Shown) -> Option<crate::data::Kind> {
    Vocabulary::of(family).0.iter().find_map(|topic| {
        let entry = topic.kinds.iter().find(|entry| entry.shown_by_code == Some(shown))?;
        Some(Meaning::new(Some(topic), Some(entry), Tag::Missed).kind(&topic.passes[0], &entry.name))
    })
}

impl Vocabulary {
    pub(crate) fn of(family: Family) -> &'static Self {
        super::of_family(family).vocabulary()
    }

    pub(crate) fn parse(table: &str) -> Self {
        serde_yaml::from_str(table).expect("a test parses the tables")
    }

    pub(crate) fn topic(&self, pass: &str) -> Option<&Topic> {
        self.0.iter().find(|topic| topic.passes.iter().any(|known| known == pass))
    }

    /// The entry of a kind, by its present name or an earlier one.
    pub(crate) fn entry(&self, pass: &str, kind: &str) -> Option<&Entry> {
        let is_named = |entry: &&Entry| entry.name == kind || entry.was.iter().any(|name| name == kind);
        self.topic(pass)?.kinds.iter().find(is_named)
    }

    /// Whether this pass's remarks depend on their neighbours.
    pub(crate) fn is_grouped(&self, pass: &str) -> bool {
        self.topic(pass).is_some_and(|topic| topic.named_by.is_some())
    }

    pub(crate) fn meaning(&'static self, pass: &str, kind: &str, tag: Tag) -> Meaning {
        Meaning::new(self.topic(pass), self.entry(pass, kind), tag)
    }

    pub(crate) fn recognise<'t>(&'static self, pass: &str, text: &'t str) -> Option<Recognised<'t>> {
        let entry = self.topic(pass)?.kinds.iter().find(|entry| entry.is_in(text))?;
        let regex = entry.text.as_ref()?.regex();
        let groups = (regex.captures_len() > 1).then(|| regex.captures(text)).flatten();
        let argument = |key| Some((key, groups.as_ref()?.name(key)?.as_str()));
        Some(Recognised { entry, arguments: regex.capture_names().flatten().filter_map(argument).collect() })
    }

    /// The pass of a remark in a log that names none. `may_be_rejection` is false if its tag rules that out.
    pub(crate) fn pass_of(&'static self, text: &str, may_be_rejection: bool) -> Option<&'static str> {
        let fits = |entry: &Entry| {
            (may_be_rejection || entry.outcome() != Some(Outcome::Rejected)) && entry.is_in(text)
        };
        let has_reason =
            |topic: &&Topic| topic.reasons.as_ref().is_some_and(|reasons| reasons.regex().is_match(text));
        let topic = self
            .0
            .iter()
            .find(|topic| topic.kinds.iter().any(fits))
            .or_else(|| self.0.iter().find(has_reason))?;
        topic.passes.first().map(String::as_str)
    }
}
