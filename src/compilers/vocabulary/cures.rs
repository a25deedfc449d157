//! The cures that a program can apply: flags, and edits of the source. They are listed in `cures.yaml`.

use std::collections::BTreeMap;

use once_cell::sync::Lazy;
use serde::Deserialize;

use crate::Outcome;
use crate::data::{Kind, Origin};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Cure {
    /// Without one, it goes by its flags.
    name: Option<String>,
    #[serde(rename = "for")]
    pub(crate) compilers: Vec<String>,
    /// By topic: categories, kinds and finer reasons.
    #[serde(default)]
    fits: BTreeMap<String, Vec<String>>,
    /// The topics whose accepted sites it switches off.
    #[serde(default)]
    undoes: Vec<String>,
    /// A pattern that the compiler's message must match.
    if_said: Option<String>,
    /// The optimisation levels that it improves on. None means all.
    #[serde(default)]
    levels: Vec<String>,
    /// The only architecture that has it.
    on: Option<String>,
    /// `{}` stands for one of `values`.
    #[serde(default)]
    pub(crate) flags: Vec<String>,
    /// In rising order. The first that works is reported.
    #[serde(default)]
    values: Vec<u32>,
    /// Lower values are no more than the compiler's default.
    #[serde(default)]
    at_least: u32,
    /// The first that applies is made.
    #[serde(default)]
    pub(crate) edits: Vec<Edit>,
    pub(crate) changes_meaning: Option<String>,
}

/// Its patterns see the code without its comments and strings.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Edit {
    #[serde(rename = "in")]
    pub(crate) span: Span,
    #[serde(rename = "if")]
    pub(crate) only_if: Option<String>,
    pub(crate) unless: Option<String>,
    /// What `put` replaces, wherever it matches. Without it, `put` goes in front.
    pub(crate) find: Option<String>,
    #[serde(default)]
    pub(crate) put: String,
    /// A line of its own, to go in front.
    pub(crate) line: Option<String>,
}

/// A piece of the source around a site.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Span {
    /// The head of the definition of the function that is called there.
    Callee,
    /// The head of the function that the site is written in.
    Function,
    /// The call's statement, up to the call.
    Statement,
    /// The loop's keyword.
    Loop,
    /// The start of the innermost block around the loop's work.
    Block,
}

/// The level of optimisation, as in `2` or `s`.
pub(crate) fn level(origin: &Origin) -> Option<&str> {
    let options = origin.options.iter().flatten();
    options.rev().find_map(|option| option.strip_prefix("-O").or(option.strip_prefix("-Copt-level=")))
}

impl Cure {
    pub(crate) fn all() -> &'static [Self] {
        static ALL: Lazy<Vec<Cure>> =
            Lazy::new(|| serde_yaml::from_str(include_str!("cures.yaml")).expect("a test parses the table"));
        &ALL
    }

    /// Whether it may change a verdict of this kind, which `origin` gave with `message`.
    pub(crate) fn fits(&self, origin: &Origin, kind: &Kind, message: &str) -> bool {
        let names = [Some(kind.category_name()), Some(&*kind.name), kind.detail.as_deref()];
        let options = origin.options.as_deref().unwrap_or_default();
        let level = level(origin);
        let is_said =
            |pattern: &String| regex::Regex::new(pattern).is_ok_and(|pattern| pattern.is_match(message));
        let is_on = |architecture: &String| match options
            .iter()
            .find_map(|option| option.strip_prefix("--target="))
        {
            Some(target) => target.starts_with(architecture),
            None => architecture == std::env::consts::ARCH,
        };
        self.compilers.contains(&origin.compiler)
            && match kind.outcome {
                Outcome::Accepted => self.undoes.iter().any(|topic| topic == kind.topic()),
                _ => self
                    .fits
                    .get(kind.topic())
                    .is_some_and(|fits| fits.iter().any(|name| names.contains(&Some(name)))),
            }
            && (self.flags.is_empty() || !self.flags.iter().all(|flag| options.contains(flag)))
            && (self.levels.is_empty() || self.levels.iter().any(|known| level == Some(known)))
            && self.on.as_ref().is_none_or(is_on)
            && self.if_said.as_ref().is_none_or(is_said)
    }

    /// Its values that exceed `cost`, in rising order.
    pub(crate) fn values(&self, cost: f64) -> impl Iterator<Item = u32> {
        self.values.iter().copied().filter(move |&value| value >= self.at_least && f64::from(value) > cost)
    }

    pub(crate) fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    pub(crate) fn name(&self) -> String {
        self.name.clone().unwrap_or_else(|| self.flags.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cure_does_something_and_names_known_reasons() {
        for cure in Cure::all() {
            assert_ne!(cure.flags.is_empty(), cure.edits.is_empty(), "{}", cure.name());
            assert_eq!(cure.has_values(), cure.name().contains("{}"), "{}", cure.name());
            let patterns = cure.edits.iter().flat_map(|edit| [&edit.only_if, &edit.unless, &edit.find]);
            for pattern in patterns.chain([&cure.if_said]).flatten() {
                regex::bytes::Regex::new(pattern).unwrap();
            }
            for (topic, names) in &cure.fits {
                let topics = crate::compilers::families().flat_map(|compiler| &compiler.vocabulary().0);
                let kinds = topics.filter(|known| known.topic == *topic).flat_map(|known| &known.kinds);
                let known: Vec<_> =
                    kinds.flat_map(|kind| kind.details.iter().chain([kind])).map(|kind| &kind.name).collect();
                for name in names {
                    assert!(known.contains(&name) || name.parse::<crate::Category>().is_ok(), "{name}");
                }
            }
        }
    }

    /// `tests/record/cures.rs` runs each of these lines with the real compiler.
    #[test]
    fn every_cure_has_a_line_at_which_it_works() {
        let files = std::fs::read_dir("tests/record/cures").unwrap();
        let text: String = files.map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap()).collect();
        let claims: Vec<_> =
            text.lines().filter_map(|line| line.split_once(" // ")?.1.split_once(": ")).collect();
        for cure in Cure::all() {
            for compiler in &cure.compilers {
                let mut named = claims
                    .iter()
                    .filter(|claim| claim.0.starts_with(compiler))
                    .flat_map(|claim| claim.1.split("; "));
                assert!(
                    named.any(|name| cure.name().trim_end_matches("={}") == name),
                    "{compiler}: {}",
                    cure.name()
                );
            }
        }
    }
}
