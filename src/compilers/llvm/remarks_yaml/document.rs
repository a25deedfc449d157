//! One record in any layout, through a real YAML parser.

use std::fmt;
use std::path::Path;

use serde::Deserialize;
use serde::de::{Deserializer, Error, MapAccess, Visitor};

use super::scanner;
use crate::compilers::reading::remark::{Loc, Piece, Remark, Tag};
use crate::data::yaml;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Document {
    pass: String,
    name: String,
    debug_loc: Option<DebugLoc>,
    function: String,
    hotness: Option<u64>,
    args: Option<Vec<Argument>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct DebugLoc {
    file: String,
    line: u32,
    column: u32,
}

/// A map of one key of any name, and perhaps a `DebugLoc`.
struct Argument(Piece<'static>);

pub(crate) const CUT_SHORT: &str = "it is cut short: there is no closing `...`";
/// The parser's time for each word grows with the brackets that are open. LLVM opens one for each place.
const MAX_BRACKETS: usize = 4096;

/// Reads the text from a `---` to its `...`, in any layout.
pub(crate) fn read(text: &str) -> Result<Remark<'_>, String> {
    let mut remark = Remark::default();
    if scanner::scan(text, &mut remark).is_some() { Ok(remark) } else { parse(text) }
}

/// Reads it without the scanner.
pub(crate) fn parse(text: &str) -> Result<Remark<'static>, String> {
    if text.matches(['[', '{']).nth(MAX_BRACKETS).is_some() {
        return Err(format!("it is not in LLVM's layout, and has more than {MAX_BRACKETS} brackets"));
    }
    let tagged = text.trim_start_matches('-').trim_start().strip_prefix('!').ok_or("it has no tag")?;
    let (tag, body) = tagged.split_once(char::is_whitespace).unwrap_or_default();
    if !tag.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_') {
        return Err("it is cut short in its first line".to_owned());
    }
    let document: Document = yaml::parse(Path::new(""), body).map_err(|error| error.cause)?;
    Ok(Remark {
        tag: Tag::named(tag),
        pass: document.pass.into(),
        name: document.name.into(),
        function: document.function.into(),
        at: document.debug_loc.map(Loc::from),
        hotness: document.hotness,
        pieces: document.args.into_iter().flatten().map(|argument| argument.0).collect(),
        ..Remark::default()
    })
}

impl From<DebugLoc> for Loc<'_> {
    fn from(at: DebugLoc) -> Self {
        Self { file: at.file.into(), line: at.line, column: at.column }
    }
}

impl<'de> Deserialize<'de> for Argument {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_map(ArgumentVisitor)
    }
}

struct ArgumentVisitor;

impl<'de> Visitor<'de> for ArgumentVisitor {
    type Value = Argument;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key and its value")
    }

    fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Argument, M::Error> {
        let (mut piece, mut at) = (None, None);
        while let Some(key) = map.next_key::<String>()? {
            if key == "DebugLoc" {
                at = Some(map.next_value::<DebugLoc>()?.into());
            } else if piece.replace(Piece::new(key, map.next_value::<String>()?)).is_some() {
                return Err(M::Error::custom("an argument has two keys"));
            }
        }
        piece
            .map(|piece| Argument(Piece { at, ..piece }))
            .ok_or_else(|| M::Error::custom("an argument has no key"))
    }
}
