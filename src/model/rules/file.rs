//! A file of rules.

use std::path::Path;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use crate::Outcome;
use crate::data::{FileError, Filter};
use crate::model::measure::{self, Named};
use crate::model::{QueryError, spelling, written};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    rules: Vec<Written>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    name: Option<String>,
    pass: Words,
    kind: Words,
    category: Words,
    outcome: Words,
    function: Words,
    callee: Words,
    file: Words,
    unit: Words,
    program: Words,
    #[serde(rename = "crate")]
    crates: Words,
    origin: Words,
    line: Option<u32>,
    min_hotness: Option<u64>,
    expect: Option<String>,
    measure: Option<String>,
    at_most: Option<u128>,
    at_least: Option<u128>,
}

/// One word, or a list of them.
#[derive(Default)]
struct Words(Vec<String>);

pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) filter: Filter,
    /// Each must match something. The first is the filter without what picks a verdict, since a kind that never
    /// fired is a count of zero. The others narrow that to one name of a list, and are called by it.
    pub(super) scopes: Vec<(String, Filter)>,
    pub(super) expect: Option<Outcome>,
    pub(super) measure: Option<Named>,
    pub(super) at_most: Option<u128>,
    pub(super) at_least: Option<u128>,
}

/// Parses the text of the rules file at `path`.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Vec<Rule>, FileError> {
    let file: File = written::parse(path, text)?;
    if file.rules.is_empty() {
        return Err(FileError::new(path, "there are no rules in it"));
    }
    let rule = |(written, number): (Written, usize)| {
        let name = written.name.clone().unwrap_or_else(|| format!("rule {number}"));
        written.to_rule(name.clone()).map_err(|cause| FileError::new(path, format!("{name}: {cause}")))
    };
    file.rules.into_iter().zip(1..).map(rule).collect()
}

impl Written {
    fn to_rule(&self, name: String) -> Result<Rule, QueryError> {
        let verdict = |text: &String| {
            let outcome = text.parse().ok().filter(|&outcome| outcome != Outcome::Note);
            outcome.ok_or_else(|| written::unknown("verdict", text, ["accepted", "rejected"]))
        };
        let known = |text: &String| {
            measure::named(text).ok_or_else(|| written::unknown("measure", text, measure::names()))
        };
        let (expect, measure) =
            (self.expect.as_ref().map(verdict).transpose()?, self.measure.as_ref().map(known).transpose()?);
        self.check_assertion()?;
        let mut scopes = vec![("it".to_owned(), self.scope(None)?)];
        for (key, words) in self.subjects().into_iter().filter(|(_, words)| words.0.len() > 1) {
            for word in &words.0 {
                scopes.push((format!("the {key} `{word}`"), self.scope(Some((key, word)))?));
            }
        }
        let mut filter = scopes[0].1.clone();
        for (key, words) in self.verdicts() {
            words.0.iter().try_for_each(|word| written::set(&mut filter, key, word))?;
        }
        spelling::add_renamed(&mut filter);
        Ok(Rule { name, filter, scopes, expect, measure, at_most: self.at_most, at_least: self.at_least })
    }

    fn check_assertion(&self) -> Result<(), QueryError> {
        let has_bound = self.at_most.is_some() || self.at_least.is_some();
        let fault = if self.measure.is_some() && (self.expect.is_some() || !has_bound) {
            "a `measure` takes `at-most` or `at-least`, and no `expect`"
        } else if self.expect.is_none() && !has_bound {
            "it asserts nothing; give it `expect`, `at-most` or `at-least`"
        } else if self.expect.is_some() && self.verdicts().iter().any(|(_, words)| !words.0.is_empty()) {
            "with `expect`, an `outcome`, `kind` or `category` would pick sites by their verdict"
        } else {
            return Ok(());
        };
        Err(QueryError::Unanswerable(fault.to_owned()))
    }

    /// The filter without what picks a verdict, and with one list cut down to `only` this word.
    fn scope(&self, only: Option<(&str, &String)>) -> Result<Filter, QueryError> {
        let mut filter = Filter { line: self.line, min_hotness: self.min_hotness, ..Filter::default() };
        for (key, words) in self.subjects() {
            let mut kept =
                words.0.iter().filter(|word| only.is_none_or(|only| only.0 != key || only.1 == *word));
            kept.try_for_each(|word| written::set(&mut filter, key, word))?;
        }
        Ok(filter)
    }

    fn subjects(&self) -> [(&'static str, &Words); 8] {
        [
            ("pass", &self.pass),
            ("function", &self.function),
            ("callee", &self.callee),
            ("file", &self.file),
            ("unit", &self.unit),
            ("program", &self.program),
            ("crate", &self.crates),
            ("origin", &self.origin),
        ]
    }

    fn verdicts(&self) -> [(&'static str, &Words); 3] {
        [("kind", &self.kind), ("category", &self.category), ("outcome", &self.outcome)]
    }
}

impl<'de> Deserialize<'de> for Words {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for Words {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a name or a list of names")
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<Self, E> {
        Ok(Self(vec![word.to_owned()]))
    }

    fn visit_seq<S: SeqAccess<'de>>(mut self, mut words: S) -> Result<Self, S::Error> {
        while let Some(word) = words.next_element()? {
            self.0.push(word);
        }
        Ok(self)
    }
}
