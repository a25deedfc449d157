//! Filters as the user writes them: by key and value, or in a file of YAML.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::{QueryError, spelling};
use crate::data::{FileError, Filter, yaml};

/// The keys of [`set`].
const KEYS: [&str; 12] = [
    "pass", "kind", "category", "outcome", "function", "callee", "file", "unit", "program", "crate",
    "origin", "site",
];

/// Adds one more value that a field may have.
pub(crate) fn set(filter: &mut Filter, key: &str, value: &str) -> Result<(), QueryError> {
    match &*key.trim().to_ascii_lowercase() {
        "pass" => filter.passes.push(value.to_owned()),
        "kind" => filter.kinds.push(value.to_owned()),
        "category" => filter.categories.push(value.to_owned()),
        "outcome" => filter
            .outcomes
            .push(value.parse().map_err(|_| unknown("outcome", value, ["accepted", "rejected", "note"]))?),
        "function" => filter.functions.push(value.parse()?),
        "callee" => filter.callees.push(value.parse()?),
        "file" => filter.files.push(value.parse()?),
        "unit" => filter.units.push(value.parse()?),
        "program" => filter.programs.push(value.parse()?),
        "crate" => filter.crates.push(value.parse()?),
        "origin" => filter.origins.push(value.parse()?),
        "site" => {
            filter.id = Some(value.parse().map_err(|_| {
                QueryError::Unanswerable(format!("invalid site id `{value}`: expected 16 hexadecimal digits"))
            })?)
        }
        _ => return Err(unknown("filter", key, KEYS)),
    }
    Ok(())
}

/// An error that offers the closest of the `known` words, or else lists them.
pub(crate) fn unknown<S: AsRef<str>>(
    what: &'static str,
    name: &str,
    known: impl IntoIterator<Item = S>,
) -> QueryError {
    let known: Vec<_> = known.into_iter().map(|word| word.as_ref().to_owned()).collect();
    let suggestion = Some(spelling::suggestion(name, &known)).filter(|text| !text.is_empty());
    let suggestion = suggestion.unwrap_or_else(|| format!("; use one of {}", known.join(", ")));
    QueryError::Unknown { what, name: name.to_owned(), suggestion }
}

/// Parses a file of the user's. A misspelt key gets a suggestion.
pub(super) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    yaml::parse(path, text).map_err(|error| FileError { cause: with_suggestion(error.cause), ..error })
}

/// serde lists the unknown key and then the known ones, each in backticks.
fn with_suggestion(cause: String) -> String {
    let mut quoted = cause.split('`').skip(1).step_by(2);
    let unknown = quoted.next().filter(|_| cause.contains("unknown field"));
    let suggestion = unknown.map(|key| spelling::suggestion(key, quoted)).unwrap_or_default();
    match cause.split_once(", expected") {
        Some((start, _)) if !suggestion.is_empty() => format!("{start}{suggestion}"),
        _ => cause,
    }
}
