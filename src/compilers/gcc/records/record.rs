//! One of GCC's records, as its JSON has it. The text stays in the input's buffer where it can.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde::de::{Deserializer, Error, IgnoredAny, MapAccess, Visitor};

use crate::compilers::reading::remark::Loc;

#[derive(Default, Deserialize)]
pub(crate) struct Record<'a> {
    #[serde(borrow)]
    pub(crate) kind: Cow<'a, str>,
    /// An address, which the tree of passes names.
    #[serde(borrow, default)]
    pub(crate) pass: Cow<'a, str>,
    #[serde(borrow)]
    pub(crate) message: Vec<Item<'a>>,
    #[serde(borrow)]
    pub(crate) location: Option<Loc<'a>>,
    #[serde(borrow, default)]
    pub(crate) function: Cow<'a, str>,
    pub(crate) count: Option<ProfileCount>,
    #[serde(borrow, default)]
    pub(crate) inlining_chain: Vec<Link<'a>>,
    #[serde(borrow, default)]
    pub(crate) children: Vec<Record<'a>>,
}

pub(crate) enum Item<'a> {
    Text(Cow<'a, str>),
    /// With its node's number, as in `main/12`.
    Function(Cow<'a, str>),
    /// A statement or an expression.
    Code(Cow<'a, str>),
}

#[derive(Deserialize)]
pub(crate) struct ProfileCount {
    quality: Quality,
    value: f64,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Quality {
    #[serde(alias = "adjusted", alias = "afdo")]
    Precise,
    #[serde(other)]
    Guessed,
}

/// A function, and where in it the one before was called.
#[derive(Deserialize)]
pub(crate) struct Link<'a> {
    #[serde(borrow)]
    pub(crate) fndecl: Cow<'a, str>,
    #[serde(borrow)]
    pub(crate) site: Option<Loc<'a>>,
}

impl<'a> Record<'a> {
    /// Without a profile, counts are guesses, or a "precise" zero for code that cannot run.
    pub(crate) fn hotness(&self) -> Option<u64> {
        let count = self.count.as_ref().filter(|count| matches!(count.quality, Quality::Precise))?;
        Some(count.value as u64).filter(|&count| count > 0)
    }

    pub(crate) fn functions(&self) -> impl Iterator<Item = &str> {
        self.message
            .iter()
            .filter_map(|item| if let Item::Function(node) = item { Some(&**node) } else { None })
    }

    /// The words that the message starts with.
    pub(crate) fn opening(&self) -> &str {
        if let Some(Item::Text(text)) = self.message.first() { text.trim() } else { "" }
    }

    /// The message as GCC prints it, but for heap addresses and node numbers, which differ on every run.
    pub(crate) fn text(&self) -> String {
        let mut text = self.first_line(|item| match item {
            Item::Function(node) => without_number(node),
            Item::Text(code) | Item::Code(code) => code.trim_end(),
        });
        let mut from = 0;
        while let Some(at) = text[from..].find("0x").map(|at| from + at + 2) {
            let digits =
                text[at..].bytes().take_while(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f')).count();
            if digits >= 6 {
                text.replace_range(at..at + digits, "...");
            }
            from = at;
        }
        text
    }

    /// The message with `@` for all but its words.
    pub(crate) fn shape(&self) -> String {
        self.first_line(|_| "@")
    }

    /// GCC appends unrelated output to a message, after a line break.
    fn first_line<'s>(&'s self, spell: impl Fn(&'s Item<'a>) -> &'s str) -> String {
        let mut line = String::new();
        for item in &self.message {
            let Item::Text(text) = item else {
                line.push_str(spell(item));
                continue;
            };
            let text = if line.is_empty() { text.trim_start() } else { text };
            match text.split_once('\n') {
                Some((end, _)) => return line + end,
                None => line.push_str(text),
            }
        }
        line
    }
}

/// `main` for `main/12`.
pub(crate) fn without_number(node: &str) -> &str {
    node.rsplit_once('/').filter(|(_, number)| number.parse::<i64>().is_ok()).map_or(node, |(name, _)| name)
}

impl<'de: 'a, 'a> Deserialize<'de> for Item<'a> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(ItemVisitor)
    }
}

/// Serde's untagged enums would copy each item first.
struct ItemVisitor;

#[derive(Deserialize)]
struct Borrowed<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Visitor<'de> for ItemVisitor {
    type Value = Item<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a text, an expression, a statement or a function")
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Item<'de>, E> {
        Ok(Item::Text(text.into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Item<'de>, E> {
        Ok(Item::Text(text.to_owned().into()))
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Item<'de>, M::Error> {
        // An item of a later version says nothing that we know how to show.
        let mut item = Item::Code("".into());
        while let Some(Borrowed(key)) = map.next_key()? {
            match &*key {
                "symtab_node" => item = Item::Function(map.next_value::<Borrowed>()?.0),
                "expr" | "stmt" => item = Item::Code(map.next_value::<Borrowed>()?.0),
                _ => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(item)
    }
}
