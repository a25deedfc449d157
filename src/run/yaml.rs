//! Parsing YAML that someone else wrote, in time and memory that its size accounts for.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serializer};

use super::FileError;

/// Each alias can multiply the size of the text.
const MAX_ALIASES: usize = 8;
/// The parser takes time quadratic in the depth of `[` and `{`.
const MAX_DEPTH: usize = 128;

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
            None => FileError::new(path, cause),
        }
    })
}

/// Refuses, with its line, a text that would cost the parser far more than its size.
pub(crate) fn check_limits(text: &str) -> Result<(), (usize, String)> {
    let names_after = |line, sigil| {
        let name = |rest: &'_ str| rest.find(|c: char| c.is_whitespace() || ",[]{}".contains(c));
        str::split(line, sigil).skip(1).map(move |rest: &str| &rest[..name(rest).unwrap_or(rest.len())])
    };
    let (mut anchors, mut aliases, mut depth) = (HashSet::new(), 0, 0_usize);
    for (line, number) in text.lines().zip(1..) {
        if depth == 0 && ends_in_scalar(line) {
            continue;
        }
        anchors.extend(names_after(line, '&').filter(|name| !name.is_empty()));
        aliases += names_after(line, '*').filter(|name| anchors.contains(name)).count();
        if aliases > MAX_ALIASES {
            return Err((number, format!("more than {MAX_ALIASES} YAML aliases; write the values out")));
        }
        for byte in line.bytes() {
            match byte {
                b'[' | b'{' => depth += 1,
                b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_DEPTH {
                return Err((number, format!("nested more than {MAX_DEPTH} deep")));
            }
        }
    }
    Ok(())
}

/// Whether the line is `key: text` or `- text`, so that a bracket or a star in it is only text.
fn ends_in_scalar(line: &str) -> bool {
    let is_key = |word: &str| word.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-');
    let node = line.trim_start_matches([' ', '-']);
    let value = node.split_once(": ").filter(|(key, _)| is_key(key)).map_or(node, |(_, value)| value).trim();
    let inside = |quote: char| value.strip_prefix(quote)?.strip_suffix(quote);
    if let Some(text) = inside('\'') {
        !text.replace("''", "").contains('\'')
    } else if let Some(text) = inside('"') {
        !text.replace(r"\\", "").replace(r#"\""#, "").contains('"')
    } else {
        // Text that is not quoted holds no colon before a blank.
        let has_key = value.contains(": ") || value.contains(":\t");
        !has_key && !value.starts_with(['[', '{', '&', '*', '!', '?', '\'', '"'])
    }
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
    fn alias_expansion_is_refused_before_it_starts() {
        let levels = (1..30).map(|n| format!("a{n}: &a{n} [*a{m}, *a{m}]\n", m = n - 1));
        let text = format!("a0: &a0 x\n{}", levels.collect::<String>());
        assert_eq!(cause(&text), "x.yaml:6: more than 8 YAML aliases; write the values out");
    }

    #[test]
    fn deep_nesting_is_refused() {
        for (before, after) in [("", ""), ("a:\t", ""), ("'a': ", "'b'"), ("\"a\": ", "\"b\"")] {
            let text = format!("{before}{}{after}", "[".repeat(100_000));
            assert_eq!(cause(&text), "x.yaml:1: nested more than 128 deep");
        }
    }

    #[test]
    fn brackets_and_stars_in_text_are_only_text() {
        let texts = ["-DREF(T &x, T *x)", "a.yaml:3: skipped `{ File: a.c`", "[draft.c", "say \"[\"\t"];
        let lists = vec![texts.map(String::from); 200];
        let text = serde_yaml::to_string(&lists).unwrap();
        assert_eq!(parse::<Vec<[String; 4]>>(Path::new("x.yaml"), &text).unwrap(), lists);
    }
}
