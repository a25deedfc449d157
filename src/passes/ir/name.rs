//! The name of a value or a block, as it is written.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name<'a> {
    /// As written, with any quotes and without the `%`. Empty for an unnamed value.
    pub(crate) text: &'a str,
    /// Whether others may have the same text.
    pub(crate) is_copy: bool,
}

impl<'a> Name<'a> {
    pub(crate) const fn copy_of(text: &'a str) -> Self {
        Self { text, is_copy: true }
    }
}

/// The text that a name or a string stands for: no quotes, and `\XX` decoded.
pub(super) fn unquote(text: &str) -> Cow<'_, str> {
    let text = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text);
    if !text.contains('\\') {
        return text.into();
    }
    let (mut bytes, mut rest) = (Vec::new(), text);
    while let Some((plain, escaped)) = rest.split_once('\\') {
        bytes.extend(plain.bytes());
        let code = escaped.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok());
        bytes.push(code.unwrap_or(b'\\'));
        rest = if code.is_some() { &escaped[2..] } else { escaped.strip_prefix('\\').unwrap_or(escaped) };
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).into_owned().into()
}
