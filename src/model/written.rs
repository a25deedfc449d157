//! Filters as the user writes them: by key and value, in a file of YAML, or as the lines of a patch.

use std::path::Path;

use serde::de::DeserializeOwned;

use super::{QueryError, spelling};
use crate::data::{FileError, Filter, Touched, yaml};

/// The keys of [`set`].
const KEYS: [&str; 11] =
    ["pass", "kind", "category", "outcome", "function", "callee", "file", "unit", "crate", "origin", "site"];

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

/// The lines that a unified diff adds or changes, on its new side. A deletion touches the lines around it.
pub(crate) fn touched(path: &Path, patch: &str) -> Result<Touched, FileError> {
    let (mut touched, mut file, mut has_header) = (Touched::default(), String::new(), false);
    // The next line of the new side, and how many lines of each side the hunk still has.
    let (mut next, mut left) = (0_u32, [0_u32; 2]);
    let mut is_deletion = false;
    for (line, number) in patch.lines().zip(1..) {
        if left == [0, 0] {
            has_header |= line.starts_with("diff ") || line.starts_with("+++ ");
            if let Some(name) = line.strip_prefix("+++ ") {
                file = new_name(name);
            } else if line.starts_with("@@") {
                let cause = "this is no hunk of a unified diff; use the output of `git diff --no-color`";
                (next, left) = hunk(line).ok_or_else(|| FileError::at(path, number, cause))?;
            }
            continue;
        }
        let sign = line.chars().next().unwrap_or(' ');
        let sides = [!"+\\".contains(sign), !"-\\".contains(sign)];
        left = [0, 1].map(|side| left[side].saturating_sub(sides[side].into()));
        let ranges = touched.entry(file.clone()).or_default();
        match sign {
            '+' if is_deletion => *ranges.last_mut().expect("a deletion added one") = next..=next,
            '+' => ranges.push(next..=next),
            '-' if !is_deletion => ranges.push(next.saturating_sub(1)..=next),
            _ => {}
        }
        is_deletion = (sign == '-' || (is_deletion && sign == '\\')) && left != [0, 0];
        next = next.saturating_add(sides[1].into());
    }
    if !has_header && patch.contains("\r+++ ") {
        return Err(FileError::at(path, 1, FileError::BARE_CR));
    } else if !has_header && !patch.trim().is_empty() {
        return Err(FileError::new(path, "this is no unified diff; use the output of `git diff --no-color`"));
    }
    Ok(touched)
}

/// Without git's `b/`, its quotes, and the time that `diff -u` appends.
fn new_name(header: &str) -> String {
    let name = header.split('\t').next().unwrap_or_default().trim_end();
    let name =
        name.strip_prefix('"').and_then(|name| name.strip_suffix('"')).map_or(name.to_owned(), unquoted);
    crate::names::path::Paths::default().spell(name.strip_prefix("b/").unwrap_or(&name))
}

/// git writes a byte outside ASCII as three octal digits.
fn unquoted(name: &str) -> String {
    let (mut bytes, mut rest) = (Vec::new(), name.as_bytes());
    while let [first, after @ ..] = rest {
        let octal =
            after.get(..3).and_then(|digits| u8::from_str_radix(str::from_utf8(digits).ok()?, 8).ok());
        let (byte, taken) = match (first, octal, after) {
            (b'\\', Some(byte), _) => (byte, 3),
            (b'\\', None, [escaped, ..]) => (*escaped, 1),
            _ => (*first, 0),
        };
        bytes.push(byte);
        rest = &after[taken..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// From `@@ -7,2 +9,3 @@`: the first line of the new side, and each side's number of lines.
fn hunk(header: &str) -> Option<(u32, [u32; 2])> {
    let mut words = header.strip_prefix("@@ ")?.split(' ');
    let mut side = |sign: char| {
        let range = words.next()?.strip_prefix(sign)?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        Some((start.parse::<u32>().ok()?, count.parse::<u32>().ok()?))
    };
    let ((_, old), (start, new)) = (side('-')?, side('+')?);
    // An empty side is numbered by the line before it.
    Some((start.saturating_add(u32::from(new == 0)), [old, new]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_touches_its_new_lines_and_those_around_a_deletion() {
        let patch = "diff --git a/x b/x\n--- a/src/a.c\n+++ b/src/a.c\n@@ -2,4 +2,4 @@ f\n a\n-b\n+++ c\n\n d\n\
                     @@ -20 +19,0 @@\n-gone\n--- /dev/null\n+++ \"b/caf\\303\\251.c\"\n@@ -0,0 +1 @@\n+new\n";
        for patch in [patch.to_owned(), patch.replace('\n', "\r\n")] {
            let touched = touched(Path::new("p"), &patch).unwrap();
            assert_eq!((&touched["src/a.c"], &touched["café.c"]), (&vec![3..=3, 19..=20], &vec![1..=1]));
        }
    }
}
