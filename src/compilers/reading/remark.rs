//! One record as a reader found it, before the vocabulary says what it means.

use std::borrow::Cow;

use serde::Deserialize;

pub(crate) use crate::compilers::vocabulary::Tag;

#[derive(Clone, Debug, Default)]
pub(crate) struct Remark<'a> {
    pub(crate) tag: Tag,
    pub(crate) pass: Cow<'a, str>,
    pub(crate) name: Cow<'a, str>,
    pub(crate) function: Cow<'a, str>,
    pub(crate) at: Option<Loc<'a>>,
    pub(crate) hotness: Option<u64>,
    /// Their values, in a row, are the message. Those not keyed `String` are also the arguments.
    pub(crate) pieces: Vec<Piece<'a>>,
    /// Arguments that were picked out of a plain text.
    pub(crate) found: Vec<Piece<'a>>,
    /// The functions that the site was inlined through, and where each was called.
    pub(crate) chain: Vec<(Cow<'a, str>, Option<Loc<'a>>)>,
}

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub(crate) struct Loc<'a> {
    #[serde(borrow)]
    pub(crate) file: Cow<'a, str>,
    pub(crate) line: u32,
    pub(crate) column: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece<'a> {
    pub(crate) key: Cow<'a, str>,
    pub(crate) value: Cow<'a, str>,
    pub(crate) at: Option<Loc<'a>>,
}

impl<'a> Remark<'a> {
    pub(crate) fn write_message(&self, into: &mut String) {
        into.clear();
        if self.pieces.iter().any(|piece| piece.key == "String") {
            return into.extend(self.pieces.iter().map(|piece| &*piece.value));
        }
        // MLIR writes no sentence, but a list of keys and values. Its free text has the key `Remark`.
        for (index, piece) in self.pieces.iter().enumerate() {
            let is_text = |piece: &Piece| piece.key == "Remark";
            if index > 0 && !(is_text(piece) && is_text(&self.pieces[index - 1])) {
                into.push_str("; ");
            }
            into.extend(if is_text(piece) { ["", ""] } else { [&*piece.key, ": "] });
            into.push_str(&piece.value);
        }
    }

    pub(crate) fn into_owned(self) -> Remark<'static> {
        let piece = |piece: Piece| Piece {
            at: piece.at.map(Loc::into_owned),
            ..Piece::new(owned(piece.key), owned(piece.value))
        };
        let link = |(function, at): (_, Option<Loc>)| (owned(function), at.map(Loc::into_owned));
        Remark {
            tag: self.tag,
            pass: owned(self.pass),
            name: owned(self.name),
            function: owned(self.function),
            at: self.at.map(Loc::into_owned),
            hotness: self.hotness,
            pieces: self.pieces.into_iter().map(piece).collect(),
            found: self.found.into_iter().map(piece).collect(),
            chain: self.chain.into_iter().map(link).collect(),
        }
    }

    pub(crate) fn args(&self) -> impl Iterator<Item = &Piece<'a>> {
        self.pieces.iter().filter(|piece| piece.key != "String" && piece.key != "Remark").chain(&self.found)
    }

    pub(crate) fn arg(&self, key: &str) -> Option<&str> {
        self.args().find(|piece| piece.key == key).map(|piece| &*piece.value)
    }
}

impl<'a> Piece<'a> {
    pub(crate) fn new(key: impl Into<Cow<'a, str>>, value: impl Into<Cow<'a, str>>) -> Self {
        Self { key: key.into(), value: value.into(), at: None }
    }
}

impl<'a> Loc<'a> {
    /// From the parts of a place in a log. One that the compiler does not know is none.
    pub(crate) fn parse(file: &'a str, line: &str, column: &str) -> Option<Self> {
        let (line, column) = (line.parse().ok()?, column.parse().unwrap_or(0));
        (!file.starts_with("<unknown")).then(|| Self { file: file.into(), line, column })
    }

    pub(crate) fn borrowed(&self) -> Loc<'_> {
        Loc { file: Cow::Borrowed(&self.file), ..*self }
    }

    pub(crate) fn into_owned(self) -> Loc<'static> {
        Loc { file: owned(self.file), line: self.line, column: self.column }
    }
}

fn owned(text: Cow<str>) -> Cow<'static, str> {
    text.into_owned().into()
}
