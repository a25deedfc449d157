//! A name or path as the user types it, in which `*` stands for any text.

use std::str::FromStr;

use regex::Regex;

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    text: String,
    name: Regex,
    path: Regex,
}

impl Pattern {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The whole name, or what follows some `::` in it.
    pub(crate) fn is_name(&self, name: &str) -> bool {
        self.name.is_match(name)
    }

    /// Whole components anywhere in the path: `u.c`, `a/u.c` and `a` all match `src/a/u.c`.
    pub(crate) fn is_path(&self, path: &str) -> bool {
        self.path.is_match(path)
    }

    /// The identifier that the source name of every function that matches ends in, if there is one.
    pub(crate) fn last_word(&self) -> Option<&str> {
        let word = self.text.rsplit("::").next()?;
        let is_mangled = ["_Z", "_R", "__Z", "__R"].iter().any(|start| word.starts_with(start));
        let is_identifier = word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        (is_identifier && !is_mangled).then_some(word)
    }

    /// A component that every path that matches has, if there is one.
    pub(crate) fn component(&self) -> Option<&str> {
        components(&self.text).rfind(|part| !part.contains('*') && *part != "..")
    }
}

pub(crate) fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !["", "."].contains(part))
}

impl FromStr for Pattern {
    type Err = regex::Error;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let glob = |text: &str| text.split('*').map(regex::escape).collect::<Vec<_>>().join(".*");
        // A recorded path is relative to the root, wherever the compiler was started.
        let parts: Vec<_> = components(text).skip_while(|part| *part == "..").map(glob).collect();
        Ok(Self {
            text: text.to_owned(),
            name: Regex::new(&format!("(?:^|::){}$", glob(text)))?,
            path: Regex::new(&format!(r"(?:^|[/\\]){}(?:$|[/\\])", parts.join(r"[/\\]+")))?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(text: &str) -> Pattern {
        text.parse().unwrap()
    }

    #[test]
    fn a_path_is_matched_by_whole_components() {
        for text in ["u.c", "./a/u.c", "../a/u.c", "a\\u.c", "src/", "*.c"] {
            assert!(pattern(text).is_path("src/a/u.c") && pattern(text).is_path("src\\a\\u.c"), "{text}");
        }
        assert!(!pattern("u.c").is_path("menu.c"));
        assert!(!pattern("u.c").is_path("u.cpp"));
    }

    #[test]
    fn only_a_whole_word_can_be_looked_up() {
        assert_eq!(pattern("geo*::area").last_word(), Some("area"));
        assert!(
            ["are*", "f.isra.0", "_Z4areai", "operator<"].iter().all(|t| pattern(t).last_word().is_none())
        );
        assert_eq!((pattern("src/*.c").component(), pattern("*.c").component()), (Some("src"), None));
    }
}
