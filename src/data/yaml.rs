//! Parsing YAML that someone else wrote, with errors that name the line and the cause.

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serializer};

use super::FileError;

/// The parser refuses to nest deeper than 128, so fewer brackets need no look.
const FEW_BRACKETS: usize = 256;

/// Parses one document. An error names `path` and the line in `text`.
pub(crate) fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, FileError> {
    let text = text.trim_start_matches('\u{feff}');
    check_limits(text).map_err(|(line, cause)| FileError::at(path, line, cause))?;
    serde_yaml::from_str(text).map_err(|error| {
        let cause = error.to_string();
        match error.location() {
            Some(at) => {
                let place = format!(" at line {} column {}", at.line(), at.column());
                let mut cause = cause.replace(&place, "");
                // The parser does not say which character. It is a tab, or a fence pasted from Markdown.
                if cause.contains("cannot start any token") {
                    let found = text.get(at.index()..).and_then(|rest| rest.chars().next()).unwrap_or(' ');
                    cause = format!("YAML allows no {found:?} here");
                }
                FileError::at(path, at.line(), cause)
            }
            None => FileError::new(
                path,
                cause.replace(
                    "repetition limit exceeded",
                    "its YAML aliases repeat too much; write the values out",
                ),
            ),
        }
    })
}

/// Refuses deep nesting, with its line.
///
/// The parser applies its own limit only once it has scanned the whole text, in time that is quadratic in the
/// depth. So it is first shown the text up to the 256th bracket, then up to the 512th, and so on.
pub(crate) fn check_limits(text: &str) -> Result<(), (usize, String)> {
    let brackets = text.match_indices(['[', '{']).zip(1_usize..);
    for ((end, _), _) in brackets.filter(|(_, count)| *count >= FEW_BRACKETS && count.is_power_of_two()) {
        if let Err(error) = serde_yaml::from_str::<serde_yaml::Value>(&text[..end])
            && error.to_string().contains("recursion limit")
        {
            return Err((error.location().map_or(1, |at| at.line()), "nested more than 128 deep".to_owned()));
        }
    }
    Ok(())
}

/// For `#[serde(with)]`: a value stored as the word that it displays as.
pub(crate) mod word {
    use super::{Deserialize, Deserializer, Display, FromStr, Serializer};

    pub(crate) fn serialize<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(value)
    }

    pub(crate) fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
        let word = String::deserialize(from)?;
        word.parse().map_err(|_| serde::de::Error::custom(format!("unknown value `{word}`")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(text: &str) -> String {
        parse::<serde_yaml::Value>(Path::new("x.yaml"), text).unwrap_err().to_string()
    }

    #[test]
    fn aliases_that_multiply_are_refused() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}]\n", m = n - 1));
        let text = format!("a0: &a0 x\n{}", levels.collect::<String>());
        assert_eq!(cause(&text), "x.yaml: its YAML aliases repeat too much; write the values out");
    }

    #[test]
    fn deep_nesting_is_refused() {
        for (before, after) in [("", ""), ("a:\t", ""), ("'a': ", "'b'"), ("\"a\": ", "\"b\"")] {
            let text = format!("{before}{}{after}", "[".repeat(100_000));
            assert_eq!(cause(&text), "x.yaml:1: nested more than 128 deep");
        }
        assert_eq!(
            cause(&format!("a: 1\nb: {}", r#"["]","#.repeat(40_000))),
            "x.yaml:2: nested more than 128 deep"
        );
    }

    #[test]
    fn brackets_and_stars_in_text_are_only_text() {
        let texts = ["-DREF(T &x, T *x)", "a.yaml:3: skipped `{ File: a.c`", "[draft.c", "say \"[\"\t"];
        let lists = vec![texts.map(String::from); 200];
        let text = serde_yaml::to_string(&lists).unwrap();
        assert_eq!(parse::<Vec<[String; 4]>>(Path::new("x.yaml"), &text).unwrap(), lists);
    }
}
