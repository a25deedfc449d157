//! Assertions about one run. A rule that has nothing to judge fails, so that a rename cannot turn it off.

use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use strum::VariantArray;

use super::group::{self, Key};
use super::names;
use super::site::{self, Site};
use super::view::View;
use crate::run::{FileError, Filter, Run, yaml};
use crate::{Category, Count, Outcome};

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
    origin: Words,
    line: Option<u32>,
    min_hotness: Option<u64>,
    expect: Option<String>,
    at_most: Option<u128>,
    at_least: Option<u128>,
}

/// One word, or a list of them.
#[derive(Default)]
struct Words(Vec<String>);

pub(crate) struct Rule {
    pub(crate) name: String,
    pub(crate) filter: Filter,
    expect: Option<Outcome>,
    at_most: Option<u128>,
    at_least: Option<u128>,
}

pub(crate) struct Finding<'r> {
    pub(crate) holds: bool,
    pub(crate) summary: String,
    /// The sites that break the rule.
    pub(crate) evidence: Vec<Site<'r>>,
}

/// Parses the text of the rules file at `path`.
pub(crate) fn parse(path: &Path, text: &str) -> Result<Vec<Rule>, FileError> {
    let file: File = yaml::parse(path, text)
        .map_err(|error| FileError { cause: with_suggestion(error.cause), ..error })?;
    if file.rules.is_empty() {
        return Err(FileError::new(path, "there are no rules in it"));
    }
    let rule = |(written, number): (Written, usize)| {
        let name = written.name.clone().unwrap_or_else(|| format!("rule {number}"));
        written.into_rule(name.clone()).map_err(|cause| FileError::new(path, format!("{name}: {cause}")))
    };
    file.rules.into_iter().zip(1..).map(rule).collect()
}

/// serde lists the unknown key and then the known ones, each in backticks.
fn with_suggestion(cause: String) -> String {
    let mut quoted = cause.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| cause.contains("unknown field"));
    let suggestion = unknown.map(|key| names::suggestion(key, quoted)).unwrap_or_default();
    match cause.split_once(", expected") {
        Some((start, _)) if !suggestion.is_empty() => format!("{start}{suggestion}"),
        _ => cause,
    }
}

impl Written {
    fn into_rule(self, name: String) -> Result<Rule, String> {
        let patterns = |words: Words| {
            words
                .0
                .iter()
                .map(|w| w.parse())
                .collect::<Result<_, _>>()
                .map_err(|e: regex::Error| e.to_string())
        };
        let expect = self
            .expect
            .map(|text| word("verdict", &text, &[Outcome::Accepted, Outcome::Rejected]))
            .transpose()?;
        if expect.is_none() && self.at_most.is_none() && self.at_least.is_none() {
            return Err("it asserts nothing; give it `expect`, `at-most` or `at-least`".to_owned());
        }
        if expect.is_some()
            && [&self.outcome, &self.kind, &self.category].iter().any(|words| !words.0.is_empty())
        {
            return Err(
                "with `expect`, an `outcome`, `kind` or `category` would pick sites by their verdict"
                    .to_owned(),
            );
        }
        let mut filter = Filter {
            origins: patterns(self.origin)?,
            passes: self.pass.0,
            kinds: self.kind.0,
            categories: self
                .category
                .0
                .iter()
                .map(|text| word("category", text, Category::VARIANTS))
                .collect::<Result<_, _>>()?,
            outcomes: self
                .outcome
                .0
                .iter()
                .map(|text| word("outcome", text, Outcome::VARIANTS))
                .collect::<Result<_, _>>()?,
            units: patterns(self.unit)?,
            functions: patterns(self.function)?,
            callees: patterns(self.callee)?,
            files: patterns(self.file)?,
            line: self.line,
            min_hotness: self.min_hotness,
        };
        names::add_renamed(&mut filter);
        Ok(Rule { name, filter, expect, at_most: self.at_most, at_least: self.at_least })
    }
}

fn word<T: Copy + PartialEq + FromStr + Into<&'static str>>(
    what: &str,
    text: &str,
    known: &[T],
) -> Result<T, String> {
    text.parse().ok().filter(|value| known.contains(value)).ok_or_else(|| {
        let known: Vec<&str> = known.iter().map(|&value| value.into()).collect();
        let suggestion = Some(names::suggestion(text, &known)).filter(|text| !text.is_empty());
        format!(
            "there is no {what} `{text}`{}",
            suggestion.unwrap_or_else(|| format!("; use one of {}", known.join(", ")))
        )
    })
}

impl Rule {
    /// Judges what `optstat stats` would show with the same filters, and system headers too.
    pub(crate) fn judge<'r>(&self, run: &'r Run) -> Result<Finding<'r>, crate::CountError> {
        let view = View { filter: self.filter.clone(), everything: false, with_system: true };
        let mut selection = view.on(run);
        let mut sites = site::fold(run, |class| selection.shows_class(class));
        sites.retain(|site| site.history.iter().any(|row| selection.takes(row)));
        let failed = |summary: String, evidence| Ok(Finding { holds: false, summary, evidence });
        // A kind that never fired is a count of zero, as long as the rest of the rule finds something.
        let scope =
            Filter { kinds: Vec::new(), categories: Vec::new(), outcomes: Vec::new(), ..self.filter.clone() };
        let scope =
            group::count(run, &View { filter: scope, everything: true, with_system: true }, &[Key::Kind])?;
        if scope.rows.is_empty() || (self.expect.is_some() && sites.is_empty()) {
            return failed("it matches nothing in this run".to_owned(), Vec::new());
        }
        let groups = group::count(run, &view, &[Key::Kind])?;
        if groups.unplaced > 0 && run.rows.is_empty() {
            return failed("it filters by site, and this run has only counters".to_owned(), Vec::new());
        }
        let count = groups
            .rows
            .values()
            .try_fold(Count::ZERO, |sum, totals| sum.checked_add(totals.count))?
            .to_u128();
        if let Some(most) = self.at_most.filter(|&most| count > most) {
            return failed(format!("counted {count}, and at most {most} are allowed"), sites);
        }
        if let Some(least) = self.at_least.filter(|&least| count < least) {
            return failed(format!("counted {count}, and at least {least} are required"), Vec::new());
        }
        let Some(expected) = self.expect else {
            return Ok(Finding { holds: true, summary: format!("counted {count}"), evidence: Vec::new() });
        };
        let total = sites.len();
        sites.retain(|site| run[site.verdict.class].outcome != expected);
        let summary = format!("{} of {total} {expected}", total - sites.len());
        Ok(Finding { holds: sites.is_empty(), summary, evidence: sites })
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
