//! Command lines as text. Any bytes survive the way there and back, so a plan can repeat what it was given.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

/// Options that start like this name a folder that the compiler adds files to.
pub(crate) const FOLDER_OPTIONS: [&str; 4] =
    ["-fmodules-cache-path=", "-Zself-profile=", "-Zdump-mir-dir=", "-Zremark-dir="];
/// A byte that is no part of UTF-8 is held as this plus the byte, at the end of the last private plane.
const ESCAPES: u32 = 0x10_ff00;
/// Response files may name each other, and so themselves.
const RESPONSE_DEPTH: usize = 16;

pub(crate) fn word(bytes: impl AsRef<OsStr>) -> String {
    let escape = |byte: &u8| char::from_u32(ESCAPES + u32::from(*byte));
    let mut word = String::new();
    for chunk in bytes.as_ref().as_bytes().utf8_chunks() {
        for character in chunk.valid().chars() {
            match u32::from(character) {
                ..ESCAPES => word.push(character),
                _ => word.extend(character.to_string().as_bytes().iter().filter_map(escape)),
            }
        }
        word.extend(chunk.invalid().iter().filter_map(escape));
    }
    word
}

pub(crate) fn bytes(word: &str) -> OsString {
    let mut bytes = Vec::with_capacity(word.len());
    for character in word.chars() {
        match u32::from(character).checked_sub(ESCAPES) {
            Some(byte) => bytes.push(byte as u8),
            None => bytes.extend(character.encode_utf8(&mut [0; 4]).as_bytes()),
        }
    }
    OsString::from_vec(bytes)
}

pub(crate) fn path(word: &str) -> PathBuf {
    bytes(word).into()
}

pub(crate) fn owned<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

/// `words`, with what each `@FILE` holds in its place. `split` knows the tool's syntax for those.
pub(crate) fn expanded(words: &[String], split: fn(&str) -> Option<Vec<String>>) -> Vec<String> {
    let mut pending: Vec<_> = words.iter().rev().map(|word| (word.clone(), 0)).collect();
    let mut all = Vec::new();
    while let Some((next, depth)) = pending.pop() {
        // A pipe can be read only once, and that is the tool's turn.
        let file = next.strip_prefix('@').map(path).filter(|file| depth < RESPONSE_DEPTH && file.is_file());
        match file.and_then(|file| split(&word(OsStr::from_bytes(&std::fs::read(file).ok()?)))) {
            Some(listed) => pending.extend(listed.into_iter().rev().map(|word| (word, depth + 1))),
            None => all.push(next),
        }
    }
    all
}

/// The word after the last `flag`.
pub(crate) fn value_of<'w>(words: &'w [String], flag: &str) -> Option<&'w str> {
    words.windows(2).rfind(|pair| pair[0] == flag).map(|pair| &*pair[1])
}

/// Each value of an option, whether it is in the same word or the next. A long option's follows `=`.
pub(crate) fn values<'w>(words: &'w [String], option: &str) -> Vec<&'w str> {
    let value = |(index, word): (usize, &'w String)| match word.strip_prefix(option)? {
        "" => words.get(index + 1).map(String::as_str),
        rest if option.starts_with("--") => rest.strip_prefix('='),
        rest => Some(rest),
    };
    words.iter().enumerate().filter_map(value).collect()
}

pub(crate) fn has(words: &[String], flags: &[&str]) -> bool {
    words.iter().any(|word| flags.contains(&&**word))
}

pub(crate) fn starts(word: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| word.starts_with(start))
}

pub(crate) fn has_start(words: &[String], beginnings: &[&str]) -> bool {
    words.iter().any(|word| starts(word, beginnings))
}

/// `words` without each of `pairs` and the word after it, and without those that start like `joined`.
pub(crate) fn without(words: &[String], pairs: &[&str], joined: &[&str]) -> Vec<String> {
    let (mut kept, mut words) = (Vec::new(), words.iter());
    while let Some(word) = words.next() {
        if pairs.contains(&&**word) {
            words.next();
        } else if !starts(word, joined) {
            kept.push(word.clone());
        }
    }
    kept
}

/// Whether it names an open file of whichever process reads it, and so perhaps a pipe.
pub(crate) fn is_stream(path: &str) -> bool {
    starts(path, &["/dev/std", "/dev/fd/", "/proc/"])
}

pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The file's name without its last extension.
pub(crate) fn stem(path: &str) -> &str {
    let name = file_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// `file` as seen from `folder`, without `.` and `..`.
pub(crate) fn resolved(folder: &str, file: &str) -> PathBuf {
    path_clean::clean(Path::new(&bytes(folder)).join(bytes(file)))
}

/// `file` relative to `root`, if it leads in there.
pub(crate) fn in_root(root: &Path, file: &Path) -> String {
    crate::names::path::within(&word(root), &word(file))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_bytes_come_back() {
        for given in [&b"caf\xe9.c"[..], "café \u{10ffe9}".as_bytes(), b"\xf4\x8f\xbf", b""] {
            assert_eq!(bytes(&word(OsStr::from_bytes(given))).as_bytes(), given);
        }
    }

    #[test]
    fn response_files_nest_and_a_cycle_ends() {
        let folder = tempfile::tempdir().unwrap();
        let [outer, inner] = ["outer", "inner"].map(|name| format!("@{}/{name}", word(folder.path())));
        std::fs::write(&outer[1..], format!("-c 'a b.c'\n{inner}")).unwrap();
        std::fs::write(&inner[1..], "-O2").unwrap();
        let given = owned([&outer, "@missing"]);
        assert_eq!(expanded(&given, shlex::split), ["-c", "a b.c", "-O2", "@missing"]);
        std::fs::write(&inner[1..], &inner).unwrap();
        assert_eq!(expanded(&given[..1], shlex::split), ["-c", "a b.c", &inner]);
    }
}
